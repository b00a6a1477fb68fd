"""The questions of a run, checked before anything slow begins."""

import logging
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from focal_questions.mixing import first_of_each_file, mix_question_sets
from focal_questions.passages import fold_numbers, split_by_passage, warn_of_shared_passages
from focal_questions.puzzles import generate_splits
from focal_questions.reading.column_names import nested_value
from focal_questions.reading.questions import QuestionSet, read_set
from focal_questions.reading.splits import check_label_file, dataset_splits, find_splits, no_splits_error
from focal_questions.soft_labels import with_soft_labels

from ..settings.arguments import DataArguments
from ..settings.recipes import Settings

logger = logging.getLogger(__name__)

_STAGE_FLAGS = {"train": "do_train", "validation": "do_eval", "test": "do_predict"}
_NEEDS_LABELS = (
    "The {} split needs labels: add them, name their column with --label_column, or give the file as --test_file."
)


def load_splits(settings: Settings) -> dict[str, QuestionSet]:
    """Read the splits that the --do_* flags ask for or, without those, all there are.

    For a whole cross-validation, every training question is in the validation split too.
    """
    data, training = settings.data, settings.training
    asked = [split for split, flag in _STAGE_FLAGS.items() if getattr(training, flag)]
    if asked == ["validation"] and training.eval_strategy != "no":
        asked = []  # TrainingArguments set do_eval itself, for evaluation during training.
    if data.teacher_file and not data.is_given:
        raise ValueError("--teacher_file holds scores, and not their questions. Add those with --train_file.")
    readers = _readers(settings) if data.is_given else _puzzles(data)
    if data.holds_out:
        readers = _holding_out(readers, settings)
    if missing := [split for split in asked if split not in readers]:
        split = missing[0]
        raise FileNotFoundError(
            f"--{_STAGE_FLAGS[split]} needs a {split} split, and there is only {' and '.join(readers)}. "
            f"Add --{split}_file FILE."
        )
    if data.folds and asked and not {"train", "validation"} <= set(asked):
        raise ValueError("--folds trains and validates. Give both --do_train and --do_eval, or neither.")
    wanted = asked or (readers if data.is_given else ["train", "validation"])
    splits = {split: readers[split]() for split in wanted}
    for split, limit in (("train", data.max_train_samples), ("validation", data.max_eval_samples)):
        if split in splits:
            splits[split] = replace(splits[split], questions=first_of_each_file(splits[split].questions, limit))
            splits[split].require_labels(_NEEDS_LABELS.format(split))
    for split in splits.keys() - {"train"}:  # They are scored against their right answers.
        splits[split] = replace(splits[split], questions=[replace(q, soft_label=None) for q in splits[split].questions])
    for column in data.breakdown_columns or []:
        if "validation" in splits and not any(
            nested_value(q.columns, column) is not None for q in splits["validation"].questions
        ):
            others = list(splits["validation"].questions[0].columns)
            raise ValueError(
                f"--breakdown_columns names {column!r}, but the validation set's other columns are {others}."
            )
    if not data.is_all_folds:  # Each fold is checked by its own run.
        warn_of_shared_passages({split: found.questions for split, found in splits.items()})
    return splits


def _readers(settings: Settings) -> dict[str, Callable[[], QuestionSet]]:
    data, flags = settings.data, settings.model
    readers: dict[str, list[Callable[[], QuestionSet]]] = {}
    paths = {split: list(map(Path, names)) for split, names in data.files.items()}
    if data.data_dir is not None and data.dataset_name:
        raise ValueError("Both --data_dir and --dataset_name are given. Leave one out.")
    if data.dataset_name:
        hub = {"cache_dir": flags.cache_dir, "token": flags.token, "revision": data.dataset_revision}
        on_hub = dataset_splits(data.dataset_name, data.dataset_config_name, settings.reading, **hub)
        readers = {split: [read] for split, read in on_hub.items()}
    elif data.data_dir is not None:
        paths = {split: [path] for split, path in find_splits(Path(data.data_dir), skip=paths).items()} | paths
        if not paths:
            raise no_splits_error(Path(data.data_dir))
    readers |= {split: [partial(read_set, path, settings.reading) for path in own] for split, own in paths.items()}
    check_label_file(settings.reading, [read for own in readers.values() for read in own])
    if teachers := data.teacher_file:
        if len(teachers) != len(taught := readers.get("train", [])):
            raise ValueError(
                f"--teacher_file names {len(teachers)} files, for {len(taught)} training files. Give one for each."
            )
        readers["train"] = [partial(_taught, *pair, settings) for pair in zip(taught, teachers, strict=True)]
    return {split: partial(_read_all, own) for split, own in readers.items()}


def _read_all(readers: list[Callable[[], QuestionSet]]) -> QuestionSet:
    return mix_question_sets([read() for read in readers])


def _taught(read: Callable[[], QuestionSet], teacher: str, settings: Settings) -> QuestionSet:
    found = read()
    if settings.data.holds_out and any(question.label is None for question in found.questions):
        logger.warning(
            "%s lacks labels, so its held-out accuracy only measures agreement with %s.", found.source, teacher
        )
    return replace(found, questions=with_soft_labels(found.questions, teacher))


def _holding_out(
    readers: dict[str, Callable[[], QuestionSet]], settings: Settings
) -> dict[str, Callable[[], QuestionSet]]:
    data = settings.data
    if "train" not in readers or data.validation_file:
        flag = "--folds" if data.folds else "--validation_fraction"
        raise ValueError(f"{flag} splits the training questions. Give those, and no --validation_file.")
    bank = readers["train"]()
    bank.require_labels(_NEEDS_LABELS.format("train"))
    if data.is_all_folds:
        return readers | dict.fromkeys(("train", "validation"), lambda: bank)
    if data.folds:
        numbered = list(zip(bank.questions, fold_numbers(bank.questions, data.folds, settings.data_seed), strict=True))
        train = [question for question, fold in numbered if fold != data.fold]
        validation = [question for question, fold in numbered if fold == data.fold]
    else:
        train, validation = split_by_passage(bank.questions, data.validation_fraction, settings.data_seed)
    logger.info("Holding out %d of the %d questions of %s.", len(validation), len(bank.questions), bank.source)
    return readers | {
        "train": partial(replace, bank, questions=train),
        "validation": partial(replace, bank, questions=validation),
    }


def _puzzles(data: DataArguments) -> dict[str, Callable[[], QuestionSet]]:
    logger.info("No data was given, so this run is on generated logic puzzles.")
    generated = generate_splits(
        {split: data.puzzle_train_size if split == "train" else data.puzzle_eval_size for split in _STAGE_FLAGS},
        train_depths=data.puzzle_depths,
        held_out_depths=data.puzzle_eval_depths,
        seed=data.puzzle_seed,
        strict=data.puzzle_strict,
        families=data.puzzle_families,
    )
    return {
        split: partial(QuestionSet, questions, f"the {split} puzzles", "focal-reasoner-puzzles")
        for split, questions in generated.items()
    }
