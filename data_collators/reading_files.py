"""From a file's bytes to its text, and the row that every format's reader makes of that."""

import io
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Row:
    place: str  # Where it stands, for messages: "train.jsonl, line 3".
    cells: dict[str, Any]
    is_logiqa: bool = False  # That format's reader has dealt with the options' prefixes.


def read_text(path: Path, encoding: str) -> str:
    """The file's text, with Unix line ends and without a byte-order mark."""
    if not path.exists():
        raise FileNotFoundError(f"{path} does not exist. Check the path, which is taken from {Path.cwd()}.")
    try:
        return path.read_text(encoding=encoding).removeprefix("\ufeff")
    except UnicodeError as error:
        raise ValueError(
            f"{path} is not {encoding} text ({error}). Name its encoding: --encoding cp1252 for most files saved on "
            "Windows, --encoding utf-16 for what Windows calls Unicode."
        ) from error
    except LookupError as error:
        raise ValueError(f"--encoding {encoding} is not an encoding. Try utf-8, cp1252 or utf-16.") from error


def read_lines(path: Path, encoding: str) -> list[str]:
    # Not `splitlines`, which also breaks at characters that may stand inside a line of text or JSON.
    return [line.removesuffix("\n") for line in io.StringIO(read_text(path, encoding))]
