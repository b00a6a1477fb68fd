"""From the cells that hold a question's options to their texts."""

import ast
import json
import math
import re
from contextlib import suppress
from dataclasses import dataclass, field
from string import ascii_lowercase
from typing import Any, Self

from .answer_keys import as_flags, as_option_scores, text_and_key_fields
from .option_letters import are_initials, split_at_letters, without_letters

_OPTION_NAME = re.compile(r"(?i)(?:option|choice|answer|ending|opt|op|sol)?[ _]?\(?([a-z]|\d{1,2})[.)]?")
_QUOTED = re.compile(r"""'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+\"""")
_LIST_OF_QUOTED = re.compile(rf"\[\s*(?:(?:{_QUOTED.pattern})(?:\s*,)?\s*)++\]")


class WrittenNumber(float):
    """A number from JSON that keeps its spelling, so that the options 3.10 and 3.1 stay two."""

    text: str

    def __new__(cls, text: str) -> Self:
        number = super().__new__(cls, text)
        number.text = text
        return number

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Choices:
    written: list[str]  # With their prefixes.
    names: list[str] = field(default_factory=list)  # What the file calls each option, if it does.
    marks: list[float] | None = None  # How right each is, where the options carry their own key.
    are_bare: bool = False  # Their letters are off already, so an "A." that is left is an initial.

    @classmethod
    def from_columns(cls, cells: list[Any]) -> "Choices":
        texts = _texts([item for cell in cells for item in (cell if isinstance(cell, list) else [cell])])
        while texts and not texts[-1]:
            texts.pop()  # A question with fewer options than there are columns.
        return cls(texts)

    @classmethod
    def from_cell(cls, cell: Any, *, are_scores: bool = False) -> "Choices | None":
        """Read the options in one cell, or give None if it holds no list of them.

        `are_scores` says that the cell's column maps each option to its score, and not each name to its option.
        """
        cell = parse_list_cell(cell)
        if isinstance(cell, str):
            return cls(_texts(texts), are_bare=True) if (texts := split_at_letters(cell)) else None
        if isinstance(cell, list) and any(isinstance(item, dict) for item in cell):
            if not all(isinstance(item, dict) for item in cell):
                return None
            return cls._from_fields({name: [item.get(name) for item in cell] for each in cell for name in each})
        if not isinstance(cell, dict):
            return cls(_texts(cell)) if isinstance(cell, list) else None
        if choices := cls._from_fields({name: values for name, values in cell.items() if isinstance(values, list)}):
            return choices
        if are_scores or _maps_options_to_flags(cell):
            # Arrow gives every row the keys of all rows, with None for those that it did not have.
            scores = {text: score for text, score in cell.items() if score is not None}
            return cls(_texts(list(scores)), marks=_marks(list(scores.values())))
        texts = cls.from_columns(list(cell.values())).written
        return cls(texts, list(cell)[: len(texts)])

    @classmethod
    def _from_fields(cls, fields: dict[str, list[Any]]) -> "Choices | None":
        """Read options that are objects, given as a list for each of their fields."""
        text, mark = text_and_key_fields(list(fields))
        if text is None:
            return None
        texts, names = _texts(fields[text]), _texts(fields.get("label") or [])
        if mark is None and as_flags(names) and any(names) and (len(names) > 2 or names[0] in ("True", "False")):
            mark, names = "label", []
        if mark and len(fields[mark]) != len(texts):
            raise ValueError(f"{len(texts)} options have {len(fields[mark])} values of {mark!r}. Give each option one")
        return cls(texts, names, _marks(fields[mark]) if mark else None)

    def __post_init__(self) -> None:
        if not self.written:
            raise ValueError("the row has no options. Add them or, if it is a note or a total, remove it")
        if "" in self.written:
            number = self.written.index("") + 1
            raise ValueError(f"option {number} is empty. Fill it in, or remove it and check the label")

    def without_prefixes(self, text: str = "", *, file_has_letters: bool | None = None) -> list[str]:
        """Give the options without their "A." and "B.", unless those are initials. `text` is the question's."""
        texts = None if self.are_bare else without_letters(self.written)
        return (
            self.written if not texts or are_initials(self.written, text, file_has_letters=file_has_letters) else texts
        )


def _maps_options_to_flags(cell: dict[str, Any]) -> bool:
    """Tell {"Paris": true, "Rome": false} and {"12": 0, "18": 1} from {"A": 1, "B": 0}, whose options are 1 and 0."""
    if any(isinstance(value, str) for value in cell.values()) or not as_flags(list(cell.values())):
        return False
    names = {found[1].lower() if (found := _OPTION_NAME.fullmatch(name)) else name for name in cell}
    runs = (ascii_lowercase[: len(cell)], range(len(cell)), range(1, len(cell) + 1))
    return all(names != set(map(str, run)) for run in runs)


def _marks(values: list[Any]) -> list[float]:
    if (marks := as_option_scores(values)) is None:
        raise ValueError(f"the options are marked {values!r:.60}. Mark each as true or false, or with a number")
    return marks


def as_text(value: Any, what: str) -> str:
    if isinstance(value, list | dict | bytes):
        raise ValueError(f"{what} is a {type(value).__name__}. Write it as one text")
    return "" if value is None or (isinstance(value, float) and math.isnan(value)) else str(value).strip()


def _texts(values: list[Any]) -> list[str]:
    return [as_text(value, f"option {number}") for number, value in enumerate(values, start=1)]


def parse_list_cell(text: Any) -> Any:
    """Read a list in a table's cell, as JSON, pandas or `Dataset.to_csv` writes it. The last leaves out the commas."""
    if not (isinstance(text, str) and text.lstrip().startswith(("[", "{"))):
        return text
    with suppress(ValueError, RecursionError):
        return json.loads(text, parse_float=WrittenNumber)
    with suppress(ValueError, SyntaxError):
        if _LIST_OF_QUOTED.fullmatch(text):
            return [ast.literal_eval(item) for item in _QUOTED.findall(text)]
    return text
