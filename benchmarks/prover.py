"""Scores the prover on public sets, with each set's even rows (seen in development) and odd rows (held out) apart.

An abstention counts as "Unknown" or "No" where that is an option, and else as wrong.
"""

import argparse
import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from data_collators import load_questions
from focal_logic import DEFAULT_MATCHER, Prover

SETS = {
    "proofwriter": "proofwriter/dev.json",
    "prontoqa": "prontoqa/dev.json",
    "folio": "folio/folio-validation.jsonl",
    "logicbench": "logicbench/yes_no.jsonl",
    "logicbench-choices": "logicbench/choices.jsonl",
    "multilogieval": "multilogieval/propositional.jsonl",
    "reclor": "reclor/val.json",
    "arlsat": "arlsat/dev.json",
}
BALANCED = ("logicbench", "multilogieval")
Row = dict[str, Any]


def prove_set(name: str, data: Path, prover: Prover) -> list[Row]:
    """Give a row for each question, with none of its text."""
    reading: dict[str, Any] = {"options": ["True", "False", "Uncertain"]} if name == "folio" else {}
    questions = load_questions(data / SETS[name], **reading)
    rows = []
    for number, (question, result) in enumerate(zip(questions, prover.prove_all(questions), strict=True)):
        default = next((i for i, text in enumerate(question.options) if text in ("Unknown", "Uncertain", "No")), None)
        rows.append(
            {"row": number, "gold": question.label, "label": result.label, "basis": result.basis, "default": default}
        )
    return rows


def score(rows: Sequence[Row], labels: Sequence[int | None], *, balanced: bool) -> float:
    groups: dict[int, list[bool]] = {}
    for row, label in zip(rows, labels, strict=True):
        groups.setdefault(row["gold"] if balanced else 0, []).append(label == row["gold"])
    return round(100 * fmean(map(fmean, groups.values())), 1)


def figures(rows: Sequence[Row], guesses: dict[int, int], *, balanced: bool) -> dict[str, Any]:
    labels = [row["default"] if row["label"] is None else row["label"] for row in rows]
    bases, right = Counter(row["basis"] for row in rows), Counter(r["basis"] for r in rows if r["label"] == r["gold"])
    found: dict[str, Any] = {"questions": len(rows), "score": score(rows, labels, balanced=balanced)}
    found |= {basis: f"{right[basis]} right of {bases[basis]}" for basis in ("proved", "assumed")}
    if guessed := [row for row in rows if row["row"] in guesses]:
        for title, used in (("model", ()), ("with_proved", ("proved",)), ("with_assumed_too", ("proved", "assumed"))):
            labels = [row["label"] if row["basis"] in used else guesses[row["row"]] for row in guessed]
            found[title] = score(guessed, labels, balanced=balanced)
    return found


def read_rows(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=list(SETS), help=f"any of {', '.join(SETS)}; the default is all")
    parser.add_argument("--data", type=Path, help="the folder of the sets; without it, --results is scored as it is")
    parser.add_argument("--results", type=Path, default=Path("results/prover"), help="where each SET.jsonl is kept")
    parser.add_argument("--guesses", type=Path, help="a folder of a model's SET.jsonl, with a row and a label a line")
    parser.add_argument("--matcher", default=DEFAULT_MATCHER)
    args = parser.parse_args()
    prover = Prover(matcher=args.matcher)
    for name in args.sets:
        path = args.results / f"{name}.jsonl"
        if args.data:
            lines = [json.dumps(row, separators=(",", ":")) + "\n" for row in prove_set(name, args.data, prover)]
            args.results.mkdir(parents=True, exist_ok=True)
            path.write_text("".join(lines), encoding="utf-8")
        rows, stored = read_rows(path), args.guesses and args.guesses / f"{name}.jsonl"
        guesses = {row["row"]: row["label"] for row in read_rows(stored)} if stored and stored.exists() else {}
        for part, chosen in (("even", rows[::2]), ("odd", rows[1::2]), ("all", rows)):
            print(json.dumps({"set": name, "rows": part, **figures(chosen, guesses, balanced=name in BALANCED)}))


if __name__ == "__main__":
    main()
