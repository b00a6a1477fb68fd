"""`focal-reasoner predict MODEL FILE`: one JSON line per question, in order."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import torch
from accelerate import PartialState
from tqdm.auto import tqdm
from transformers import HfArgumentParser

from data_collators import DataCollatorForFocal, Question
from data_collators.features import QUESTIONS_PER_BATCH, log_truncation
from data_collators.reading import read_set
from data_collators.reading_options import ReadingOptions
from modeling_focal import FocalProcessor
from modeling_focal.modeling_base import ReasonerForMultipleChoice

from .arguments import ModelArguments
from .metrics import ranking
from .models import load_model


@torch.inference_mode()
def probabilities(
    model: ReasonerForMultipleChoice, processor: FocalProcessor, questions: Sequence[Question], *, batch_size: int
) -> Iterator[list[float]]:
    """Each question's, in order. Within a window, questions of like length share a batch."""
    collate = DataCollatorForFocal(processor)
    cuts = []
    for start in range(0, len(questions), QUESTIONS_PER_BATCH):
        features = processor._features(questions[start : start + QUESTIONS_PER_BATCH])
        cuts += [feature["cut"] for feature in features]
        order = sorted(range(len(features)), key=lambda index: max(map(len, features[index]["input_ids"])))
        scores = {}
        for first in range(0, len(order), batch_size):
            members = order[first : first + batch_size]
            batch = {name: values.to(model.device) for name, values in collate([features[i] for i in members]).items()}
            for index, logits in zip(members, model(**batch).logits.cpu().double(), strict=True):
                scores[index] = logits[: len(features[index]["input_ids"])].softmax(-1).tolist()
        yield from (scores[index] for index in range(len(features)))
    log_truncation(cuts, "questions", processor.max_seq_length)


def answer_row(question: Question, scores: list[float]) -> dict[str, Any]:
    label = ranking(scores)[0]
    row = {"id": question.id, "label": label, "answer": question.options[label], "scores": scores}
    own = question.columns | ({} if question.label is None else {"gold": question.label})
    for name, value in own.items():
        while name in row:  # The user's own column of that name is kept too.
            name = f"input_{name}"
        row[name] = value
    return row


def run(argv: Sequence[str]) -> None:
    parser = HfArgumentParser(ReadingOptions, prog="focal-reasoner predict", description=__doc__)  # type: ignore[arg-type]
    parser.add_argument("model", help="a folder that `train` saved, or its id on the Hub")
    parser.add_argument("file", type=Path, help="the questions; labels are optional")
    parser.add_argument("--batch_size", type=int, default=8, help="questions per forward pass")
    parser.add_argument("--spacy_model", help="a spaCy package or folder, if the checkpoint's own has moved")
    reading, args = parser.parse_args_into_dataclasses(list(argv), look_for_args_file=False)
    if args.batch_size < 1:
        parser.error("--batch_size must be 1 or more")

    questions = read_set(args.file, reading).questions
    flags = ModelArguments(model_name_or_path=args.model, spacy_model=args.spacy_model)
    model, processor = load_model(flags, needs_head=True)
    processor._check(questions)
    rows = probabilities(model.to(PartialState().device).eval(), processor, questions, batch_size=args.batch_size)
    for scores, question in zip(tqdm(rows, total=len(questions), desc="Predicting"), questions, strict=True):
        print(json.dumps(answer_row(question, scores), ensure_ascii=False))
