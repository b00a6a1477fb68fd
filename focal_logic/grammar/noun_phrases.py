"""Noun phrases: names, pronouns, quantifiers, and the kinds that they range over."""

import re
from dataclasses import replace
from typing import Any

from ..text.vocabulary import (
    AMOUNTS,
    AUXILIARIES,
    CONJUNCTIONS,
    DETERMINERS,
    FUNCTION_WORDS,
    INDEFINITES,
    NUMBERS,
    POSSESSIVES,
    PREPOSITIONS,
    PRONOUNS,
    QUANTIFIERS,
    RELATIVES,
)
from ..text.words import Word, Words, function_word, has, lows, match, split
from .complements import simple_act
from .coordination import coordinate
from .kinds import GAP, kind
from .parser import Parser
from .trees import Counted, Described, Identical, Joined, Kind, Named, Negated, Pronoun, Quantified, Tree

_COUNTED = re.compile(
    rf"(?:(?P<how>exactly|only|just|at least|at most|no more than) )?(?P<count>{'|'.join(NUMBERS)}|none|each|all) "
    r"of (?P<list>.+ (?:and|or) .+)"
)
_DETERMINER = re.compile(
    r"(?:(?P<denied>not )?(?P<every>all|every single|every|each|the only)|(?P<any>any)|(?P<no>no|none|not a single)"
    r"|(?P<some>some|at least one|at least some|one(?= of )|one or more)|(?P<only>only|none but)"
    r"|(?P<many>most|many|several|a few|a lot|lots|a number(?= of)|almost all|nearly all)|(?P<a>an?))"
    r"(?P<partitive> of the| of| the)? (?P<rest>.+)"
)
_THING = Word(text="thing", low="thing", stem="thing", tag="NN")


def noun_phrase(p: Parser, words: Words) -> Tree | None:
    first = words[0]
    if len(words) == 1 and (first.low in PRONOUNS or first is GAP or first.low in ("this", "that", "one")):
        return Pronoun(first)
    if (found := match(_COUNTED, words)) and (counted := _counted(p, found)):
        return counted
    if first.low == "not" and words[1:] and INDEFINITES.get(words[1].low) == "every":
        return (every := p.noun_phrase(words[1:])) and Negated(every)
    if lows(words[:2]) == "all those":
        return p.noun_phrase(words[1:])
    modified = words[1:] and (words[1].low in RELATIVES or (first.low == "those" and words[1].form in ("ing", "past")))
    if first.low in INDEFINITES or (first.low in ("those", "all") and modified):
        return _indefinite(p, words)
    listing = first.low not in QUANTIFIERS | {"only"} or any(word.low in QUANTIFIERS for word in words[1:])
    if listing and (joined := coordinate(words, p.noun_phrase, _fits)):
        return joined
    if described := _described(p, words):
        return described
    if found := match(_DETERMINER, words):
        return _quantified(p, words, found)
    if first.low in AMOUNTS or first.low in ("at", "both") or (first.low[0].isdigit() and words[-1].plural):
        counted_things = (
            len(words) > 1 and not has(words, AUXILIARIES - {"have"}) and words[-1].low not in FUNCTION_WORDS
        )
        return Quantified("few", Kind(()), words) if counted_things else None
    return _particular(p, words)


def _fits(left: Words, right: Words, bracket: int) -> bool:
    adjective = left[-1].tag in ("JJ", "VBN") and not left[-1].name and len(right) > 1
    inner = has(left, RELATIVES) or (has(left, PREPOSITIONS) and not has(right, PREPOSITIONS))
    shared = has(right, RELATIVES | PREPOSITIONS) and right[0].low not in DETERMINERS and not left[-1].name
    return bracket == 2 or not (adjective or inner or shared)


def _counted(p: Parser, found: dict[str, Words]) -> Tree | None:
    listed = p.noun_phrase(found["list"])
    if not isinstance(listed, Joined) or len(listed.parts) > 8:
        return None
    size, how = len(listed.parts), lows(found["how"])
    count = {"none": 0, "each": size, "all": size, **NUMBERS}[found["count"][0].low]
    at_least = how == "at least" or (not how and count > 0)
    return Counted(0 if how in ("at most", "no more than") else count, size if at_least else count, listed.parts)


