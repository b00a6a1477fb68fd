"""Splits of checked puzzles."""

from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate, cycle, islice, product
from random import Random
from typing import Any

from ..question import Question
from . import checker, people, wording
from .families import conditional, ordering, syllogism
from .logic import Draft
from .wording import Voice, sentence

DEFAULT_DEPTHS = (1, 2, 3)
MAX_DEPTH = 6
_ATTEMPTS = 1000

MAKE_AND_CHECK: dict[str, tuple[Callable[[Voice, int], Draft[Any]], Callable[..., list[bool]]]] = {
    "ordering": (ordering, checker.ordering_follows),
    "conditional": (conditional, checker.conditional_follows),
    "syllogism": (syllogism, checker.syllogism_follows),
    "individual": (people.individual, checker.general_follows),
    "rules": (people.rules, checker.general_follows),
    "exceptions": (people.exceptions, checker.general_follows),
}
# These ask for a verdict on one statement of another family's puzzle. A syllogism's two options need not be denials
# of each other ("some are", "some are not"), so it takes no part.
_VERDICTS = {"true-false": ("True", "False"), "true-false-unknown": ("True", "False", "Unknown")}
_JUDGED = [family for family in MAKE_AND_CHECK if family != "syllogism"]
FAMILIES = (*MAKE_AND_CHECK, *_VERDICTS)
DEFAULT_FAMILIES = FAMILIES[:3]


def generate_splits(
    sizes: Mapping[str, int],
    *,
    train_depths: Sequence[int] | None = None,
    held_out_depths: Sequence[int] | None = None,
    seed: int = 0,
    strict: bool = False,
    families: Sequence[str] | None = None,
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
    chosen = FAMILIES if families and "all" in families else families or DEFAULT_FAMILIES
    if unknown := set(chosen) - set(FAMILIES):
        raise ValueError(f"--puzzle_families names {min(unknown)}. Use all, or some of: {', '.join(FAMILIES)}.")
    seen: set[frozenset[Any]] = set()
    splits = {}
    for split in sorted(sizes, key=lambda name: name == "train"):
        voice = Voice(Random(f"{seed} {split}"), is_held_out=split != "train", is_strict=strict)
        kinds = cycle(product(held_out_depths if voice.is_held_out else train_depths, chosen))
        splits[split] = [
            _puzzle(f"{split}_{number}", family, depth, voice, seen)
            for number, (depth, family) in enumerate(islice(kinds, sizes[split]))
        ]
    return splits


def _puzzle(identifier: str, family: str, depth: int, voice: Voice, seen: set[frozenset[Any]]) -> Question:
    make, follows = MAKE_AND_CHECK[voice.random.choice(_JUDGED) if family in _VERDICTS else family]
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
    asked, texts = voice.pick(wording.QUESTIONS), [text for _, text in options]
    if family in _VERDICTS:
        # The draft's first option follows, its second is the denial of that, and neither of the others follows.
        texts = list(_VERDICTS[family])
        label = voice.random.randrange(len(texts))
        statement = draft.options[label if label < 2 else voice.random.choice([2, 3])][1]
        verdicts = f"{', '.join(texts[:-1])} or {texts[-1]}".lower()
        asked = voice.pick(wording.VERDICT_QUESTIONS).format(verdicts=verdicts, a=statement)
        asked, proof = asked[0].upper() + asked[1:], proof if label < 2 else []
    return Question(
        id=identifier,
        context=" ".join(text for text, _ in sentences),
        question=asked,
        options=texts,
        label=label,
        columns={"family": family, "depth": depth, "proof": proof},
    )
