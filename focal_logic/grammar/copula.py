"""What follows "be": a place, a participle, a noun or an adjective."""

from dataclasses import replace

from ..text.vocabulary import (
    DETERMINERS,
    FUNCTION_WORDS,
    INDEFINITES,
    PREPOSITIONS,
)
from ..text.words import Word, Words, has, lows
from .complements import act
from .kinds import kind
from .parser import Parser
from .places import placement
from .trees import Identical, Kind, Modified, Named, Negated, Quantified, Tree


def _is_verbal(word: Word, rest: Words) -> bool:
    """Tell "is painted by Ann" and "is playing chess" from "are painted houses"."""
    before_noun = bool(rest) and rest[0].low not in FUNCTION_WORDS and not rest[0].adverb and not rest[0].name
    return bool(word.verb) and not word.name and (word.form == "ing" or (word.form == "past" and not before_noun))


def _is_nominal(found: Kind) -> bool:
    """Tell "are members of the club" and "is coffee grown in Peru" from "is fond of dogs"."""
    return found.noun[-1].plural or (bool(found.clauses) and found.noun[-1].tag == "NN")


def after_be(p: Parser, words: Words) -> Tree | None:
    first, rest = words[0], words[1:]
    if placed := placement(p, "be", words):
        return placed
    if lows(words[:2]) in ("able to", "unable to", "going to") and words[2:] and words[2].tag == "VB":
        part = p.predicate(words[2:], "modal")
        part = part if first.low == "going" else part and Modified("can", part)
        return part and Negated(part) if first.low == "unable" else part
    if first.verb and first.form == "past" and (placed := placement(p, first.verb, rest, first)):
        return placed
    if first.verb and (_is_verbal(first, rest) or (first.tag == "VBN" and first.form == "base")):
        return act(p, first.verb, rest, participle=None if first.form == "ing" else first)
    if first.low in ("a", "an") or first.low in INDEFINITES or lows(words[:2]) == "one of":
        found = p.noun_phrase(words)
        if isinstance(found, Quantified) and found.quantifier in ("a", "some"):
            return found.kind
    elif first.low == "no":
        return (denied := kind(p, rest)) and Negated(denied)
    elif first.low in DETERMINERS or has(words, {"'s"}) or (rest and all(word.name for word in words)):
        other = p.noun_phrase(words)
        if isinstance(other, Named) and not (has(words, PREPOSITIONS) and first.low not in DETERMINERS):
            return Identical(other, words)
    elif first.low in ("either", "neither", "both"):
        return None
    elif (found := kind(p, words)) and (found.noun == words or _is_nominal(found)):
        return replace(found, adjective=not _is_nominal(found))
    return act(p, "be", words)
