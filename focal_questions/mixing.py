"""Several files of questions as one set."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from .passages import warn_of_overlap
from .question import Question
from .reading.questions import QuestionSet


def mix_question_sets(parts: Sequence[QuestionSet]) -> QuestionSet:
    """Join some sets in order. If an id is in two of them, every id gets its set's number in front, as in `2:17`."""
    if len(parts) == 1:
        return parts[0]
    for first, second in combinations(parts, 2):
        warn_of_overlap(second.questions, first.questions, f"questions of {second.source}", first.source)
    ids = [{str(question.id) for question in part.questions} for part in parts]
    do_clash = sum(map(len, ids)) > len(set().union(*ids))
    questions = [
        replace(question, id=f"{number}:{question.id}" if do_clash else question.id, file_number=number)
        for number, part in enumerate(parts, start=1)
        for question in part.questions
    ]
    dataset = parts[0].dataset if len({part.dataset for part in parts}) == 1 else "custom"
    return QuestionSet(questions, " and ".join(part.source for part in parts), dataset)


def first_of_each_file(questions: Sequence[Question], count: int | None) -> list[Question]:
    """Keep so many questions in all, from the start of each file in proportion to its size."""
    sizes, seen = Counter(question.file_number for question in questions), Counter[int]()
    depths = []
    for question in questions:
        depths.append(seen[question.file_number] / sizes[question.file_number])
        seen[question.file_number] += 1
    return [questions[row] for row in sorted(sorted(range(len(questions)), key=depths.__getitem__)[:count])]
