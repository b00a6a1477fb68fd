"""Puts the sentences of a proof in the order in which a person would use them."""

from collections.abc import Sequence

from ..formulas import Formula, Gap, Or, Premise, Quantifier, Ranking
from ..result import Span
from ..rewriting import leaves, predicates, signed, things


def _symbols(formula: Formula) -> set[object]:
    """Name what a formula is about, so that two steps that connect share a symbol."""
    compared = any(isinstance(part, Gap) for part, _ in signed(formula))
    return {*predicates(formula), *(things(formula) if compared or not predicates(formula) else ())}


def _is_fact(formula: Formula) -> bool:
    rule = any(isinstance(p, Quantifier) and p.kind in ("every", "generic") for p, _ in signed(formula))
    return not rule and not (len(leaves(formula)) > 1 and any(isinstance(p, Or) for p, _ in signed(formula)))


def in_order_of_use(premises: Sequence[Premise], claim: Formula) -> tuple[Span, ...]:
    """Start from the setting and a fact, then take whichever sentence brings in the least that is new."""
    subject = set(things(claim)[:1])
    remaining = [(premise, _symbols(premise.formula), _is_fact(premise.formula)) for premise in premises]
    known: set[object] = set()
    ordered: list[Span] = []

    def effort(entry: tuple[Premise, set[object], bool]) -> tuple[object, ...]:
        premise, symbols, fact = entry
        new = len(symbols - known)
        connected = new < len(symbols)
        ready = connected and new <= 1
        about_subject = not subject.isdisjoint(things(premise.formula))
        return not isinstance(premise.formula, Ranking), not ready, not fact, not connected, not about_subject, new

    while remaining:
        entry = min(remaining, key=effort)
        remaining.remove(entry)
        ordered += entry[0].spans
        if not isinstance(entry[0].formula, Ranking):
            known |= entry[1]
    return tuple(dict.fromkeys(ordered))
