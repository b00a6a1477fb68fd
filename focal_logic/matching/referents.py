"""Assumptions about which things there are, and which phrases name the same one."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..formulas import TRUE, And, Atom, Distinct, Formula, Leaf, Premise, Quantifier, Same, Thing
from ..rewriting import free_variables, leaves, predicates, signed, substitute, things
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
            if same_head and fuller and definite and not HEDGES.intersection(more) and short.parts in ((), other.parts):
                longer.append(other)
        if len(longer) == 1:
            yield short, longer[0]


def same_things(survey: Survey) -> Iterator[Premise]:
    names = [thing for thing in survey.things if thing.proper]
    pairs = list(_short_names(survey.things))
    pairs += [(thing, names[0]) for thing in survey.things if thing.name in _PRONOUNS and len(names) == 1]
    for short, full in pairs:
        yield Premise(Same((short, full)), assumptions=(f'"{short.text}" is taken to be {full.text}.',))


def other_readings(told: Sequence[Premise], survey: Survey) -> Iterator[Premise]:
    """Offer "a square has four sides" and "if you study, you pass" as rules, and "a dog" as the later "the dog"."""
    you = Thing("you")
    for premise in told:
        if you in things(premise.formula) and len(leaves(premise.formula)) > 1:
            general = Quantifier("every", (ANYONE,), TRUE, substitute(premise.formula, {you: ANYONE}))
            yield Premise(general, premise.spans, (*premise.assumptions, '"You" is taken to mean anyone.'))
        for part in _asserted(premise.formula):
            noun = leaves(part.restriction)[0].phrase.rest if leaves(part.restriction) else ""
            named = Thing(noun.partition(" ")[2].lower())
            if len(part.variables) == 1 and named in survey.things:
                about = substitute(And((part.restriction, part.body)), {part.variables[0]: named})
                note = f'"{noun}" is taken to be the same as "the {named.name}".'
                yield Premise(about, premise.spans, (*premise.assumptions, note))
            if part.kind == "a":
                note = f'"{noun}" is taken to mean every one.'
                yield Premise(replace(part, kind="every"), premise.spans, (*premise.assumptions, note))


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


def members(told: Sequence[Premise], asked: Sequence[Formula], survey: Survey) -> Iterator[Premise]:
    """Offer that a kind has members, and that a kind which every rule is about takes in whoever is named."""
    rules = [part for p in told for part, positive in signed(p.formula) if isinstance(part, Quantifier) and positive]
    rules = [rule for rule in rules if rule.kind in ("every", "generic") and not free_variables(rule)]
    claims = [part for formula in asked for part, _ in signed(formula) if isinstance(part, Quantifier)]
    stated = {
        name
        for p in told
        for part, positive in signed(p.formula)
        if positive and isinstance(part, Atom)
        for name in [part.predicate]
    }
    kinds = [leaves(rule.restriction)[0] for rule in rules if leaves(rule.restriction)]
    counts = Counter(name for leaf in kinds for name in predicates(leaf))
    for leaf in {leaf.phrase.rest: leaf for leaf in kinds}.values():
        if isinstance(leaf.body, Atom) and len(leaf.body.terms) == 1 and leaf.body.predicate not in stated:
            name = leaf.body.predicate
            narrowed = any(name in predicates(rule.restriction) and len(leaves(rule.restriction)) > 1 for rule in rules)
            if (name == "be person" or (counts[name] > 1 and narrowed)) and not any(
                name in predicates(f) for f in asked
            ):
                for thing in (thing for thing in survey.things if thing.proper):
                    yield Premise(
                        Atom(name, (thing,)), assumptions=(f"{thing.text} is taken to be {leaf.phrase.rest}.",)
                    )
    if claims:
        universal = [claim for claim in claims if claim.kind == "every" and not free_variables(claim)]
        for rule in {_described(rule): rule for rule in [*universal, *rules] if leaves(rule.restriction)}.values():
            exists = Quantifier("some", rule.variables, rule.restriction, TRUE)
            yield Premise(exists, assumptions=(f"It is taken that something {_described(rule)}.",))


def _described(rule: Quantifier) -> str:
    signs = [(part, positive) for part, positive in signed(rule.restriction) if isinstance(part, Leaf)]
    own = [(leaf, positive) for leaf, positive in signs if leaf.subject == rule.variables[0]]
    return " and ".join(leaf.phrase.say("", negated=not positive) for leaf, positive in own)
