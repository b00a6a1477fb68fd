"""Accuracy, R@2, MRR and calibration."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any
from uuid import uuid4

import datasets
import evaluate
import numpy as np
from transformers import EvalPrediction

from data_collators import Question
from data_collators.reading.names import reach


def ranking(scores: Sequence[float]) -> list[int]:
    """Rank the options from best to worst. A tie goes to the earlier option, whichever is right."""
    return sorted(range(len(scores)), key=lambda option: -scores[option])


class MultipleChoiceRanking(evaluate.Metric):
    """Where the right option stands in the ranking by score. It is local because `evaluate.load` needs the Hub."""

    def _info(self) -> evaluate.MetricInfo:
        columns = {"predictions": datasets.List(datasets.Value("float64")), "references": datasets.Value("int64")}
        return evaluate.MetricInfo(description=self.__doc__, citation="", features=datasets.Features(columns))

    def _compute(self, *, predictions: list[list[float]], references: list[int]) -> dict[str, float]:
        ranks = np.array(
            [ranking(scores).index(gold) + 1 for scores, gold in zip(predictions, references, strict=True)]
        )
        return {
            "accuracy": float((ranks == 1).mean()),
            "recall_at_2": float((ranks <= 2).mean()),
            "mrr": float((1 / ranks).mean()),
        }


def compute_metrics(output: EvalPrediction) -> dict[str, float]:
    # Every rank computes this on the gathered scores, so each needs an experiment of its own.
    metric = MultipleChoiceRanking(keep_in_memory=True, experiment_id=uuid4().hex)
    return metric.compute(predictions=np.asarray(output.predictions).tolist(), references=output.label_ids)


def calibration_error(confidence: np.ndarray, is_right: np.ndarray) -> float:
    """Give the mean gap between the chosen options' probability and their accuracy, in ten bins of probability."""
    bins = np.minimum((10 * confidence).astype(int), 9)
    return float(np.abs(np.bincount(bins, weights=confidence - is_right)).sum() / len(bins))


def accuracy_by(
    columns: Sequence[str], questions: Sequence[Question], scores: Sequence[Sequence[float]]
) -> dict[str, Any]:
    """Give the accuracy and question count for each value of each column, and for each combination of them."""
    groups = defaultdict(list)
    for question, row in zip(questions, scores, strict=True):
        names = [f"{column}={reach(question.columns, column)}" for column in columns]
        for name in dict.fromkeys([*names, ",".join(names)]):
            groups[name].append(ranking(row)[0] == question.label)
    ordered = sorted(groups, key=lambda name: (name.count("="), name))
    return {name: {"accuracy": float(np.mean(groups[name])), "questions": len(groups[name])} for name in ordered}
