"""The apostrophe that keeps a spreadsheet from running a cell of our CSV as a formula, and its removal."""

import re
from collections.abc import Sequence
from typing import Any

from ..columns import matching_columns

FIRST_ANSWER_COLUMN = "predicted_letter"
_SIGNED_NUMBER = re.compile(r"[-+][0-9.,]+([eE][-+]?[0-9]+)?%?")


def answer_columns(titles: Sequence[str]) -> Sequence[str]:
    """List the columns of answers in a table that we wrote, which follow the user's own. Any other table has none."""
    found = matching_columns(titles, [FIRST_ANSWER_COLUMN])
    return titles[titles.index(found[0]) :] if found else []


def with_apostrophe(cell: Any) -> Any:
    """Put an apostrophe before a text that a spreadsheet would run as a formula."""
    return f"'{cell}" if isinstance(cell, str) and _needs_one(cell) else cell


def without_apostrophe(text: str) -> str:
    """Undo `with_apostrophe`."""
    return text[1:].strip() if text.startswith("'") and _needs_one(text) else text


def _needs_one(text: str) -> bool:
    bare = text.lstrip("' \t\r\n").strip()  # A text such as '+' gets one too, or it would lose its own when it is read.
    return bare.startswith(("=", "+", "-", "@")) and not _SIGNED_NUMBER.fullmatch(bare)
