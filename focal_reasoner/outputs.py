"""What a run leaves in its output folder."""

import json
import logging
import re
import shutil
from collections.abc import Collection, Sequence
from pathlib import Path
from string import ascii_uppercase

import numpy as np

from data_collators.reading import QuestionSet
from modeling_focal.modeling_adapter import ADAPTER_FOLDER, is_adapter

from .metrics import ranking

logger = logging.getLogger(__name__)

_FILES_BY_SPLIT = {
    "train": ("train_results.json", "model.safetensors", "model.safetensors.index.json"),
    "validation": ("eval_results.json", "eval_predictions.jsonl"),
    "test": ("test_results.json", "test_predictions.jsonl", "test_submission.npy", "test_submission.txt"),
}


def files_in_the_way(folder: Path, splits: Collection[str]) -> list[Path]:
    """What these stages would overwrite. Training also outdates every result and checkpoint beside it."""
    stages = _FILES_BY_SPLIT if "train" in splits else splits
    paths = [folder / name for split in stages for name in _FILES_BY_SPLIT[split]]
    if "train" in splits:
        checkpoints = (path for path in folder.glob("checkpoint-*") if re.fullmatch(r"checkpoint-\d+", path.name))
        paths += [folder / "all_results.json"] + [folder / ADAPTER_FOLDER] * is_adapter(folder / ADAPTER_FOLDER)
        paths += sorted(checkpoints, key=lambda path: int(path.name.split("-")[1]))
    return [path for path in paths if path.exists()]


def refuse_overwriting(folder: Path, splits: Collection[str], *, is_resuming: bool) -> None:
    paths = files_in_the_way(folder, splits)
    if results := [path for path in paths if path.is_file()]:
        raise FileExistsError(
            f"{folder} holds a finished run ({results[0].name}). Choose another --output_dir, or pass "
            "--overwrite_output_dir to replace it."
        )
    if paths and not is_resuming:
        raise FileExistsError(
            f"{folder} holds an unfinished run. Continue it with --resume_from_checkpoint {paths[-1]}, choose another "
            "--output_dir, or pass --overwrite_output_dir to replace it."
        )


def remove_old_run(folder: Path, splits: Collection[str], *, is_resuming: bool) -> None:
    """Remove old results, so that none can pass for this run's. The old weights stay until new ones replace them."""
    paths = files_in_the_way(folder, splits)
    if paths:
        logger.warning("Replacing the run in %s, as --overwrite_output_dir allows.", folder)
    for path in paths:
        if path.is_dir() and (path.name == ADAPTER_FOLDER or not is_resuming):
            shutil.rmtree(path)
        elif path.is_file() and not path.name.startswith("model."):
            path.unlink()


def write_predictions(path: Path, found: QuestionSet, scores: Sequence[list[float]]) -> None:
    """One line per question. It holds no text, so it can be shared where the data cannot."""
    with path.open("w", encoding="utf-8") as file:
        for question, row in zip(found.questions, scores, strict=True):
            print(
                json.dumps({"id": question.id, "label": ranking(row)[0], "scores": row, "gold": question.label}),
                file=file,
            )


def write_submission(folder: Path, found: QuestionSet, scores: Sequence[list[float]]) -> None:
    """The file that the benchmark's leaderboard takes, if it has one."""
    rankings = [ranking(row) for row in scores]
    if found.layout == "reclor":
        np.save(folder / "test_submission.npy", np.array([ranked[0] for ranked in rankings], dtype=np.int64))
    elif found.layout == "mutual":
        with (folder / "test_submission.txt").open("w", encoding="utf-8", newline="\n") as file:
            for question, ranked in zip(found.questions, rankings, strict=True):
                print(question.id, *(ascii_uppercase[option] for option in ranked), sep="\t", file=file)
