"""The user's own table, written back with the answers as CSV or as an Excel workbook."""

import csv
import json
import math
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from focal_questions.reading.files import Row
from focal_questions.reading.formula_escaping import with_apostrophe
from focal_questions.reading.questions import file_rows, question_rows
from focal_questions.reading.settings import ReadingOptions

from .journal import Answers
from .rows import added_cells
from .workbooks import LONGEST_CELL, add_columns, new_workbook


def write_csv(answers: Answers, source: Path, reading: ReadingOptions, path: Path) -> None:
    """Write the rows of `source` with their answers."""
    with path.open("w", encoding="utf-8-sig", newline="") as file:  # Excel reads UTF-8 only after a byte-order mark.
        csv.writer(file).writerows(map(with_apostrophe, row) for row in _table(answers, source, reading))


def write_workbook(answers: Answers, source: Path, reading: ReadingOptions, path: Path) -> None:
    """Write a copy of the workbook `source` with the answers beside its rows, or a new one for any other file."""
    if source.suffix.lower() == ".xlsx":
        original, theirs, origins = source.read_bytes(), dict[str, None](), []
        for row in _rows(source, reading):
            theirs |= dict.fromkeys(row.cells)
            origins += [row.origin] if row.origin else []
        numbers = [number for _, _, number in origins]
        if len(set(numbers)) == len(numbers) > 0:  # A row that holds several questions has no room for their answers.
            (sheet, header, _), (names, *cells) = origins[0], _added(answers, list(theirs))
            rows = dict(zip(numbers, cells, strict=True)) | ({header: names} if header else {})
            add_columns(original, sheet, rows, path)
            return
    new_workbook(_table(answers, source, reading, longest=LONGEST_CELL), path)


def _rows(source: Path, reading: ReadingOptions) -> Iterator[Row]:
    return question_rows(file_rows(source, reading), reading, source)


def _table(
    answers: Answers, source: Path, reading: ReadingOptions, *, longest: float = math.inf
) -> Iterator[list[Any]]:
    """Yield the header, and then each of the user's rows with its answer."""
    theirs: dict[str, None] = {}
    for row in _rows(source, reading):
        theirs |= dict.fromkeys(row.cells)
        if long := [name for name, value in row.cells.items() if len(str(_cell(value))) > longest]:
            raise ValueError(f"{row.place}: {long[0]!r} is too long for a cell of Excel. Write a .csv file.")
    added = _added(answers, list(theirs))
    yield [*theirs, *(names := next(added))]
    # The rows that were skipped keep their places, so that the same flags read the new table.
    opening = enumerate(islice(file_rows(source, reading), reading.skip_rows), start=1)
    skipped = {row.under_header or place: row.cells for place, row in opening}
    for number in range(1, reading.skip_rows + 1):
        yield [*(_cell(skipped.get(number, {}).get(name)) for name in theirs), *[None] * len(names)]
    for row, own in zip(_rows(source, reading), added, strict=True):
        yield [*(_cell(row.cells.get(name)) for name in theirs), *own]


def _added(answers: Answers, theirs: list[str]) -> Iterator[list[Any]]:
    """Yield the new columns' names, which differ from the user's, and then each row's new cells."""
    added = (added_cells(*pair) for pair in answers)
    first, names, taken = next(added), [], {name.strip().lower() for name in theirs}
    for name in first:
        while name in taken:
            name = f"new_{name}"
        names.append(name)
    yield names
    yield from (list(cells.values()) for cells in chain([first], added))


def _cell(value: Any) -> Any:
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    if isinstance(value, float):  # "3.10" stays text, since as a number it would lose its zero.
        return None if not math.isfinite(value) else value if str(value) == repr(value) else str(value)
    return value if value is None or (isinstance(value, int) and abs(value) < 10**15) else str(value)
