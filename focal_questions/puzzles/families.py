"""Puzzles of order, of conditionals and of syllogisms.

Each has two chains of equal depth, so that the one which holds the proof does not stand out. The options are two
pairs of opposites in the same words: the passage decides one pair and leaves the other open.

In a strict puzzle both pairs also look alike from the sentences that mention them. Those sentences tell which option of
a pair could hold, and only the whole chain tells which pair.
"""

from itertools import pairwise
from typing import Literal

from . import wording
from .logic import Categorical, Claim, Draft, Exceeds, Rule
from .wording import Voice, sentence

_CONVERSE_WORDING = 0.25  # "B is shorter than A" in a puzzle that mostly says "taller".
_CONTRAPOSITIVE = 0.25  # A rule that has to be used from its result's denial back to its condition's.


def _two_chains(items: list[str]) -> tuple[list[str], list[str]]:
    return items[: len(items) // 2], items[len(items) // 2 :]


def _ends_across(voice: Voice, first: list[str], second: list[str]) -> list[str]:
    """Pick an end of each chain. The passage says nothing of the two together."""
    if voice.is_strict:  # A start and a finish, as in the answer.
        return voice.random.choice([[first[0], second[-1]], [second[0], first[-1]]])
    return voice.random.sample([voice.random.choice([chain[0], chain[-1]]) for chain in (first, second)], 2)


def ordering(voice: Voice, depth: int) -> Draft[Exceeds]:
    chain, other = _two_chains(voice.sample(wording.NAMES, 2 * depth + 2))
    more, less = voice.random.sample(voice.pick(wording.SCALES).split(), 2)

    def say(high: str, low: str, template: str, is_converse: bool) -> tuple[Exceeds, str]:
        words = {"a": low, "more": less, "b": high} if is_converse else {"a": high, "more": more, "b": low}
        return Exceeds(high, low), sentence(template.format(**words))

    def premises(names: list[str]) -> list[tuple[Exceeds, str]]:
        return [
            say(*pair, voice.pick(wording.COMPARISONS), voice.chance(_CONVERSE_WORDING)) for pair in pairwise(names)
        ]

    a, b = _ends_across(voice, chain, other)
    pairs = [(chain[0], chain[-1]), (chain[-1], chain[0]), (a, b), (b, a)]
    is_converse = voice.chance(_CONVERSE_WORDING)
    # Always the plain phrasing: a premise does not prove "much taller".
    options = [say(*pair, wording.COMPARISONS.common[0], is_converse) for pair in pairs]
    return Draft(premises(chain), premises(other), options)


def conditional(voice: Voice, depth: int) -> Draft[Claim | Rule]:
    people = zip(
        voice.sample(wording.NAMES, 2 * depth + 2), voice.sample(wording.PROPERTIES, 2 * depth + 2), strict=True
    )
    claims = [Claim(name, quality, voice.chance(0.5)) for name, quality in people]
    chain, other = claims[: depth + 1], claims[depth + 1 :]

    def clause(claim: Claim) -> str:
        return f"{claim.name} is {'' if claim.holds else 'not '}{claim.property}"

    def premises(links: list[Claim], given: Claim) -> list[tuple[Claim | Rule, str]]:
        said: list[tuple[Claim | Rule, str]] = [(given, sentence(voice.pick(wording.GIVENS).format(a=clause(given))))]
        for a, b in pairwise(links):
            rule = Rule(b.negated(), a.negated()) if voice.chance(_CONTRAPOSITIVE) else Rule(a, b)
            text = voice.pick(wording.RULES).format(a=clause(rule.condition), b=clause(rule.result))
            said.append((rule, sentence(text)))
        return said

    # The other chain invites a fallacy: its last result is affirmed, or its first condition is denied. The first kind
    # asks about a condition, which the answer seldom is, so in a strict puzzle only contrapositives make it.
    affirms_result = not voice.is_strict and voice.chance(0.5)
    given, asked = (other[-1], other[0]) if affirms_result else (other[0].negated(), other[-1])
    options = [chain[-1], chain[-1].negated(), asked, asked.negated()]
    return Draft(premises(chain, chain[0]), premises(other, given), [(c, sentence(clause(c))) for c in options])


def syllogism(voice: Voice, depth: int) -> Draft[Categorical]:
    chain, other = _two_chains(voice.sample(wording.KINDS, 2 * depth + 2))
    quantity: Literal["all", "some"] = "some" if voice.chance(0.3) else "all"
    affirms = voice.chance(0.5)

    def say(statement: Categorical, template: str) -> tuple[Categorical, str]:
        return statement, sentence(template.format(a=statement.subject, b=statement.predicate))

    def premises(kinds: list[str], ends_affirming: bool) -> list[tuple[Categorical, str]]:
        links = [
            Categorical(quantity if a == kinds[0] else "all", a, b, ends_affirming or b != kinds[-1])
            for a, b in pairwise(kinds)
        ]
        return [say(link, voice.pick(wording.CATEGORICALS[link.quantity, link.affirms])) for link in links]

    a, b = _ends_across(voice, chain, other)
    claims = [
        Categorical(quantity, *pair, sign)
        for pair in ((chain[0], chain[-1]), (a, b))
        for sign in (affirms, not affirms)
    ]
    options = [say(claim, wording.CATEGORICALS[quantity, claim.affirms].common[0]) for claim in claims]
    # One chain ends in a denial and one does not, so the passage's words alone do not tell which is asked about.
    return Draft(premises(chain, affirms), premises(other, not affirms), options)
