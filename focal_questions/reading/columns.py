"""From one row, whatever its columns are called, to the parts of its question."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..answer_keys import as_flags, right_option
from ..columns import (
    ASKED,
    CONTEXT,
    ID,
    LABEL,
    OPTIONS,
    context_names,
    find_choices,
    format_names,
    join_texts,
    matching_columns,
    normalize_name,
    option_runs,
)
from ..options import Choices, as_text, parse_list_cell
from ..question import Question
from ..unused_columns import Part
from .answer_key_columns import option_scores_beside, take_flags
from .column_names import nested_value
from .error_advice import how_to_name_options, how_to_separate_options
from .files import Row
from .labels import Label, LabelReader
from .settings import NO_COLUMN, ReadingOptions


@dataclass(frozen=True)
class ReadRow:
    """A row's question, with what the checks of the whole file need to know of how it was found."""

    question: Question
    label: Label
    label_column: str
    is_confirmed: bool  # Another column names the same option, by its letter or text.
    first_column: str  # Where each option has a column, the letter or digit of the first, as the 0 of `ending0`.
    absent: Part | None  # A part for which no column was found, and no flag said that there is none.
    context_columns: list[str]


class Columns:
    """A row's cells. Those that no part of the question takes are the user's own."""

    def __init__(self, row: Row, reading: ReadingOptions, later: Iterable[Row] = ()) -> None:
        self.row, self.reading, self.later, self.left = row, reading, later, dict(row.cells)
        self.absent: list[Part] = []
        self.first_column = ""
        self.text_columns: dict[Part, list[str]] = {"context": [], "question": []}
        self.named = [name for name in (*reading.text_columns, reading.label_column) if name and name != NO_COLUMN]
        inner = {name: nested_value(row.cells, name) for name in (*self.named, *(reading.option_columns or []))}
        self.left |= {name: value for name, value in inner.items() if value is not None}

    def read(self, labels: LabelReader, *, default_id: int, file_has_letters: bool | None) -> ReadRow:
        """Take the question out of the cells. `file_has_letters` says whether the file's options open with one."""
        choices = self.choices()
        usual = CONTEXT if set(self.reading.text_columns) - {NO_COLUMN} else context_names(self.left)
        context = self._text("context", usual, self.reading.context_columns)
        asked = self._text("question", ASKED, list(filter(None, [self.reading.question_column])))
        if context is None and asked is None:
            found = format_names(self.row.cells)
            raise ValueError(f"there is no context and no question among {found}. Name one with --context_column")
        options = choices.written
        if not (self.row.has_bare_options or self.reading.keep_option_prefixes or self.reading.options):
            options = choices.without_prefixes(f"{context}\n{asked}", file_has_letters=file_has_letters)
        identifier = self._take(self._find(ID))
        question = Question(
            id=identifier if isinstance(identifier, int) else as_text(identifier, "the id") or default_id,
            context=context or "",
            question=asked or "",
            options=options,
            columns=self.left,
        )
        name, label = self._label(labels, choices, options)
        is_confirmed = self._agrees_with_the_others(name, label, labels, choices, options)
        absent = self.absent[0] if self.absent else None
        question = replace(question, label=label.index, soft_label=label.soft)
        return ReadRow(
            question, label, normalize_name(name), is_confirmed, self.first_column, absent, self.text_columns["context"]
        )

    def _label(self, labels: LabelReader, choices: Choices, options: list[str]) -> tuple[str, Label]:
        """Find the right option, and the name of the column that says so."""
        name = self._find(LABEL, self.reading.label_column, "--label_column")
        marks = choices.marks if name else choices.marks or take_flags(self.left, len(options))
        # Beside a label, scores are more likely some model's than the key.
        is_key = marks and not self.reading.label_column and (name is None or as_flags(marks))
        if marks and is_key and (index := right_option(marks)) is not None:
            return "the options' marks", Label(index)
        return name or "", labels.read(self._take(name), choices, options)

    def _agrees_with_the_others(
        self, name: str, label: Label, labels: LabelReader, choices: Choices, options: list[str]
    ) -> bool:
        """Refuse a second label that names another option, and say whether one names this by its letter or text."""
        agrees = False
        for rival in (
            matching_columns(self.left, LABEL) if label.index is not None and not self.reading.label_column else []
        ):
            value = self.left[rival]
            named = {} if isinstance(value, list | dict) else labels.meanings(value, choices, options)
            if named and not any(label.index in indices for indices in named.values()):
                raise ValueError(f"{name!r} and {rival!r} name different options. Choose with --label_column")
            agrees |= bool(named) and "index" not in named
        return agrees

    def _text(self, part: Part, usual: Sequence[str], chosen: list[str]) -> str | None:
        """Take a part out of the `chosen` columns, or else out of the one that has a usual name."""
        if chosen == [NO_COLUMN]:
            return None
        found = [self._find(usual, each, f"--{part}_column") for each in chosen] or [self._find(usual)]
        self.text_columns[part] = list(dict.fromkeys(filter(None, found)))
        if not self.text_columns[part]:
            self.absent.append(part)
            return None
        texts = [self._cell_text(part, name) for name in self.text_columns[part]]
        return texts[0] if len(texts) == 1 else str(join_texts(list(filter(None, texts)), f"the {part}"))

    def _cell_text(self, part: Part, name: str) -> str:
        value = self._take(name)
        if isinstance(value, dict) and (inner := [each for each in value if isinstance(value[each], str)]):
            raise ValueError(f"the {part} has several parts. Name its text, as in --{part}_column {name}.{inner[0]}")
        return as_text(join_texts(value, f"the {part}"), f"the {part}")

    def _find(self, usual: Sequence[str], chosen: str | None = None, flag: str = "") -> str | None:
        if chosen in self.left:
            return chosen
        found = (
            matching_columns(self.left, [normalize_name(chosen)])
            if chosen
            else matching_columns(self._unnamed(), usual)
        )
        if chosen and not found:
            raise ValueError(f"{flag} names {chosen!r}, but the columns are {format_names(self.row.cells)}")
        if len(found) > 1 and normalize_name(found[0]) == normalize_name(found[1]):
            raise ValueError(f"the columns {found[0]!r} and {found[1]!r} differ only in case or spaces. Rename one")
        return found[0] if found else None

    def _unnamed(self) -> list[str]:
        """List the columns that no flag has claimed."""
        claimed = [normalize_name(name) for name in self.named]
        return [name for name in self.left if normalize_name(name) not in claimed]

    def _take(self, name: str | None) -> Any:
        return None if name is None else self.left.pop(name)

    def choices(self) -> Choices:
        """Take the options out of the cells."""
        if self.reading.options:
            return Choices([option.strip() for option in self.reading.options])
        chosen = self.reading.option_columns or []
        if len(chosen) > 1:
            return self._named_choices(chosen)
        name = self._find(OPTIONS, chosen[0] if chosen else None, "--option_columns")
        cell = None if name is None else self.left[name]
        if isinstance(cell, str) and (separator := self.reading.option_separator):
            cell = cell.strip().removesuffix(separator).split(separator.replace("\\n", "\n"))
        free = [] if chosen else self._unnamed()
        choices, taken = find_choices(self.left if name is None else self.left | {name: cell}, name, free)
        for each in taken:
            del self.left[each]
        if choices and taken == [name]:
            is_inner = name not in self.row.cells
            return replace(choices, marks=option_scores_beside(self.row.cells, taken[0])) if is_inner else choices
        if choices:
            self.first_column = normalize_name(taken[0]).rstrip(".)")[-1]
            return choices
        runs = option_runs(free)
        if name is not None and not runs and normalize_name(name) not in LABEL and isinstance(cell, str):
            raise ValueError(f"{name!r} is not a list. {how_to_separate_options(cell)}")
        cause = "the options are unclear" if runs else "there are no options"
        advice = how_to_name_options(self.row.cells, self.later, self.reading.label_column)
        raise ValueError(f"{cause} among the columns {format_names(self.row.cells)}. {advice}")

    def _named_choices(self, chosen: list[str]) -> Choices:
        found = [str(self._find((), each, "--option_columns")) for each in chosen]
        cells = {name: self._take(name) for name in dict.fromkeys(found)}
        label = self.reading.label_column
        usual = (
            [normalize_name(label)]
            if label and label != NO_COLUMN
            else ()
            if matching_columns(self.left, LABEL)
            else LABEL
        )
        # A label's column among the options holds the right one, which then goes by that column's name.
        if not (right := matching_columns(cells, usual)[:1]):
            return Choices.from_columns(list(cells.values()))
        self.left[right[0]] = right[0]
        if len(cells) == 2:  # One column holds all the wrong options, which a table writes as the text of a list.
            cells |= {name: parse_list_cell(cell) for name, cell in cells.items() if name not in right}
        lists = {name: cell if isinstance(cell, list) else [cell] for name, cell in cells.items()}
        # A question with fewer wrong options leaves their last columns empty, though the right one's comes after.
        pairs = [(n, item) for n, items in lists.items() for item in items if n in right or as_text(item, "an option")]
        return Choices([as_text(item, "an option") for _, item in pairs], [name for name, _ in pairs])
