"""Scoring a run's model on its validation or test questions."""

import logging
import math
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch
from datasets import Dataset

from focal_questions.question import MAX_OPTIONS, Question
from focal_questions.reading.questions import QuestionSet

from ..calibration import Calibration, TooFewQuestionsError, fit_calibration, probabilities
from ..metrics import accuracy_by, calibration_error_of
from ..runs.predictions import write_predictions, write_test_submission
from ..runs.saving import store_temperature
from .trainer import ReasonerTrainer

logger = logging.getLogger(__name__)


def score_split(
    trainer: ReasonerTrainer,
    found: QuestionSet,
    features: Dataset,
    prefix: str,
    columns: list[str] | None,
    *,
    config_to_calibrate: Any = None,
) -> dict[str, Any]:
    """Score a split, also by each value of some columns, and write its results and predictions.

    With `config_to_calibrate`, the split also fits a temperature for that config and for the model that was saved.
    """
    folder = Path(trainer.args.output_dir or ".")
    output = trainer.predict(features, metric_key_prefix=prefix)
    logits = torch.as_tensor(output.predictions, dtype=torch.float64)
    if logits.isnan().any():
        raise ValueError(f"Some scores for {found.source} are not numbers. Check the weights, and try fp32.")
    rows = [row[: len(q.options)] for row, q in zip(logits, found.questions, strict=True)]
    fitted = _calibration(rows, found.questions) if config_to_calibrate else None
    scores = [probabilities(row, fitted.temperature if fitted else 1) for row in rows]
    metrics: dict[str, Any] = {**(output.metrics or {}), f"{prefix}_samples": len(found.questions)}
    if output.label_ids is not None:
        metrics[f"{prefix}_calibration_error"] = calibration_error_of(found.questions, scores)
        metrics |= breakdown(columns, found.questions, scores, prefix)
    if fitted:
        metrics |= {f"{prefix}_{name}": value for name, value in asdict(fitted).items()}
        config_to_calibrate.score_temperature = fitted.temperature
        if trainer.args.should_save:
            store_temperature(folder, fitted.temperature)
    trainer.log(dict(metrics))
    trainer.save_metrics(prefix, metrics)
    if trainer.args.should_save:
        write_predictions(folder / f"{prefix}_predictions.jsonl", found, scores)
        if prefix == "test":
            write_test_submission(folder, found, scores)
    return metrics


def breakdown(
    columns: list[str] | None, questions: Sequence[Question], scores: Sequence[list[float]], prefix: str
) -> dict[str, Any]:
    """Give the results for each value of the `--breakdown_columns`."""
    groups = accuracy_by(columns, questions, scores) if columns else {}
    return {f"{prefix}_{name}[{group}]": value for group, figures in groups.items() for name, value in figures.items()}


def _calibration(logits: list[torch.Tensor], questions: Sequence[Question]) -> Calibration | None:
    try:
        return fit_calibration(logits, questions)
    except TooFewQuestionsError as error:
        logger.info("The scores are not calibrated. %s", error)
        return None


def one_width(logits: torch.Tensor, labels: torch.Tensor | None) -> torch.Tensor:
    """Pad the logits to the most options that a question can have.

    Trainer would join batches of unequal option counts with -100, which a real logit could fall below.
    """
    return torch.nn.functional.pad(logits.float(), (0, MAX_OPTIONS - logits.shape[1]), value=-math.inf)
