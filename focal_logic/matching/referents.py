"""Assumptions about which phrases name the same thing, and which stand for any."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..formulas import TRUE, And, Distinct, Formula, Leaf, Not, Or, Premise, Quantifier, Same, Thing, Variable
from ..rewriting import leaves, signed, substitute, things
from ..text.vocabulary import FUNCTION_WORDS, HEDGES, LOGICAL
from .survey import ANYONE, Survey

_PRONOUNS = ("he", "she")


def distinct_names(formulas: Sequence[Formula], survey: Survey) -> Iterator[Premise]:
    """Say that different names are of different things, but for names that may be of the same."""
    equations = [part.terms for formula in formulas for part, _ in signed(formula) if isinstance(part, Same)]
    aliases = {term for pair in equations if all(isinstance(t, Thing) and t.proper for t in pair) for term in pair}
    aliases |= {short for short, _ in _short_names(survey.things)}
    names = tuple(thing for thing in survey.things if thing.proper and thing not in aliases)
    if equations and len(names) > 1:
        yield Premise(Distinct(names))


def _words(thing: Thing) -> list[str]:
    return [word for word in thing.name.split() if word not in FUNCTION_WORDS - LOGICAL]


def _short_names(mentioned: Sequence[Thing]) -> Iterator[tuple[Thing, Thing]]:
    """Pair "Curie" with "Marie Curie", and "the exam" with "his exam", where only one longer phrase fits."""
    described = [(thing, _words(thing)) for thing in mentioned if _words(thing)]
    for short, words in described:
        longer = []
        for other, more in described:
            same_head = more[-1] == words[-1] or (short.proper and other.proper and more[0] == words[0])
            fuller = set(words) < set(more) or (words == more and len(other.parts) > len(short.parts))
            definite = short.proper == other.proper and (short.proper or short.parts or short.text.startswith("the "))
            fuller = fuller and len(more) <= len(words) + 2 and "and" not in more
            if same_head and fuller and definite and not HEDGES.intersection(more) and short.parts in ((), other.parts):
                longer.append(other)
        if len(longer) == 1:
            yield short, longer[0]


def _introduces(description: Thing, name: Thing) -> bool:
    """Say whether a description ends with the name of what it describes: "the band Gong", "the city of Rome"."""
    pattern = rf"the (?:(?:city|town|village|state|island) of |(?P<noun>(?:[a-z-]+ ){{1,3}})){re.escape(name.text)}"
    found = re.fullmatch(pattern, description.text)
    return found is not None and FUNCTION_WORDS.isdisjoint((found["noun"] or "").split())


def same_things(survey: Survey) -> Iterator[Premise]:
    names = [thing for thing in survey.things if thing.proper]
    pairs = list(_short_names(survey.things))
    pairs += [(thing, names[0]) for thing in survey.things if thing.name in _PRONOUNS and len(names) == 1]
    pairs += [(name, thing) for name in names for thing in survey.things if _introduces(thing, name)]
    for short, full in pairs:
        yield Premise(Same((short, full)), assumptions=(f'"{short.text}" is taken to be {full.text}.',))


def other_readings(told: Sequence[Premise], survey: Survey) -> Iterator[Premise]:
    """Offer "a square has four sides" and "if you study, you pass" as rules, and "a dog" as the later "the dog"."""
    you = Thing("you")
    mentions = Counter(thing for premise in told for thing in set(things(premise.formula)))
    for premise in told:
        if you in things(premise.formula) and len(leaves(premise.formula)) > 1:
            general = Quantifier("every", (ANYONE,), TRUE, substitute(premise.formula, {you: ANYONE}))
            yield Premise(general, premise.spans, (*premise.assumptions, '"You" is taken to mean anyone.'))
        if placeholders := _placeholders(premise, mentions, survey):
            variables = tuple(Variable(-21 - i) for i in range(len(placeholders)))
            body = substitute(premise.formula, dict(zip(placeholders, variables, strict=True)))
            general = Quantifier("every", variables, TRUE, body)
            note = f'"{placeholders[0].text}" is taken to stand for any one.'
            yield Premise(general, premise.spans, (*premise.assumptions, note))
        for part in _asserted(premise.formula):
            noun = leaves(part.restriction)[0].phrase.rest if leaves(part.restriction) else ""
            named = Thing(noun.partition(" ")[2].lower())
            if len(part.variables) == 1 and named in survey.things:
                about = substitute(And((part.restriction, part.body)), {part.variables[0]: named})
                note = f'"{noun}" is taken to be the same as "the {named.name}".'
                yield Premise(about, premise.spans, (*premise.assumptions, note))
            if part.kind == "a":
                note = f'"{noun or "someone"}" is taken to mean every one.'
                yield Premise(replace(part, kind="every"), premise.spans, (*premise.assumptions, note))


def _placeholders(premise: Premise, mentions: Counter[Thing], survey: Survey) -> list[Thing]:
    """Find the things that only stand for others: the letters of "If A is in B, B contains A", or "the box" there.

    `mentions` counts the premises that name each thing.
    """
    match premise.formula:
        case Or((Not(condition), result)):
            kinds = {f"be {thing.name}" for thing in things(condition)} & survey.restricting
            own = [thing for thing in things(condition) if mentions[thing] == 1 and thing not in survey.asked_about]
            letters = [thing for thing in own if re.fullmatch(r"(?:\w+ )?[a-zA-Z]", thing.name)]
            found = letters if len(letters) > 1 else [thing for thing in own if f"be {thing.name}" in kinds]
            return found if set(found) & set(things(result)) else []
    return []


def _asserted(formula: Formula) -> Iterator[Quantifier]:
    """Find the indefinites that a formula asserts outright."""
    match formula:
        case And(parts):
            for part in parts:
                yield from _asserted(part)
        case Leaf(body):
            yield from _asserted(body)
        case Quantifier("some" | "a"):
            yield formula
