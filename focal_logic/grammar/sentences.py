"""The rules for whole sentences, in the order of their scope."""

import re
from dataclasses import replace
from functools import partial

from ..text.vocabulary import (
    AUXILIARIES,
    CONDITIONS,
    CONJUNCTIONS,
    DETERMINERS,
    HEDGES,
    NEGATIONS,
    PREPOSITIONS,
    PRONOUNS,
    RELATIVES,
    REPORTS,
    SUBJECT_PRONOUNS,
    TIMES,
    listed,
)
from ..text.words import Words, has, lows, match, split, text_of, trimmed
from .alternatives import choice_after_colon, possibilities
from .conditionals import leading, starts_conditional, trailing
from .coordination import Part, coordinate, opens_clause
from .frames import framed, headed, only_considers, states_truth, unknown_frame, without_lead_in
from .inversion import uninverted
from .parser import Parser
from .trees import Assuming, Clause, Conditional, Joined, Negated, Opaque, Tree

_ALSO_ASSERTED = re.compile(
    r"(?P<first>.+?)(?: , (?:so|yet|however(?: ,)?|and so|and therefore|therefore|while|whereas|although|though|as"
    r"|since|for)"
    r"| whereas| although| even though|(?: ,)? (?P<because>because)) (?P<second>.+)"
)
_CONCESSION = re.compile(r"(?:although|though|even though|while|because|since) (?P<first>[^,]+) , (?P<second>.+)")
_ASIDE = re.compile(r" , (?:however|so|yet) ")
# Words that take back some of what the rest of the sentence says.
_QUALIFYING = (HEDGES | REPORTS | listed("depend bar exclude pend theory story film novel opinion view principle")) - {
    "know",
    "mean",
    "hope",
}
_SYMBOLIC = CONJUNCTIONS | CONDITIONS | listed("not either neither both then only implies is true false")
_NEXT_RULE = re.compile(
    r"(?P<first>.+?)(?: ,| and| , and| , but| but| , while| , whereas) (?P<second>(?:if|unless) .+)"
)


def sentence(p: Parser, words: Words) -> Tree | None:
    words = without_lead_in(words)
    if found := _compound(p, words, p.sentence):
        return found
    if only_considers(words) or _ASIDE.search(lows(words)):
        return None
    return p.clause(words) or _fronted(p, words, p.sentence) or _stray_either(p, words)


def partly(p: Parser, words: Words) -> Tree | None:
    words = without_lead_in(words)
    if found := _compound(p, words, p.partly) or _fronted(p, words, p.partly):
        return found
    has_verb = any(word.low in AUXILIARIES or word.tag in ("VBZ", "VBP", "VBD") for word in words[1:])
    unfinished = words[0].low in CONJUNCTIONS | CONDITIONS | RELATIVES | {"either", "neither"}
    return Opaque(words) if has_verb and not unfinished else None


def _compound(p: Parser, words: Words, part: Part) -> Tree | None:
    if len(sides := split(words, {";"})) > 1:
        return leading(p, words, part) if has(words, {"otherwise"}) else _semicolons(p, words, sides, part)
    if starts_conditional(words) or words[0].low in ("to", "in"):
        found = match(_NEXT_RULE, words)
        if found and starts_conditional(words) and (both := _both(found["first"], found["second"], part)):
            return both
        if (rule := leading(p, words, part)) or starts_conditional(words):
            return rule
    return (
        (has(words, {":", "—"}) and (framed(p, words, part) or headed(words, part) or unknown_frame(words, p.sentence)))
        or choice_after_colon(words, p.sentence)
        or possibilities(words, p.sentence)
        or coordinate(words, partial(_maybe_inverted, p, part, has(words, {"nor"})), partial(_fits, p))
        or framed(p, words, part)
        or unknown_frame(words, p.sentence)
        or trailing(words, part)
        or _subordinate(words, part)
        or _after_comma(p, words, part)
    )


def _maybe_inverted(p: Parser, part: Part, after_nor: bool, words: Words) -> Tree | None:
    """Parse one side of a conjunction. After "neither" and "nor", its verb may come first."""
    if words[0].low not in AUXILIARIES:
        return part(words)
    said = uninverted(p, words) if after_nor else None
    return part(said) if said else None


def _semicolons(p: Parser, words: Words, sides: list[Words], part: Part) -> Tree | None:
    if has(sides[0], {":"}):
        return framed(p, words, part) or headed(words, part)
    if has(words, {"either"}) and any(side[0].low == "or" for side in sides):
        return None
    parts = tuple(found for side in sides if (found := part(side)))
    return Joined("and", parts, 2) if len(parts) == len(sides) else None


def _both(first: Words, second: Words, part: Part) -> Tree | None:
    left, right = part(first), part(second)
    return Joined("and", (left, right), 2) if left and right else None


def _fits(p: Parser, left: Words, right: Words, bracket: int) -> bool:
    """Refuse a split that would assert what is only supposed or reported, or that cuts a conditional in two."""
    if right[0].low in AUXILIARIES and not (
        (bracket == 2 and left[0].low in AUXILIARIES) or (right[1:2] and right[1].low in SUBJECT_PRONOUNS)
    ):
        return False
    if any(len(one) == 1 and not _is_symbolic(other) for one, other in ((left, right), (right, left))):
        return False  # The letters of "A and B are tall" are names, and those of "P and not Q" are statements.
    if not _is_surely_a_clause(right) or not (bracket or (_is_surely_a_clause(left) and p.sentence(left))):
        return False
    if has(left, CONDITIONS) != has(right, CONDITIONS) and (has(left, CONDITIONS) or not bracket):
        return starts_conditional(right) or (bracket == 2 and opens_clause(left))
    repeats = right[0].low == left[0].low == "it" and has(right[:6], {"that"})
    ended = bracket == 1 and states_truth(left) and not has(left, {","})
    return not opens_clause(left) or repeats or bracket == 2 or ended


