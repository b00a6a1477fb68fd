"""Simulate how often `compare` tells two equal configurations apart, and how often its interval holds the truth.

    python benchmarks/false_alarms.py

A run answers a question rightly if the question's ease, the seed's skill and some noise add up to more than 0. So every
configuration's true accuracy is 50%, and two runs disagree on about a quarter of the questions, as ours do on ReClor.
"""

import argparse
from itertools import product

import numpy as np

from focal_reasoner.compare.statistics import accuracy_interval, add_corrected_p, paired_test

_NOISE = 0.3  # The share of an answer's variance that is not its question's.


def simulate(*, seeds: int, questions: int, spread: float, trials: int, rivals: int = 1) -> dict[str, float]:
    """Give the shares of trials with any p below 0.05, the same if seeds are averaged first, and with a true interval.

    `spread` is the standard deviation of the seeds' true accuracies, and `rivals` are each tested against a baseline.
    """
    random, outcomes = np.random.default_rng(0), []
    for _ in range(trials):
        ease = random.normal(scale=(1 - _NOISE) ** 0.5, size=questions)
        skill = random.normal(scale=spread * (2 * np.pi) ** 0.5, size=(1 + rivals, seeds, 1))
        noise = random.normal(scale=_NOISE**0.5, size=(1 + rivals, seeds, questions))
        credits = (ease + skill + noise > 0).astype(float)
        low, high = accuracy_interval(credits[0])
        outcomes.append([_is_told_apart(credits), _is_told_apart(credits.mean(1, keepdims=True)), low <= 0.5 <= high])
    return dict(zip(("told apart", "if seeds are ignored", "interval holds"), np.mean(outcomes, 0), strict=True))


def _is_told_apart(credits: np.ndarray) -> bool:
    tests = [paired_test(rival, credits[0]) for rival in credits[1:]]
    add_corrected_p(tests)
    return any(test["p"] < 0.05 for test in tests)


def main() -> None:
    """Print a row for each number of seeds and spread between them, and for a small group and many comparisons."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--trials", type=int, default=2000)
    trials = parser.parse_args().trials
    cases = [(1, 500, 0.0, 1), (1, 50, 0.0, 1), (1, 500, 0.0, 5), (3, 500, 0.02, 5)]
    cases += product((2, 3, 5), [500], (0.0, 0.02, 0.05), [1])
    print("| seeds | questions | spread | comparisons | told apart | if seeds are ignored | interval holds |")
    print("|---" * 7 + "|")
    for seeds, questions, spread, rivals in cases:
        shares = simulate(seeds=seeds, questions=questions, spread=spread, trials=trials, rivals=rivals)
        figures = " | ".join(f"{share:.1%}" for share in shares.values())
        print(f"| {seeds} | {questions} | {spread:.0%} | {rivals} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
