"""Predicates: auxiliaries, negation and adverbs, down to the verb or to what follows "be"."""

from dataclasses import replace

from ..text.vocabulary import (
    AUXILIARIES,
    BE,
    DO,
    EMPHASIS,
    FUNCTION_WORDS,
    HAVE,
    PREPOSITIONS,
)
from ..text.words import Word, Words, has, lows, text_of
from .complements import act
from .copula import after_be
from .joined_predicates import from_verb, joined_predicates
from .layout import TIME
from .parser import After, Parser
from .places import placement
from .trees import Assuming, Elided, Joined, Modified, Negated, Placed, Tree

_MODIFIERS = {"can": "can", "could": "can", "may": "may", "might": "might", "should": "should"}
_RESOLVING = ("decide", "choose", "opt", "manage")


def predicate(p: Parser, words: Words, after: After) -> Tree | None:
    if after == "be" and has(words, {"between", "or"}) and (placed := placement(p, "be", words)):
        return placed
    contrast = words[0].low == "not" and (has(words[1:], {"not", "but"}) or after == "subject")
    if (words[0].low not in ("not", "never") or contrast) and (joined := joined_predicates(p, words, after)):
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
        return after_be(p, words)
    finite = first.form == "past" or (first.tag == "VBN" if after == "have" else first.form in ("base", "s"))
    return _governed(p, first, rest) or (act(p, first.verb, rest) if first.verb and finite and not first.name else None)


def _governed(p: Parser, verb: Word, rest: Words) -> Tree | None:
    """Parse the verbs that say little but whether another happens: "fails to", "decides to" and "ends up"."""
    link = 2 if lows(rest[:2]) == "not to" else 1
    said = lows(rest[:link])
    if (verb.verb in ("fail", "neglect") and said == "to") or (verb.verb in _RESOLVING and said == "not to"):
        return (omitted := p.predicate(rest[link:], "modal")) and Negated(omitted)
    if verb.verb in _RESOLVING and said == "to":
        return (resolved := p.predicate(rest[1:], "modal")) and Modified(f"{verb.verb} to", resolved)
    if verb.verb == "end" and said == "up":
        return (result := p.predicate(rest[1:], "be")) and Modified("eventually", result)
    return None


def _negated(part: Tree | None, words: Words) -> Tree | None:
    if isinstance(part, Placed) and part.relation == "as":
        return Negated(replace(part, relation=">="))  # "Not as tall as" is shorter than.
    if isinstance(part, Joined) and part.operator == "either":
        return Negated(replace(part, operator="or"))
    if isinstance(part, Joined) and has(words, {"but"}):  # In "does not go to Rome but to Oslo", "not" ends at "but".
        return None
    if isinstance(part, Joined) and part.operator == "and" and not has(words, {"both"}):
        return Assuming(Negated(part), f'"{text_of(words)}" is taken to mean "not both".')
    return part and Negated(part)


def _after_auxiliary(p: Parser, words: Words, after: After) -> Tree | None:
    first, rest = words[0], words[1:]
    if not rest or lows(rest) in ("too", "as well", "so", "also"):
        return Elided()
    following = from_verb(rest)[0]
    if first.low in BE:
        return act(p, "be", rest) if first.low == "being" and not following.verb else p.predicate(rest, "be")
    if first.low in HAVE and after == "subject" and lows(rest[:2]) == "to be":
        return p.predicate(rest[1:], "modal")
    if first.low in HAVE:
        perfect = following.low == "been" or (following.form == "past" and _is_participle(from_verb(rest)))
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
    part = p.predicate(rest, "modal")
    if part and modifier == "can" and rest[0].low == "either":
        return Assuming(part, f'"{text_of(words)}" is taken to mean that one of these will be so.')
    return part and Modified(modifier, part)


def _is_participle(words: Words) -> bool:
    """Tell "has limited his spending" from "has limited means"."""
    return words[0].tag in ("VBN", "VBD") or len(words) == 1 or words[1].low in FUNCTION_WORDS


def _modifies_a_word(p: Parser, words: Words) -> bool:
    """Say whether an adverb after "be" is the complement itself or part of a place: "late for work", "just after"."""
    return words[1].low in PREPOSITIONS or placement(p, "be", words) is not None
