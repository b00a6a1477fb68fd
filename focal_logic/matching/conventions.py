"""What words mean beyond their own leaves, and the conventions of test writers, which are only ever assumed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

from ..formulas import (
    MEANT,
    PERSON,
    And,
    Atom,
    Distinct,
    Formula,
    Loose,
    Not,
    Predicate,
    Premise,
    Quantifier,
    Ranking,
    Same,
    Thing,
    Variable,
    all_of,
    conjuncts,
    is_rule,
    parts_of,
    rewritten,
    things_of,
)
from ..lexicon import adjectives
from ..lexicon.closed import listed
from ..lexicon.nouns import ANIMALS, LIFELESS, PEOPLE
from ..solving.theory import can_apply

HAS_MEMBERS = "Each kind that the passage speaks of is taken to have members."
_OF_THE_NOUN = listed("good bad great old heavy hard poor")  # Who is good, and a cook, need not be a good cook.
X = Variable(-1)


def for_all(like: Atom, condition: Formula, body: Formula) -> Formula:
    return Quantifier("every", tuple(of_anything(like).terms), condition, body)  # type: ignore[arg-type]


def of_anything(atom: Atom) -> Atom:
    return replace(atom, terms=tuple(Variable(-1 - i) for i in range(len(atom.terms))))


def distinct_atoms(formulas: Sequence[Formula]) -> list[Atom]:
    """List each predicate at each of its times once, with variables for its terms."""
    return list(dict.fromkeys(of_anything(atom) for atom in parts_of(Atom, *formulas) if atom.terms))


def meanings(formulas: Sequence[Formula]) -> Iterator[Premise]:
    """Yield the premises that the words of a question bring with them. Some of them are assumptions."""
    things, atoms = things_of(*formulas), distinct_atoms(formulas)
    facts: list[Formula] = []
    if parts_of(Same, *formulas):
        names = [thing for thing in things if not thing.noun and not thing.parts]
        # "Curie" may be Marie Curie.
        apart = [a for a in names if not any(set(a.name.split()) < set(b.name.split()) for b in names)]
        facts += [Distinct(tuple(apart))]
    if any(atom.predicate == MEANT for atom in atoms):
        facts += [Atom(MEANT, (thing,)) for thing in things]
    for atom in atoms:
        first, *noun = atom.predicate.words
        if atom.predicate.kind == "noun" and noun and first in adjectives.RELATIVE - _OF_THE_NOUN:
            parts = Predicate("adjective", (first,)), Predicate("noun", tuple(noun))
            both = And(tuple(replace(atom, predicate=part) for part in parts))
            facts += [for_all(atom, both, atom)] * (not atom.predicate.modal and None not in noun)
    yield from (Premise(fact, is_free=True) for fact in facts)
    if any(atom.predicate == PERSON for atom in atoms):
        yield from _people(formulas, things, atoms)


def _people(formulas: Sequence[Formula], things: Sequence[Thing], atoms: Sequence[Atom]) -> Iterator[Premise]:
    """Say whom "everyone" and "people" cover: those with a name or a noun for people, and perhaps others."""

    def premise(formula: Formula, is_sure: bool, text: str) -> Premise:
        return Premise(
            formula, assumptions=() if is_sure else (f'"{text}" is taken to count as a person.',), is_free=is_sure
        )

    said = parts_of(Atom, *formulas)
    for thing in things:
        kinds = [atom.predicate for atom in said if atom.terms == (thing,) and atom.predicate.kind == "noun"]
        nouns = {kind.words[-1] for kind in kinds} - {thing.noun}
        is_a_subject = any(atom.terms[:1] == (thing,) for atom in said) or thing in things_of(
            *parts_of(Ranking, *formulas)
        )
        if PERSON not in kinds and nouns.isdisjoint(ANIMALS | LIFELESS) and thing.noun not in LIFELESS and is_a_subject:
            is_sure = thing.noun in PEOPLE or (not thing.noun and nouns <= PEOPLE)
            yield premise(Atom(PERSON, (thing,)), is_sure, thing.text)
    for atom in atoms:
        words = [word for word in atom.predicate.words if word and word not in ("of", "at", "for")]
        if atom.predicate.kind == "noun" and atom.predicate != PERSON and (ANIMALS | LIFELESS).isdisjoint(words[-1:]):
            is_sure = words[-1] in PEOPLE and (len(words) == 1 or words[0] in adjectives.KNOWN)
            yield premise(for_all(atom, atom, Atom(PERSON, (X,))), is_sure, " ".join(words))


def strictly(formula: Formula, convention: str) -> Formula:
    """Give the loose wordings of one convention their strict meaning, where they are asserted."""

    def change(part: Any, positive: bool) -> Formula:
        return part.strict if isinstance(part, Loose) and part.convention == convention and positive else part

    return rewritten(formula, change)


def conventions(told: Sequence[Premise], formulas: Sequence[Formula], *, with_members: bool) -> Iterator[Premise]:
    """Yield what may be assumed: strict readings, that opposites exclude each other, and that kinds have members."""
    for premise in told:
        for name in dict.fromkeys(loose.convention for loose in parts_of(Loose, premise.formula) if loose.convention):
            yield Premise(strictly(premise.formula, name), premise.spans, (*premise.assumptions, name))
    for first, second in combinations(distinct_atoms(formulas), 2):
        if are_contrary(first.predicate, second.predicate) and first.time == second.time:
            words = [atom.predicate.words[0] for atom in (first, second)]
            note = f'"{str(words[0]).capitalize()}" is taken to rule out "{words[1]}".'
            yield Premise(for_all(first, first, Not(second)), assumptions=(note,))
    for rule in (part for premise in told for part in conjuncts(premise.formula)) if with_members else ():
        if isinstance(rule, Quantifier) and is_rule(rule):
            conditions = parts_of(Atom, rule.condition)
            if all(atom.time.is_standing or atom.predicate == MEANT for atom in conditions) and any(
                a.predicate != PERSON for a in conditions
            ):
                nouns = [
                    of_anything(a)
                    for a in parts_of(Atom, rule.body)
                    if a.predicate.kind == "noun" and len(a.terms) == 1
                ]
                some = [can_apply(rule), *(Quantifier("some", (X,), noun, all_of([])) for noun in nouns)]
                yield from (Premise(formula, assumptions=(HAS_MEMBERS,)) for formula in some)


def are_contrary(first: Predicate, second: Predicate) -> bool:
    is_alike = (first.kind, first.words[1:]) == (second.kind, second.words[1:]) and not (first.modal or second.modal)
    return is_alike and first.kind != "noun" and adjectives.are_opposite(str(first.words[0]), str(second.words[0]))