def _is_symbolic(words: Words) -> bool:
    return all(len(word.text) == 1 or word.low in _SYMBOLIC for word in words)


def _is_surely_a_clause(words: Words) -> bool:
    """Tell "and the tap leaks" from "and gets good grades", where the last word could also be a verb."""
    first = words[0]
    if first.low in ("a", "an") and has(words, RELATIVES) and not _has_own_verb(words):
        return False
    if (
        first.name
        or len(first.text) == 1
        or first.low in PRONOUNS | AUXILIARIES
        or has(words[1:], AUXILIARIES | {"not"})
    ):
        return True
    if first.tag in ("VBZ", "VBD", "VBP", "VB") and not first.known:
        return False
    pairs = list(zip(words, words[1:], strict=False))
    return any(word.tag in ("VBZ", "VBP", "VBD") for _, word in pairs) or (
        first.low in DETERMINERS and any(word.verb and before.tag.startswith("NN") for before, word in pairs)
    )


def _has_own_verb(words: Words) -> bool:
    """Say whether "a person who ..." has a verb besides that of its relative clause."""
    return sum(word.low in AUXILIARIES or word.tag in ("VBZ", "VBP", "VBD") for word in words) > 1


def _subordinate(words: Words, part: Part) -> Tree | None:
    """Parse "A because B" and its like, which assert both sides."""
    found = not has(words, CONDITIONS) and (match(_CONCESSION, words) or match(_ALSO_ASSERTED, words))
    if not found or (opens_clause(found["first"]) and not has(words, {"however"})):
        return None
    if found.get("because") and has(found["first"], NEGATIONS) and not has(words, {","}):
        return None  # "Ann did not leave because Bob came" may deny only the reason.
    both = _both(found["first"], found["second"], part)
    return both and Joined("and", (both, Opaque(words, loose=False)), 2)


def _after_comma(p: Parser, words: Words, part: Part) -> Tree | None:
    """Parse a sentence that goes on after its one comma: with "who", with an aside, or with another sentence."""
    sides = split(words, {","})
    if len(sides) != 2 or has(words, CONDITIONS) or opens_clause(sides[0]):
        return None
    main, rest = sides
    if any({word.low, word.verb} & _QUALIFYING for word in rest[:3]) or not p.sentence(main):
        return None
    if rest[0].low == "who" and len(main) > 1 and main[-1].name and not main[-2].name:
        return _both(main, (main[-1], *rest[1:]), p.sentence)
    if rest[0].tag == "VBG" or rest[0].low in ("which", "without"):
        return (asserted := part(main)) and Joined("and", (asserted, Opaque(words)), 2)
    return None if has(words, CONJUNCTIONS | {"either"}) else _both(main, rest, p.sentence)


def _fronted(p: Parser, words: Words, part: Part) -> Tree | None:
    """Parse a sentence after an opening phrase of time or place, which is kept wherever one clause can hold it."""
    words = words[1:] if lows(words[:2]) in ("counting from", "counted from") else words
    first = words[0]
    timed = first.low in ("every", "each", "one", "this", "last", "next") and has(words[1:3], TIMES)
    if first.low == "not" and len(words) > 1 and len(words[1].text) == 1:
        return (denied := p.sentence(words[1:])) and Negated(denied)
    commas = [i for i, word in enumerate(words) if word.low == ","]
    if not (first.low in PREPOSITIONS or first.adverb or timed):
        return None
    for end in [*commas[:1], *range(1, 5)]:
        opening, rest = words[:end], trimmed(words[end:])
        if (
            not rest
            or has(opening, _QUALIFYING | NEGATIONS | AUXILIARIES | {"only"})
            or opening[-1].low in PREPOSITIONS
        ):
            continue
        if end not in commas and (has(rest[:1], {"of"}) or not p.sentence(rest)):
            continue
        if (inner := part(rest)) and not isinstance(inner, Opaque):
            if first.low == "with" and end in commas and _is_a_condition(opening, rest):
                note = f'"{text_of(opening)}" is taken to state a condition.'
                return Assuming(Conditional(Opaque(opening[1:]), "->", inner), note)
            simple = isinstance(inner, Clause) and not has(rest, CONJUNCTIONS) and not opens_clause(rest)
            if simple and (whole := p.clause(rest + opening)):
                return whole
            if first.low in PREPOSITIONS - {"in", "at", "on", "during", "for"}:  # "With luck, ..." is a condition.
                return None
            return Assuming(inner, f'What is said after "{text_of(opening)}" is taken to hold throughout.')
    return None


def _is_a_condition(opening: Words, rest: Words) -> bool:
    """Tell "With better tools, Ann would finish" from "With her ticket, Ann entered"."""
    return has(rest, {"would", "could", "will"}) and opening[1].low not in DETERMINERS - {"a", "an"}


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
        and (found := coordinate((words[i], *rest), p.sentence, partial(_fits, p)))
    ):
        return found
    found = p.clause(rest) if has(rest[i:], {"or"}) and not has(rest, {"and"}) else None
    if isinstance(found, Clause) and isinstance(found.predicate, Joined):
        return replace(found, predicate=replace(found.predicate, operator="either"))
    return found
