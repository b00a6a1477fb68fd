"""Intervals and tests over the questions and, where there are several, over the seeds.

Both are taken as random samples, and every seed answers every question. An array of `credits` is [seeds, questions].
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import stats

from ..metrics import mean_credit

_LEVEL = 0.95
_FEW = 10
_ROUNDING = 1e-15  # A variance below this is what floating point leaves of 0.


def rank_figures(credits: np.ndarray) -> dict[str, Any]:
    """Compute accuracy with its interval, R@2 and MRR, from each question's `credit` [seeds, questions, 3]."""
    means = mean_credit(credits)
    return {"accuracy": means.pop("accuracy"), "interval": accuracy_interval(credits[..., 0]), **means}


def accuracy_interval(credits: np.ndarray) -> list[float]:
    """Give an accuracy's 95% interval. It is Jeffreys', so a small group that is all right still gets a wide one.

    Seeds enter through the effective number of questions: as many as would give one run the same uncertainty.
    """
    accuracy, count = float(credits.mean()), credits.shape[1]
    variance, freedom = _uncertainty(credits.mean(0), [credits])
    effective = float(count)
    if variance:
        widening = stats.t.interval(_LEVEL, freedom)[1] / stats.t.interval(_LEVEL, count - 1)[1]
        effective = min(accuracy * (1 - accuracy) / variance * count / (count - 1) / widening**2, credits.size)
    low, high = stats.beta.interval(_LEVEL, effective * accuracy + 0.5, effective * (1 - accuracy) + 0.5)
    return [min(float(low), accuracy), max(float(high), accuracy)]


def paired_test(credits: np.ndarray, baseline: np.ndarray) -> dict[str, Any]:
    """Give the difference in accuracy, its 95% interval, and the two-sided p of its being 0.

    With one seed on each side, this is the paired t-test, but for two guards where few questions differ.
    """
    differences = credits.mean(0) - baseline.mean(0)
    difference, differing = float(differences.mean()), int(np.count_nonzero(~np.isclose(differences, 0)))
    if differing < _FEW or np.allclose(differences, difference):
        # Their spread says too little. As in Bonett and Price's interval, each side is given one more question.
        differences = np.append(differences, [1, -1])
    variance, freedom = _uncertainty(differences, [credits, baseline])
    centre, error = differences.mean(), variance**0.5
    interval = np.clip(stats.t.interval(_LEVEL, freedom, centre, error), -1, 1).tolist()
    least = min(1.0, 2 * 0.5**differing)  # The sign test's p if all of them favour one side.
    p_value = max(float(2 * stats.t.sf(abs(centre) / error, freedom)), least)
    return {"difference": difference, "interval": interval, "uncorrected_p": p_value}


def add_corrected_p(tests: Sequence[dict[str, Any]]) -> None:
    """Give each of a table's paired tests its `p`, corrected for their number by Benjamini and Hochberg's method."""
    for test, p_value in zip(tests, stats.false_discovery_control([t["uncorrected_p"] for t in tests]), strict=True):
        test["p"] = float(p_value)


def _uncertainty(by_question: np.ndarray, configurations: Sequence[np.ndarray]) -> tuple[float, float]:
    """Give the variance of the mean of `by_question`, and its degrees of freedom by Satterthwaite's rule.

    The spread over questions already holds the noise of single answers. That noise spreads the seeds' accuracies too,
    so each configuration's seeds add only what goes beyond it.
    """
    if len(by_question) < 2:
        return 0.0, 0.0
    variance = by_question.var(ddof=1) / len(by_question)
    unsteadiness = variance**2 / (len(by_question) - 1)
    for credits in configurations:
        seeds, count = credits.shape
        if seeds > 1 and count > 1:
            between = credits.mean(1).var(ddof=1) / seeds
            residuals = credits - credits.mean(0) - credits.mean(1, keepdims=True) + credits.mean()
            noise = (residuals**2).sum() / ((seeds - 1) * (count - 1)) / credits.size
            if between > noise + _ROUNDING:
                variance += between - noise
                unsteadiness += between**2 / (seeds - 1)
    return (float(variance), max(1.0, float(variance**2 / unsteadiness))) if variance > _ROUNDING else (0.0, 0.0)
