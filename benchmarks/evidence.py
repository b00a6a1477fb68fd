"""How long `explain` takes on held-out puzzles, and whether its top passage fact is one that the proof needs."""

import argparse
from collections import defaultdict
from statistics import fmean
from time import perf_counter
from typing import Any

from data_collators import Question
from focal_questions.puzzles import generate_splits
from focal_reasoner.explain import explain


def is_in_proof(fact: dict[str, Any], puzzle: Question) -> bool:
    return any(start <= fact["roles"]["predicate"]["start"] < end for start, end in puzzle.columns["proof"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a Focal Reasoner that was trained on the puzzles, such as outputs/demo")
    parser.add_argument("--puzzles", type=int, default=180)
    args = parser.parse_args()
    puzzles = generate_splits({"validation": args.puzzles})["validation"]

    start = perf_counter()
    first = explain(args.model, puzzles[:20], prove=False)
    first.to_html()
    print(
        f"{len(first.records)} questions, with loading the model and drawing the page: {perf_counter() - start:.1f} s"
    )

    rows = defaultdict(list)
    for puzzle, record in zip(
        puzzles, first.records + explain(args.model, puzzles[20:], prove=False).records, strict=True
    ):
        if facts := [fact for fact in record["units"] if fact["part"] == "context" and fact["masked"]]:
            # The top fact is the one whose loss lowers the chosen option most.
            tops = [min(facts, key=lambda fact: fact[effect][record["label"]]) for effect in ("removed", "masked")]
            chance = fmean(is_in_proof(fact, puzzle) for fact in facts)
            shift = abs(record["graph_removed"][record["label"]])
            for group in (puzzle.columns["family"], "all"):
                rows[group].append([*(100 * is_in_proof(top, puzzle) for top in tops), 100 * chance, shift])
    print("\n| puzzles | count | removed | and masked | chance | whole graph |\n|---|---|---|---|---|---|")
    for group, figures in sorted(rows.items(), reverse=True):
        *shares, shift = map(fmean, zip(*figures, strict=True))
        print(f"| {group} | {len(figures)} | {' | '.join(f'{share:.0f}%' for share in shares)} | {shift:.3f} |")


if __name__ == "__main__":
    main()
