"""Sentences that lay out the possibilities without asserting that one of them is so."""

import re

from ..text.vocabulary import SUBJECT_PRONOUNS, listed
from ..text.words import Words, function_word, has, lows, match, split, text_of, trimmed
from .coordination import Part
from .frames import enumerated, one_of, without_lead_in
from .trees import Assuming, Clause, Joined, Opaque, Tree

_CASES = re.compile(r"it (?:(?:could|may|might) be(?: the case)?|(?:is|was) possible) that ")
_ONE_CASE = re.compile(rf"(?:{_CASES.pattern}|(?:either|perhaps|maybe|alternatively|that|,) )*(?P<rest>.+)")
_DENYING = listed("neither never false untrue wrong myth lie if unless")


def _exhaustive(choice: Tree | None, words: Words) -> Tree | None:
    joined = choice.predicate if isinstance(choice, Clause) else choice
    if not choice or not isinstance(joined, Joined) or joined.operator not in ("or", "either"):
        return None
    note = f'"{text_of(words)}" is taken to list all the possibilities.'
    return Joined("and", (Opaque(words), Assuming(choice, note, reported=True)), 2)


def possibilities(words: Words, part: Part) -> Tree | None:
    """Read "It could be that Ann sings, or only dances, or both" as a list of all the possibilities."""
    if not _CASES.match(lows(words)):
        return None
    plain = tuple(word for word in words if word.low not in ("only", "solely"))
    sides = [found["rest"] for side in split(plain, {"or"}) if (found := match(_ONE_CASE, trimmed(side)))]
    if len(sides) < 2 or len(sides) > 2 + has(sides[-1], {"both"}) or has(sides[0] + sides[1], {"both"}):
        return None
    first, second = part(sides[0]), part(sides[1])
    apart = Joined("or", (first, second), 2) if first and second and not sides[1][0].tag.startswith("VB") else None
    return _exhaustive(apart or part((*sides[0], function_word("or"), *sides[1])), words)


def choice_after_colon(words: Words, part: Part) -> Tree | None:
    """Read the end of "Nobody knows which is so: either Ann sings or Bob dances"."""
    marks = [i for i, word in enumerate(words[:-3]) if i and word.low in (":", "—")]
    if not marks or has(words[: marks[0]], _DENYING):
        return None
    rest = words[marks[0] + 1 :]
    if enumerated(rest) and has(rest, {"or"}):
        return _exhaustive(one_of(rest, part, "or"), words)
    if rest[0].low != "either":
        return None
    subject = next((word for word in without_lead_in(words) if word.name or word.low in SUBJECT_PRONOUNS), None)
    if subject and rest[1].form == "base" and not rest[1].name:  # "Ann has a choice: either walk or ride."
        rest = (subject, function_word("will"), *rest)
    return _exhaustive(part(rest), words)
