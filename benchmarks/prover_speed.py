"""Times the prover without its matcher, in CPU seconds on one core, and checks that its memory stays flat."""

import argparse
import json
import random
import resource
import time
from dataclasses import replace
from itertools import islice
from pathlib import Path
from statistics import median

from data_collators import Question, load_questions
from focal_logic import Prover
from focal_logic.puzzles.answering import read_puzzle

JUDGEMENTS = ["True", "False", "Unknown"]
NAMES = "Ada Bo Cy Dev Eli Fay Gus Hal Ivy Jo Kit Lev".split()


def chain(steps: int) -> Question:
    sentences = ["Pip is a k0.", *(f"Every k{i} is a k{i + 1}." for i in range(steps - 1))]
    random.Random(0).shuffle(sentences)
    return Question(context=" ".join(sentences), question=f"Pip is a k{steps - 1}.", options=JUDGEMENTS)


def twelve_places() -> Question:
    """Make a row that only its last clue pins down, from clues of three kinds."""
    wordings = ["{} is to the left of {}.", "{} is immediately to the left of {}.", "{} is to the left of {}."]
    clues = [wordings[i % 3].format(*NAMES[i : i + 2]) for i in range(10)]
    clues += ["Lev is not next to Ada.", "Lev is next to Kit.", "Lev is not between Jo and Kit."]
    random.Random(0).shuffle(clues)
    context = f"Twelve people sit in a row: {', '.join(sorted(NAMES, key=lambda name: name[::-1]))}. {' '.join(clues)}"
    return Question(context=context, question="Who is seventh from the left?", options=NAMES)


def pigeonholes() -> Question:
    """Put twelve people in eleven rooms, no two together. Refuting that takes a solver exponential time."""
    sentences = [f"{name} is in {' or '.join(f'R{i}' for i in range(11))}." for name in NAMES]
    groups = (NAMES[:8], NAMES[4:], NAMES[:4] + NAMES[8:])
    sentences += [f"At most one of {', '.join(g[:-1])} and {g[-1]} is in R{i}." for i in range(11) for g in groups]
    return Question(context=" ".join(sentences), question="Ada is in R0.", options=JUDGEMENTS)


SINGLE = {
    "a proof of 50 steps": chain(50),
    "a row of 12 places": twelve_places(),
    "past the solver's limit": pigeonholes(),
}


def report(name: str, **figures: object) -> None:
    print(json.dumps({"measure": name, **figures}), flush=True)


def time_games(prover: Prover, path: Path) -> None:
    """Time each question that gets an answer. A game's first question pays for reading the passage."""
    questions, seconds, before = load_questions(path), [], read_puzzle.cache_info().misses
    for question in questions:
        start = time.process_time()
        if next(prover.prove_all([question])).basis:
            seconds.append(time.process_time() - start)
    report(
        "games",
        answered=len(seconds),
        median_seconds=round(median(seconds), 3),
        most_seconds=round(max(seconds), 2),
        passages=len({question.context for question in questions}),
        passages_read=read_puzzle.cache_info().misses - before,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reclor", type=Path, help="ReClor's val.json")
    parser.add_argument("--games", type=Path, help="AR-LSAT's train.json")
    parser.add_argument("--stream", type=int, default=3_000, help="how many questions the memory check proves")
    args = parser.parse_args()
    prover, questions = Prover(matcher=None), load_questions(args.reclor)
    next(prover.prove_all([chain(2)]))  # Loads the tagger.

    # Most of ReClor's stems are not about deduction, and then nothing is read. The second figure reads every one.
    for name, asked in (
        ("ReClor", questions),
        ("ReClor, all read", [replace(q, question="Which must be true?") for q in questions[:200]]),
    ):
        start = time.process_time()
        count = sum(1 for _ in prover.prove_all(asked))
        report(name, questions_a_second=round(count / (time.process_time() - start), 1))
    for name, question in SINGLE.items():
        start = time.process_time()
        result = next(prover.prove_all([question]))
        report(name, seconds=round(time.process_time() - start, 2), answer=result.answer, reason=result.reason)
    if args.games:
        time_games(prover, args.games)

    stream = prover.prove_all(
        Question(context=f"All a{i}s are b{i}s. C{i} is an a{i}.", question=f"C{i} is a b{i}.", options=JUDGEMENTS)
        for i in range(args.stream)
    )
    peaks = []
    for _ in range(3):
        proved = sum(result.basis == "proved" for result in islice(stream, args.stream // 3))
        peaks.append({"proved": proved, "peak_mib": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024})
    report("memory after each third of a stream of new words", thirds=peaks)


if __name__ == "__main__":
    main()
