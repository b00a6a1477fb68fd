"""Columns of sentences that no part of a question took, and that the model would therefore not get."""

import shlex
from collections import Counter
from typing import Any

from ..columns import CONTEXT, matching_columns
from ..unused_columns import Part, unread_texts
from .columns import ReadRow
from .files import Row
from .formula_escaping import answer_columns
from .settings import NO_COLUMN

_ABOUT_THE_SET = ("description", "instruction", "instructions")
_ROWS_THAT_SHOW_SENTENCES = 200  # Of a file that has its passage, where a further column is only worth a warning.


class UnreadTexts:
    """Refuses a file that has such a column and lacks its passage or question, and warns of any other that has one."""

    def __init__(self) -> None:
        self.balance = Counter[str]()  # By column, its sentences less its other texts, so that one long title passes.
        self.doubt, self.last_context = "", ""
        self.further, self.rows_seen = Counter[str](), 0  # The same balance, in the rows that have a passage.
        self.passage_columns: list[str] = []
        self.order: dict[str, None] = {}  # The file's columns.

    def check(self, read: ReadRow, row: Row) -> None:
        """Take in a row, and raise a ValueError if one of its columns is likely the part that it lacks."""
        context, last, self.last_context = read.question.context, self.last_context, read.question.context
        if last and not context and not self.doubt and matching_columns(row.cells, CONTEXT) and read.context_columns:
            self.doubt = (
                f"{row.place} has an empty passage, and is read without one. If it shares the one above, copy that "
                "into its row. Merged cells are shared in a workbook, but not in a CSV that is saved from it."
            )
        if read.absent:
            self._check_for(read.absent, read, row)
        elif read.context_columns and not row.layout and self.rows_seen < _ROWS_THAT_SHOW_SENTENCES:
            self.rows_seen += 1
            self.passage_columns = read.context_columns
            self.order |= dict.fromkeys(row.cells)
            for name, is_prose in unread_texts(_candidates("context", read, row), read.question, "context").items():
                self.further[name] += 1 if is_prose else -1

    def _check_for(self, part: Part, read: ReadRow, row: Row) -> None:
        columns = _candidates(part, read, row)
        texts = unread_texts(columns, read.question, part)
        self.balance.update({name: 1 if is_prose else -1 for name, is_prose in texts.items()})
        if likely := [name for name in texts if self.balance[name] > 0]:
            raise ValueError(_refusal(part, likely, read, row))
        for name in texts:
            if not self.doubt and len(str(columns[name]).split()) > 3:
                flag = f"--{part}_column {shlex.quote(name)}"
                self.doubt = f"{row.place}: there is no {part} column. If the model should read {name!r}, pass {flag}."

    def warnings(self, source: str) -> list[str]:
        """List what is in doubt once the last row is read."""
        found = [self.doubt] if self.doubt else []
        if names := [name for name, balance in self.further.items() if balance > 0]:
            found.append(
                f"{source}: the sentences in {_quoted(names)} are left out, so the model does not read them. If they "
                f"belong to the passage, pass {_context_flag([*self.passage_columns, *names], list(self.order))}."
            )
        return found


def _candidates(part: Part, read: ReadRow, row: Row) -> dict[str, Any]:
    """Pick the columns that could be a part. What questions inherit may be their passage, but not their question."""
    ours = answer_columns(list(row.cells))
    return {
        name: value
        for name, value in read.question.columns.items()
        if name not in ours
        and (name not in row.inherited or (part == "context" and name.lower() not in _ABOUT_THE_SET))
    }


def _refusal(part: Part, names: list[str], read: ReadRow, row: Row) -> str:
    if part == "context" and len(names) > 1:
        return (
            f"there is no context column, and {_quoted(names)} hold texts that the model would not read. Name those "
            f"that are the context, as in {_context_flag(names, list(row.cells))}. If none is, pass --context_column "
            f"{NO_COLUMN}"
        )
    return (
        f"there is no {part} column, and {names[0]!r} holds a text that the model would not read. If it is the {part}, "
        f"pass --{part}_column {shlex.quote(names[0])}. If not, pass --{part}_column {NO_COLUMN}"
    )


def _context_flag(names: list[str], order: list[str]) -> str:
    """Write the flag with the columns in the file's order. One that a dotted name reaches comes first."""
    return shlex.join(["--context_column", *sorted(names, key=lambda name: order.index(name) if name in order else -1)])


def _quoted(names: list[str]) -> str:
    return " and ".join(map(repr, names))
