"""A template's rows of instructions, which stand under its header, and the advice to skip them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from ..columns import LABEL, matching_columns, normalize_name
from ..question import Question
from .columns import Columns
from .error_advice import how_to_skip
from .files import Row
from .labels import LabelReader
from .settings import ReadingOptions

_MOST_ROWS = 5
_ABOUT_A_CELL = re.compile(r"(?i)\((?:required|optional|mandatory)\b|\A(?:required|optional|mandatory)\Z")


def skipping_advice(opening: Sequence[Row], failed: Row, reading: ReadingOptions) -> str:
    """Advise the flag for a row that cannot be read, if it is in the few that stand above a table's questions."""
    if not failed.under_header or failed is not opening[0] or _has_a_short_label(failed, reading):
        return ""
    for row in opening[1 : _MOST_ROWS + 1]:
        if _is_a_question(row, reading) and not _describes_its_cells(row):
            return f" {how_to_skip(row.under_header - 1)}"
    return ""


def instructions_warning(first: Row, question: Question) -> str:
    """Advise the flag where a first row could be read, but asks nothing or says which of its cells are required."""
    asks_nothing = not (question.context or question.question) and question.label is None
    if not (first.under_header and (asks_nothing or _describes_its_cells(first))):
        return ""
    return f"{first.place} is read as a question. {how_to_skip(first.under_header)}"


def _describes_its_cells(row: Row) -> bool:
    return sum(bool(_ABOUT_A_CELL.search(str(cell))) for cell in row.cells.values()) > 2


def _has_a_short_label(row: Row, reading: ReadingOptions) -> bool:
    """Say whether a row has a number or a letter as its label, and so is a question with a fault of its own."""
    names = matching_columns(row.cells, [normalize_name(reading.label_column)] if reading.label_column else LABEL)
    return any(re.fullmatch(r"\(?\w{1,2}(?:[.)]|\.0)?", str(row.cells[name])) for name in names[:1])


def _is_a_question(row: Row, reading: ReadingOptions) -> bool:
    for each in (reading, replace(reading, label_base=1)):
        with suppress(ValueError):
            Columns(row, each).read(LabelReader(each), default_id=0, file_has_letters=None)
            return True
    return False
