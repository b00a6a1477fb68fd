"""Scores the prover on public sets: the share that it answers, the share of those that are right, and the keys accused.

A question that is left open counts as unanswered, and never as right.
"""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from data_collators import Question, load_questions
from focal_logic import DEFAULT_MATCHER, Prover
from focal_logic.findings import FAULTS, check_key

SETS = {
    "proofwriter": "proofwriter/dev.json",
    "prontoqa": "prontoqa/dev.json",
    "folio": "folio/folio-validation.jsonl",
    "logicbench": "logicbench/yes_no.jsonl",
    "multilogieval": "multilogieval/propositional.jsonl",
    "med": "med/sample.jsonl",
    "reclor": "reclor/val.json",
    "logiqa": "logiqa/Eval.txt",
    "logiqa2": "logiqa2/dev.txt",
    "arlsat-train": "arlsat/train.json",
    "arlsat": "arlsat/dev.json",
}


def read_set(name: str, data: Path) -> Sequence[Question]:
    reading: dict[str, Any] = {"options": ["True", "False", "Uncertain"]} if name == "folio" else {}
    return load_questions(data / SETS[name], **reading)


def score(questions: Sequence[Question], prover: Prover) -> dict[str, Any]:
    """Give the figures, with the rows, counted from 0, that got a wrong answer or whose key was accused."""
    results = list(prover.prove_all(questions))
    keys = [question.label for question in questions]
    answered = [row for row, result in enumerate(results) if result.basis]
    wrong = [row for row in answered if results[row].label != keys[row]]
    return {
        "questions": len(questions),
        "answered": round(100 * len(answered) / len(questions), 1),
        "right_of_answered": round(100 - 100 * len(wrong) / len(answered), 1) if answered else None,
        **{basis: sum(result.basis == basis for result in results) for basis in ("proved", "assumed")},
        "wrong": {row: results[row].basis for row in wrong},
        "accused": [row for row, result in enumerate(results) if check_key(result, keys[row]).kind in FAULTS],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=list(SETS), help=f"any of {', '.join(SETS)}; the default is all")
    parser.add_argument("--data", type=Path, required=True, help="the folder of the sets")
    parser.add_argument("--matcher", default=DEFAULT_MATCHER)
    args = parser.parse_args()
    prover = Prover(matcher=args.matcher)
    for name in args.sets:
        print(json.dumps({"set": name, **score(read_set(name, args.data), prover)}), flush=True)


if __name__ == "__main__":
    main()
