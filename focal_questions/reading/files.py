"""From a file's bytes to its text, and the row that every format's reader makes of that."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO

_NAME_THE_ENCODING = (
    "Name its encoding: --encoding cp1252 for most files saved on Windows, --encoding utf-16 for what Windows calls "
    "Unicode."
)


@dataclass(frozen=True)
class Row:
    place: str  # Where it stands, for messages: "train.jsonl, line 3".
    cells: dict[str, Any]
    layout: str | None = None  # The published set whose own reader made the row.
    origin: tuple[str, int, int] | None = None  # In a workbook: the sheet, its header's row or 0, and this row, from 1.
    number: int | None = None  # In a CSV file or a workbook: the row's number, as a spreadsheet shows it.
    under_header: int = 0  # In a table: 1 for the row under the header. Empty rows count, as they do in a spreadsheet.
    has_bare_options: bool = False  # Its reader has taken the options' letters off.
    inherited: frozenset[str] = frozenset()  # The columns that it has from an outer record.


def require_path(path: Path) -> None:
    if not path.exists():
        raise FileNotFoundError(f"{path} does not exist. Check the path, which is taken from {Path.cwd()}.")


@contextmanager
def open_text(path: Path, encoding: str) -> Iterator[TextIO]:
    """Open a file as text with Unix line ends, after its byte-order mark."""
    require_path(path)
    try:
        file = path.open(encoding=encoding)
    except LookupError as error:
        raise ValueError(f"--encoding {encoding} is not an encoding. Try utf-8, cp1252 or utf-16.") from error
    with file:
        try:
            opening = file.read(4)
            if "\0" in opening:
                raise ValueError(f"{path} is not {encoding} text: it opens with zero bytes. {_NAME_THE_ENCODING}")
            file.seek(0)
            file.read(opening.startswith("\ufeff"))
            yield file
        except UnicodeError as error:
            cause = str(error)
            if isinstance(error, UnicodeDecodeError):  # Its position counts from the start of a buffer.
                cause = f"it holds {error.object[max(error.start - 20, 0) : error.end + 20]!r}"
            raise ValueError(f"{path} is not {encoding} text: {cause}. {_NAME_THE_ENCODING}") from error


def read_text(path: Path, encoding: str) -> str:
    with open_text(path, encoding) as file:
        return file.read()


def read_lines(path: Path, encoding: str) -> list[str]:
    # Not `splitlines`, which also breaks at characters that may stand inside a line of text or JSON.
    with open_text(path, encoding) as file:
        return [line.removesuffix("\n") for line in file]
