"""What `data` says of a set of questions."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from statistics import median
from typing import Any

from data_collators import Question
from data_collators.features import QUESTIONS_PER_BATCH
from data_collators.passages import passage_key, sharing_a_passage
from modeling_focal import FocalProcessor
from modeling_focal.processing_tally import Tally

from .baselines import trivial_baselines

_IDS_SHOWN = 20


def summarise(questions: Sequence[Question]) -> dict[str, Any]:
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


def truncation(questions: Sequence[Question], processor: FocalProcessor) -> dict[str, Any]:
    tally, lengths = Tally("questions", processor.max_seq_length), []
    for start in range(0, len(questions), QUESTIONS_PER_BATCH):
        features = processor._features(questions[start : start + QUESTIONS_PER_BATCH])
        tally.add([row["cut"] for row in features], [])
        lengths += [max(map(len, row["input_ids"])) for row in features]
    counts = {name: count for name, count in asdict(tally).items() if name.startswith(("max_", "cut", "tokens_"))}
    return counts | {"tokens_kept": _spread(lengths)}


def shared_passages(questions: Sequence[Question], others: Sequence[Question]) -> dict[str, Any]:
    ids = [question.id for question in sharing_a_passage(questions, others)]
    return {"count": len(ids), "ids": ids}


def _spread(lengths: list[int]) -> dict[str, float]:
    return {"median": median(lengths), "longest": max(lengths)}


def _some(ids: list[Any]) -> dict[str, Any]:
    return {"count": len(ids), "first_ids": ids[:_IDS_SHOWN]}
