"""Names each question as its author would look for it: by its spreadsheet row, and by the author's own id or number."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from focal_questions.columns import ID, matching_columns, normalize_name
from focal_questions.reading.files import Row
from focal_questions.reading.questions import file_rows, question_rows
from focal_questions.reading.settings import ReadingOptions

_NUMBER_COLUMN = re.compile(r"(?:(?:question|item|q)\.?_?)?(?:number|num|no|nr|#)\.?")


def question_places(file: Path, reading: ReadingOptions) -> Iterator[str]:
    """Yield a name for each question of a file, such as "row 7", "row 7, No. 5", "id q5" or "line 3"."""
    for row in question_rows(file_rows(file, reading), reading, file):
        names = [f"row {row.number}" if row.number else "", _own_number(row)]
        # A report gets passed on, so it holds no whole path.
        yield ", ".join(filter(None, names)) or row.place.removeprefix(str(file)).lstrip(f", {os.sep}")


def _own_number(row: Row) -> str:
    numbers = [name for name in row.cells if _NUMBER_COLUMN.fullmatch(normalize_name(name))]
    for name in (*matching_columns(row.cells, ID), *numbers):
        # Under "No", beside "Yes", stands an option or a mark, which has no digit.
        value = row.cells[name]
        if isinstance(value, str | int) and re.search(r"\d" if name in numbers else r"\S", str(value)):
            return f"{name if name in numbers else 'id'} {value}"
    return ""
