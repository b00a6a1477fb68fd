"""What `data` says of a set of questions."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING, Any

from focal_questions.passages import passage_key, sharing_a_passage, warn_of_shared_passages
from focal_questions.question import Question
from focal_questions.reading.questions import read_set
from focal_questions.reading.settings import ReadingOptions
from focal_questions.reading.splits import check_label_file, dataset_splits, find_splits
from focal_questions.truncation_report import TruncationReport

from .compare.baselines import trivial_baselines

if TYPE_CHECKING:
    from modeling_focal import FocalProcessor

logger = logging.getLogger(__name__)

Sets = dict[str, list[Question]]  # By split, or under "" for a single file.

_IDS_SHOWN = 20


def read_sets(
    path: Path, dataset: str | None, dataset_config: str | None, revision: str | None, reading: ReadingOptions
) -> Sets:
    """Read the splits of a dataset if one is named, and else a file or a folder of splits."""
    if dataset:
        readers = dataset_splits(dataset, dataset_config, reading, revision=revision)
    else:
        paths = (find_splits(path) if path.is_dir() else {}) or {"": path}
        readers = {split: partial(read_set, each, reading) for split, each in paths.items()}
    check_label_file(reading, readers)
    sets = {split: read().questions for split, read in readers.items()}
    warn_of_shared_passages(sets)
    return sets


def question_rows(sets: Sets) -> Iterator[dict[str, Any]]:
    """Yield each question as it was read."""
    for questions in sets.values():
        for q in questions:
            label = q.soft_label or q.label
            yield {"id": q.id, "context": q.context, "question": q.question, "options": q.options, "label": label}


def summarise_sets(
    sets: Sets, processor: "FocalProcessor | None", against: Path | None, reading: ReadingOptions
) -> dict[str, Any]:
    """Summarise each set, with what a processor would cut and the passages that it shares with `against` or train."""
    if processor is None:
        logger.info("Add --max_seq_length or --model_name_or_path to count the tokens and what would be truncated.")
    others = read_set(against, replace(reading, label_file=None)).questions if against else sets.get("train")
    summaries = {split: _summarise(questions) for split, questions in sets.items()}
    for split, questions in sets.items():
        if processor:
            summaries[split]["truncation"] = _truncation(questions, processor)
        if others and others is not questions:
            ids = [question.id for question in sharing_a_passage(questions, others)]
            summaries[split]["shared_passages"] = {"with": str(against or "train"), "count": len(ids), "ids": ids}
    return summaries.get("", summaries)


def _summarise(questions: Sequence[Question]) -> dict[str, Any]:
    labelled = [question for question in questions if question.label is not None]
    texts = {
        "context": [question.context for question in questions],
        "question": [question.question for question in questions],
        "option": [option for question in questions for option in question.options],
    }
    return {
        "questions": len(questions),
        "labelled": len(labelled),
        "passages": len(set(map(passage_key, questions))),
        "option_counts": dict(sorted(Counter(len(question.options) for question in questions).items())),
        "labels": dict(sorted(Counter(question.label or 0 for question in labelled).items())),
        "words": {part: _spread([len(text.split()) for text in found]) for part, found in texts.items()},
        "duplicate_ids": _some([name for name, count in Counter(q.id for q in questions).items() if count > 1]),
        "duplicate_options": _some([q.id for q in questions if len(set(q.options)) < len(q.options)]),
        "other_columns": list(dict.fromkeys(name for question in questions for name in question.columns)),
        "baselines": {name: round(value, 3) for name, value in trivial_baselines(labelled).items()},
    }


def _truncation(questions: Sequence[Question], processor: "FocalProcessor") -> dict[str, Any]:
    from data_collators.features import QUESTIONS_PER_BATCH  # It imports torch.

    tally, lengths = TruncationReport("questions", processor.max_seq_length), []
    for start in range(0, len(questions), QUESTIONS_PER_BATCH):
        features = processor.features(questions[start : start + QUESTIONS_PER_BATCH])
        tally.add([row["cut"] for row in features], [])
        lengths += [max(map(len, row["input_ids"])) for row in features]
    counts = {name: count for name, count in asdict(tally).items() if name.startswith(("max_", "cut", "tokens_"))}
    return counts | {"tokens_kept": _spread(lengths)}


def _spread(lengths: list[int]) -> dict[str, float]:
    return {"median": median(lengths), "longest": max(lengths)}


def _some(ids: list[Any]) -> dict[str, Any]:
    return {"count": len(ids), "first_ids": ids[:_IDS_SHOWN]}
