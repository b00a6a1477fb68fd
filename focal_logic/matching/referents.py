"""Assumptions about which things there are, and which phrases name the same one."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..formulas import TRUE, And, Atom, Distinct, Formula, Leaf, Premise, Quantifier, Same, Thing
from ..rewriting import free_variables, has_either, leaves, predicates, signed, substitute, things
from ..text.vocabulary import FUNCTION_WORDS, HEDGES, LOGICAL, PREPOSITIONS
from .survey import ANYONE, Survey

_BROAD = ("person", "animal", "creature", "item", "product")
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


def _rules(told: Sequence[Premise]) -> list[Quantifier]:
    parts = [part for premise in told for part, positive in signed(premise.formula) if positive]
    rules = [part for part in parts if isinstance(part, Quantifier) and part.kind != "some"]
    return [rule for rule in rules if not free_variables(rule) and leaves(rule.restriction)]


def shared_kinds(told: Sequence[Premise], asked: Sequence[Formula], survey: Survey) -> Iterator[Premise]:
    """Offer that whoever is named is a student, where several rules are about students and nobody is called one."""
    rules = [rule for rule in _rules(told) if leaves(rule.restriction)[0].phrase.verb == "be"]
    kinds = [leaves(rule.restriction) for rule in rules]
    heads = Counter(_head(found[0]) for found in kinds if found[0].phrase.rest)
    narrowed = {_head(first) for first, *more in kinds if more or predicates(first) != {f"be {_head(first)}"}}
    shared = [f"be {head}" for head, count in heads.items() if head in _BROAD or (count > 1 and head in narrowed)]
    # A rule that divides a kind in two, as "Members are either juniors or seniors" does, is about all there are.
    divided = [found[0] for rule, found in zip(rules, kinds, strict=True) if has_either(rule.body) and len(found) == 1]
    shared += [
        leaf.body.predicate
        for leaf in divided
        if heads[_head(leaf)] > 1 and isinstance(leaf.body, Atom) and len(leaf.body.terms) == 1
    ]
    facts = [usage.leaf for usage in survey.usages if usage.given and not usage.asked and usage.leaf.subject != ANYONE]
    facts += [found[0] for formula in asked if len(found := leaves(formula)) == 1]
    stated = {name for leaf in facts for name in predicates(leaf)}
    subjects = dict.fromkeys(usage.leaf.subject for usage in survey.usages if usage.asked)
    for kind in dict.fromkeys(kind for kind in shared if kind not in stated):
        for thing in (
            thing for thing in subjects if isinstance(thing, Thing) and not _is_of_a_kind(thing, kind, survey)
        ):
            yield Premise(Atom(kind, (thing,)), assumptions=(f"{thing.text} is taken to be a {kind[3:]}.",))


def _is_of_a_kind(thing: Thing, kind: str, survey: Survey) -> bool:
    """Say whether the passage calls a thing something else, so that it may be no person: "Rex is a dog"."""
    own = [usage.leaf.phrase for usage in survey.usages if usage.leaf.subject == thing and not usage.needed]
    return kind == "be person" and any(phrase.verb == "be" and phrase.rest.startswith(("a ", "an ")) for phrase in own)


def _head(leaf: Leaf) -> str:
    """Give the "student" of "a good student in the class"."""
    words = leaf.phrase.rest.lower().split()
    return next((word for word, after in zip(words, words[1:], strict=False) if after in PREPOSITIONS), words[-1])


def members(told: Sequence[Premise], asked: Sequence[Formula]) -> Iterator[Premise]:
    """Offer that each kind has members, where a claim is about all or some of a kind."""
    claims = [part for formula in asked for part, _ in signed(formula) if isinstance(part, Quantifier)]
    claims = [claim for claim in claims if not free_variables(claim) and leaves(claim.restriction)]
    if any(leaf.subject in claim.variables for claim in claims for leaf in leaves(claim.body)):
        rules = [rule for rule in [*claims, *_rules(told)] if rule.kind in ("every", "generic")]
        for described, rule in {_described(rule): rule for rule in rules}.items():
            exists = Quantifier("some", rule.variables, rule.restriction, TRUE)
            yield Premise(exists, assumptions=(f"It is taken that something {described}.",))


def _described(rule: Quantifier) -> str:
    signs = [(part, positive) for part, positive in signed(rule.restriction) if isinstance(part, Leaf)]
    own = [(leaf, positive) for leaf, positive in signs if leaf.subject == rule.variables[0]]
    return " and ".join(leaf.phrase.say("", negated=not positive) for leaf, positive in own)
