"""Where a conjunction joins two predicates, and where it only joins something inside the first."""

from ..text.vocabulary import (
    ARTICLES,
    AUXILIARIES,
    BE,
    DETERMINERS,
    DO,
    EMPHASIS,
    FINITE_BE,
    FUNCTION_WORDS,
    HAVE,
    MODALS,
    PREPOSITIONS,
    PRONOUNS,
    RELATIVES,
)
from ..text.words import Words, has, lows, split, text_of
from .coordination import coordinate, opens_clause
from .parser import After, Parser
from .trees import Assuming, Tree

_LEADING = frozenset(("not", "never", "either", "neither", "both"))


def joined_predicates(p: Parser, words: Words, after: After) -> Tree | None:
    def part(side: Words) -> Tree | None:
        if after == "be" and side[0] is not words[0] and _is_finite(side, ()):
            return p.predicate(side)  # "Ann is either a nurse or works at night."
        return p.predicate(side, after)

    def fits(left: Words, right: Words, bracket: int) -> bool:
        if after == "be" and _are_parallel(left, right):
            return True
        if not bracket and (has(left, RELATIVES) or opens_clause(left)):
            return False
        if after == "be":
            return (_is_finite(right, ()) and bracket == 2) or _starts_complement(left, right, bracket)
        if bracket == 2 and _start_alike(left, right):
            return True
        if after == "subject":
            return _is_finite(right, left)
        if (
            bracket
            and from_verb(right)[0].form == "base"
            and not from_verb(right)[0].name
            and from_verb(right)[0].tag != "NN"
        ):
            return True
        return _is_finite(right, left, bare=True) and (bracket == 2 or not _has_infinitive(left))

    joined = coordinate(words, part, fits)
    # "An actor and film producer" is two things, but "a passenger and cargo ship" is one.
    shared = len(words) == 5 and words[0].low in ARTICLES and words[2].low in ("and", "or")
    if joined and after == "be" and shared and words[3].low not in FUNCTION_WORDS:
        return Assuming(joined, f'"{text_of(words)}" is taken to name two things.')
    return joined


def _are_parallel(left: Words, right: Words) -> bool:
    """Say whether both sides start as in "a person who sings and a person who dances"."""
    heads = [lows(split(side, RELATIVES)[0]) for side in (left, right) if has(side[1:], RELATIVES)]
    return len(heads) == 2 and heads[0] == heads[1]


def _start_alike(left: Words, right: Words) -> bool:
    """Say whether both sides start with the same form of a verb, as in "either drink tea or joke about it"."""
    first, second = from_verb(left)[0], from_verb(right)[0]
    return bool(second.verb) and not second.name and second.form == first.form and len(from_verb(right)) > 1


def from_verb(words: Words) -> Words:
    while len(words) > 1 and (words[0].adverb or words[0].low in _LEADING or words[0].low in EMPHASIS):
        words = words[1:]
    return words


def _has_infinitive(words: Words) -> bool:
    return any(word.low == "to" and following.tag == "VB" for word, following in zip(words, words[1:], strict=False))


def _is_finite(right: Words, left: Words, *, bare: bool = False) -> bool:
    """Say whether what follows a conjunction is a predicate of its own, and not a further object or participle."""
    word, *rest = from_verb(right)
    lead = from_verb(left)[0] if left else None
    if word.low in AUXILIARIES or (bare and word.low == "be"):
        under_modal = word.low in ("have", "do") and lead is not None and lead.low in MODALS | DO
        return bare or not under_modal
    if not word.verb or word.name or word.form == "ing":
        return False
    takes_object = bool(rest) and (rest[0].low in DETERMINERS | PRONOUNS or rest[0].name)
    intransitive = bool(left) and all(other.adverb or other.low in PREPOSITIONS for other in from_verb(left)[1:])
    if word.form == "s":
        after_is = lead is not None and lead.low in ("is", "was") and not has(left, PREPOSITIONS)
        return word.tag == "VBZ" or not word.known or takes_object or intransitive or after_is
    if word.form == "past":
        if lead is None:
            return word.tag == "VBD" and (takes_object or not word.low.endswith(("d", "t", "n")))
        if lead.low in FINITE_BE:
            return takes_object or (word.tag == "VBD" and bool(rest) and rest[0].low not in PREPOSITIONS)
        return word.tag == "VBD" or takes_object or intransitive or (lead.form == "past" and lead.low not in HAVE)
    if lead is None:
        return word.tag in ("VB", "VBP") or takes_object
    if not bare and (lead.low in MODALS | DO or _has_infinitive(left)):
        return False
    plural = bare or (lead.form != "s" and lead.low not in ("is", "was"))
    return plural and (word.tag in ("VB", "VBP") or takes_object or (intransitive and lead.low not in BE))


def _starts_complement(left: Words, right: Words, bracket: int) -> bool:
    """Say whether a conjunction joins two things that the subject is, and not two objects inside the first."""
    left, (word, *rest) = from_verb(left), from_verb(right)
    if right[0].low in _LEADING:
        return True
    verbal = left[0].form in ("ing", "past") and len(left) > 1
    if not verbal and not has(left, PREPOSITIONS | {"than"}):
        attributive = left[-1].tag == "JJ" and left[0].low in ARTICLES and word.low not in ARTICLES
        return not attributive
    if word.low in ("a", "an"):
        return left[0].low in ARTICLES or not has(left, {"a", "an"})
    if word.low in PREPOSITIONS:
        return left[0].low in PREPOSITIONS or (bracket == 2 and not verbal)
    if word.name or word.low in DETERMINERS | PRONOUNS:
        return word.low == "the" and left[0].low == "the" and has(tuple(rest), {"of"})
    ends_phrase = not rest or rest[0].low in PREPOSITIONS | DETERMINERS | {"than"}
    adjective = word.tag in ("JJ", "JJR", "VBN", "VBD") and ends_phrase and left[-1].tag != "JJ"
    return adjective or (word.form == "ing" and left[0].form == "ing") or word.low in ("more", "less", "next")