def _indefinite(p: Parser, words: Words) -> Tree | None:
    first, rest = words[0], words[1:]
    if first.low in ("whoever", "whatever"):
        rest = (function_word("that"), *rest)
    head = _THING if first.low.endswith("thing") or first.low in ("all", "whatever") else function_word("one")
    adjectives = rest if rest and not has(rest, FUNCTION_WORDS) and rest[-1].tag == "JJ" else ()
    found = kind(p, (*adjectives, head, *rest[len(adjectives) :]))
    quantifier: Any = INDEFINITES.get(first.low, "every")
    if found and (found.noun == (head,) or adjectives):
        return Quantified(quantifier, found, words)
    return None


def _described(p: Parser, words: Words) -> Tree | None:
    sides = split(words, {","})
    if len(sides) != 2 or not isinstance(named := p.noun_phrase(sides[0]), Named):
        return None
    if not (sides[0][0].low in DETERMINERS or (all(word.name for word in sides[0]) and not sides[0][0].adverb)):
        return None
    relative, article = sides[1][0].low in ("who", "which"), sides[1][0].low in ("a", "an", "the")
    article = article or (all(word.name for word in sides[1]) and not all(word.name for word in sides[0]))
    aside = p.predicate(sides[1][1:]) if relative else p.predicate(sides[1], "be") if article else None
    return aside and Described(named, aside)


def _quantified(p: Parser, words: Words, found: dict[str, Words]) -> Tree | None:
    quantifier: Any = next(name for name in ("every", "any", "no", "some", "only", "many", "a") if found[name])
    rest = found["rest"]
    if rest[0].low in AMOUNTS | PRONOUNS - {"her"} or lows(rest[:2]) == "couple of" or rest[0].low[0].isdigit():
        whole = not has(words, AUXILIARIES) and rest[-1].low not in PREPOSITIONS
        return Quantified("few", Kind(()), words) if whole else None
    if quantifier == "only" and isinstance(one := p.noun_phrase(rest), Named | Joined | Quantified):
        parts = one.parts if isinstance(one, Joined) else (one,)
        if any(isinstance(part, Quantified) and part.quantifier in ("few", "many") for part in parts):
            return Quantified("few", Kind(()), words)
        kinds = [part.kind if isinstance(part, Quantified) else Identical(part, rest) for part in parts]
        return Quantified("only", Joined("or", tuple(kinds)) if len(kinds) > 1 else kinds[0], words)
    members = _union(p, rest) if quantifier in ("every", "any", "no") else None
    members = members or _owned_kind(p, rest) or kind(p, rest)
    if not members:
        return None
    quantified = Quantified(quantifier, members, words)
    return Negated(quantified) if found["denied"] else quantified


def _union(p: Parser, words: Words) -> Tree | None:
    """Read "all cats and dogs" as whatever is a cat or a dog."""
    sides = split(words, {",", "and", "or"})
    if len(sides) < 2 or has(words, FUNCTION_WORDS - {",", "and", "or"}) or not has(words, CONJUNCTIONS):
        return None
    if any(len(side) > 1 for side in sides) or any(side[0].plural != sides[-1][0].plural for side in sides):
        return None
    return Joined("or", tuple(Kind(side) for side in sides))


def _owned_kind(p: Parser, words: Words) -> Tree | None:
    """Read the "Ann's friends" of "all Ann's friends" as friends of Ann."""
    if words[0].low in POSSESSIVES or (has(words, {"'s"}) and words[0].name):
        owned = _particular(p, words)
        return owned.kind if isinstance(owned, Named) else None
    return None


def _particular(p: Parser, words: Words) -> Tree | None:
    first = words[0]
    marks = [i for i, word in enumerate(words) if word.low == "'s" and not has(words[:i], PREPOSITIONS | RELATIVES)]
    if marks or first.low in POSSESSIVES:
        owner_words, noun = (words[: marks[-1]], words[marks[-1] + 1 :]) if marks else (words[:1], words[1:])
        owner = p.noun_phrase(owner_words) if marks and owner_words else Pronoun(first)
        owner = Named(owner_words) if isinstance(owner, Quantified) and owner_words[0].name else owner
        owned = kind(p, noun)
        if not owner or not owned:
            return None
        of = simple_act(p, "be", (function_word("of"), *owner_words))
        relation = of and replace(of, pieces=("of", owner))
        return Named(noun, None if owned.relation else replace(owned, relation=relation), owner)
    determined = first.low in ("the", "this", "that", "these", "those")
    found = kind(p, words[determined:])
    if not found:
        return None
    head = found.noun[-1]
    names = sum(word.name for word in found.noun[1:]) > 0 and head.name
    if head.plural and not names and (found.clauses and has(words, RELATIVES) if determined else True):
        return Quantified("every" if determined else "bare", found, words)
    return Named(words, None if head.name else found)
