"""Scores the prover on generated row and ranking puzzles of 3 to 7 things, whose keys come from trying every order."""

import argparse
import json
import random
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import permutations

from prover_wordings import PLAIN, VARIED, Setting

from data_collators import Question
from focal_logic import Prover

ORDINALS = "first second third fourth fifth sixth seventh".split()
NUMBERS = "zero one two three four five six seven".split()
DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()

# Whether a clue holds, given the places of its three things, the place that it names, and the last place.
CLUES: dict[str, Callable[[int, int, int, int, int], bool]] = {
    "before": lambda a, b, c, k, last: a < b,
    "place": lambda a, b, c, k, last: a == k,
    "from_end": lambda a, b, c, k, last: a == last - k,
    "first": lambda a, b, c, k, last: a == 0,
    "last": lambda a, b, c, k, last: a == last,
    "not_place": lambda a, b, c, k, last: a != k,
    "just_before": lambda a, b, c, k, last: a + 1 == b,
    "beside": lambda a, b, c, k, last: abs(a - b) == 1,
    "apart": lambda a, b, c, k, last: abs(a - b) > 1,
    "between": lambda a, b, c, k, last: a < b < c or c < b < a,
    "after_and_before": lambda a, b, c, k, last: a < b < c,
}


def word(rng: random.Random, wordings: str, place: int, **fields: str) -> str:
    """Fill in one of the wordings. Nobody says "the first cheapest"."""
    text = rng.choice(wordings.split("|")).format(nth=ORDINALS[place], k=place + 1, day=DAYS[place], **fields)
    text = re.sub(r"first (?:to (?=last)|(?=most|\w+est\b))", "", text)
    return text[0].upper() + text[1:]


def puzzle(rng: random.Random, setting: Setting, size: int) -> Question:
    """Add true clues, each ruling out some order, until one order is left."""
    things = rng.sample(setting.things.split("|"), size)
    orders = list(permutations(range(size)))  # Each gives every thing's place.
    truth = rng.choice(orders)
    listed = f"{', '.join(things[:-1])}{rng.choice(['', ','])} and {things[-1]}"
    sentences = [word(rng, setting.intro, 0, n=NUMBERS[size], list=listed)]
    kinds = [kind for kind in CLUES if getattr(setting, kind)]
    while len(orders) > 1:
        kind, (a, b, c), place = rng.choice(kinds), rng.sample(range(size), 3), rng.randrange(size)
        left = [order for order in orders if CLUES[kind](order[a], order[b], order[c], place, size - 1)]
        if truth in left and len(left) < len(orders):
            orders = left
            sentences.append(word(rng, getattr(setting, kind), place, a=things[a], b=things[b], c=things[c]))
    place = rng.randrange(size)
    if rng.random() < 0.5:
        question, options = word(rng, setting.ask, place), things
    else:
        question, options = "Which must be true?", [word(rng, setting.place, place, a=thing) for thing in things]
    return Question(context=" ".join(sentences), question=question, options=options, label=truth.index(place))


def puzzles(settings: list[Setting], count: int, seed: int = 0) -> Iterator[Question]:
    rng = random.Random(seed)
    for number in range(count):
        yield puzzle(rng, settings[number % len(settings)], rng.randint(3, 7))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wordings", choices=["plain", "varied"])
    parser.add_argument("--count", type=int, default=300)
    args = parser.parse_args()
    questions = list(puzzles(PLAIN if args.wordings == "plain" else VARIED, args.count))
    outcomes = Counter(
        f"{result.basis} and {'right' if result.label == question.label else 'wrong'}" if result.basis else "open"
        for question, result in zip(questions, Prover(matcher=None).prove_all(questions), strict=True)
    )
    right = sum(count for outcome, count in outcomes.items() if outcome.endswith("right"))
    print(json.dumps({"wordings": args.wordings, "accuracy": round(100 * right / args.count, 1), **outcomes}))


if __name__ == "__main__":
    main()
