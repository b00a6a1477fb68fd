"""Turns a question into claims to test, and says which verdict on which claim picks each option."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..grammar.clauses import uninverted
from ..grammar.frames import enumerated, without_lead_in
from ..grammar.parser import Parser
from ..meaning.passage import Sentence
from ..text.vocabulary import AUXILIARIES, PREPOSITIONS
from ..text.words import Words, function_word, has, lows, split, trimmed
from .stems import ANY, CANNOT, ENTAILMENT, INSTRUCTION, MAY, MUST, Role, Wanted, wanted_by

_WH = ("which", "who", "whom", "what", "where", "when", "whose", "how")
_ONE_OF = re.compile(r".*\bat least one of (?:the following|these)\b.*")
_CUES = ENTAILMENT | {"true", "correct", "case", "possible", "statement", "conclusion", "claim", "hypothesis", "false"}
_ABOUT_THE_PASSAGE = re.compile(
    r".*\b(?:statements?|information|claims?|above|passage|premises)\b.* (?:true|correct|accurate)"
)


@dataclass(frozen=True, kw_only=True)
class Task:
    """
    Attributes:
        premises: What the question adds to the passage.
        claims: The sentences to test. Each is a list of alternatives, of which one must hold. It is empty if unread.
        picks: For each option, the claim that it is about and the verdicts that pick it, or else its role.
        among_named: Whether it asks which of some named things is meant.
    """

    premises: tuple[Words, ...] = ()
    claims: tuple[tuple[Words, ...], ...]
    picks: tuple[tuple[int, Wanted] | Role, ...]
    judgement: bool = False
    among_named: bool = False


def split_supposition(words: Words) -> tuple[tuple[Words, ...], Words]:
    """Part "If Kai is chosen, which must be true?" into what it supposes and what it asks."""
    opening = 2 if lows(words[:2]) in ("given that", "assuming that", "suppose that") else 1
    if words and words[0].low in ("if", "given", "assuming", "suppose", "supposing", "when"):
        for i in range(2, len(words) - 1):
            rest = trimmed(words[i:])
            rest = trimmed(rest[1:]) if rest and rest[0].low == "then" else rest
            asks = rest and (rest[0].low in (*_WH, "each", "all", "any", "in", "on") or rest[0].low in AUXILIARIES)
            if asks and (words[i].low in (",", "then") or rest[0].low in ("which", "what") and not has(words, {","})):
                supposed = tuple(
                    w for j, w in enumerate(words[:i]) if j >= opening and (w.low, words[j - 1].low) != ("if", "and")
                )
                idle = all(word.low in INSTRUCTION for word in supposed) or _ABOUT_THE_PASSAGE.fullmatch(lows(supposed))
                return () if idle else (supposed,), rest
    return (), words


def _split_statement(p: Parser, words: Words) -> tuple[tuple[Words, ...], Words]:
    """Part "Ann sings, does Bob dance?" into what it states and what it asks."""
    for i in range(2, len(words) - 2):
        idle = all(word.low in INSTRUCTION for word in words[:i])
        if words[i].low == "," and words[i + 1].low in AUXILIARIES and not idle and p.sentence(words[:i]):
            return (words[:i],), words[i + 1 :]
    return (), words


def judging(p: Parser, question: Sequence[Sentence], roles: Sequence[Role | None], passage: str) -> Task | None:
    """Read a question whose options are "True" and "False", or "Yes" and "No"."""
    told: list[Words] = []
    cues: set[str] = set()
    alternatives: tuple[Words, ...] = ()
    for sentence in question:
        supposed, words = split_supposition(sentence.words) if sentence.closing == "?" else ((), sentence.words)
        if sentence.closing == "?" and not supposed and words[0].low not in AUXILIARIES:
            supposed, words = _split_statement(p, words)
        told += supposed
        items = next((found for i in range(len(words)) if (found := enumerated(words[i:]))), [])
        if _ONE_OF.fullmatch(lows(words)) and (items or not has(words, {"or"})):
            cues |= {"must", "one of"}
            alternatives = tuple(items)
        elif items and "one of" in cues:
            alternatives = tuple(items)
        elif all(word.low in INSTRUCTION for word in words) and has(words, _CUES | {"yes"}):
            cues |= {word.low for word in words}
        else:
            cue, claim = _claim(p, words, passage)
            cues |= cue
            told += alternatives
            alternatives = (claim,)
    if not alternatives or not all(alternatives) or ("false" in cues and "true" not in cues):
        return None
    yes = MUST | MAY if "possible" in cues else MUST
    no = ANY - yes if (cues & ENTAILMENT or "possible" in cues) and len(roles) == 2 else CANNOT
    picks = tuple((0, yes if role == "true" else no if role == "false" else MAY) for role in roles)
    return Task(premises=tuple(told), claims=(alternatives,), picks=picks, judgement=True)


def _claim(p: Parser, words: Words, passage: str) -> tuple[set[str], Words]:
    """Find the statement in "Does it follow that Ann sings?" or "Does Ann sing?", and the words that ask about it."""
    length = next((i for i, word in enumerate(words) if word.low not in INSTRUCTION), len(words))
    asks = words[0].low in AUXILIARIES | {"based", "according", "from", "given"} or has(words[:length], {":"})
    for end in range(length if asks else 0, 0, -1):
        closes = words[end - 1].low in ("that", ":", "whether", "say", "conclude", "infer", "mean", "imply", "entail")
        if closes and has(words[:end], _CUES):
            return {word.low for word in words[:end]}, trimmed(words[end:])
    commas = [i for i in range(length) if words[i].low == ","]
    words = without_lead_in(words[commas[-1] + 1 :] if asks and commas else words)
    if words[0].low not in AUXILIARIES or len(words) < 3:
        return set(), words
    cues = {"must"} if words[0].low == "must" or has(words, {"necessarily"}) else set()
    if words[0].low in ("can", "could", "might") and (has(words, {"be"}) or p.layout.neutral):
        cues, words = {"possible"}, (function_word("will"), *words[1:])
    return cues, uninverted(p, words, passage) or ()


def choosing(
    p: Parser, question: Sequence[Sentence], options: Sequence[Words], roles: Sequence[Role | None], passage: str
) -> Task | None:
    """Read a question whose options are statements, or fill its "who" or "which"."""
    supposed, stem = split_supposition(question[-1].words) if question else ((), ())
    told = (*(sentence.words for sentence in question[:-1]), *supposed)
    roles = [role if role not in ("true", "false") else None for role in roles]
    wanted, claims, among_named = wanted_by(lows(stem)), [(option,) for option in options], False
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
    starts = [i for i, word in enumerate(stem) if word.low in (*_WH, "each", "any", "all")]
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
