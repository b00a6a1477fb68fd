"""Widens a quantifier's scope to reach the pronouns that refer to it.

In "If someone likes a dish, they cook it", both indefinites become universal over the whole sentence.
"""

from collections.abc import Callable
from dataclasses import replace

from ..formulas import TRUE, And, Formula, Leaf, Not, Or, Quantifier, Variable, all_of
from ..rewriting import free_variables, signed
from .scope import UnreadableError


def _lift(formula: Formula, wanted: set[Variable], lifted: list[Quantifier], *, freely: bool) -> Formula:
    """Take out the quantifiers on the way to the wanted variables, and list them.

    Out of a condition only indefinites may move. Out of a main clause before its "if", all move `freely`.
    """
    if not any(isinstance(part, Quantifier) and wanted & set(part.variables) for part, _ in signed(formula)):
        return formula
    match formula:
        case Leaf(body):
            return replace(formula, body=_lift(body, wanted, lifted, freely=freely))
        case Not(body) if freely:
            return Not(_lift(body, wanted, lifted, freely=freely))
        case And(parts) | Or(parts):
            return replace(formula, parts=tuple(_lift(part, wanted, lifted, freely=freely) for part in parts))
        case Quantifier(kind, _, restriction, body) if freely or kind != "every":
            lifted.append(replace(formula, restriction=_lift(restriction, wanted, lifted, freely=False), body=TRUE))
            return _lift(body, wanted, lifted, freely=freely)
    raise UnreadableError


def connect(first: Formula, second: Formula, join: Callable[[Formula, Formula], Formula], *, freely: bool) -> Formula:
    """Join the two sides of a conditional."""
    lifted: list[Quantifier] = []
    rest = _lift(first, free_variables(second) - free_variables(first), lifted, freely=freely)
    return _around(lifted, join(rest, second), universal=True) if lifted else join(first, second)


def conjoin(first: Formula, second: Formula) -> Formula:
    """Join two sides with "and": in "Someone came and he sat", one person did both."""
    lifted: list[Quantifier] = []
    rest = _lift(first, free_variables(second) - free_variables(first), lifted, freely=False)
    if not lifted:
        return all_of((first, second))
    return _around(lifted, And((rest, second)), universal=any(part.kind == "generic" for part in lifted))


def _around(lifted: list[Quantifier], body: Formula, *, universal: bool) -> Quantifier:
    variables = tuple(variable for part in lifted for variable in part.variables)
    return Quantifier("every" if universal else "some", variables, all_of(part.restriction for part in lifted), body)


def every(variable: Variable, restriction: Formula, body: Formula) -> Quantifier:
    """Quantify over a kind: in "Everyone who owns a dog walks it", over the dogs too."""
    lifted: list[Quantifier] = []
    rest = _lift(restriction, free_variables(body) - free_variables(restriction), lifted, freely=False)
    return _around([Quantifier("every", (variable,), rest, TRUE), *lifted], body, universal=True)
