"""From rows, whatever their columns are called, to questions."""

import logging
import shlex
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from modeling_focal.processing_choices import Choices, as_text
from modeling_focal.processing_columns import (
    CONTEXT,
    ID,
    LABEL,
    LONE_CONTEXT,
    LONE_QUESTION,
    OPTIONS,
    QUESTION,
    joined,
    key,
    listed,
    matching,
    option_runs,
)
from modeling_focal.processing_question import Question

from .advice import how_to_name_options
from .files import Row
from .labels import LabelReader
from .names import reach
from .options import ReadingOptions

logger = logging.getLogger(__name__)


def to_questions(rows: Iterable[Row], reading: ReadingOptions, *, source: str, warn: bool = True) -> Iterator[Question]:
    labels, number, doubt, rows = LabelReader(reading), -1, None, iter(rows)
    candidates: list[str] | None = None  # Flags that would find a label in each row so far, while none has one.
    for number, row in enumerate(rows):
        if row.layout == "dream" and labels.format == "auto":  # Its labels are texts, and some of those are "1" or "A".
            labels.format = "text"
        columns = _Columns(row, reading, rows)
        try:
            question = columns.question(labels, default_id=number)
        except ValueError as error:
            raise ValueError(f"{row.place}: {error}.") from error
        doubt, found = doubt or columns.doubt(), [] if candidates == [] else _label_flags(question)
        candidates = [flags for flags in candidates or found if flags in found]
        yield question
    if number < 0:
        raise ValueError(f"{source} holds no questions. Give a file of questions, or a folder with one split's files.")
    if warn:
        if not row.is_logiqa:  # Its labels are letters.
            labels.warn(source)
        if doubt:
            logger.warning("%s: %s", source, doubt)
        if candidates:
            logger.warning("%s: no label was found. A column could be one. If so, pass %s.", source, candidates[0])


def _label_flags(question: Question) -> list[str]:
    """List the flags under which one of an unlabelled question's other columns would name an option."""
    options, plain = question.options, {n: v for n, v in question.columns.items() if isinstance(v, str | int | float)}
    return [
        f"--label_column {shlex.quote(name)}" + " --label_base 1" * reading.label_base
        for name, value in plain.items()
        for reading in (ReadingOptions(), ReadingOptions(label_base=1))
        if question.label is None and LabelReader(reading).meanings(value, Choices(list(options)), options)
    ]


class _Columns:
    """A row's cells. Those that no part of the question takes are the user's own."""

    def __init__(self, row: Row, reading: ReadingOptions, later: Iterator[Row]) -> None:
        self.row, self.reading, self.later, self.left = row, reading, later, dict(row.cells)
        self.absent: list[str] = []
        self.named = [reading.context_column, reading.question_column, reading.label_column]
        inner = {name: reach(row.cells, name) for name in (*self.named, *(reading.option_columns or [])) if name}
        self.left |= {name: value for name, value in inner.items() if value is not None}

    def question(self, labels: LabelReader, *, default_id: int) -> Question:
        choices = self._choices()
        has_text = matching(self.left, (*CONTEXT, *QUESTION, *LONE_QUESTION)) or any(self.named[:2])
        context = self._text("context", CONTEXT if has_text else LONE_CONTEXT, self.reading.context_column)
        asked = self._text("question", (*QUESTION, *LONE_QUESTION), self.reading.question_column)
        if len(self.absent) == 2:
            found = listed(self.row.cells)
            raise ValueError(f"there is no context and no question among {found}. Name one with --context_column")
        label_name = self._find(LABEL, self.reading.label_column, "--label_column")
        label, identifier = self._take(label_name), self._take(self._find(ID))
        keeps_prefixes = self.row.is_logiqa or self.reading.keep_option_prefixes or self.reading.options
        question = Question(
            id=identifier if isinstance(identifier, int) else as_text(identifier, "the id") or default_id,
            context=context,
            question=asked,
            options=choices.written if keeps_prefixes else choices.without_prefixes(),
            columns=self.left,
        )
        index = labels.read(label, choices, question.options)
        for rival in matching(self.left, LABEL) if index is not None and not self.reading.label_column else []:
            value = self.left[rival]
            named = {} if isinstance(value, list | dict) else labels.meanings(value, choices, question.options)
            if named and not any(index in indices for indices in named.values()):
                raise ValueError(f"{label_name!r} and {rival!r} name different options. Choose with --label_column")
        return replace(question, label=index)

    def doubt(self) -> str | None:
        """Write a warning if a column that was left out looks like the passage or the question."""
        long = [name for name, value in self.left.items() if self.absent and len(str(value).split()) > 3]
        if not long:
            return None
        part = self.absent[0]
        return f"there is no {part} column. If the model should read {long[0]!r}, name it with --{part}_column."

    def _text(self, part: str, usual: Sequence[str], chosen: str | None) -> str:
        name = self._find(usual, chosen, f"--{part}_column")
        self.absent += [part] * (name is None)
        value = self._take(name)
        if isinstance(value, dict) and (inner := [each for each in value if isinstance(value[each], str)]):
            raise ValueError(f"the {part} has several parts. Name its text, as in --{part}_column {name}.{inner[0]}")
        return as_text(joined(value, f"the {part}"), f"the {part}")

    def _find(self, usual: Sequence[str], chosen: str | None = None, flag: str = "") -> str | None:
        if chosen in self.left:
            return chosen
        found = matching(self.left, [key(chosen)]) if chosen else matching(self._unnamed(), usual)
        if chosen and not found:
            raise ValueError(f"{flag} names {chosen!r}, but the columns are {listed(self.row.cells)}")
        if len(found) > 1 and key(found[0]) == key(found[1]):
            raise ValueError(f"the columns {found[0]!r} and {found[1]!r} differ only in case or spaces. Rename one")
        return found[0] if found else None

    def _unnamed(self) -> list[str]:
        """List the columns that no flag has claimed."""
        claimed = [key(name) for name in self.named if name]
        return [name for name in self.left if key(name) not in claimed]

    def _take(self, name: str | None) -> Any:
        return None if name is None else self.left.pop(name)

    def _choices(self) -> Choices:
        if self.reading.options:
            return Choices([option.strip() for option in self.reading.options])
        chosen = self.reading.option_columns or []
        if len(chosen) > 1:
            cells = {name: self._take(name) for name in (self._find((), each, "--option_columns") for each in chosen)}
            usual = [key(self.named[2])] if self.named[2] else () if matching(self.left, LABEL) else LABEL
            # A label's column among the options holds the right one, which then goes by that column's name.
            right = {name: name for name in matching(list(map(str, cells)), usual)[:1]}
            self.left |= right
            own = [str(name) for name, cell in cells.items() for _ in (cell if isinstance(cell, list) else [cell])]
            return Choices(Choices.from_columns(list(cells.values())).written, own if right else [])
        name = self._find(OPTIONS, chosen[0] if chosen else None, "--option_columns")
        if name is not None and (choices := Choices.from_cell(self.left[name])):
            del self.left[name]
            return choices
        runs = [] if chosen else option_runs(self._unnamed())
        if len(runs) == 1 and list(runs[0]) == list(range(len(runs[0]))):
            return Choices.from_columns([self._take(name) for name in runs[0].values()])
        if name is not None and not runs and key(name) not in LABEL and isinstance(self.left[name], str):
            raise ValueError(f"{name!r} is not a list. Give a list of options, or a column for each option")
        cause = "the options are unclear" if runs else "there are no options"
        advice = how_to_name_options(self.row.cells, self.later, self.reading.label_column)
        raise ValueError(f"{cause} among the columns {listed(self.row.cells)}. {advice}")
