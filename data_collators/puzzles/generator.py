"""Splits of checked puzzles."""

from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate, cycle, islice, product
from random import Random
from typing import Any

from modeling_focal.processing_question import Question

from . import checker, families, wording
from .logic import Draft
from .wording import Voice, sentence

DEFAULT_DEPTHS = (1, 2, 3)
MAX_DEPTH = 6
_ATTEMPTS = 1000

_FAMILIES: dict[str, tuple[Callable[[Voice, int], Draft[Any]], Callable[..., list[bool]]]] = {
    "ordering": (families.ordering, checker.ordering_follows),
    "conditional": (families.conditional, checker.conditional_follows),
    "syllogism": (families.syllogism, checker.syllogism_follows),
}


def generate_splits(
    sizes: Mapping[str, int],
    *,
    train_depths: Sequence[int] | None = None,
    held_out_depths: Sequence[int] | None = None,
    seed: int = 0,
    strict: bool = False,
) -> dict[str, list[Question]]:
    """Generate so many puzzles for each named split, spread evenly over families and depths.

    All but `train` are held out.
    No two puzzles share their premises, however worded. `train` is drawn last, so its size changes no other split.
    `strict` puzzles cannot be solved from their chains' ends, and the held-out ones have no name from training.
    """
    train_depths = train_depths or DEFAULT_DEPTHS
    held_out_depths = held_out_depths or train_depths
    if not all(1 <= depth <= MAX_DEPTH for depth in (*train_depths, *held_out_depths)):
        raise ValueError(f"Puzzle depths go from 1 to {MAX_DEPTH}. Correct --puzzle_depths or --puzzle_eval_depths.")
    seen: set[frozenset[Any]] = set()
    splits = {}
    for split in sorted(sizes, key=lambda name: name == "train"):
        voice = Voice(Random(f"{seed} {split}"), is_held_out=split != "train", is_strict=strict)
        kinds = cycle(product(held_out_depths if voice.is_held_out else train_depths, _FAMILIES))
        splits[split] = [
            _puzzle(f"{split}_{number}", family, depth, voice, seen)
            for number, (depth, family) in enumerate(islice(kinds, sizes[split]))
        ]
    return splits


def _puzzle(identifier: str, family: str, depth: int, voice: Voice, seen: set[frozenset[Any]]) -> Question:
    make, follows = _FAMILIES[family]
    for _ in range(_ATTEMPTS):
        draft = make(voice, depth)
        premises = [statement for statement, _ in draft.proof + draft.distractors]
        if frozenset(premises) not in seen:
            break
    else:
        raise ValueError(f"There are no more distinct {family} puzzles of depth {depth}. Ask for fewer or deeper ones.")
    seen.add(frozenset(premises))

    options = voice.random.sample(draft.options, len(draft.options))
    label = options.index(draft.options[0])
    if follows(premises, [statement for statement, _ in options]) != [index == label for index in range(len(options))]:
        raise AssertionError(f"Not exactly the intended option follows in {draft}.")

    sentences = [(text, True) for _, text in draft.proof] + [(text, False) for _, text in draft.distractors]
    if voice.chance(0.3):
        sentences.append((sentence(voice.pick(wording.ASIDES).format(a=voice.pick(wording.NAMES))), False))
    voice.random.shuffle(sentences)
    starts = accumulate((len(text) + 1 for text, _ in sentences), initial=0)
    proof = [[start, start + len(text)] for start, (text, needed) in zip(starts, sentences, strict=False) if needed]
    return Question(
        id=identifier,
        context=" ".join(text for text, _ in sentences),
        question=voice.pick(wording.QUESTIONS),
        options=[text for _, text in options],
        label=label,
        columns={"family": family, "depth": depth, "proof": proof},
    )
