"""Scores with their uncertainty. Intervals and tests are over questions, each question's seeds being averaged."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy import stats

from .runs import Predictions


def score(
    runs: Sequence[Predictions], baseline: Sequence[Predictions], subsets: Mapping[str, list[int]]
) -> dict[str, Any]:
    credits = np.stack([run.credits for run in runs])
    correct, by_seed = credits[..., 0].mean(0), credits[..., 0].mean(1)
    figures = {
        "runs": [str(run.folder) for run in runs],
        "seeds": [run.seed for run in runs],
        **rank_figures(credits),
        "seed_deviation": float(by_seed.std(ddof=1)) if len(runs) > 1 else None,
        "subsets": {name: float(correct[rows].mean()) for name, rows in subsets.items()},
        "against_baseline": None,
    }
    if runs is not baseline and len(correct) > 1:
        differences = correct - np.mean([run.credits[:, 0] for run in baseline], axis=0)
        interval, p_value = _t_test(differences)
        figures["against_baseline"] = {"difference": float(differences.mean()), "interval": interval, "p": p_value}
    return figures


def rank_figures(credits: np.ndarray) -> dict[str, Any]:
    """Compute accuracy with its interval, R@2 and MRR, from each question's `credit` [seeds, questions, 3]."""
    correct = credits[..., 0].mean(0)
    return {
        "accuracy": float(correct.mean()),
        "interval": np.clip(_t_test(correct)[0], 0, 1).tolist() if len(correct) > 1 else None,
        "recall_at_2": float(credits[..., 1].mean()),
        "mrr": float(credits[..., 2].mean()),
    }


def _t_test(values: np.ndarray) -> tuple[list[float], float | None]:
    """Compute the mean's 95% interval, and the two-sided p of its being 0.

    On differences, that is the paired t-test.
    """
    if np.allclose(values, values[0]):  # The test would divide by zero.
        return [float(values[0])] * 2, None if values[0] else 1.0
    result = stats.ttest_1samp(values, 0)
    return [float(bound) for bound in result.confidence_interval()], float(result.pvalue)
