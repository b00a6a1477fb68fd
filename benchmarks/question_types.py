"""Score the inferred question types against those in ReClor's test file.

    python benchmarks/question_types.py data/reclor/test.json --half second

The rules were written with the first 500 stems in view, and the second 500 are held out.
"""

import argparse
from collections import Counter
from pathlib import Path

from scipy import stats

from data_collators import load_questions
from focal_reasoner.compare.question_types import QUESTION_TYPES, question_type


def main() -> None:
    """Print how many questions have each type in the file, by inference and in both, and then the accuracy."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path, help="ReClor's test.json")
    parser.add_argument("--half", choices=["first", "second"], required=True)
    args = parser.parse_args()
    questions = list(load_questions(args.file))[slice(500) if args.half == "first" else slice(500, None)]
    pairs = [(QUESTION_TYPES[q.columns["question_type"]], question_type(q.question, q.context)) for q in questions]
    given, inferred = (Counter(names) for names in zip(*pairs, strict=True))
    right = Counter(name for name, guess in pairs if name == guess)
    print("| type | questions | inferred | both |\n|---|---|---|---|")
    for name in QUESTION_TYPES:
        print(f"| {name} | {given[name]} | {inferred[name]} | {right[name]} |")
    low, high = stats.binomtest(right.total(), len(pairs)).proportion_ci()
    print(f"\n{right.total() / len(pairs):.1%} of {len(pairs)} are right (95% interval {low:.1%} to {high:.1%}).")


if __name__ == "__main__":
    main()
