"""Scores the prover on public sets, with each set's even rows (seen in development) and odd rows (held out) apart.

An abstention counts as "Unknown" or "No" where that is an option, and else as wrong.
"""

import argparse
import json
import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from data_collators import Question, load_questions
from focal_logic import DEFAULT_MATCHER, Prover
from focal_reasoner.loading import load_trained
from modeling_focal import MultipleChoicePipeline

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
BASES = ("proved", "assumed")
Row = dict[str, Any]


def read_set(name: str, data: Path) -> Sequence[Question]:
    reading: dict[str, Any] = {"options": ["True", "False", "Uncertain"]} if name == "folio" else {}
    return load_questions(data / SETS[name], **reading)


def proved_rows(questions: Sequence[Question], prover: Prover) -> list[Row]:
    """Give a row for each question, with none of its text."""
    rows = []
    for number, (question, result) in enumerate(zip(questions, prover.prove_all(questions), strict=True)):
        default = next((i for i, text in enumerate(question.options) if text in ("Unknown", "Uncertain", "No")), None)
        rows.append(
            {"row": number, "gold": question.label, "label": result.label, "basis": result.basis, "default": default}
        )
    return rows


def load_guesser(model: str) -> MultipleChoicePipeline:
    loaded, processor = load_trained(model, dtype="bfloat16")
    return MultipleChoicePipeline(loaded, processor=processor)


def guessed_rows(
    questions: Sequence[Question], rows: Sequence[Row], guesser: MultipleChoicePipeline, sample: int
) -> list[Row]:
    """Give a model's answers to a seeded sample of what the prover answers. Elsewhere the prover changes nothing."""
    answered = [row["row"] for row in rows if row["basis"]]
    chosen = sorted(random.Random(0).sample(answered, min(sample, len(answered))))
    answers = guesser([questions[number] for number in chosen])
    return [{"row": number, "label": answer["label"]} for number, answer in zip(chosen, answers, strict=True)]


def groups(rows: Sequence[Row], *, balanced: bool) -> list[list[Row]]:
    """Split rows into the groups that weigh the same: one for each right answer, or else one in all."""
    return [[row for row in rows if row["gold"] == gold] for gold in (0, 1)] if balanced else [list(rows)]


def figures(rows: Sequence[Row], *, balanced: bool) -> dict[str, Any]:
    """Score some rows. There is no balanced score where one of the two answers is never right."""
    right = [
        [row["gold"] == (row["default"] if row["label"] is None else row["label"]) for row in group]
        for group in groups(rows, balanced=balanced)
    ]
    found = {"questions": len(rows), "score": round(100 * fmean(map(fmean, right)), 1) if all(right) else None}
    bases, correct = Counter(r["basis"] for r in rows), Counter(r["basis"] for r in rows if r["label"] == r["gold"])
    return found | {basis: f"{correct[basis]} right of {bases[basis]}" for basis in BASES}


def gain(rows: Sequence[Row], guesses: dict[int, int], basis: str, *, balanced: bool) -> dict[str, Any]:
    """Estimate the points that the whole set's score gains where answers of one basis replace a model's."""
    points, wins, losses = [], 0, 0
    for group in groups(rows, balanced=balanced):
        own = [row for row in group if row["basis"] == basis]
        changes = [(r["label"] == r["gold"]) - (guesses[r["row"]] == r["gold"]) for r in own if r["row"] in guesses]
        points.append(100 * fmean(changes or [0]) * len(own) / len(group))
        wins, losses = wins + changes.count(1), losses + changes.count(-1)
    return {"points": round(fmean(points), 1), "wins": wins, "losses": losses}


def read_rows(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def write_rows(path: Path, rows: Sequence[Row]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row, separators=(",", ":")) + "\n" for row in rows), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=list(SETS), help=f"any of {', '.join(SETS)}; the default is all")
    parser.add_argument("--data", type=Path, help="the folder of the sets; without it, --results is scored as it is")
    parser.add_argument("--results", type=Path, default=Path("results/prover"), help="where each SET.jsonl is kept")
    parser.add_argument("--matcher", default=DEFAULT_MATCHER)
    parser.add_argument("--model", help="a model to compare with, whose answers are kept in guesses/SET.jsonl")
    parser.add_argument("--sample", type=int, default=80, help="how many of a set's questions that model answers")
    args = parser.parse_args()
    prover = Prover(matcher=args.matcher)
    guesser = load_guesser(args.model) if args.data and args.model else None
    for name in args.sets:
        path, guessed = args.results / f"{name}.jsonl", args.results / "guesses" / f"{name}.jsonl"
        if args.data:
            write_rows(path, proved_rows(questions := read_set(name, args.data), prover))
            if guesser is not None:
                write_rows(guessed, guessed_rows(questions, read_rows(path), guesser, args.sample))
        rows, balanced = read_rows(path), name in BALANCED
        for part, chosen in (("even", rows[::2]), ("odd", rows[1::2]), ("all", rows)):
            print(json.dumps({"set": name, "rows": part, **figures(chosen, balanced=balanced)}))
        if guessed.exists():
            guesses = {row["row"]: row["label"] for row in read_rows(guessed)}
            gains = {basis: gain(rows, guesses, basis, balanced=balanced) for basis in BASES}
            print(json.dumps({"set": name, "guesses": len(guesses), **gains}))


if __name__ == "__main__":
    main()
