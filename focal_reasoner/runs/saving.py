"""Writing that is all or nothing, and that says so in one line when the disk is full."""

import errno
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from focal_hub.card import is_ours_to_replace

from modeling_focal.loading_adapter import ADAPTER_FOLDER, is_adapter

SAVING, SAVED = ".saving", ".saved"  # A model that is being written, and a whole one that is being moved into place.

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
def replacing(path: Path) -> Iterator[Path]:
    """Give a draft to write, which takes the file's place once it is whole."""
    draft = path.with_name(f".{path.name}.tmp")
    try:
        with reporting_a_full_disk(path, "run the command again"):
            yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def replacing_the_model(folder: Path) -> Iterator[Path]:
    """Give a folder to save a model into, which takes the place of the one in `folder` once it is whole."""
    draft = folder / SAVING
    try:
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        yield draft
        draft.rename(folder / SAVED)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    finish_saving(folder)


def finish_saving(folder: Path) -> None:
    """Move a whole model into place, its config last. After a kill, the next run does the rest."""
    if not (saved := folder / SAVED).is_dir():
        return
    if not (begun := saved / ".moving").exists() and (saved / "config.json").exists():
        _remove_model(folder)
        begun.touch()
    for path in sorted(set(saved.iterdir()) - {begun}, key=lambda path: path.name == "config.json"):
        if path.name != "README.md" or is_ours_to_replace(folder / path.name):
            path.replace(folder / path.name)
    shutil.rmtree(saved)


def _remove_model(folder: Path) -> None:
    """Remove an old model, its config first. Without that the folder is no model, and so never a mixture of two."""
    for pattern in ("config.json", "model.safetensors", "model.safetensors.index.json", "model-*-of-*.safetensors"):
        for path in folder.glob(pattern):
            path.unlink()
    if is_adapter(folder / ADAPTER_FOLDER):
        shutil.rmtree(folder / ADAPTER_FOLDER)
