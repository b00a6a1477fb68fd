"""The files of predictions and ids that a run leaves in its output folder."""

import json
from collections.abc import Sequence
from pathlib import Path
from string import ascii_uppercase

import numpy as np
from focal_hub.atomic_writes import replacing, write_text

from focal_questions.reading.questions import QuestionSet
from modeling_focal.processing.ties import best_options

from ..metrics import ranking

SPLIT_IDS = "split_ids.json"
_SUBMISSION_SUFFIXES = {"reclor": ".npy", "mutual": ".txt"}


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


def write_test_submission(folder: Path, found: QuestionSet, scores: Sequence[list[float]]) -> None:
    """Write the file that the benchmark's leaderboard takes, if it has one."""
    if suffix := _SUBMISSION_SUFFIXES.get(found.layout or ""):
        with replacing(folder / f"test_submission{suffix}") as draft:
            save_rankings(draft, [(q.id, ranking(row)) for q, row in zip(found.questions, scores, strict=True)])


def save_rankings(path: Path, rankings: Sequence[tuple[str | int, list[int]]]) -> None:
    """Save each question's id and ranked options as ReClor's leaderboard takes them, in a .npy, or else as MuTual's."""
    if path.suffix.lower() == ".npy":
        with path.open("wb") as file:
            np.save(file, np.array([ranked[0] for _, ranked in rankings], dtype=np.int64))
    else:
        lines = ("\t".join([str(name), *(ascii_uppercase[option] for option in ranked)]) for name, ranked in rankings)
        path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8", newline="\n")
