"""Leaves in different tenses do not match, but a general rule holds at any time."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from ..formulas import (
    PERSON,
    Atom,
    Formula,
    Gap,
    Implies,
    Place,
    Quantifier,
    Time,
    conjuncts,
    is_rule,
    parts_of,
    rewritten,
)
from ..lexicon import verbs

PRESENT, PAST, FUTURE = Time(), Time("past"), Time("future")
RUN_ITS_COURSE = "A rule whose condition was met is taken to have had its result, which still holds."


def _sides(rule: Any) -> tuple[list[Atom], list[Atom]]:
    """List the atoms of a rule's conditions, and those of its result."""
    conditions, results = _sides(rule.body) if is_rule(rule.body) else ([], parts_of(Atom, rule.body))
    return [*parts_of(Atom, rule.condition), *conditions], results


def _tensed(atoms: Sequence[Atom]) -> list[Atom]:
    return [atom for atom in atoms if not atom.time.is_standing and atom.predicate.kind != "proposition"]


def is_general(formula: Formula) -> bool:
    """Say whether a formula is a rule that is all in the simple present."""
    return is_rule(formula) and all(atom.time == PRESENT for atom in parts_of(Atom, formula))


def _moved(rule: Any, condition_time: Time, result_time: Time, *, with_nouns: bool = False) -> Formula:
    def at(formula: Formula, time: Time) -> Formula:
        def change(part: Any, _: bool) -> Formula:
            is_timed = isinstance(part, Atom) and part.predicate.kind != "proposition" and part.predicate != PERSON
            return replace(part, time=time) if is_timed and (with_nouns or not part.time.is_standing) else part

        return rewritten(formula, change)

    body = (
        _moved(rule.body, condition_time, result_time, with_nouns=with_nouns)
        if is_rule(rule.body)
        else at(rule.body, result_time)
    )
    return replace(rule, condition=at(rule.condition, condition_time), body=body)


def at_other_times(formula: Formula, times: Sequence[Time]) -> Iterator[tuple[Formula, bool]]:
    """Yield a sentence's rules at the other times that the question speaks of, each with whether that is certain."""
    for rule in filter(is_rule, conjuncts(formula)):
        conditions, results = _sides(rule)
        tensed, others = (
            _tensed(conditions),
            [time for time in times if time != PRESENT and "progressive" not in time.tense],
        )
        if parts_of(Gap | Place, rule) or all(atom.predicate == PERSON for atom in conditions):
            continue
        heads = {atom.predicate.words[0] if atom.predicate.kind == "verb" else "be" for atom in tensed}
        if is_general(rule):
            # What all cats do, Tom did only if he was a cat. What cats who are hungry do, he did if he was hungry.
            yield from ((_moved(rule, time, time, with_nouns=not tensed), True) for time in others)
            if PAST in times and heads and heads <= verbs.ACHIEVEMENTS:
                yield _moved(rule, PAST, PRESENT), isinstance(rule, Quantifier)
        elif tensed and all(a.time == PRESENT for a in conditions) and {a.time for a in _tensed(results)} == {FUTURE}:
            yield _moved(rule, FUTURE, FUTURE), True
            if PAST in times and heads.isdisjoint(verbs.STATES | {"be"}):
                yield _moved(rule, PAST, FUTURE), True
            if PAST in times and isinstance(rule, Implies):
                yield _moved(rule, PAST, PAST), False
