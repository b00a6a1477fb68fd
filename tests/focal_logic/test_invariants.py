"""What may and may not change an answer, on random passages."""

import random
from functools import cache

import pytest

from tests.focal_logic.asking import choose, quoted
from tests.focal_logic.english import NAMES, Comparisons, Kinds, Propositions, Row
from tests.focal_logic.test_properties import draw

MUST = "Which must be true?"
every_kind = pytest.mark.parametrize("kind", [Propositions, Kinds, Comparisons, Row])
ELSEWHERE = [
    "Hugo has a shopping list.",
    "The kettle is blue.",
    "All tulips are flowers.",
    "If the lamp is broken, the cellar is dark.",
]
NEGATED_STEMS = [
    "Which must be false?",
    "Which cannot be true?",
    "Which conclusion is invalid?",
    "Which does not follow?",
    "Which is not necessarily true?",
    "Each of the following must be true EXCEPT:",
]
# Each is filled with a step of the proof, and with a name from it.
UNDOING = [
    "{name} is an exception.",
    "None of this applies to {name}.",
    "Then {name} swapped with Hugo.",
    "That is no longer so for {name}.",
    "Everything said about {name} is false.",
    "It is not true that {step}.",
    "{step}, or so Hugo says.",
    "However, {name} has since changed.",
]


@cache
def answered(kind):
    """Draw passages on which exactly one of two options is proved, each with those options and the result."""
    found = []
    for seed in range(300):
        drawn = draw(kind, seed)
        verdicts = [drawn.verdict(drawn.told, claim) for claim in drawn.claims]
        if "must" in verdicts and "cannot" in verdicts:
            drawn.claims = [drawn.claims[verdicts.index(verdict)] for verdict in ("cannot", "must")]
            context, result = drawn.ask()
            found += [(context, drawn.written(drawn.claims), result)] * (result.basis == "proved")
        if len(found) == 3:
            return found
    raise AssertionError("Too few of the drawn passages are proved.")


@every_kind
def test_a_sentence_about_something_else_never_changes_an_answer(kind):
    for context, options, before in answered(kind):
        for sentence in ELSEWHERE:
            after = choose(f"{context} {sentence}", MUST, *options)
            assert (after.label, after.basis, after.proof) == (before.label, "proved", before.proof), sentence


@every_kind
def test_a_negated_stem_never_keeps_its_answer(kind):
    for context, options, before in answered(kind):
        assert {choose(context, stem, *options).label for stem in NEGATED_STEMS} == {1 - before.label}


@every_kind
def test_adding_unknown_as_an_option_changes_no_verdict(kind):
    for seed in range(3):
        drawn = draw(kind, seed)
        context, before = drawn.ask()
        options = drawn.written(drawn.claims)
        assert choose(context, MUST, *options, "Unknown").verdicts[:-1] == before.verdicts
        two, three = (choose(context, options[0], "True", "False", *more) for more in ([], ["Unknown"]))
        assert two.verdicts == three.verdicts[:2]


@every_kind
def test_an_exception_a_change_or_a_denial_about_its_subject_undoes_a_proof(kind):
    for seed, (context, options, before) in enumerate(answered(kind)):
        step = random.Random(seed).choice(quoted(context, before.proof)).rstrip(".")
        name = next((name for name in NAMES if name in step), step.split()[-1])
        for sentence in UNDOING:
            added = sentence.format(name=name, step=step if step.startswith(name) else step[0].lower() + step[1:])
            assert choose(f"{context} {added[0].upper()}{added[1:]}", MUST, *options).label is None, (context, added)
