"""Rows of an Excel workbook, with each cell as the text that the sheet shows."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from .column_names import header_among
from .files import Row
from .settings import ReadingOptions
from .sheets import Sheet, read_sheets
from .table import LINES_SEARCHED, named_rows, no_header_error

_COLUMNS_IN_PLACE = 100  # Further right, empty columns are left out: one note in the last would add 16,000 to each row.


def workbook_rows(path: Path, reading: ReadingOptions) -> Iterator[Row]:
    sheets = {sheet.title: sheet for sheet in read_sheets(path)}
    headers = {name: 0 if reading.column_names else _header(sheet, reading) for name, sheet in sheets.items()}
    if not (found := [name for name, header in headers.items() if header is not None]):
        opening = [cells for sheet in islice(sheets.values(), 1) for _, cells in islice(_table(sheet), 3)]
        raise no_header_error(str(path), opening or [[]])
    if (name := reading.field or found[0]) not in found or (len(found) > 1 and not reading.field):
        raise ValueError(f"{path} has questions on the sheets {found}. Choose one: --field {found[0]!r}.")
    sheet, header = sheets[name], headers[name] or 0
    for number, fault in sheet.faults.items():
        if number == header or number > header + reading.skip_rows:
            raise ValueError(f"{path}, row {number}: {fault}.")
    records = ((f"{path}, row {number}", number, cells) for number, cells in _table(sheet) if number >= header)
    for row in named_rows(records, reading):
        yield replace(row, origin=(name, header, row.number or 0))


def _table(sheet: Sheet) -> Iterator[tuple[int, list[str]]]:
    """Yield each row that holds anything, with its number. All have one width."""
    used = set[int]().union(*sheet.rows.values())
    columns = sorted(used.union(range(1, min(max(used, default=0), _COLUMNS_IN_PLACE))))
    for number in sorted(sheet.rows):
        yield number, [sheet.rows[number].get(column, "") for column in columns]


def _header(sheet: Sheet, reading: ReadingOptions) -> int | None:
    """Find the number of the row that names the columns. Of a header on two levels, it is the lower."""
    opening = dict(islice(_table(sheet), LINES_SEARCHED))
    if (index := header_among(opening.values(), reading)) is None:
        return None
    top = list(opening)[index]
    return max(number for number in opening if number <= sheet.merged_down_to.get(top, top))
