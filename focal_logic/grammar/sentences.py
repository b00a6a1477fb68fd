"""The rules for whole sentences, in the order of their scope."""

import re

from ..text.vocabulary import AUXILIARIES, CONDITIONS, CONJUNCTIONS, HEDGES, NEGATIONS, PREPOSITIONS, RELATIVES, TIMES
from ..text.words import Words, has, match, split, text_of, trimmed
from .conditionals import leading, starts_conditional, trailing
from .coordination import Part, coordinate, opens_clause
from .frames import framed, headed, without_lead_in
from .parser import Parser
from .trees import Assuming, Clause, Joined, Negated, Opaque, Tree

_ALSO_ASSERTED = re.compile(
    r"(?P<first>.+?)(?: , (?:so|yet|however|and so|and therefore|therefore|while|whereas|although|though|as|since|for)"
    r"| whereas| although| even though|(?: ,)? (?P<because>because)) (?P<second>.+)"
)
_CONCESSION = re.compile(r"(?:although|though|even though|while|because|since) (?P<first>[^,]+) , (?P<second>.+)")
_NEXT_RULE = re.compile(
    r"(?P<first>.+?)(?: ,| and| , and| , but| but| , while| , whereas) (?P<second>(?:if|unless) .+)"
)


def sentence(p: Parser, words: Words) -> Tree | None:
    words = without_lead_in(words)
    return _compound(p, words, p.sentence) or p.clause(words) or _fronted(p, words) or _stray_either(p, words)


def partly(p: Parser, words: Words) -> Tree | None:
    words = without_lead_in(words)
    if found := _compound(p, words, p.partly):
        return found
    has_verb = any(word.low in AUXILIARIES or word.tag in ("VBZ", "VBP", "VBD") for word in words[1:])
    unfinished = words[0].low in CONJUNCTIONS | CONDITIONS | RELATIVES | {"either", "neither"}
    return Opaque(words) if has_verb and not unfinished else None


def _compound(p: Parser, words: Words, part: Part) -> Tree | None:
    if len(sides := split(words, {";"})) > 1:
        return leading(p, words, part) if has(words, {"otherwise"}) else _semicolons(words, sides, part)
    if starts_conditional(words) or words[0].low in ("to", "in"):
        found = match(_NEXT_RULE, words)
        if found and starts_conditional(words) and (both := _both(found["first"], found["second"], part)):
            return both
        if (rule := leading(p, words, part)) or starts_conditional(words):
            return rule
    return (
        (has(words, {":"}) and (framed(words, part) or headed(words, part)))
        or coordinate(words, part, _fits)
        or framed(words, part)
        or trailing(words, part)
        or _subordinate(words, part)
    )


def _semicolons(words: Words, sides: list[Words], part: Part) -> Tree | None:
    if has(sides[0], {":"}):
        return framed(words, part) or headed(words, part)
    if has(words, {"either"}) and any(side[0].low == "or" for side in sides):
        return None
    parts = tuple(found for side in sides if (found := part(side)))
    return Joined("and", parts, 2) if len(parts) == len(sides) else None


def _both(first: Words, second: Words, part: Part) -> Tree | None:
    left, right = part(first), part(second)
    return Joined("and", (left, right), 2) if left and right else None


def _fits(left: Words, right: Words, bracket: int) -> bool:
    """Refuse a split that would assert what is only supposed or reported, or that cuts a conditional in two."""
    if has(left, CONDITIONS) != has(right, CONDITIONS) and (has(left, CONDITIONS) or not bracket):
        return starts_conditional(right)
    if has(left, CONDITIONS) and not bracket and not starts_conditional(right) and left[-1].low == "if":
        return False
    repeats = right[0].low == left[0].low == "it" and has(right[:6], {"that"})
    return not opens_clause(left) or repeats or bracket == 2 or (bracket == 1 and _is_afterthought(left, right))


def _is_afterthought(left: Words, right: Words) -> bool:
    """Say whether a comma ends a clause whose frame is one of truth or of knowledge, and so hides nothing."""
    return not has(left, {","}) and has(left[:5], {"true", "false", "case"}) or has(right[:4], {"uncertain", "unclear"})


def _subordinate(words: Words, part: Part) -> Tree | None:
    """Parse "A because B" and its like, which assert both sides, and "A, hoping to ...", which asserts the first."""
    if has(words, CONDITIONS):
        return None
    if found := match(_CONCESSION, words) or match(_ALSO_ASSERTED, words):
        denied_cause = found.get("because") and has(found["first"], NEGATIONS) and not has(words, {","})
        both = _both(found["first"], found["second"], part)
        if both and not denied_cause and not opens_clause(found["first"]):
            return Joined("and", (both, Opaque(words, loose=False)), 2)
    for i in range(2, len(words) - 1):
        if words[i].low == "," and not has(words[:i], {","}) and not opens_clause(words[:i]):
            aside = words[i + 1].tag == "VBG" or words[i + 1].low == "which"
            if aside and (main := part(words[:i])):
                return Joined("and", (main, Opaque(words)), 2)
            if not has(words[i:], CONJUNCTIONS) and (both := _both(words[:i], words[i:], part)):
                return None if has(words, {"either"}) else both
    return None


def _fronted(p: Parser, words: Words) -> Tree | None:
    """Parse a sentence after an opening phrase of time or place, which is kept wherever one clause can hold it."""
    first = words[0]
    timed = first.low in ("every", "each", "one", "this", "last", "next") and has(words[1:3], TIMES)
    if first.low == "not" and len(words) > 1 and len(words[1].text) == 1:
        return (denied := p.sentence(words[1:])) and Negated(denied)
    if not (first.low in PREPOSITIONS or first.adverb or timed):
        return None
    commas = [i for i, word in enumerate(words) if word.low == ","]
    for end in [*commas[:1], *range(1, 5)]:
        opening, rest = words[:end], trimmed(words[end:])
        if not rest or has(opening, HEDGES | NEGATIONS | {"according", "only"}) or opening[-1].low in PREPOSITIONS:
            continue
        if inner := p.sentence(rest):
            if isinstance(inner, Clause) and not has(rest, CONJUNCTIONS) and (whole := p.clause(rest + opening)):
                return whole
            return Assuming(inner, f'What is said after "{text_of(opening)}" is taken to hold throughout.')
    return None


def _stray_either(p: Parser, words: Words) -> Tree | None:
    """Parse a sentence whose "either" does not stand right before its first alternative."""
    places = [i for i, word in enumerate(words) if word.low == "either"]
    if len(places) != 1 or has(words, CONDITIONS) or opens_clause(words):
        return None
    i = places[0]
    rest = words[:i] + words[i + 1 :]
    if (
        i
        and not has(words[:i], NEGATIONS | CONJUNCTIONS)
        and (found := coordinate((words[i], *rest), p.sentence, _fits))
    ):
        return found
    return p.clause(rest) if has(rest[i:], {"or"}) and not has(rest, {"and"}) else None
