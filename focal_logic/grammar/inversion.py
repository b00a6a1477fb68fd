"""Clauses whose verb comes before its subject, as in a question."""

import re

from ..text.vocabulary import (
    BEFORE_A_VERB,
    DO,
    FUNCTION_WORDS,
    INDEFINITES,
    MODALS,
    PRONOUNS,
    RELATIVES,
)
from ..text.words import Word, Words, has, lows, split
from .parser import Parser


def uninverted(p: Parser, words: Words, passage: str = "") -> Words | None:
    """Put the verb of "Is Liz tall?" back after its subject. A subject that the passage mentions is preferred."""
    verb, rest = words[0], words[1:]
    ends = [i for i in range(1, len(rest)) if _can_part(p, verb, rest[:i], rest[i:])]
    ends.sort(key=lambda i: _oddness(verb, rest[:i], rest[i:], passage))
    return next((said for i in ends if p.sentence(said := (*rest[:i], verb, *rest[i:]))), None)


def _is_closed(subject: Words) -> bool:
    return subject[-1].low in PRONOUNS or subject[-1].low in INDEFINITES or lows(subject) == "there"


def _can_part(p: Parser, verb: Word, subject: Words, predicate: Words) -> bool:
    if predicate[0].low in ("'s", "of", "and", "or") or (verb.low in DO | MODALS and not _starts_with_verb(predicate)):
        return False
    return _is_closed(subject) or (subject[-1].low not in FUNCTION_WORDS and p.noun_phrase(subject) is not None)


def _oddness(verb: Word, subject: Words, predicate: Words, passage: str) -> tuple[bool, int]:
    """Rank a place to part at: whether it cuts a name or a relative clause, and then the evidence for it."""
    last, first = subject[-1], predicate[0]
    unfinished = has(subject, RELATIVES) and len(split(subject, RELATIVES)[-1]) < 2
    cuts = (first.name and last.name) or first.low in RELATIVES or unfinished
    mentioned = re.search(rf"(?:^| ){re.escape(lows(subject))} (?:{verb.low}|is|are|will|\w+s|\w+ed)\b", passage)
    expected = first.tag == "VB" if verb.low in DO | MODALS else not first.tag.startswith("NN") or len(predicate) == 1
    ends_well = 2 if _is_closed(subject) else last.name or last.tag.startswith("NN")
    return cuts, -(2 * bool(mentioned) + ends_well + expected)


def _starts_with_verb(words: Words) -> bool:
    first = next((word for word in words if not word.adverb and word.low not in BEFORE_A_VERB), words[0])
    return first.low == "be" or (first.form in ("base", "past") and not first.name)
