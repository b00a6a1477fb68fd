"""The questions of a run, checked before anything slow begins."""

import logging
from dataclasses import replace
from pathlib import Path

from transformers import TrainingArguments

from data_collators.puzzles import generate_splits
from data_collators.reading import QuestionSet, read_set
from data_collators.reading_folders import find_splits, no_splits_error
from data_collators.reading_options import ReadingOptions

from .arguments import DataArguments

logger = logging.getLogger(__name__)

_STAGE_FLAGS = {"train": "do_train", "validation": "do_eval", "test": "do_predict"}


def load_splits(data: DataArguments, reading: ReadingOptions, training: TrainingArguments) -> dict[str, QuestionSet]:
    """The splits that the --do_* flags ask for or, without those, all there are."""
    asked = [split for split, flag in _STAGE_FLAGS.items() if getattr(training, flag)]
    if asked == ["validation"] and training.eval_strategy != "no":
        asked = []  # TrainingArguments set do_eval itself, for evaluation during training.
    if data.data_dir is None and not data.files:
        splits = _puzzles(data, asked or ["train", "validation"])
    else:
        paths = _paths(data)
        if missing := [split for split in asked if split not in paths]:
            split, found = missing[0], ", ".join(map(str, paths.values()))
            raise FileNotFoundError(
                f"--{_STAGE_FLAGS[split]} needs a {split} split, and there is only {found}. Add --{split}_file FILE."
            )
        splits = {split: read_set(paths[split], reading) for split in asked or paths}
    for split, limit in (("train", data.max_train_samples), ("validation", data.max_eval_samples)):
        if split in splits:
            splits[split] = replace(splits[split], questions=splits[split].questions[:limit])
            _require_labels(splits[split], split)
    for column in data.breakdown_columns or []:
        if "validation" in splits and not any(column in q.columns for q in splits["validation"].questions):
            others = list(splits["validation"].questions[0].columns)
            raise ValueError(
                f"--breakdown_columns names {column!r}, but the validation set's other columns are {others}."
            )
    return splits


def _paths(data: DataArguments) -> dict[str, Path]:
    paths = {split: Path(path) for split, path in data.files.items()}
    if data.data_dir is None:
        return paths
    paths = find_splits(Path(data.data_dir), skip=paths) | paths
    if not paths:
        raise no_splits_error(Path(data.data_dir))
    return paths


def _puzzles(data: DataArguments, wanted: list[str]) -> dict[str, QuestionSet]:
    logger.info("No data was given, so this run is on generated logic puzzles.")
    generated = generate_splits(
        {split: data.puzzle_train_size if split == "train" else data.puzzle_eval_size for split in _STAGE_FLAGS},
        train_depths=data.puzzle_depths,
        held_out_depths=data.puzzle_eval_depths,
        seed=data.puzzle_seed,
    )
    return {split: QuestionSet(generated[split], f"the {split} puzzles", "focal-reasoner-puzzles") for split in wanted}


def _require_labels(found: QuestionSet, split: str) -> None:
    if unlabelled := [question.id for question in found.questions if question.label is None]:
        raise ValueError(
            f"{found.source}: {len(unlabelled)} of {len(found.questions)} questions have no label, the first with id "
            f"{unlabelled[0]!r}. The {split} split needs labels: add them, name their column with --label_column, or "
            "give the file as --test_file."
        )
