"""The files of predictions and ids that a run leaves in its output folder."""

import json
from collections.abc import Sequence
from pathlib import Path
from string import ascii_uppercase

import numpy as np

from data_collators.reading.questions import QuestionSet

from ..metrics import ranking

SPLIT_IDS = "split_ids.json"


def write_split_ids(folder: Path, splits: dict[str, QuestionSet]) -> None:
    ids = {split: [q.id for q in splits[split].questions] for split in ("train", "validation") if split in splits}
    (folder / SPLIT_IDS).write_text(json.dumps(ids) + "\n", encoding="utf-8")


def write_predictions(path: Path, found: QuestionSet, scores: Sequence[list[float]]) -> None:
    """Write one line per question. It holds no text, so it can be shared where the data cannot."""
    with path.open("w", encoding="utf-8") as file:
        for question, row in zip(found.questions, scores, strict=True):
            print(
                json.dumps({"id": question.id, "label": ranking(row)[0], "scores": row, "gold": question.label}),
                file=file,
            )


def write_submission(folder: Path, found: QuestionSet, scores: Sequence[list[float]]) -> None:
    """Write the file that the benchmark's leaderboard takes, if it has one."""
    rankings = [ranking(row) for row in scores]
    if found.layout == "reclor":
        np.save(folder / "test_submission.npy", np.array([ranked[0] for ranked in rankings], dtype=np.int64))
    elif found.layout == "mutual":
        with (folder / "test_submission.txt").open("w", encoding="utf-8", newline="\n") as file:
            for question, ranked in zip(found.questions, rankings, strict=True):
                print(question.id, *(ascii_uppercase[option] for option in ranked), sep="\t", file=file)
