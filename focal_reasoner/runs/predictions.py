"""The files of predictions and ids that a run leaves in its output folder."""

import json
from collections.abc import Sequence
from pathlib import Path
from string import ascii_uppercase

import numpy as np
from focal_hub.writing import replacing, write_text

from data_collators.reading.questions import QuestionSet
from modeling_focal.processing.ties import best_options

from ..metrics import ranking

SPLIT_IDS = "split_ids.json"


def write_split_ids(folder: Path, splits: dict[str, QuestionSet]) -> None:
    ids = {split: [q.id for q in splits[split].questions] for split in ("train", "validation") if split in splits}
    write_text(folder / SPLIT_IDS, json.dumps(ids) + "\n")


def write_predictions(path: Path, found: QuestionSet, scores: Sequence[list[float]]) -> None:
    """Write one line per question. It holds no text, so it can be shared where the data cannot."""
    with replacing(path) as draft, draft.open("w", encoding="utf-8") as file:
        for question, row in zip(found.questions, scores, strict=True):
            label, *rivals = best_options(row)
            line = {"id": question.id, "label": label, "scores": row, "gold": question.label}
            print(json.dumps(line | ({"tie": True} if rivals else {})), file=file)


def write_submission(folder: Path, found: QuestionSet, scores: Sequence[list[float]]) -> None:
    """Write the file that the benchmark's leaderboard takes, if it has one."""
    rankings = [ranking(row) for row in scores]
    if found.layout == "reclor":
        with replacing(folder / "test_submission.npy") as draft:
            np.save(draft, np.array([ranked[0] for ranked in rankings], dtype=np.int64))
    elif found.layout == "mutual":
        lines = (
            "\t".join([str(question.id), *(ascii_uppercase[option] for option in ranked)])
            for question, ranked in zip(found.questions, rankings, strict=True)
        )
        write_text(folder / "test_submission.txt", "".join(f"{line}\n" for line in lines))
