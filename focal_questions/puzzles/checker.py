"""Which options follow from the premises, by trying every possible world. It knows nothing of how puzzles are made.

The worlds are so few that z3 would make generating the usual puzzles several times slower.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from operator import and_

from .logic import Categorical, Claim, Exceeds, General, Rule


def ordering_follows(premises: Sequence[Exceeds], options: Sequence[Exceeds]) -> list[bool]:
    people = frozenset(name for statement in (*premises, *options) for name in (statement.high, statement.low))
    above = {name: {premise.high for premise in premises if premise.low == name} for name in people}

    def rankings(placed: tuple[str, ...], left: frozenset[str]) -> Iterator[tuple[str, ...]]:
        if not left:
            yield placed
        for name in left:
            if above[name].isdisjoint(left):
                yield from rankings((*placed, name), left - {name})

    worlds = list(rankings((), people))
    _require(bool(worlds))
    return [all(world.index(option.high) < world.index(option.low) for world in worlds) for option in options]


def conditional_follows(premises: Sequence[Claim | Rule], options: Sequence[Claim | Rule]) -> list[bool]:
    claims = [c for s in (*premises, *options) for c in ((s.condition, s.result) if isinstance(s, Rule) else (s,))]
    table = _TruthTable([f"{claim.name} {claim.property}" for claim in claims])

    def worlds(statement: Claim | Rule) -> int:
        if isinstance(statement, Rule):
            return worlds(statement.condition.negated()) | worlds(statement.result)
        return table.where(f"{statement.name} {statement.property}", statement.holds)

    possible = reduce(and_, map(worlds, premises), table.everything)
    _require(bool(possible))
    return [not possible & ~worlds(option) for option in options]


def general_follows(premises: Sequence[Claim | Rule | General], options: Sequence[Claim]) -> list[bool]:
    """Say which claims follow from rules about anyone. A claim does if no world has the premises and its denial."""
    names = {claim.name for claim in (*premises, *options) if isinstance(claim, Claim)}
    clauses = []  # Of each, one claim at least must hold.
    for premise in premises:
        if isinstance(premise, General):
            claims = [*(claim.negated() for claim in premise.conditions), premise.result]
            clauses += [frozenset(replace(claim, name=name) for claim in claims) for name in names]
        else:
            claims = [premise.condition.negated(), premise.result] if isinstance(premise, Rule) else [premise]
            clauses.append(frozenset(claims))
    _require(_has_a_world(clauses))
    return [not _has_a_world([*clauses, frozenset([option.negated()])]) for option in options]


def _has_a_world(clauses: list[frozenset[Claim]]) -> bool:
    """Search the truth assignments, starting from the clause that leaves the least choice."""
    if not clauses:
        return True
    return any(
        _has_a_world([clause - {claim.negated()} for clause in clauses if claim not in clause])
        for claim in min(clauses, key=len)
    )


def syllogism_follows(premises: Sequence[Categorical], options: Sequence[Categorical]) -> list[bool]:
    """Say which options follow from statements about kinds.

    A row of the truth table is a kind of individual. Readers differ on whether "all X" means that there are Xs,
    so an option on which that matters is refused."""
    terms = [term for statement in (*premises, *options) for term in (statement.subject, statement.predicate)]
    table = _TruthTable(terms)

    def examples(statement: Categorical, affirms: bool) -> int:
        return table.where(statement.subject, True) & table.where(statement.predicate, affirms)

    allowed = reduce(and_, (~examples(p, not p.affirms) for p in premises if p.quantity == "all"), table.everything)
    stated = [allowed & examples(p, p.affirms) for p in premises if p.quantity == "some"]
    implied = [allowed & table.where(term, True) for term in terms]
    _require(all(stated + implied))

    def follows(option: Categorical, witnesses: list[int]) -> bool:
        if option.quantity == "all":
            return not allowed & examples(option, not option.affirms)
        return any(not kinds & ~examples(option, option.affirms) for kinds in witnesses)

    verdicts = [follows(option, stated) for option in options]
    if verdicts != [follows(option, stated + implied) for option in options]:
        raise ValueError("The answer depends on whether every kind that is named exists.")
    return verdicts


class _TruthTable:
    """Sets of truth assignments, as integers with one bit per assignment."""

    def __init__(self, atoms: Sequence[str]) -> None:
        self.columns: dict[str, int] = {}
        rows = 1
        for atom in dict.fromkeys(atoms):  # Each atom doubles the table: false in the old half, true in the new.
            self.columns = {name: column | column << rows for name, column in self.columns.items()}
            self.columns[atom] = ((1 << rows) - 1) << rows
            rows *= 2
        self.everything = (1 << rows) - 1

    def where(self, atom: str, value: bool) -> int:
        return self.columns[atom] if value else self.everything ^ self.columns[atom]


def _require(is_consistent: bool) -> None:
    if not is_consistent:
        raise ValueError("The premises contradict each other.")
