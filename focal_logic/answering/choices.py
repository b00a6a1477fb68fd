"""Questions whose options are statements, fill in a "who" or a "which", or list an order."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ..grammar.inversion import uninverted
from ..grammar.parser import Parser
from ..meaning.passage import Sentence
from ..text.vocabulary import AUXILIARIES, PREPOSITIONS
from ..text.words import Words, function_word, has, lows, split, trimmed
from .stems import ANY, CANNOT, INSTRUCTION, MAY, MUST, Role, Wanted, wanted_by
from .tasks import WH, Task, split_supposition


def choosing(
    p: Parser, question: Sequence[Sentence], options: Sequence[Words], roles: Sequence[Role | None], passage: str
) -> Task | None:
    """Read a question whose options are statements, or fill its "who" or "which"."""
    supposed, stem = split_supposition(question[-1].words) if question else ((), ())
    told = (*(sentence.words for sentence in question[:-1]), *supposed)
    roles = [role if role not in ("true", "false") else None for role in roles]
    claims: list[tuple[Words, ...]] = [(option,) for option in options]
    wanted, among_named = wanted_by(lows(stem)), False
    statements = sum(bool(p.sentence(option)) for option in options) * 2 > roles.count(None)
    if (orders := _orders(p, stem, options, roles)) is not None:
        wanted, claims = _modality(stem)[0] if _modality(stem)[1] != stem else wanted or MUST, orders
        wanted = MUST | MAY if has(stem, {"acceptable", "possible"}) and not has(stem, {"not", "except"}) else wanted
    elif wanted is None or not statements:
        wanted, asking = _modality(stem)
        claims = [(said,) if (said := _filled(p, asking, option, passage)) else () for option in options]
        among_named = True
    if not any(claim for claim, role in zip(claims, roles, strict=True) if not role):
        return None
    picks = tuple(role or (i, wanted) for i, role in enumerate(roles))
    kept = tuple(() if role else claim for claim, role in zip(claims, roles, strict=True))
    return Task(premises=told, claims=kept, picks=picks, among_named=among_named)


def _modality(stem: Words) -> tuple[Wanted, Words]:
    """Take the "could" or "cannot" out of "Who could be third?", and give the verdicts that it asks for."""
    excepted = bool(stem) and stem[-1].low == "except"
    wanted, stem = MUST, trimmed(stem[:-1]) if excepted else stem
    for i, word in enumerate(stem):
        if word.low in ("could", "might", "may") or (word.low == "can" and has(stem[i:], {"be", "not"})):
            denied = stem[i + 1 : i + 2] and stem[i + 1].low == "not"
            wanted = CANNOT if denied else MUST | MAY
            stem = (*stem[:i], function_word("will"), *stem[i + 1 + bool(denied) :])
            break
    return ANY - wanted if excepted else wanted, stem


def _filled(p: Parser, stem: Words, option: Words, passage: str) -> Words | None:
    """Put an option in the place of "who" or "which"."""
    starts = [i for i, word in enumerate(stem) if word.low in (*WH, "each", "any", "all")]
    if not starts or not option or has(stem, {"how", "why", "whose", "complete", "list", "only"}):
        return None
    start = starts[0] - (starts[0] > 0 and stem[starts[0] - 1].low in PREPOSITIONS)
    if start and not all(word.low in INSTRUCTION or word.low == "among" for word in stem[:start]):
        return None
    wh = stem[starts[0]]
    i = next((i for i in range(starts[0] + 1, len(stem)) if _is_verb(stem, i, wh.low)), None)
    if i is None:
        return None
    rest, preposition, noun = stem[i:], stem[start : starts[0]], stem[starts[0] + 1 : i]
    as_subject = (*option, *rest)
    inverted = (
        rest[0].low in AUXILIARIES and len(rest) > 1 and (rest[1].name or rest[1].low in ("the", "he", "she", "it"))
    )
    if not preposition and wh.low not in ("where", "when", "whom") and not (inverted and _lacks_object(p, rest)):
        return as_subject if p.noun_phrase(option) else None
    if option[0].low.isdigit() and noun:
        option = (noun[-1], *option)
    placed = rest[-1].low in PREPOSITIONS and option[0].low in PREPOSITIONS
    ending = option if option[0].low in PREPOSITIONS else (*preposition, *option)
    return uninverted(p, (*rest[: len(rest) - placed], *ending), passage)


def _is_verb(stem: Words, i: int, wh: str) -> bool:
    word = stem[i]
    follows_wh = stem[i - 1].low in ("who", "following", "these", "them", "one")
    finite = word.tag in ("VBZ", "VBD", "VBP") or (
        follows_wh and word.form in ("s", "past") and not has(stem[i:], AUXILIARIES)
    )
    return (
        word.low in AUXILIARIES
        or (finite and stem[i - 1].low not in ("the", "of"))
        or (i == 2 and word.form == "s" and not has(stem, AUXILIARIES))
    )


def _lacks_object(p: Parser, rest: Words) -> bool:
    """Tell "What does Ann like?" and "What colour is the box?" from "Who is the tallest?"."""
    if rest[0].low in ("do", "does", "did", "will", "must") or rest[-1].low in PREPOSITIONS:
        return True
    return len(rest) == 2 and rest[1].name


def _orders(
    p: Parser, stem: Words, options: Sequence[Words], roles: Sequence[Role | None]
) -> list[tuple[Words, ...]] | None:
    """Read options that each list things in order, as "A is before B and B is before C"."""
    said = lows(stem)
    lists = [split(option, {",", ";", "then", "and"}) for option in options]
    if not re.search(r"\b(?:order\w*|arrangement|ranking|sequence|schedule|from \w+ to \w+)\b", said):
        return None
    if not all(
        role or (len(items) > 2 and all(map(p.noun_phrase, items))) for items, role in zip(lists, roles, strict=True)
    ):
        return None
    link = _direction(stem, p)
    claims: list[tuple[Words, ...]] = []
    for items in lists:
        steps = [
            (function_word(";"), *a, function_word("is"), *link, *b) for a, b in zip(items, items[1:], strict=False)
        ]
        whole = link and len(items) == (p.layout.count or len(items))
        claims.append((sum(steps, ())[1:],) if whole else ())
    return claims


def _direction(stem: Words, p: Parser) -> Words:
    """Give the words that relate each thing in an ordered list to the next."""
    ways = {
        "left": "to the left of",
        "right": "to the right of",
        "top": "above",
        "bottom": "below",
        "last": "after",
        "back": "after",
    }
    for before, word in zip(stem, stem[1:], strict=False):
        if before.low in ("from", "(", ",") and word.low in ways:
            return tuple(map(function_word, ways[word.low].split()))
        if before.low in ("from", "(", ",") and word.grade and word.grade not in ("early", "late"):
            return replace(word, low=f"{word.grade}er", text=f"{word.low[:-3]}er"), function_word("than")
        if before.low == "from" and word.low in ("most", "least"):
            return function_word("more" if word.low == "most" else "less"), stem[-1], function_word("than")
    plain = {None: "before", "order": "before", "left to right": "to the left of"}.get(p.layout.neutral, "")
    return tuple(map(function_word, plain.split())) if not p.layout.reversed and not has(stem, {"latest"}) else ()
