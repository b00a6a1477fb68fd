"""The cells that a workbook's sheets hold, and no others.

openpyxl's public readers make a cell for every place up to the last formatted one, and tell a formula from its saved
value only by loading twice. So this module alone uses its parser of a sheet, as that is in openpyxl 3.1.5.
"""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile
from zlib import error as ZlibError

from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils import get_column_letter
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser
from openpyxl.xml.functions import fromstring

from .cell_formatting import CellFormatter

MAX_UNPACKED_BYTES = 250_000_000


@dataclass(frozen=True)
class Sheet:
    title: str
    rows: dict[int, dict[int, str]] = field(default_factory=dict)  # Texts by row and column, both from 1.
    faults: dict[int, str] = field(default_factory=dict)  # By row, why one of its cells has no text.
    merged_down_to: dict[int, int] = field(default_factory=dict)  # By row, the last that its merged cells reach.


def read_sheets(path: Path) -> list[Sheet]:
    """Read the sheets that hold anything. A merged cell's text stands in each row that it spans."""
    try:
        with ZipFile(path) as archive:  # It unpacks no more of a part than the size that is stated here.
            size = sum(part.file_size for part in archive.infolist())
        if size <= MAX_UNPACKED_BYTES:
            return [sheet for sheet in _sheets(path) if sheet.rows or sheet.faults]
    except (BadZipFile, ZlibError, LookupError, SyntaxError, TypeError, ValueError) as error:
        raise ValueError(f"{path} is not a whole Excel workbook. Save it again, without a password.") from error
    raise ValueError(
        f"{path} unpacks to {size:,} bytes, and the limit is {MAX_UNPACKED_BYTES:,}. Save its questions as CSV."
    )


def _sheets(path: Path) -> Iterator[Sheet]:
    reader: Any = ExcelReader(path, read_only=True, data_only=True, keep_links=False, rich_text=True)
    with closing(reader.archive) as archive:
        reader.read()
        # openpyxl reports this setting as on wherever it is absent.
        settings = fromstring(archive.read(reader.parser.workbook_part_name)).find("{*}calcPr")
        is_uncalculated = settings is not None and settings.get("fullCalcOnLoad") in ("1", "true")
        display = CellFormatter(reader.wb.epoch)
        for sheet in reader.wb.worksheets:
            with archive.open(sheet._worksheet_path) as source:
                parser = _Parser(source, reader.shared_strings, data_only=True, rich_text=True)
                yield _sheet(sheet, parser, display, is_uncalculated=is_uncalculated)


class _Parser(WorkSheetParser):
    def parse_cell(self, element: Any) -> Any:
        return {**super().parse_cell(element), "is_formula": element.find(FORMULA_TAG) is not None}


def _sheet(source: Any, parser: Any, display: CellFormatter, *, is_uncalculated: bool) -> Sheet:
    sheet = Sheet(source.title)
    for row, cells in parser.parse():
        for cell in cells:
            is_formula, value = cell.pop("is_formula"), cell["value"]
            try:
                # A program that writes a formula leaves its value out or, as XlsxWriter does, puts a 0 there.
                if is_formula and cell["data_type"] == "n" and (value is None or (value == 0 and is_uncalculated)):
                    raise ValueError("has a formula with no saved value. Open the workbook in Excel, and save it")
                if value is not None and (text := display.text(value, ReadOnlyCell(source, **cell).number_format)):
                    sheet.rows.setdefault(row, {})[cell["column"]] = text
            except ValueError as error:
                sheet.faults.setdefault(row, f"the cell {get_column_letter(cell['column'])}{row} {error}")
    _fill_merged(sheet, parser.merged_cells.mergeCell if parser.merged_cells else [])
    return sheet


def _fill_merged(sheet: Sheet, ranges: list[Any]) -> None:
    """Copy each merged text down its first column. A row with nothing of its own only makes the one above taller."""
    numbers = sorted(sheet.rows)
    for merged in ranges:
        left, top, _, bottom = merged.bounds
        if text := sheet.rows.get(top, {}).get(left):
            sheet.merged_down_to[top] = max(bottom, sheet.merged_down_to.get(top, top))
            for row in numbers[bisect_right(numbers, top) : bisect_right(numbers, bottom)]:
                sheet.rows[row][left] = text
