"""Several models' answers to a question as one."""

from collections.abc import Sequence
from statistics import fmean

from focal_questions.question import Question
from modeling_focal.processing.ties import best_options

from .journal import Answer


def averaged(question: Question, answers: Sequence[Answer]) -> Answer:
    """Answer by the mean of some pipelines' probabilities. It has no `chain`, since no one walk gave its scores."""
    if {len(answer["scores"]) for answer in answers} != {len(question.options)}:
        raise ValueError(
            f"Question {question.id!r} has {len(question.options)} options. Give answers to that question."
        )
    scores = list(map(fmean, zip(*(answer["scores"] for answer in answers), strict=True)))
    label, *rivals = best_options(scores)
    mean = {"label": label, "answer": question.options[label], "scores": scores, "tie": bool(rivals)}
    mean["tokens_cut"] = max(answer.get("tokens_cut", 0) for answer in answers)
    return mean | ({"chain_cut": True} if any(answer.get("chain_cut") for answer in answers) else {})
