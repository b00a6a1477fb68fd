"""The accuracy of rules that do no reasoning."""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from focal_questions.question import Question


def trivial_baselines(labelled: Sequence[Question]) -> dict[str, float]:
    """Score the rules that do no reasoning, if there are questions.

    A tie between options counts as a guess among them.
    """
    if not labelled:
        return {}
    return label_baselines([q.label for q in labelled], [len(q.options) for q in labelled]) | {
        "longest_option": fmean(_credit(q, [len(option) for option in q.options]) for q in labelled),
        "word_overlap": fmean(_credit(q, _overlaps(q)) for q in labelled),
    }


def label_baselines(labels: Sequence[int | None], option_counts: Sequence[int]) -> dict[str, float]:
    """Score guessing and the most frequent label, which need no text."""
    return {
        "chance": fmean(1 / count for count in option_counts),
        "majority_label": max(Counter(labels).values()) / len(labels),
    }


def _overlaps(question: Question) -> list[float]:
    """Measure the share of each option's words that occur in the context."""
    context, *options = (set(re.findall(r"\w+", text.lower())) for text in (question.context, *question.options))
    return [len(option & context) / max(len(option), 1) for option in options]


def _credit(question: Question, scores: Sequence[float]) -> float:
    best = [option for option, score in enumerate(scores) if score == max(scores)]
    return (question.label in best) / len(best)
