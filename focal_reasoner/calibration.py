"""Temperature scaling (Guo et al., 2017): one number that brings a model's probabilities in line with its accuracy."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from scipy.optimize import minimize_scalar
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from data_collators import load_questions
from focal_questions.passages import fold_numbers
from focal_questions.question import Question
from focal_questions.reading.questions import QuestionSet
from modeling_focal import FocalProcessor, MultipleChoicePipeline
from modeling_focal.base.losses import Targets
from modeling_focal.base.temperature import apply_temperature

from .metrics import calibration_error_of

FEWEST_QUESTIONS, PARTS = 50, 5
_LEAST = torch.finfo(torch.float64).tiny  # In place of a probability of 0, which has no logarithm.
_LIMIT = 20  # A model that knows nothing would get an endless temperature.


class TooFewQuestionsError(ValueError):
    """There are not enough questions, or passages, to fit a temperature and to check it."""


@dataclass(frozen=True)
class Calibration:
    """A fitted temperature, and what it gains.

    Args:
        temperature: The one that fits all of the questions, or 1 if fitting does not help on held-out ones.
        calibration_error: Each fifth of the passages is scored here at the temperature that fits the other four.
        uncalibrated_error: The calibration error without a temperature.
    """

    temperature: float
    calibration_error: float
    uncalibrated_error: float


def calibrate(model: Any, processor: FocalProcessor, questions: Any, **reading: Any) -> Calibration:
    """Fit a model's temperature on labelled questions that it was not trained on, and set it in its config.

    `questions` is whatever `load_questions` takes, with its flags as further keyword arguments.
    """
    questions = load_questions(questions, **reading)
    QuestionSet(questions, "Calibration").require_labels("Give questions with their right answers.")
    pipe = MultipleChoicePipeline(model, processor=processor, device=model.device)
    was_training = model.training
    try:
        model.eval()
        scores = [torch.tensor(answer["scores"], dtype=torch.float64) for answer in pipe(questions)]
    finally:
        model.train(was_training)
    fitted = fit_calibration(
        [row.clamp(min=_LEAST).log() * model.config.score_temperature for row in scores], questions
    )
    model.config.score_temperature = fitted.temperature
    return fitted


def fit_calibration(logits: Sequence[Tensor], questions: Sequence[Question]) -> Calibration:
    """Fit a temperature to each question's logits, [options], which have none yet."""
    refusal = f"A temperature needs {FEWEST_QUESTIONS} questions or more, on at least {PARTS} passages."
    if len(questions) < FEWEST_QUESTIONS:
        raise TooFewQuestionsError(refusal)
    try:
        parts = np.array(fold_numbers(questions, PARTS))
    except ValueError as error:
        raise TooFewQuestionsError(refusal) from error

    def fitted_on(rows: np.ndarray) -> float:
        return _best_temperature([logits[row] for row in rows], [questions[row].label for row in rows])

    without = {part: fitted_on(np.flatnonzero(parts != part)) for part in set(parts)}
    held_out = [probabilities(row, without[part]) for row, part in zip(logits, parts, strict=True)]
    raw = list(map(probabilities, logits))
    before = calibration_error_of(questions, raw)
    if _log_likelihood(questions, held_out) <= _log_likelihood(questions, raw):  # The fit has found only noise.
        return Calibration(1.0, before, before)
    return Calibration(fitted_on(np.arange(len(questions))), calibration_error_of(questions, held_out), before)


def probabilities(logits: Tensor, temperature: float = 1) -> list[float]:
    """Give one question's probabilities, as a model with this temperature does."""
    return apply_temperature(logits, torch.ones_like(logits, dtype=torch.bool), temperature).softmax(-1).tolist()


def _log_likelihood(questions: Sequence[Question], scores: Sequence[list[float]]) -> float:
    return sum(math.log(max(row[q.label or 0], _LEAST)) for q, row in zip(questions, scores, strict=True))


def _best_temperature(logits: list[Tensor], labels: list[Any]) -> float:
    """Find the temperature at which the right answers are most likely."""
    padded = pad_sequence(logits, batch_first=True)
    present = pad_sequence([torch.ones_like(row, dtype=torch.bool) for row in logits], batch_first=True)
    targets = Targets.of(torch.tensor(labels), present, None)

    def loss(log_temperature: float) -> float:
        # The smoothing is Platt's. Without it, a model that has all of a few questions right would become certain.
        return targets.cross_entropy(padded / math.exp(log_temperature), smoothing=1 / (len(labels) + 2)).item()

    return math.exp(minimize_scalar(loss, bounds=(-math.log(_LIMIT), math.log(_LIMIT)), method="bounded").x)
