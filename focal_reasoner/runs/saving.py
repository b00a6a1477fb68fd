"""Replacing the model in a run's folder, so that the folder never holds a mixture of two."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from focal_hub.atomic_writes import write_text
from focal_hub.card import replace_card

from modeling_focal.base.strict_loading import ADAPTER_FOLDER, is_adapter

SAVING, SAVED = ".saving", ".saved"  # A model that is being written, and a whole one that is being moved into place.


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
        if path.name == "README.md":
            replace_card(folder / path.name, path.read_text(encoding="utf-8"))
        else:
            path.replace(folder / path.name)
    shutil.rmtree(saved)


def store_temperature(folder: Path, temperature: float) -> None:
    """Put a temperature into the config of the model that a run has saved, and into its adapter's."""
    for place in [folder, *filter(is_adapter, [folder / ADAPTER_FOLDER])]:
        config = json.loads((place / "config.json").read_bytes()) | {"score_temperature": temperature}
        write_text(place / "config.json", json.dumps(config, indent=2, sort_keys=True) + "\n")


def _remove_model(folder: Path) -> None:
    """Remove an old model, its config first. Without that the folder is no model, and so never a mixture of two."""
    for pattern in ("config.json", "model.safetensors", "model.safetensors.index.json", "model-*-of-*.safetensors"):
        for path in folder.glob(pattern):
            path.unlink()
    if is_adapter(folder / ADAPTER_FOLDER):
        shutil.rmtree(folder / ADAPTER_FOLDER)
