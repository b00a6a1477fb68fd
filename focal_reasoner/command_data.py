"""`focal-reasoner data FILE`: a summary of a data file or folder, or its questions as JSON lines."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import Any

from transformers import HfArgumentParser

from data_collators import Question
from data_collators.reading import read_set
from data_collators.reading_folders import find_splits
from data_collators.reading_options import ReadingOptions

from .baselines import trivial_baselines


def summarise(questions: Sequence[Question]) -> dict[str, Any]:
    labelled = [question for question in questions if question.label is not None]
    texts = {
        "context": [question.context for question in questions],
        "question": [question.question for question in questions],
        "option": [option for question in questions for option in question.options],
    }
    lengths = {part: [len(text.split()) for text in found] for part, found in texts.items()}
    return {
        "questions": len(questions),
        "labelled": len(labelled),
        "option_counts": dict(sorted(Counter(len(question.options) for question in questions).items())),
        "labels": dict(sorted(Counter(question.label or 0 for question in labelled).items())),
        "words": {part: {"median": median(found), "longest": max(found)} for part, found in lengths.items()},
        "other_columns": list(dict.fromkeys(name for question in questions for name in question.columns)),
        "baselines": {name: round(value, 3) for name, value in trivial_baselines(labelled).items()},
    }


def run(argv: Sequence[str]) -> None:
    parser = HfArgumentParser(ReadingOptions, prog="focal-reasoner data", description=__doc__)  # type: ignore[arg-type]
    parser.add_argument("file", type=Path, help="a file of questions, a MuTual split, or a folder of splits")
    parser.add_argument("--jsonl", action="store_true", help="print the questions as they were read")
    reading, args = parser.parse_args_into_dataclasses(list(argv), look_for_args_file=False)

    splits = find_splits(args.file) if args.file.is_dir() else {}
    sets = {split: read_set(path, reading).questions for split, path in (splits or {"": args.file}).items()}
    if args.jsonl:
        for q in (question for questions in sets.values() for question in questions):
            row = {"id": q.id, "context": q.context, "question": q.question, "options": q.options, "label": q.label}
            print(json.dumps(row, ensure_ascii=False))
    else:
        summaries = {split: summarise(questions) for split, questions in sets.items()}
        print(json.dumps(summaries if splits else summaries[""], indent=2, ensure_ascii=False))
