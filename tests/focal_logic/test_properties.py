"""Random formulas and orderings, written as English, against brute force."""

import random
from collections import Counter
from dataclasses import dataclass

import pytest

from tests.focal_logic.asking import choose, quoted
from tests.focal_logic.english import NAMES, Comparisons, Kinds, Propositions, Row, sentence

SEEDS = range(20)
every_kind = pytest.mark.parametrize("kind", [Propositions, Kinds, Comparisons, Row])


@dataclass
class Drawn:
    worlds: list
    setting: list
    told: list
    claims: list

    def verdict(self, told, claim):
        outcomes = {claim[1](world) for world in self.worlds if all(holds(world) for _, holds in told)}
        return {(True,): "must", (False,): "cannot", (False, True): "may", (): "unread"}[tuple(sorted(outcomes))]

    def written(self, statements, names=NAMES):
        return [sentence(text.format(*names)) for text, _ in statements]

    def ask(self, names=NAMES):
        context = " ".join([*(text.format(*names) for text in self.setting), *self.written(self.told, names)])
        return context, choose(context, "Which must be true?", *self.written(self.claims, names))


def draw(kind, seed):
    rng = random.Random(seed)
    writer = kind(rng)
    told = list(dict(writer.statement() for _ in range(rng.randint(2, 4))).items())
    return Drawn(writer.worlds, [kind.setting] if kind is Row else [], told, [writer.statement() for _ in range(4)])


def literal(result):
    """Give the verdicts that need no assumption, such as that a kind has members."""
    assumed = {i for i, grounds in enumerate(result.grounds) if grounds.assumptions}
    return ["unread" if i in assumed else verdict for i, verdict in enumerate(result.verdicts)]


@every_kind
def test_every_verdict_is_that_of_brute_force(kind):
    seen = Counter()
    for seed in SEEDS:
        drawn = draw(kind, seed)
        context, result = drawn.ask()
        for claim, verdict in zip(drawn.claims, literal(result), strict=True):
            assert verdict in (drawn.verdict(drawn.told, claim), "unread"), (context, drawn.written([claim]))
            seen[verdict] += 1
    assert seen.keys() >= {"must", "cannot", "may"} and seen["unread"] < seen.total() / 2


@every_kind
def test_swapping_names_sentences_or_options_changes_no_verdict(kind):
    for seed in SEEDS[:5]:
        drawn, rng = draw(kind, seed), random.Random(seed)
        _, before = drawn.ask()
        drawn.told, drawn.claims = rng.sample(drawn.told, len(drawn.told)), drawn.claims[::-1]
        _, after = drawn.ask(rng.sample(NAMES, len(NAMES)))
        assert after.verdicts[::-1] == before.verdicts


@every_kind
def test_a_proof_settles_its_claim_alone_and_has_no_sentence_to_spare(kind):
    proofs = 0
    for seed in SEEDS[:12]:
        drawn = draw(kind, seed)
        context, result = drawn.ask()
        by_text = dict(zip(drawn.written(drawn.told), drawn.told, strict=True))
        for claim, verdict, grounds in zip(drawn.claims, result.verdicts, result.grounds, strict=False):
            if verdict in ("must", "cannot") and not grounds.assumptions:
                texts = quoted(context, grounds.proof)
                used = [by_text[text] for text in texts if text in by_text]
                assert drawn.verdict(used, claim) == verdict
                # Brute force always knows the row, so it can only judge a proof that cites the row too.
                if kind is not Row or len(used) < len(texts):
                    assert all(drawn.verdict([s for s in used if s != step], claim) != verdict for step in used)
                proofs += 1
    assert proofs > 5


@pytest.mark.parametrize("kind", [Propositions, Kinds, Comparisons])  # A puzzle blames its own reading instead.
def test_a_contradiction_names_sentences_that_clash_with_none_to_spare(kind):
    clashing = (d for seed in range(500) if (d := draw(kind, seed)).verdict(d.told, d.claims[0]) == "unread")
    drawn = next(each for each in clashing if each.ask()[1].contradiction)
    context, result = drawn.ask()
    by_text = dict(zip(drawn.written(drawn.told), drawn.told, strict=True))
    used = [by_text[text] for text in quoted(context, result.contradiction) if text in by_text]
    assert result.label is None and drawn.verdict(used, drawn.claims[0]) == "unread"
    assert all(drawn.verdict([s for s in used if s != step], drawn.claims[0]) != "unread" for step in used)
