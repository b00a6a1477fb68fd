"""`focal-reasoner predict MODEL FILE`: one JSON line per question, in order."""

import json
from collections.abc import Sequence
from itertools import tee
from pathlib import Path
from typing import Any

from tqdm.auto import tqdm
from transformers import HfArgumentParser

from data_collators import Question
from data_collators.reading import stream_questions
from data_collators.reading_options import ReadingOptions
from modeling_focal.pipeline_multiple_choice import DEFAULT_BATCH_SIZE, MultipleChoicePipeline

from .models import load_trained


def answer_row(question: Question, answer: dict[str, Any]) -> dict[str, Any]:
    row = {"id": question.id, **answer}
    own = question.columns | ({} if question.label is None else {"gold": question.label})
    for name, value in own.items():
        while name in row:  # The user's own column of that name is kept too.
            name = f"input_{name}"
        row[name] = value
    return row


def model_and_file_parser(command: str, description: str | None) -> HfArgumentParser:
    parser = HfArgumentParser(ReadingOptions, prog=f"focal-reasoner {command}", description=description)  # type: ignore[arg-type]
    parser.add_argument("model", help="a folder that `train` saved, or its id on the Hub")
    parser.add_argument("file", type=Path, help="the questions; labels are optional")
    parser.add_argument("--spacy_model", help="a spaCy package or folder, if the checkpoint's own has moved")
    return parser


def run(argv: Sequence[str]) -> None:
    parser = model_and_file_parser("predict", __doc__)
    parser.add_argument("--batch_size", type=int, default=DEFAULT_BATCH_SIZE, help="questions per forward pass")
    reading, args = parser.parse_args_into_dataclasses(list(argv), look_for_args_file=False)
    if args.batch_size < 1:
        parser.error("--batch_size must be 1 or more")

    # A first pass finds a bad row before any answer is printed. Neither keeps the questions.
    count, option_counts = 0, dict[int, Question]()
    for question in stream_questions(args.file, reading):
        count += 1
        option_counts.setdefault(len(question.options), question)
    model, processor = load_trained(args.model, spacy_model=args.spacy_model)
    processor._check(list(option_counts.values()))
    asked, questions = tee(stream_questions(args.file, reading, warn=False))
    answers = MultipleChoicePipeline(model, processor=processor)(asked, batch_size=args.batch_size)
    for answer, question in zip(tqdm(answers, total=count, desc="Predicting"), questions, strict=True):
        print(json.dumps(answer_row(question, answer), ensure_ascii=False, default=str))
