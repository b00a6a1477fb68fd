"""Questions that share a passage. A model that has trained on one of them has seen most of the others."""

import random
import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence

from modeling_focal.processing_question import Question


def passage_key(question: Question) -> str:
    """The passage, whatever its case, spaces and punctuation. A question without one stands for itself."""
    text = question.context or " ".join([question.question, *sorted(question.options)])
    return re.sub(r"\W+", "", unicodedata.normalize("NFKC", text).casefold()) or text


def sharing_a_passage(questions: Sequence[Question], others: Sequence[Question]) -> list[Question]:
    seen = set(map(passage_key, others))
    return [question for question in questions if passage_key(question) in seen]


def split_by_passage(
    questions: Sequence[Question], fraction: float, seed: int
) -> tuple[list[Question], list[Question]]:
    """The questions to train on, and about `fraction` of them to hold out. Both keep their order."""
    if not 0 < fraction < 1:
        raise ValueError(f"--validation_fraction is {fraction}. Use a share between 0 and 1, such as 0.1.")
    rows = defaultdict(list)
    for row, question in enumerate(questions):
        rows[passage_key(question)].append(row)
    if len(rows) < 2:
        raise ValueError("All questions have one passage, so --validation_fraction cannot split them by passage.")
    held_out: set[int] = set()
    for passage in random.Random(seed).sample(sorted(rows), len(rows) - 1):
        if len(held_out) >= max(round(fraction * len(questions)), 1):
            break
        held_out.update(rows[passage])
    return [q for row, q in enumerate(questions) if row not in held_out], [questions[row] for row in sorted(held_out)]
