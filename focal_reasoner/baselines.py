"""The accuracy of rules that do no reasoning."""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from data_collators import Question


def trivial_baselines(labelled: Sequence[Question]) -> dict[str, float]:
    """Empty without questions. A tie between options counts as a guess among them."""
    if not labelled:
        return {}
    return {
        "chance": fmean(1 / len(question.options) for question in labelled),
        "majority_label": max(Counter(question.label for question in labelled).values()) / len(labelled),
        "longest_option": fmean(_credit(q, [len(option) for option in q.options]) for q in labelled),
        "word_overlap": fmean(_credit(q, _overlaps(q)) for q in labelled),
    }


def _overlaps(question: Question) -> list[float]:
    """The share of each option's words that occur in the context."""
    context, *options = (set(re.findall(r"\w+", text.lower())) for text in (question.context, *question.options))
    return [len(option & context) / max(len(option), 1) for option in options]


def _credit(question: Question, scores: Sequence[float]) -> float:
    best = [option for option, score in enumerate(scores) if score == max(scores)]
    return (question.label in best) / len(best)
