"""Clauses without an ordinary subject: what there is, and how two things stand in a row."""

import re
from dataclasses import replace

from ..text.vocabulary import (
    DETERMINERS,
    NUMBERS,
)
from ..text.words import Words, function_word, has, match
from .parser import Parser
from .places import placement
from .trees import Clause, Joined, Named, Negated, Placed, Quantified, Tree

_THERE = re.compile(r"there (?:will |must |would )?(?P<denial>not )?(?:is|are|was|were|be|exists?) (?P<rest>.+)")
_BETWEEN = re.compile(
    rf"(?:there (?:is|are|was|were) )?(?:exactly )?(?P<count>{'|'.join(NUMBERS)}|\d+|no|nobody)(?: other)?"
    rf"(?: \S+){{0,3}}? "
    r"(?:in )?between (?P<first>.+) and (?P<second>.+)"
)
_MUTUAL = re.compile(
    r"(?P<first>.+) and (?P<second>.+?) (?P<verb>(?:are|were|sit|sat|stand|stood|live|must|can|do|did)\b.*?) "
    r"(?:(?:next to|beside|adjacent to) (?:each other|one another)|adjacent|side by side|neighbou?rs|(?:on|in) "
    r"(?:consecutive|adjacent) \w+)"
)


def existence(p: Parser, words: Words) -> Tree | None:
    found = match(_THERE, words)
    if not found:
        return None
    denied, rest = bool(found["denial"]), found["rest"]
    if rest[0].low == "not":
        denied, rest = True, rest[1:]
    what = p.noun_phrase(rest)
    if isinstance(what, Named) and what.kind and what.words[0].low not in DETERMINERS:
        what = Quantified("some", what.kind, rest)
    if not isinstance(what, Quantified) or what.quantifier not in ("a", "some", "any", "bare", "no"):
        return None
    exists = Clause(replace(what, quantifier="some"), Joined("and", ()), words)
    return Negated(exists) if denied != (what.quantifier == "no") else exists


def two_in_a_row(p: Parser, words: Words) -> Tree | None:
    """Parse "A and B are next to each other" and "Two people sit between A and B"."""
    if found := match(_MUTUAL, words):
        beside = (function_word("next"), function_word("to"), *found["second"])
        denial = (function_word("not"),) if has(found["verb"], {"not", "never"}) else ()
        only_possible = has(found["verb"], {"can"}) and not denial
        said = (*found["first"], function_word("is"), *denial, *beside)
        return p.clause(said) if p.layout.neutral and not only_possible else None
    found = match(_BETWEEN, words) if p.layout.size and not has(words, {"not", "least", "most", "than"}) else None
    if found and (first := p.noun_phrase(found["first"])):
        count = found["count"][0].low
        distance = 1 + (int(count) if count.isdigit() else NUMBERS.get(count, 0))
        placed = placement(p, "be", (function_word("next"), function_word("to"), *found["second"]))
        if isinstance(placed, Placed):
            return Clause(first, replace(placed, numbers=(distance,), words=words), words)
    return None
