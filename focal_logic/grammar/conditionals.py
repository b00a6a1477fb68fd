"""If, only if, unless, if and only if, and their synonyms."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ..text.vocabulary import AUXILIARIES, CONDITIONS, CONJUNCTIONS, REPORTS, SUBJECT_PRONOUNS
from ..text.words import Words, has, match, trimmed
from .coordination import Part, opens_clause
from .inversion import uninverted
from .parser import Parser
from .trees import Clause, Conditional, Joined, Negated, Quantified, Tree

_MARKER = re.compile(
    r"(?:(?P<both>(?:if|when)(?: ,)? (?:and|but) only (?:if|when)|(?:exactly|precisely) (?:if|when))"
    r"|(?P<only>only (?:if|when))|(?P<unless>unless|except (?:if|when))"
    r"|even if|even when|if|when|whenever|(?:every|any|each) time(?: that)?|once)(?: (?P<rest>.+))"
)
_FIRST_WORDS = CONDITIONS | set("only except even exactly precisely every any each once".split())
_IMPLIES = re.compile(r"(?P<first>.+?) (?:implies|entails)(?: that)? (?P<second>.+)")
_OTHERWISE = re.compile(r"(?P<rule>if .+?) [,;](?: and| but)? (?:otherwise|else|if not) (?P<other>.+)")
_PURPOSE = re.compile(
    r"(?:in order )?to (?P<aim>[^,]+) (?:, |(?=you ))(?P<who>.+?) (?:must|ha(?:s|ve) to|needs? to) (?P<need>.+)"
)


def _marker(words: Words) -> dict[str, Words] | None:
    return match(_MARKER, words) if words[0].low in _FIRST_WORDS else None


def starts_conditional(words: Words) -> bool:
    return _marker(words) is not None


def _splits(words: Words) -> Iterator[tuple[Words, Words]]:
    """Give each way to part a condition from its result, the best marked first."""
    places = range(1, len(words))
    thens = [i for i in places if words[i].low == "then"]
    commas = [i for i in places if words[i].low == ","]
    if thens and has(words[: thens[0]], {"if"}):  # The first "then" belongs to an inner "if".
        yield from ((words[:i], words[i:]) for i in commas)
    yield from ((words[:i], words[i + 1 :]) for i in thens)
    unmarked = sorted(
        places[1:], key=lambda i: words[i].low not in SUBJECT_PRONOUNS or words[i - 1].low in CONJUNCTIONS
    )
    yield from ((words[:i], words[i:]) for i in commas or ([] if thens else unmarked))


def _rule(marker: dict[str, Words], condition: Tree, main: Tree, main_first: bool) -> Tree:
    condition = Negated(condition) if marker["unless"] else condition
    if main_first:
        return Conditional(main, "<->" if marker["both"] else "->" if marker["only"] else "<-", condition, True)
    return Conditional(condition, "<->" if marker["both"] else "<-" if marker["only"] else "->", main)


def leading(p: Parser, words: Words, part: Part) -> Tree | None:
    """Parse a sentence that starts with its condition."""
    if (found := match(_PURPOSE, words)) and (who := p.noun_phrase(found["who"])):
        aim, need = p.predicate(found["aim"], "modal"), p.predicate(found["need"], "modal")
        if isinstance(who, Quantified) and who.quantifier in ("a", "bare"):
            who = replace(who, quantifier="every")
        return Clause(who, Joined("or", (Negated(aim), need), 2), words) if aim and need else None
    marker = _marker(words)
    if not marker:
        return None
    if found := match(_OTHERWISE, words):
        rule, other = part(found["rule"]), part(found["other"])
        if isinstance(rule, Conditional) and other:
            return Joined("and", (rule, Conditional(Negated(rule.first), "->", other)), 2)
        return None
    for before, after in _splits(marker["rest"]):
        after = trimmed(after)
        if after and (condition := part(before)):
            inverted = marker["only"] and after[0].low in AUXILIARIES
            if main := part(uninverted(p, after) or after if inverted else after):
                return _rule(marker, condition, main, main_first=False)
    return None


def trailing(words: Words, part: Part) -> Tree | None:
    """Parse a sentence that ends with its condition."""
    if (found := match(_IMPLIES, words)) and (first := part(found["first"])) and (second := part(found["second"])):
        return Conditional(first, "->", second)
    for i in range(1, len(words) - 1):
        marker = _marker(words[i:])
        if not marker or words[i].low == "once":
            continue
        before = words[i - 1]
        if has(marker["rest"], {"then"}) and not has(marker["rest"], CONDITIONS):  # "Ann told me, if A then B."
            return None
        # "Ann asks if Bob sings" and "as if" state no condition.
        if {before.low, before.verb} & (REPORTS | {"as", "see", "check"}) - {"true", "false"} or opens_clause(
            words[:i]
        ):
            return None
        main, condition = part(words[:i]), part(marker["rest"])
        return main and condition and _rule(marker, condition, main, main_first=True)
    return None
