"""Predicates: auxiliaries, negation and adverbs, down to the verb or to what follows "be"."""

from dataclasses import replace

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
    INDEFINITES,
    MODALS,
    PREPOSITIONS,
    PRONOUNS,
    RELATIVES,
)
from ..text.words import Word, Words, has, lows, text_of
from .complements import act
from .coordination import coordinate, opens_clause
from .layout import TIME
from .noun_phrases import kind
from .parser import After, Parser
from .places import placement
from .trees import Assuming, Elided, Identical, Joined, Kind, Modified, Named, Negated, Placed, Quantified, Tree

_MODIFIERS = {"can": "can", "could": "can", "may": "may", "might": "might", "should": "should"}
_RESOLVING = ("decide", "choose", "opt", "manage")
_LEADING = frozenset(("not", "never", "either", "neither", "both"))


def predicate(p: Parser, words: Words, after: After) -> Tree | None:
    if after == "be" and has(words, {"between", "or"}) and (placed := placement(p, "be", words)):
        return placed
    contrast = words[0].low == "not" and (has(words[1:], {"not", "but"}) or after == "subject")
    if (words[0].low not in ("not", "never") or contrast) and (joined := _coordinated(p, words, after)):
        return joined
    first, rest = words[0], words[1:]
    if first.low in ("not", "never"):
        if rest and rest[0].low == "necessarily":
            return (part := p.predicate(rest[1:], after)) and Modified("might not", part)
        return _negated(p.predicate(rest, after) if rest else Elided(), words)
    if first.low in EMPHASIS and (rest or (first.low in ("too", "also") and after != "subject")):
        return p.predicate(rest, after) if rest else Elided()
    if first.adverb and rest and not (after == "be" and _modifies_a_word(p, words)):
        part = p.predicate(rest, after)
        if first.low in ("immediately", "directly") and isinstance(part, Placed) and part.relation == ">":
            return replace(part, relation="step", numbers=(1,)) if part.scale == TIME else Modified(first.low, part)
        return part and Modified(first.low, part)
    if first.low in AUXILIARIES or first.low in BE:
        return _after_auxiliary(p, words, after)
    if after == "be":
        return _complement(p, words)
    expected = {"subject": ("base", "s", "past"), "modal": ("base", "s", "past"), "have": ("past",)}[after]
    omits = (first.verb in ("fail", "neglect") and lows(rest[:1]) == "to") or (
        first.verb in _RESOLVING and lows(rest[:2]) == "not to"
    )
    if omits and (omitted := p.predicate(rest[1 + (rest[0].low == "not") :], "modal")):
        return Negated(omitted)
    if first.verb == "end" and lows(rest[:1]) == "up" and rest[1:] and (result := p.predicate(rest[1:], "be")):
        return Modified("eventually", result)
    if first.verb in _RESOLVING and lows(rest[:1]) == "to" and (resolved := p.predicate(rest[1:], "modal")):
        return Modified(f"{first.verb} to", resolved)
    if first.verb and (first.form in expected or after == "have" and first.tag == "VBN") and not first.name:
        return act(p, first.verb, rest)
    return None


def _coordinated(p: Parser, words: Words, after: After) -> Tree | None:
    def part(side: Words) -> Tree | None:
        if after == "be" and side is not words and side[0] is not words[0] and _is_finite(side, ()):
            return p.predicate(side)  # "Ann is either a nurse or works at night."
        return p.predicate(side, after)

    def fits(left: Words, right: Words, bracket: int) -> bool:
        if not bracket and (has(left, RELATIVES) or opens_clause(left)):
            return False
        if after == "be":
            return _is_finite(right, ()) and bracket == 2 or _starts_complement(left, right, bracket)
        if after == "subject":
            return _is_finite(right, left)
        if bracket and _core(right)[0].form == "base" and not _core(right)[0].name and _core(right)[0].tag != "NN":
            return True
        return _is_finite(right, left, bare=True) and (bracket == 2 or not _has_infinitive(left))

    joined = coordinate(words, part, fits)
    # "An actor and film producer" is two things, but "a passenger and cargo ship" is one.
    if joined and after == "be" and len(words) == 5 and words[0].low in ARTICLES and words[3].low not in FUNCTION_WORDS:
        return (
            Assuming(joined, f'"{text_of(words)}" is taken to name two things.')
            if has(words[2:3], {"and", "or"})
            else joined
        )
    return joined


def _core(words: Words) -> Words:
    while len(words) > 1 and (words[0].adverb or words[0].low in _LEADING or words[0].low in EMPHASIS):
        words = words[1:]
    return words


def _has_infinitive(words: Words) -> bool:
    return any(word.low == "to" and following.tag == "VB" for word, following in zip(words, words[1:], strict=False))


