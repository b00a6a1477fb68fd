"""Finished runs' predictions, grouped by configuration."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from data_collators.reading.files import open_text
from data_collators.reading.json_stream import json_rows

from ..metrics import credit
from ..runs.record import RunRecord


@dataclass(frozen=True)
class Predictions:
    folder: Path
    record: RunRecord | None
    questions: list[tuple[Any, int, int]]  # Each one's id, right answer and option count.
    credits: np.ndarray  # [questions, 3] each one's accuracy, R@2 and reciprocal rank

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
    return Predictions(folder, RunRecord.read(folder), questions, np.array(credits))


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
    groups: dict[str | Path, list[Predictions]] = defaultdict(list)
    for run in runs:
        flags = run.record and {name: value for name, value in run.record.flags.items() if name != "seed"}
        key = json.dumps([flags, run.record.data.get("train")], sort_keys=True) if run.record else run.folder.resolve()
        if twin := next((other for other in groups[key] if other.seed == run.seed), None):
            raise ValueError(f"{twin.folder} and {run.folder} have the same settings and seed. Leave one out.")
        groups[key].append(run)
    names = [_name(members) for members in groups.values()]
    return {
        name if names.count(name) == 1 else str(members[0].folder): members
        for name, members in zip(names, groups.values(), strict=True)
    }


def _name(members: Sequence[Predictions]) -> str:
    names = [re.sub(r"[-_]?seed[-_]?\d+$", "", run.folder.resolve().name) for run in members]
    return os.path.commonprefix(names).rstrip("-_") or members[0].folder.resolve().parent.name
