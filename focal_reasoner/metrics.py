"""Accuracy, R@2, MRR and calibration."""

import math
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import Any
from uuid import uuid4

import datasets
import evaluate
import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax
from transformers import EvalPrediction

from focal_questions.question import Question
from focal_questions.reading.column_names import nested_value
from modeling_focal.processing.ties import best_options, is_above


def ranking(scores: Sequence[float]) -> list[int]:
    """Rank the options by their probabilities. Those that tie for first place stay in their order."""
    best = best_options(scores)
    return sorted(range(len(scores)), key=lambda option: -math.inf if option in best else -scores[option])


def credit(scores: Sequence[float], gold: int | None) -> tuple[float, float, float]:
    """Give one question's accuracy, R@2 and reciprocal rank, from its options' probabilities.

    A right answer that ties with others gets the mean over the places that they share.
    """
    own = scores[gold or 0]
    above, below = sum(is_above(score, own) for score in scores), sum(is_above(own, score) for score in scores)
    places = range(above + 1, len(scores) - below + 1)
    return fmean(p == 1 for p in places), fmean(p <= 2 for p in places), fmean(1 / p for p in places)


def mean_credit(credits: ArrayLike) -> dict[str, float]:
    """Give accuracy, R@2 and MRR by name, from the `credit` [..., 3] of each question."""
    means = np.reshape(credits, (-1, 3)).mean(0).tolist()
    return dict(zip(("accuracy", "recall_at_2", "mrr"), means, strict=True))


class MultipleChoiceRanking(evaluate.Metric):
    """Where the right option stands by its probability. It is local because `evaluate.load` needs the Hub."""

    def _info(self) -> evaluate.MetricInfo:
        columns = {"predictions": datasets.List(datasets.Value("float64")), "references": datasets.Value("int64")}
        return evaluate.MetricInfo(description=self.__doc__, citation="", features=datasets.Features(columns))

    def _compute(self, *, predictions: list[list[float]], references: list[int]) -> dict[str, float]:
        return mean_credit([credit(scores, gold) for scores, gold in zip(predictions, references, strict=True)])


def compute_metrics(output: EvalPrediction) -> dict[str, float]:
    # Every rank computes this on the gathered scores, so each needs an experiment of its own.
    metric = MultipleChoiceRanking(keep_in_memory=True, experiment_id=uuid4().hex)
    scores = softmax(np.asarray(output.predictions, dtype=np.float64), axis=-1)
    labels = np.asarray(output.label_ids)
    return metric.compute(predictions=scores.tolist(), references=labels.argmax(-1) if labels.ndim > 1 else labels)


def calibration_error(confidence: np.ndarray, is_right: np.ndarray) -> float:
    """Give the mean gap between the chosen options' probability and their accuracy, in ten bins of probability."""
    bins = np.minimum((10 * confidence).astype(int), 9)
    return float(np.abs(np.bincount(bins, weights=confidence - is_right)).sum() / len(bins))


def calibration_error_of(questions: Sequence[Question], scores: Sequence[Sequence[float]]) -> float:
    """Give the `calibration_error` of some labelled questions' probabilities."""
    is_right = [credit(row, question.label)[0] for question, row in zip(questions, scores, strict=True)]
    return calibration_error(np.array(list(map(max, scores))), np.array(is_right))


def accuracy_by(
    columns: Sequence[str], questions: Sequence[Question], scores: Sequence[Sequence[float]]
) -> dict[str, Any]:
    """Give the accuracy and question count for each value of each column, and for each combination of them."""
    groups = defaultdict(list)
    for question, row in zip(questions, scores, strict=True):
        names = [f"{column}={nested_value(question.columns, column)}" for column in columns]
        for name in dict.fromkeys([*names, ",".join(names)]):
            groups[name].append(credit(row, question.label)[0])
    ordered = sorted(groups, key=lambda name: (name.count("="), name))
    return {name: {"accuracy": float(np.mean(groups[name])), "questions": len(groups[name])} for name in ordered}
