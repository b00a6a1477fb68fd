"""What a reader might take for granted, and the prover never does. An answer that these would change is withheld."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from ..formulas import (
    PERSON,
    TRUE,
    Atom,
    Formula,
    Loose,
    Or,
    Premise,
    Quantifier,
    Thing,
    at_most_one,
    equivalent,
    is_rule,
    parts_of,
)
from ..lexicon import adjectives
from .conventions import distinct_atoms, for_all, strictly
from .doubts import is_fact, is_known, predicates_of, subjects_of


def suspicions(told: Sequence[Premise], asked: Sequence[Formula]) -> Iterator[Premise]:
    stated = [premise.formula for premise in told]
    yield from map(Premise, [*_of_adjectives(stated, asked), *_of_kinds(stated, asked)])
    for formula in stated:
        if any(not loose.convention for loose in parts_of(Loose, formula)):
            yield Premise(strictly(formula, ""))


def _of_adjectives(told: Sequence[Formula], asked: Sequence[Formula]) -> Iterator[Formula]:
    """What is red is not blue, and who is kind is nice."""
    atoms = [a for a in distinct_atoms([*told, *asked]) if a.predicate.kind == "adjective" and is_known(a.predicate)]
    # A sentence about one thing that has two of these words shows that its writer keeps them independent.
    sentences = [set(predicates_of(each)) for each in told if len(subjects_of(each)) == 1 and not parts_of(Or, each)]

    def are_linked(*some: Atom) -> bool:
        return all(len(sentence & {atom.predicate for atom in some}) < 2 for sentence in sentences)

    for words in adjectives.EXCLUSIVE:
        if len(own := tuple(atom for atom in atoms if atom.predicate.words[0] in words)) > 1 and are_linked(*own):
            yield for_all(own[0], TRUE, at_most_one(own))
    for first, second in combinations(atoms, 2):
        if {first.predicate.words[0], second.predicate.words[0]} in adjectives.SYNONYMS and are_linked(first, second):
            yield for_all(first, TRUE, equivalent(first, second))


def _of_kinds(told: Sequence[Formula], asked: Sequence[Formula]) -> Iterator[Formula]:
    """Where the rules are about "a pupil who ...", a writer may not bother to say that Ann is a pupil."""
    nouns = [atom for atom in parts_of(Atom, *filter(is_fact, told)) if atom.predicate.kind == "noun"]
    unclassed = subjects_of(*told, *asked) - subjects_of(*nouns)
    things = sorted((each for each in unclassed if isinstance(each, Thing)), key=str)
    for rule in parts_of(Quantifier, *told):
        if is_rule(rule) and len(conditions := parts_of(Atom, rule.condition)) > 1:
            kind = conditions[0]
            is_a_kind = kind.predicate.kind == "noun" and len(kind.terms) == 1
            if is_a_kind and kind.predicate not in (PERSON, *predicates_of(*asked)):
                yield from (replace(kind, terms=(thing,)) for thing in things)
