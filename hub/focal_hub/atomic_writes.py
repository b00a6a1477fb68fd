"""Writing that is all or nothing: a draft takes the place of a file, or fills a folder, once it is whole."""

import errno
import os
import re
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

LOCK = ".focal-reasoner.lock"  # In a folder that a command is writing to.
_DRAFT, _MOVING = ".draft", ".moving"  # A folder's files while they are written, and their names while they are moved.

# torch and safetensors raise errors of their own, with no errno.
_FULL_DISK = re.compile(
    r"No space left|quota exceeded|File too large|unexpected pos|failed writing file", re.IGNORECASE
)


@contextmanager
def reporting_a_full_disk(path: Path, remedy: str) -> Iterator[None]:
    """Turn any library's error for a full disk into one that names what was being written."""
    try:
        yield
    except Exception as error:
        if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT) or _FULL_DISK.search(str(error)):
            raise OSError(f"The disk is full, so {path} was not written. Free some space, and {remedy}.") from error
        raise


@contextmanager
def locking(file: Path, refusal: str) -> Iterator[None]:
    """Hold a lock file, or refuse if another process does. The operating system drops the lock of a killed process."""
    lock = FileLock(file, blocking=False)
    try:
        lock.acquire()
    except Timeout as error:
        raise FileExistsError(refusal) from error
    try:
        yield
    finally:
        with suppress(OSError):  # Windows cannot delete an open file.
            file.unlink()
        lock.release()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a draft to write, which takes the file's place once it is whole.

    The file keeps its permissions, and a link to it stays a link. A second writer is refused until the first is done.
    """
    target = path.resolve()
    if target.is_dir():
        raise IsADirectoryError(f"{path} is a folder. Name a file.")
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(f"{path} is read-only. Name another file, or allow writing to it.")
    draft = target.with_name(f"{_DRAFT}-{target.name}")  # Some writers choose their format by the suffix.
    with reporting_a_full_disk(path, "run the command again"):
        target.parent.mkdir(parents=True, exist_ok=True)
        with locking(target.with_name(f".{target.name}.lock"), _busy(path)):
            try:
                create_like(draft, target)
                yield draft
                _sync(draft)
                draft.replace(target)
            finally:
                draft.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    """Replace a file with a text, as UTF-8."""
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")


def create_like(path: Path, model: Path) -> None:
    """Make an empty file that only those can read who can read `model`, if that exists."""
    path.unlink(missing_ok=True)
    path.touch(mode=0o600 if model.exists() else 0o666)
    if model.exists():
        if hasattr(os, "chown"):
            for owner in (-1, model.stat().st_uid):  # Only root may give a file away. A member may set its group.
                with suppress(OSError):
                    os.chown(path, owner, model.stat().st_gid)
        with suppress(OSError):  # Some file systems have no modes.
            shutil.copymode(model, path)


@contextmanager
def filling(folder: Path, *, last: str, ignoring: Collection[str] = ()) -> Iterator[Path]:
    """Give a draft folder, whose files move into a new or empty `folder` once all are whole.

    `last` names the file by which readers know a finished folder. What a killed writer left is no obstacle, and
    nor are the files in `ignoring`.
    """
    is_new, draft, listing = not folder.exists(), folder / _DRAFT, folder / _MOVING
    if folder.is_file():
        raise NotADirectoryError(f"{folder} is a file. Name a new or empty folder.")
    try:
        with reporting_a_full_disk(folder, "run the command again"):
            folder.mkdir(parents=True, exist_ok=True)
            with locking(folder / LOCK, _busy(folder)):
                _undo_a_move(listing)
                if {path.name for path in folder.iterdir()} - {LOCK, _DRAFT, *ignoring}:
                    raise FileExistsError(f"{folder} is not empty. Choose another --output, or delete it.")
                try:
                    shutil.rmtree(draft, ignore_errors=True)
                    draft.mkdir()
                    yield draft
                    _move(draft, listing, last)
                finally:
                    shutil.rmtree(draft, ignore_errors=True)
    finally:
        if is_new:
            with suppress(OSError):  # It is empty only after a failure.
                folder.rmdir()


def _move(draft: Path, listing: Path, last: str) -> None:
    """Move a draft's files up a level. `listing` names them meanwhile, so that a rerun can tell them from a user's."""
    paths = sorted(draft.iterdir(), key=lambda path: path.name == last)
    for file in filter(Path.is_file, draft.rglob("*")):
        _sync(file)
    listing.write_text("\n".join(path.name for path in paths), encoding="utf-8")
    for path in paths:
        path.replace(draft.parent / path.name)
    listing.unlink()


def _undo_a_move(listing: Path) -> None:
    if listing.is_file():
        names = listing.read_text(encoding="utf-8").split("\n")
        for path in [path for path in listing.parent.iterdir() if path.name in names]:
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        listing.unlink()


def _sync(file: Path) -> None:
    """Wait until a file is on the disk, so that a power cut after the rename cannot leave it empty."""
    with file.open("ab") as opened:
        os.fsync(opened.fileno())


def _busy(path: Path) -> str:
    return f"Another command is writing {path}. Wait for it, or choose another --output."
