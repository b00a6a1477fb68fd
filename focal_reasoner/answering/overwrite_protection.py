"""Replacing an output file only while it is as a command wrote it, so that nobody's edits are lost.

A workbook shows that by itself. Any other file has its checksum in a hidden file beside it.
"""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from focal_hub.atomic_writes import create_like, replacing

CHECKSUMS = ".sha256"


@contextmanager
def replacing_unedited(output: Path, *, in_own_folder: bool = False) -> Iterator[Path]:
    """Give a draft that takes the place of `output`, unless that holds anything which we did not write.

    `in_own_folder` says that a command made the folder too, so that a file without a checksum is taken to be ours.
    """
    with replacing(output) as draft:
        _require_unedited(output, in_own_folder=in_own_folder)
        yield draft
        _require_unedited(output, in_own_folder=in_own_folder)  # It may have been edited in the hours since.
        if not _is_workbook(output):
            _record(output, draft)


def _require_unedited(output: Path, *, in_own_folder: bool) -> None:
    if not (output.exists() and output.stat().st_size):
        return
    if _is_workbook(output):
        from .workbooks import is_as_we_wrote_it  # Its library takes a while to import.

        is_ours = is_as_we_wrote_it(output)
    elif (record := _record_of(output)).exists():
        is_ours = _checksum(output) in record.read_bytes().split()
    else:
        is_ours = in_own_folder
    if not is_ours:
        raise FileExistsError(
            f"{output} is not from this command, or has been edited since. Move it, delete it, or write elsewhere."
        )


def _record(output: Path, draft: Path) -> None:
    """Note the draft's checksum, and that of the file which stays if this process is killed before it is replaced."""
    record = _record_of(output)
    new = record.with_name(f"{record.name}.new")
    try:
        create_like(new, output)
        new.write_bytes(b"".join(_checksum(path) + b"\n" for path in (draft, output) if path.exists()))
        new.replace(record)
    finally:
        new.unlink(missing_ok=True)


def _record_of(output: Path) -> Path:
    target = output.resolve()
    return target.with_name(f".{target.name}{CHECKSUMS}")


def _checksum(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest().encode()


def _is_workbook(output: Path) -> bool:
    return output.suffix.lower() == ".xlsx"
