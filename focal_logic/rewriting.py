"""Walks over formulas, and the rewritings that several stages share."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from .formulas import And, Atom, Atomic, Formula, Leaf, Not, Or, Quantifier, Term, Thing, Variable, at_most_one


def signed(formula: Formula, positive: bool = True) -> Iterator[tuple[Formula, bool]]:
    """Give each part of a formula, and whether it is asserted (True) or stands as a condition or denied (False)."""
    yield formula, positive
    match formula:
        case Not(body):
            yield from signed(body, not positive)
        case And(parts) | Or(parts):
            for part in parts:
                yield from signed(part, positive)
        case Quantifier(kind, _, restriction, body):
            yield from signed(restriction, positive == (kind in ("some", "a")))
            yield from signed(body, positive)
        case Leaf(body):
            yield from signed(body, positive)


def leaves(formula: Formula) -> list[Leaf]:
    return [part for part, _ in signed(formula) if isinstance(part, Leaf)]


def predicates(formula: Formula) -> set[str]:
    return {part.predicate for part, _ in signed(formula) if isinstance(part, Atom)}


def _within(term: Term) -> Iterator[Term]:
    yield term
    if isinstance(term, Thing):
        for part in term.parts:
            yield from _within(part)


def is_ground(term: Term) -> bool:
    return not any(isinstance(part, Variable) for part in _within(term))


def terms(formula: Formula) -> list[Term]:
    """List a formula's terms once each, in order of mention."""
    atoms = (part for part, _ in signed(formula) if isinstance(part, Atomic))
    return list(dict.fromkeys(inner for atom in atoms for term in atom.terms for inner in _within(term)))


def things(formula: Formula) -> list[Thing]:
    return [term for term in terms(formula) if isinstance(term, Thing) and is_ground(term)]


def free_variables(formula: Formula) -> set[Variable]:
    match formula:
        case Not(body) | Leaf(body):
            return free_variables(body)
        case And(parts) | Or(parts):
            return set().union(*map(free_variables, parts))
        case Quantifier(_, variables, restriction, body):
            return (free_variables(restriction) | free_variables(body)) - set(variables)
    return {term for term in terms(formula) if isinstance(term, Variable)}


def rewrite(formula: Formula, change: Callable[[Formula], Formula]) -> Formula:
    """Apply a change to every part of a formula, the innermost first."""
    match formula:
        case Not(body) | Leaf(body):
            formula = replace(formula, body=rewrite(body, change))
        case And(parts) | Or(parts):
            formula = replace(formula, parts=tuple(rewrite(part, change) for part in parts))
        case Quantifier(_, _, restriction, body):
            formula = replace(formula, restriction=rewrite(restriction, change), body=rewrite(body, change))
    return change(formula)


def substitute(formula: Formula, new: Mapping[Term, Term]) -> Formula:
    def swap(term: Term) -> Term:
        if term in new:
            return new[term]
        return replace(term, parts=tuple(map(swap, term.parts))) if isinstance(term, Thing) and term.parts else term

    def change(part: Formula) -> Formula:
        if isinstance(part, Leaf) and part.subject:
            return replace(part, subject=swap(part.subject))
        if isinstance(part, Atomic):
            return replace(part, terms=tuple(map(swap, part.terms)))  # type: ignore[arg-type]
        return part

    return rewrite(formula, change)


def has_either(formula: Formula) -> bool:
    return any(isinstance(part, Or) and part.either for part, _ in signed(formula))


def exclusive(formula: Formula) -> Formula:
    """Read each "either ... or" as exactly one."""

    def change(part: Formula) -> Formula:
        return And((Or(part.parts), at_most_one(part.parts))) if isinstance(part, Or) and part.either else part

    return rewrite(formula, change)
