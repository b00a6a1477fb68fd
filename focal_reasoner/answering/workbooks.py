"""Writing Excel workbooks: a new one, or a copy of the user's with columns added.

The copy is made inside the sheet's XML, and every other byte stays. A workbook that openpyxl loads and saves loses its
charts, its shapes and the saved values of its formulas.
"""

import re
import shutil
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path
from typing import Any
from xml.parsers import expat
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils import coordinate_to_tuple, get_column_letter, range_boundaries

LONGEST_CELL = 32_767
_LAST_COLUMN = 16_384
_OUR_DATE = (2001, 2, 3, 4, 5, 6)  # Of the files inside a workbook that we wrote. Saving it again gives them another.
# XML has no control characters, so Excel spells them _x000B_. A text that looks like that has its underscore spelt so.
_TO_SPELL = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def is_as_we_wrote_it(path: Path) -> bool:
    """Say whether a workbook comes from this module, and no other program has saved it since."""
    try:
        with ZipFile(path) as book:
            return {member.date_time for member in book.infolist()} == {_OUR_DATE}
    except BadZipFile:
        return False


def new_workbook(rows: Iterable[list[Any]], path: Path) -> None:
    """Write a workbook with one sheet, in which no text is a formula."""
    book, saved = Workbook(write_only=True), BytesIO()
    sheet = book.create_sheet("Answers")
    sheet.freeze_panes = "A2"

    def as_text(value: str) -> Any:
        cell = WriteOnlyCell(sheet)
        cell.value, cell.data_type = _spelt(value), "s"
        return cell

    try:
        for row in rows:
            sheet.append([as_text(value) if isinstance(value, str) else value for value in row])
    finally:
        book.save(saved)  # Only this deletes the temporary file that holds the rows.
    _copy(saved, path, {})


def add_columns(original: bytes, title: str, rows: Mapping[int, list[Any]], path: Path) -> None:
    """Copy a workbook, with more cells in some rows of one sheet. They go to the right of all that the sheet holds."""
    reader = ExcelReader(BytesIO(original), read_only=True)
    reader.read_manifest()
    reader.read_workbook()
    name = next(relation.target for sheet, relation in reader.parser.find_sheets() if sheet.name == title)
    xml = reader.archive.read(name)
    layout, pieces, copied = _Layout(xml, rows.keys()), [], 0
    first, last = layout.width + 1, layout.width + max(map(len, rows.values()))
    if last > _LAST_COLUMN:
        raise ValueError(f"The sheet {title!r} has no free columns for the answers. Write a .csv file.")
    for row in layout.rows:
        # Cells stand in the order of their columns, so ours replace the empty ones that are only formatted.
        start = next((at for column, at in row.cells if column >= first), row.end)
        end = next((at for column, at in row.cells if column > last), row.end)
        places = (f"{get_column_letter(column)}{row.number}" for column in range(first, last + 1))
        cells = (_cell(row.prefix, place, value) for place, value in zip(places, rows[row.number], strict=True))
        pieces += [xml[copied:start], "".join(cells).encode("ascii", "xmlcharrefreplace")]
        copied = end
    size = f"A1:{get_column_letter(last)}{layout.height}".encode()
    changed = re.sub(rb'(dimension ref=")[^"]*', rb"\g<1>" + size, b"".join([*pieces, xml[copied:]]), count=1)
    _copy(BytesIO(original), path, {name: changed})


@dataclass
class _SheetRow:
    number: int
    prefix: str  # That of the tags' namespace, which most programs leave empty.
    cells: list[tuple[int, int]] = field(default_factory=list)  # Each one's column, and the byte at which it starts.
    end: int = 0  # The byte at which its closing tag starts.


class _Layout:
    """Where the `wanted` rows stand in a sheet's XML, and how many columns and rows are in use."""

    def __init__(self, xml: bytes, wanted: Iterable[int]) -> None:
        self.wanted, self.rows, self.width, self.height = set(wanted), list[_SheetRow](), 0, 0
        self._row: _SheetRow | None = None
        self._parser = expat.ParserCreate()
        self._parser.StartElementHandler, self._parser.EndElementHandler = self._open, self._close
        self._parser.Parse(xml, True)

    def _open(self, name: str, attributes: dict[str, str]) -> None:
        tag, row = name.rpartition(":")[2], self._row
        if tag == "row" and row is None:
            self._row = _SheetRow(int(attributes.get("r", self.height + 1)), name.removesuffix(tag))
        elif tag == "c" and row:
            following = row.cells[-1][0] + 1 if row.cells else 1
            column = coordinate_to_tuple(attributes["r"])[1] if "r" in attributes else following
            row.cells.append((column, self._parser.CurrentByteIndex))
        elif tag in ("v", "f", "is") and row:
            self.width = max(self.width, row.cells[-1][0])
        elif tag == "mergeCell":
            _, top, right, bottom = range_boundaries(attributes["ref"])
            if right and (top or 1) <= max(self.wanted) and (bottom or self.height) >= min(self.wanted):
                self.width = max(self.width, right)

    def _close(self, name: str) -> None:
        if (row := self._row) and name == f"{row.prefix}row":
            row.end, self.height, self._row = self._parser.CurrentByteIndex, row.number, None
            self.rows += [row] * (row.number in self.wanted and bool(row.cells))


def _cell(prefix: str, place: str, value: Any) -> str:
    if value is None or value == "":
        return ""
    if isinstance(value, str):
        text = f'<{prefix}t xml:space="preserve">{escape(_spelt(value))}</{prefix}t>'
        return f'<{prefix}c r="{place}" t="inlineStr"><{prefix}is>{text}</{prefix}is></{prefix}c>'
    kind, number = ("b", int(value)) if isinstance(value, bool) else ("n", value)
    return f'<{prefix}c r="{place}" t="{kind}"><{prefix}v>{number}</{prefix}v></{prefix}c>'


def _spelt(text: str) -> str:
    """Write a text as a cell holds it. Only one of ours, such as a long proof, can be too long."""
    text = text if len(text) <= LONGEST_CELL else f"{text[: LONGEST_CELL - 1]}…"
    return _TO_SPELL.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def _copy(source: BytesIO, path: Path, changed: Mapping[str, bytes]) -> None:
    with ZipFile(source) as old, ZipFile(path, "w") as new:
        for name in old.namelist():
            member = ZipInfo(name, _OUR_DATE)
            member.compress_type = ZIP_DEFLATED
            with BytesIO(changed[name]) if name in changed else old.open(name) as read, new.open(member, "w") as write:
                shutil.copyfileobj(read, write)
