"""Assumptions about kinds: that they have members, and that whoever is named is of the kind under discussion."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ..formulas import TRUE, Atom, Formula, Leaf, Not, Or, Premise, Quantifier, Thing, all_of
from ..grammar.layout import Layout
from ..meaning.scope import Glossary
from ..meaning.things import roster_things
from ..rewriting import free_variables, has_either, leaves, predicates, signed
from .survey import ANYONE, Survey

_BROAD = ("be animal", "be creature", "be item", "be product")


def _rules(told: Sequence[Premise]) -> list[Quantifier]:
    parts = [part for premise in told for part, positive in signed(premise.formula) if positive]
    rules = [part for part in parts if isinstance(part, Quantifier) and part.kind != "some"]
    return [rule for rule in rules if not free_variables(rule) and leaves(rule.restriction)]


def _noun(rule: Quantifier, glossary: Glossary) -> tuple[str, bool] | None:
    """Give the noun that a rule is about, and whether it sets some of that kind apart from the others."""
    first, *more = leaves(rule.restriction)
    key = next(
        (
            part.predicate
            for part, _ in signed(first)
            if isinstance(part, Atom) and part.terms[:1] == rule.variables[:1]
        ),
        "",
    )
    noun = glossary.relations[key][0] if key in glossary.relations else key
    conditional = isinstance(rule.body, Or) and isinstance(rule.body.parts[0], Not)
    narrowed = bool(more) or noun != key or conditional or has_either(rule.body)
    return (noun, narrowed) if noun in glossary.nouns else None


def shared_kinds(
    told: Sequence[Premise], asked: Sequence[Formula], survey: Survey, glossary: Glossary
) -> Iterator[Premise]:
    """Offer that whoever is named is a student, where several rules sort students and nobody is called one."""
    found = [noun for rule in _rules(told) if (noun := _noun(rule, glossary))]
    counts = Counter(noun for noun, _ in found)
    shared = [
        noun for noun, narrowed in found if noun == "be person" or (narrowed and (counts[noun] > 1 or noun in _BROAD))
    ]
    facts = [usage.leaf for usage in survey.usages if usage.given and not usage.asked and usage.leaf.subject != ANYONE]
    facts += [alone[0] for formula in asked if len(alone := leaves(formula)) == 1]
    stated = {name for leaf in facts for name in predicates(leaf)}
    subjects = dict.fromkeys(usage.leaf.subject for usage in survey.usages if usage.asked)
    for kind in dict.fromkeys(kind for kind in shared if kind not in stated):
        one = f"{'an' if kind[3] in 'aeiou' else 'a'} {kind[3:]}"
        for thing in subjects:
            if isinstance(thing, Thing) and not _is_of_a_kind(thing, kind, survey):
                yield Premise(Atom(kind, (thing,)), assumptions=(f"{thing.text} is taken to be {one}.",))


def listed_kinds(layout: Layout, survey: Survey) -> Iterator[Premise]:
    """Offer that each listed thing is a book, where the passage counts as many books."""
    if layout.roster and (kind := f"be {layout.noun}") in survey.needed:
        each = all_of(Atom(kind, (thing,)) for thing in roster_things(layout))
        yield Premise(each, assumptions=(f'Everything on the passage\'s list is taken to be a "{layout.noun}".',))


def _is_of_a_kind(thing: Thing, kind: str, survey: Survey) -> bool:
    """Say whether the passage calls a thing something else, so that it may be no person: "Rex is a dog"."""
    own = [usage.leaf.phrase for usage in survey.usages if usage.leaf.subject == thing and not usage.needed]
    return kind == "be person" and any(phrase.verb == "be" and phrase.rest.startswith(("a ", "an ")) for phrase in own)


def members(told: Sequence[Premise], asked: Sequence[Formula]) -> Iterator[Premise]:
    """Offer that each kind has members, where a claim is about all or some of a kind."""
    claims = [part for formula in asked for part, _ in signed(formula) if isinstance(part, Quantifier)]
    claims = [claim for claim in claims if not free_variables(claim)]
    if any(leaf.subject in claim.variables for claim in claims for leaf in leaves(claim.body)):
        rules = [
            rule for rule in [*claims, *_rules(told)] if rule.kind in ("every", "generic") and leaves(rule.restriction)
        ]
        for described, rule in {_described(rule): rule for rule in rules}.items():
            exists = Quantifier("some", rule.variables, rule.restriction, TRUE)
            yield Premise(exists, assumptions=(f"It is taken that something {described}.",))


def _described(rule: Quantifier) -> str:
    signs = [(part, positive) for part, positive in signed(rule.restriction) if isinstance(part, Leaf)]
    own = [(leaf, positive) for leaf, positive in signs if leaf.subject == rule.variables[0]]
    return " and ".join(leaf.phrase.say("", negated=not positive) for leaf, positive in own)