def _is_finite(right: Words, left: Words, *, bare: bool = False) -> bool:
    """Say whether what follows a conjunction is a predicate of its own, and not a further object or participle."""
    word, *rest = _core(right)
    lead = _core(left)[0] if left else None
    if word.low in AUXILIARIES or (bare and word.low == "be"):
        under_modal = word.low in ("have", "do") and lead is not None and lead.low in MODALS | DO
        return bare or not under_modal
    if not word.verb or word.name or word.form == "ing":
        return False
    takes_object = bool(rest) and (rest[0].low in DETERMINERS | PRONOUNS or rest[0].name)
    intransitive = bool(left) and all(other.adverb or other.low in PREPOSITIONS for other in _core(left)[1:])
    if word.form == "s":
        after_is = lead is not None and lead.low in ("is", "was") and not has(left, PREPOSITIONS)
        return word.tag == "VBZ" or not word.known or takes_object or intransitive or after_is
    if word.form == "past":
        if lead is None or lead.low in FINITE_BE:
            return (
                takes_object
                and word.tag == "VBD"
                or lead is not None
                and (takes_object or word.tag == "VBD" and len(rest) > 0 and rest[0].low not in PREPOSITIONS)
            )
        return word.tag == "VBD" or takes_object or intransitive or (lead.form == "past" and lead.low not in HAVE)
    if lead is None:
        return word.tag in ("VB", "VBP") or takes_object
    if not bare and (lead.low in MODALS | DO or _has_infinitive(left)):
        return False
    plural = bare or lead.form != "s" and lead.low not in ("is", "was")
    return plural and (word.tag in ("VB", "VBP") or takes_object or (intransitive and lead.low not in BE))


def _starts_complement(left: Words, right: Words, bracket: int) -> bool:
    """Say whether a conjunction joins two things that the subject is, and not two objects inside the first."""
    left, (word, *rest) = _core(left), _core(right)
    if right[0].low in _LEADING:
        return True
    verbal = left[0].form in ("ing", "past") and len(left) > 1
    if not verbal and not has(left, PREPOSITIONS | {"than"}):
        attributive = left[-1].tag == "JJ" and left[0].low in ARTICLES and word.low not in ARTICLES
        return not attributive
    if word.low in ("a", "an"):
        return left[0].low in ARTICLES or not has(left, {"a", "an"})
    if word.low in PREPOSITIONS:
        return left[0].low in PREPOSITIONS or bracket == 2 and not verbal
    if word.name or word.low in DETERMINERS | PRONOUNS:
        return word.low == "the" and left[0].low == "the" and has(tuple(rest), {"of"})
    ends_phrase = not rest or rest[0].low in PREPOSITIONS | DETERMINERS | {"than"}
    adjective = word.tag in ("JJ", "JJR", "VBN", "VBD") and ends_phrase and left[-1].tag != "JJ"
    return adjective or (word.form == "ing" and left[0].form == "ing") or word.low in ("more", "less", "next")


def _negated(part: Tree | None, words: Words) -> Tree | None:
    if isinstance(part, Placed) and part.relation == "as":
        return Negated(replace(part, relation=">="))  # "Not as tall as" is shorter than.
    if isinstance(part, Joined) and part.operator == "either":
        return Negated(replace(part, operator="or"))
    if isinstance(part, Joined) and part.operator == "and" and not has(words, {"both"}):
        return Assuming(Negated(part), f'"{text_of(words)}" is taken to mean "not both".')
    return part and Negated(part)


def _after_auxiliary(p: Parser, words: Words, after: After) -> Tree | None:
    first, rest = words[0], words[1:]
    if not rest or lows(rest) in ("too", "as well", "so", "also"):
        return Elided()
    following = _core(rest)[0]
    if first.low in BE:
        return act(p, "be", rest) if first.low == "being" and not following.verb else p.predicate(rest, "be")
    if first.low in HAVE and after == "subject" and lows(rest[:2]) == "to be":
        return p.predicate(rest[1:], "modal")
    if first.low in HAVE:
        perfect = following.low == "been" or following.form == "past" and _is_participle(_core(rest))
        return p.predicate(rest, "have") if perfect or rest[0].low in ("not", "never") else act(p, "have", rest)
    if first.low in DO and (after != "subject" or not (rest[0].low == "not" or following.form == "base")):
        return act(p, "do", rest)
    modifier = _MODIFIERS.get(first.low)
    if not modifier:
        return p.predicate(rest, "modal") or (act(p, "do", rest) if first.low in DO else None)
    if modifier == "can" and rest[0].low in ("not", "never"):
        part = p.predicate(rest[1:], "modal") if rest[1:] else Elided()
        inner = part if has(rest, {"both"}) or part is None else Modified("can", part)
        return _negated(inner if not isinstance(part, Joined) or part.operator != "and" else part, words)
    return (part := p.predicate(rest, "modal")) and Modified(modifier, part)


def _is_participle(words: Words) -> bool:
    """Tell "has limited his spending" from "has limited means"."""
    return words[0].tag in ("VBN", "VBD") or len(words) == 1 or words[1].low in FUNCTION_WORDS


def _modifies_a_word(p: Parser, words: Words) -> bool:
    """Say whether an adverb after "be" is the complement itself or part of a place: "late for work", "just after"."""
    return words[1].low in PREPOSITIONS or placement(p, "be", words) is not None


def _is_verbal(word: Word, rest: Words) -> bool:
    """Tell "is painted by Ann" and "is playing chess" from "are painted houses"."""
    before_noun = bool(rest) and rest[0].low not in FUNCTION_WORDS and not rest[0].adverb and not rest[0].name
    return bool(word.verb) and not word.name and (word.form == "ing" or (word.form == "past" and not before_noun))


def _is_nominal(found: Kind) -> bool:
    """Tell "are members of the club" and "is coffee grown in Peru" from "is fond of dogs"."""
    return found.noun[-1].plural or (bool(found.clauses) and found.noun[-1].tag == "NN")


def _complement(p: Parser, words: Words) -> Tree | None:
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
