"""Finished runs' predictions, grouped by configuration."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from transformers import TrainerState

from focal_questions.reading.files import open_text
from focal_questions.reading.json_stream import json_rows

from ..metrics import credit
from ..runs.record import RunRecord
from ..training.loss_monitoring import ended_at_guessing
from .settings import bookkeeping_flags


@dataclass(frozen=True)
class Predictions:
    folder: Path
    record: RunRecord | None
    questions: list[tuple[Any, int, int]]  # Each one's id, right answer and option count.
    credits: np.ndarray  # [questions, 3] each one's accuracy, R@2 and reciprocal rank
    learned_nothing: bool

    @property
    def seed(self) -> int | None:
        return self.record.flags.get("seed", 42) if self.record else None


def read_run(folder: Path, prefix: str) -> Predictions:
    path, questions, credits = folder / f"{prefix}_predictions.jsonl", [], []
    with open_text(path, "utf-8") as file:
        for row in json_rows(file, str(path)):
            gold, scores = row.cells.get("gold"), row.cells.get("scores")
            if not (isinstance(scores, list) and isinstance(gold, int) and 0 <= gold < len(scores)):
                raise ValueError(f"{row.place} lacks `scores` or a `gold` label. Compare runs on labelled questions.")
            questions.append((row.cells.get("id"), gold, len(scores)))
            credits.append(credit(scores, gold))
    if not questions:
        raise ValueError(f"{path} holds no predictions.")
    record = RunRecord.read(folder)
    learned_nothing = record.learned_nothing if record else None
    if learned_nothing is None and (log := folder / "trainer_state.json").is_file():
        learned_nothing = ended_at_guessing(_trainer_state(log), [count for _, _, count in questions])
    return Predictions(folder, record, questions, np.array(credits), bool(learned_nothing))


def _trainer_state(path: Path) -> TrainerState:
    """Read the log of a run whose record is too old to say how its training ended."""
    try:
        return TrainerState.load_from_json(str(path))
    except (ValueError, TypeError) as error:
        raise ValueError(f"{path} is not the log of a run ({error}). Move it out of the folder.") from error


def require_same_questions(runs: Sequence[Predictions], split: str) -> None:
    recorded = [(run, run.record.data[split]) for run in runs if run.record and split in run.record.data]
    pairs = [(runs[0], run) for run in runs if run.questions != runs[0].questions]
    pairs += [(recorded[0][0], run) for run, digest in recorded if digest != recorded[0][1]]
    if pairs:
        first, other = pairs[0]
        raise ValueError(
            f"{first.folder} and {other.folder} were scored on different questions ({len(first.questions)} and "
            f"{len(other.questions)}). Evaluate both on one file."
        )


def by_configuration(runs: Sequence[Predictions]) -> dict[str, list[Predictions]]:
    """Group the runs that differ only in their seed, and name them after their folders.

    One without a record stands alone.
    """
    groups: list[list[Predictions]] = []
    for run in runs:
        members = next((group for group in groups if all(_are_alike(run, other) for other in group)), [])
        if twin := next((other for other in members if other.seed == run.seed), None):
            raise ValueError(f"{twin.folder} and {run.folder} have the same settings and seed. Leave one out.")
        if not members:
            groups.append(members)
        members.append(run)
    names = [_name(members) for members in groups]
    return {
        name if names.count(name) == 1 else str(members[0].folder): members
        for name, members in zip(names, groups, strict=True)
    }


def _are_alike(first: Predictions, second: Predictions) -> bool:
    """Say whether two runs differ in nothing but their seed. The same flags may have met other defaults."""
    ours, theirs = first.record, second.record
    if not (ours and theirs):
        return first.folder.resolve() == second.folder.resolve()
    return (
        set(ours.differing_flags(theirs)) <= {"seed", *bookkeeping_flags(ours, theirs)}
        and ours.data.get("train") == theirs.data.get("train")
        and all(theirs.values.get(name, value) == value for name, value in ours.values.items() if name != "seed")
    )


def _name(members: Sequence[Predictions]) -> str:
    names = [re.sub(r"[-_]?seed[-_]?\d+$", "", run.folder.resolve().name) for run in members]
    return os.path.commonprefix(names).rstrip("-_") or members[0].folder.resolve().parent.name
