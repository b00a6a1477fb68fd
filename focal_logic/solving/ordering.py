"""Puts the sentences of a proof in an order in which each rule uses something that came before it."""

from collections.abc import Sequence

from ..formulas import (
    MEANT,
    PERSON,
    Atom,
    Formula,
    Gap,
    Or,
    Place,
    Premise,
    is_rule,
    parts_of,
    signed,
    things_of,
)
from ..result import Span


def _symbols(formula: Formula) -> list[object]:
    """Name what a formula is about, so that two steps that connect share a symbol."""
    atoms = [atom.predicate for atom in parts_of(Atom, formula) if atom.predicate not in (PERSON, MEANT)]
    return [*atoms, *things_of(*parts_of(Gap | Place, formula))]


def _is_fact(formula: Formula) -> bool:
    return not any(is_rule(part) or isinstance(part, Or) for part, _ in signed(formula))


def in_order_of_use(premises: Sequence[Premise], claim: Formula) -> tuple[Span, ...]:
    """Start from a fact or from the claim's own start. Go on by what brings in least."""
    ordered: list[Premise] = []
    symbols = {premise: set(_symbols(premise.formula)) for premise in premises}
    known: set[object] = set()
    start = _symbols(claim)[:1]

    def effort(premise: Premise) -> tuple[object, ...]:
        own, is_fact = symbols[premise], _is_fact(premise.formula)
        is_a_leaf = is_fact and not parts_of(Gap | Place, premise.formula)
        return (
            own.isdisjoint(known),
            not (is_a_leaf or (is_fact and not known)),
            own.isdisjoint(start) and not known,
            len(own - known),
        )

    while symbols:
        step = min(symbols, key=effort)
        # A rule comes after the facts that it needs.
        facts = [
            p for p in symbols if not _is_fact(step.formula) and _is_fact(p.formula) and symbols[p] & symbols[step]
        ]
        for premise in [*facts, step]:
            known |= symbols.pop(premise)
            ordered.append(premise)
    return tuple(dict.fromkeys(span for premise in ordered for span in premise.spans))
