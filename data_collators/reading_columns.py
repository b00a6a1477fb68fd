"""From a row, whatever its columns are called, to a question."""

import re
from collections.abc import Sequence
from dataclasses import replace
from string import ascii_lowercase
from typing import Any

from modeling_focal.processing_question import Question

from .reading_files import Row
from .reading_labels import read_label
from .reading_options import ReadingOptions

# In order of preference.
_ID = ("id", "id_string", "example_id", "question_id", "qid")
_CONTEXT = ("context", "passage", "article", "text", "paragraph", "premise", "story", "sent1")
_QUESTION = ("question", "query", "sent2")
_OPTIONS = ("options", "choices", "answers", "endings")
_LABEL = (
    "label",
    "answer",
    "answers",
    "correct_option",
    "answerkey",
    "answer_key",
    "correct_answer",
    "correct",
    "gold",
)
_PREFIX = re.compile(r"\(([A-Za-z])\)\s*|([A-Za-z])[.):]\s*")


def to_question(row: Row, reading: ReadingOptions, *, default_id: int) -> Question:
    try:
        return _Columns(row.cells).question(reading, default_id=default_id, strip_prefixes=not row.is_logiqa)
    except ValueError as error:
        raise ValueError(f"{row.place}: {error}.") from error


def _key(name: str) -> str:
    return re.sub(r"[\s-]+", "_", name.strip().lower())


class _Columns:
    """A row's cells. Those that no part of the question takes are the user's own."""

    def __init__(self, cells: dict[str, Any]) -> None:
        self.found = ", ".join(map(repr, cells))
        self.left = dict(cells)

    def question(self, reading: ReadingOptions, *, default_id: int, strip_prefixes: bool) -> Question:
        options = self._options(reading.option_columns)
        context_name = self._find(_CONTEXT, reading.context_column, "--context_column")
        context = _text(self._take(context_name), "the context")
        asked = _text(self._take(self._find(_QUESTION, reading.question_column, "--question_column")), "the question")
        if context_name is None and not asked:
            raise ValueError(f"there is no context and no question among {self.found}. Name one with --context_column")
        label = self._take(self._find(_LABEL, reading.label_column, "--label_column"))
        identifier = self._take(self._find(_ID))
        question = Question(
            id=default_id if identifier in (None, "") else identifier,
            context=context,
            question=asked,
            options=_without_prefixes(options) if strip_prefixes else options,
            columns=self.left,
        )
        if isinstance(label, str) and label.strip() in options and label.strip() not in question.options:
            label = question.options[options.index(label.strip())]  # The option's text, with its prefix.
        return replace(question, label=read_label(label, question.options, reading))

    def _find(self, usual: Sequence[str], chosen: str | None = None, flag: str = "") -> str | None:
        names = {_key(name): name for name in self.left}
        if chosen is None:
            return next((names[name] for name in usual if name in names), None)
        if chosen not in self.left and _key(chosen) not in names:
            raise ValueError(f"{flag} names {chosen!r}, but the columns are {self.found}")
        return chosen if chosen in self.left else names[_key(chosen)]

    def _take(self, name: str | None) -> Any:
        return None if name is None else self.left.pop(name)

    def _options(self, chosen: Sequence[str] | None) -> list[str]:
        names = [self._find((), name, "--option_columns") for name in chosen] if chosen else [self._find(_OPTIONS)]
        if names == [None]:
            raise ValueError(f"there are no options among the columns {self.found}. Name them with --option_columns")
        values = [self._take(name) for name in names]
        if len(values) == 1:
            if not isinstance(values[0], list):
                raise ValueError(f"{names[0]!r} is not a list. Give a list of options, or a column for each option")
            values = values[0]
        options = [_text(value, f"option {number}") for number, value in enumerate(values, start=1)]
        while len(names) > 1 and options and not options[-1]:
            options.pop()  # A question with fewer options than there are columns.
        if "" in options:
            raise ValueError(f"option {options.index('') + 1} is empty. Fill it in, or remove it and check the label")
        return options


def _text(value: Any, what: str) -> str:
    if isinstance(value, list | dict):
        raise ValueError(f"{what} is a {type(value).__name__}. Write it as one text")
    return "" if value is None else str(value).strip()


def _without_prefixes(options: list[str]) -> list[str]:
    """A letter is a prefix only if every option opens with its own, and has more to say."""
    texts = []
    for option, letter in zip(options, ascii_lowercase, strict=False):
        prefix = _PREFIX.match(option)
        if not prefix or (prefix[1] or prefix[2]).lower() != letter or prefix.end() == len(option):
            return options
        texts.append(option[prefix.end() :])
    return texts if len(texts) == len(options) else options
