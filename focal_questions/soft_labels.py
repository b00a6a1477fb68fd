"""A model's answers as the soft labels of their questions, so that another model can learn from them."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from .question import Question
from .reading.files import open_text
from .reading.json_stream import json_rows

_REMEDY = "Give the JSON lines that `focal-reasoner predict` wrote for these questions, in their order."


def with_soft_labels(
    questions: Sequence[Question], answers: str | os.PathLike[str] | Iterable[Mapping[str, Any]]
) -> list[Question]:
    """Give each question the `scores` of its answer as its `soft_label`.

    `answers` is what the pipeline gave for the questions, or a file of predictions. A question keeps its own `label`,
    and one without gets the most probable option.
    """
    if isinstance(answers, str | os.PathLike):
        source = os.fspath(answers)
        if Path(source).suffix.lower() in (".csv", ".xlsx"):
            raise ValueError(f"{source} is a table, which has only the chosen option's probability. {_REMEDY}")
        with open_text(Path(source), "utf-8") as file:
            lines = [(row.place, row.cells) for row in json_rows(file, source)]
    else:
        source, lines = "The list", [(f"Answer {number}", dict(answer)) for number, answer in enumerate(answers)]
    if len(lines) != len(questions):
        raise ValueError(f"{source} has {len(lines)} answers, and there are {len(questions)} questions. {_REMEDY}")
    labelled = []
    for question, (place, answer) in zip(questions, lines, strict=True):
        try:
            labelled.append(_labelled(question, answer))
        except ValueError as error:
            raise ValueError(f"{place}: {error}. {_REMEDY}") from error
    return labelled


def _labelled(question: Question, answer: Mapping[str, Any]) -> Question:
    if not isinstance(scores := answer.get("scores"), list):
        raise ValueError("it has no list of `scores`")
    if str(answer.get("id", question.id)) != str(question.id):
        raise ValueError(f"it answers question {answer['id']!r}, where question {question.id!r} is next")
    # Rows without ids are numbered alike in every file, so the chosen option's text has to fit too.
    chosen = [option for number, option in enumerate(question.options) if str(number) == str(answer.get("label"))]
    if answer.get("answer") not in (None, *chosen):
        raise ValueError(f"its answer {answer['answer']!r:.60} is not that option of question {question.id!r}")
    soft = list(replace(question, soft_label=scores).soft_label or ())
    return replace(question, soft_label=soft, label=soft.index(max(soft)) if question.label is None else question.label)
