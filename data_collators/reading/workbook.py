"""Rows of an Excel workbook, with each cell as the text that the sheet shows."""

import re
from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from .files import Row
from .names import header_among
from .options import ReadingOptions
from .table import LINES_SEARCHED, named_rows, no_header_error

_NUMBER_FORMAT = re.compile(r"([^#0]*)([#,]*0+)(?:\.(0+))?([^#0]*)")


def workbook_rows(path: Path, reading: ReadingOptions) -> Iterator[Row]:
    import openpyxl

    try:
        book = openpyxl.load_workbook(path, data_only=True)
    except (BadZipFile, KeyError, SyntaxError) as error:
        raise ValueError(f"{path} is not a whole Excel workbook. Save it again, without a password.") from error
    sheets = {s.title: [list(map(_shown, row)) for row in s.rows] for s in book if any(s.rows)}
    starts = {n: 0 if reading.column_names else header_among(v[:LINES_SEARCHED], reading) for n, v in sheets.items()}
    if not (found := [name for name, start in starts.items() if start is not None]):
        raise no_header_error(str(path), next(iter(sheets.values()), [[]])[:3])
    if (name := reading.field or found[0]) not in found or (len(found) > 1 and not reading.field):
        raise ValueError(f"{path} has questions on the sheets {found}. Choose one: --field {found[0]!r}.")
    records = ((f"{path}, row {number}", cells) for number, cells in enumerate(sheets[name], start=1))
    yield from named_rows(islice(records, starts[name], None), reading)


def _shown(cell: Any) -> str:
    """Write a cell as Excel shows it: 0.5 may be "50%" and 3.1 "3.10". A date is written as 2024-02-01."""
    value = cell.value
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if type(value) not in (int, float):
        return "" if value is None else str(value).strip()
    form = re.sub(r'\[\$([^\]-]*)[^\]]*\]|\[.*?\]|[_*].|["\\]', r"\1", cell.number_format.split(";")[0])
    if not (parts := _NUMBER_FORMAT.fullmatch(form)):
        return f"{value:.15g}"
    before, whole, decimals, after = parts.groups("")
    digits = f"{abs(value) * (100 if '%' in after else 1):{',' * (',' in whole)}.{len(decimals)}f}"
    return f"{'-' * (value < 0)}{before}{digits.zfill(whole.count('0'))}{after}".strip()
