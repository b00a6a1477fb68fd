"""The trainings that a model's weights have had. A config records them, so that their terms reach every later card."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypedDict

from huggingface_hub import ModelCard
from transformers.utils import cached_file

from ..base.strict_loading import ADAPTER_FOLDER, HUB_ARGUMENTS, is_adapter


class Training(TypedDict):
    datasets: list[str]  # Keys of `DATA_NOTES`, or ids on the Hub. It is empty if the data is not known.
    questions: int | None
    licence: str | None  # The one that the publisher named for the model that this training gave.
    hub_id: str | None  # Of that model, once it has been loaded from the Hub.


def is_hub_id(name: object) -> bool:
    """Say whether a name has the form of an id on the Hub, which an absolute or a longer path has not."""
    return isinstance(name, str) and re.fullmatch(r"\w[\w.-]*(/\w[\w.-]*)?", name) is not None


def datasets_of(lineage: Sequence[Training]) -> list[str]:
    return list(dict.fromkeys(name for training in lineage for name in training["datasets"]))


def record_training(config: Any, datasets: Iterable[str], questions: int | None, licence: str | None = None) -> None:
    """Add a training to the end of a model's lineage, and drop the temperature, which fitted the weights before it."""
    config.score_temperature = 1.0
    config.lineage = [*(config.lineage or []), _training(datasets, questions, licence)]


def is_same_data(one: Training, other: Training) -> bool:
    return (one["datasets"], one["questions"]) == (other["datasets"], other["questions"])


def join_lineages(earlier: list[Training], later: list[Training]) -> list[Training]:
    """Put a lineage after that of the model which it started from, unless it already begins with that one."""
    return later if len(later) >= len(earlier) and all(map(is_same_data, earlier, later)) else [*earlier, *later]


def stored_lineage(config: Any, name_or_path: str | os.PathLike[str], loading: Mapping[str, Any]) -> list[Training]:
    """Give the lineage of a checkpoint that is being loaded, with the keyword arguments in `loading`.

    Where the config records none, the checkpoint's card tells what it was last trained on.
    """
    lineage: list[Training] | None = getattr(config, "lineage", None)
    if lineage is None:
        cards = (_training_in_card(path) for path in _card_paths(name_or_path, loading))
        lineage = [next(filter(None, cards), _training([], None, None))]
    if lineage and is_hub_id(name := os.fspath(name_or_path)) and not Path(name).exists():
        return [*lineage[:-1], {**lineage[-1], "hub_id": name}]
    return lineage


def _training(datasets: Iterable[str], questions: int | None, licence: str | None) -> Training:
    return {"datasets": list(dict.fromkeys(datasets)), "questions": questions, "licence": licence, "hub_id": None}


def _card_paths(name_or_path: str | os.PathLike[str], loading: Mapping[str, Any]) -> list[Path]:
    """List the cards that may tell of a checkpoint. If a run's README is its user's own, its checkpoints have ours."""
    if (folder := Path(name_or_path, loading.get("subfolder") or "")).is_dir():
        folder = folder.resolve()
        folder = folder.parent if folder.name == ADAPTER_FOLDER and is_adapter(folder) else folder
        return [folder / "README.md", *sorted(folder.glob("checkpoint-*/README.md"))]
    hub = {name: loading[name] for name in (*HUB_ARGUMENTS, "subfolder") if name in loading}
    try:
        return [Path(path) for path in [cached_file(name_or_path, "README.md", **hub)] if path]
    except OSError:
        return []


def _training_in_card(path: Path) -> Training | None:
    try:
        card = ModelCard(path.read_text(encoding="utf-8-sig"), ignore_metadata_errors=True)
    except Exception:  # It is missing, or its user has broken it in any way. The model loads all the same.
        return None
    listed, licence = card.data.get("datasets"), card.data.get("license")
    datasets = list(filter(is_hub_id, listed if isinstance(listed, list) else [listed]))
    count = re.search(r"(?m)^Trained on .*? \((\d+) questions\)", card.text)
    is_named = is_hub_id(licence) and licence not in ("unknown", "other")  # The data's own terms give `other` again.
    return _training(datasets, count and int(count[1]), licence if is_named else None) if datasets or is_named else None
