"""From the cells that hold a question's options to their texts."""

import ast
import json
import math
import re
from contextlib import suppress
from dataclasses import dataclass, field
from string import ascii_lowercase
from typing import Any, Self

# Not the "A." of "A.M.".
_PREFIX = re.compile(r"\(([A-Za-z])\)\s*|([A-Za-z])(?:[):]|\.(?![A-Za-z]\.))\s*")
# What only looks like a prefix: a ratio such as "A:B = 1:2", a drive, or a product such as "(a)(b)".
_FORMULA = re.compile(
    r"(?:[A-Z]:[A-Z]|[a-z]:[a-z])(?:$|\s*[=:<>])|[A-Za-z]:(?:[\\/]|\w+\s*=\s*\w+:\w)"
    r"|\([a-z]\)(?:\((?![ivx]+\))|[*/^=])|\(([A-Z])\)\((?!\1)[A-H]\)"
)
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

    @classmethod
    def from_columns(cls, cells: list[Any]) -> "Choices":
        texts = _texts([item for cell in cells for item in (cell if isinstance(cell, list) else [cell])])
        while texts and not texts[-1]:
            texts.pop()  # A question with fewer options than there are columns.
        return cls(texts)

    @classmethod
    def from_cell(cls, cell: Any) -> "Choices | None":
        """Read the options in one cell, or give None if it holds no list of them."""
        cell = unwritten(cell)
        if isinstance(cell, list) and cell and all(isinstance(item, dict) and "text" in item for item in cell):
            cell = {"text": [item["text"] for item in cell], "label": [item.get("label") for item in cell]}
        if isinstance(cell, list) and any(isinstance(item, dict) for item in cell):
            return None
        if isinstance(cell, dict) and isinstance(cell.get("text"), list):
            return cls(_texts(cell["text"]), _texts(cell.get("label") or []))
        if isinstance(cell, dict):
            texts = cls.from_columns(list(cell.values())).written
            return cls(texts, list(cell)[: len(texts)])
        return cls(_texts(cell)) if isinstance(cell, list) else None

    def __post_init__(self) -> None:
        if not self.written:
            raise ValueError("the row has no options. Add them or, if it is a note or a total, remove it")
        if "" in self.written:
            number = self.written.index("") + 1
            raise ValueError(f"option {number} is empty. Fill it in, or remove it and check the label")

    def without_prefixes(self) -> list[str]:
        """Give the options without their "A." and "B.".

        A letter is a prefix only if every option opens with its own, and has more to say.
        """
        texts = []
        for option, letter in zip(self.written, ascii_lowercase, strict=False):
            prefix = _PREFIX.match(option)
            is_own = prefix and (prefix[1] or prefix[2]).lower() == letter and not _FORMULA.match(option)
            if not (prefix and is_own) or prefix.end() == len(option):
                return self.written
            texts.append(option[prefix.end() :])
        return texts if len(texts) == len(self.written) else self.written


def as_text(value: Any, what: str) -> str:
    if isinstance(value, list | dict | bytes):
        raise ValueError(f"{what} is a {type(value).__name__}. Write it as one text")
    return "" if value is None or (isinstance(value, float) and math.isnan(value)) else str(value).strip()


def _texts(values: list[Any]) -> list[str]:
    return [as_text(value, f"option {number}") for number, value in enumerate(values, start=1)]


def unwritten(text: Any) -> Any:
    """Read a list in a table's cell, as JSON, pandas or `Dataset.to_csv` writes it. The last leaves out the commas."""
    if not (isinstance(text, str) and text.lstrip().startswith(("[", "{"))):
        return text
    with suppress(ValueError, RecursionError):
        return json.loads(text, parse_float=WrittenNumber)
    with suppress(ValueError, SyntaxError):
        if _LIST_OF_QUOTED.fullmatch(text):
            return [ast.literal_eval(item) for item in _QUOTED.findall(text)]
    return text
