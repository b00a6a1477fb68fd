"""Scoring a run's model on its validation or test questions."""

import math
from pathlib import Path
from typing import Any

import torch
from datasets import Dataset

from data_collators.reading.questions import QuestionSet
from modeling_focal.processing.question import MAX_OPTIONS

from ..metrics import accuracy_by
from ..runs.predictions import write_predictions, write_submission
from .trainer import ReasonerTrainer


def score_split(
    trainer: ReasonerTrainer, found: QuestionSet, features: Dataset, prefix: str, columns: list[str] | None
) -> dict[str, Any]:
    """Score a split, also by each value of some columns, and write its results and predictions."""
    folder = Path(trainer.args.output_dir or ".")
    output = trainer.predict(features, metric_key_prefix=prefix)
    logits = torch.as_tensor(output.predictions, dtype=torch.float64)
    if logits.isnan().any():
        raise ValueError(f"Some scores for {found.source} are not numbers. Check the weights, and try fp32.")
    scores = [row[: len(q.options)].softmax(-1).tolist() for row, q in zip(logits, found.questions, strict=True)]
    metrics: dict[str, Any] = {**(output.metrics or {}), f"{prefix}_samples": len(found.questions)}
    if columns and output.label_ids is not None:
        for group, figures in accuracy_by(columns, found.questions, scores).items():
            metrics |= {f"{prefix}_{name}[{group}]": value for name, value in figures.items()}
    trainer.log(dict(metrics))
    trainer.save_metrics(prefix, metrics)
    if trainer.args.should_save:
        write_predictions(folder / f"{prefix}_predictions.jsonl", found, scores)
        if prefix == "test":
            write_submission(folder, found, scores)
    return metrics


def one_width(logits: torch.Tensor, labels: torch.Tensor | None) -> torch.Tensor:
    """Pad the logits to the most options that a question can have.

    Trainer would join batches of unequal option counts with -100, which a real logit could fall below.
    """
    return torch.nn.functional.pad(logits.float(), (0, MAX_OPTIONS - logits.shape[1]), value=-math.inf)
