"""Tests claims against premises, and finds the fewest premises that settle each."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..formulas import TRUE, And, Atom, Formula, Implies, Not, Premise, Quantifier, is_rule
from ..result import Verdict
from .session import Budget, Session


@dataclass(frozen=True)
class Claim:
    """A formula to test, what its own wording takes for granted, and what was assumed in reading it."""

    formula: Formula
    given: Formula = TRUE
    assumptions: tuple[str, ...] = ()


def can_apply(formula: Formula) -> Formula:
    """Say that a rule's condition is met. Of any other formula, say nothing."""
    if isinstance(formula, Quantifier) and is_rule(formula):
        return Quantifier("some", formula.variables, formula.condition, TRUE)
    return formula.condition if isinstance(formula, Implies) else TRUE


class Theory:
    """What was told, what may be assumed besides, and claims to test. An offer that contradicts the rest is dropped."""

    def __init__(
        self, told: Sequence[Premise], offers: Sequence[Premise], claims: Sequence[Claim | None], budget: Budget
    ) -> None:
        self.premises, self.claims = [*told, *offers], claims
        posed = [claim or Claim(TRUE) for claim in claims]
        tests = [
            And((c.given, formula)) for c in posed for formula in (c.formula, Not(c.formula), can_apply(c.formula))
        ]
        self.session = Session([*(premise.formula for premise in self.premises), *tests], budget)
        self.told, self.used = list(range(len(told))), list(range(len(self.premises)))
        self.contradiction: list[Premise] = []
        while (core := self.session.clash(self.used)) is not None:
            if max(core) < len(told):
                self.contradiction = [self.premises[i] for i in self._fewest(core, [])]
                break
            self.used.remove(max(core))

    def _test(self, claim: int, which: int) -> int:
        return len(self.premises) + 3 * claim + which

    def verdict(self, claim: int, *, assuming: bool = True) -> Verdict:
        """A rule whose condition cannot be met holds only in logic's own sense, and gets no verdict."""
        if self.claims[claim] is None:
            return "unread"

        def is_possible(which: int) -> bool:
            return self.session.clash([*(self.used if assuming else self.told), self._test(claim, which)]) is None

        can_be_true, can_be_false = is_possible(0), is_possible(1)
        if can_be_true and can_be_false:
            return "may"
        return "cannot" if can_be_false else "must" if can_be_true and is_possible(2) else "unread"

    def find(self, claim: int, *, true: bool) -> None:
        """Make the session find a situation in which a claim is true, or false."""
        self.session.clash([*self.used, self._test(claim, not true)])

    def count(self, claim: int, atoms: Sequence[Atom], limit: int) -> int:
        """Count, up to a limit, the ways in which some atoms can hold where a claim is true."""
        return self.session.count([*self.used, self._test(claim, 0)], atoms, limit)

    def proof(self, claim: int, verdict: Verdict) -> list[Premise]:
        """Give premises that settle a claim, with none to spare, and with no assumption that is not needed."""
        test = [self._test(claim, verdict == "must")]
        literal = [i for i in self.used if not self.premises[i].assumptions]
        core = self.session.clash([*literal, *test])
        if core is None:
            core = self.session.clash([*self.told, *test]) or self.session.clash([*self.used, *test]) or []
            assumed = [i for i in reversed(core) if i in self.used and i not in literal]
            needed = self.session.minimal_clash(assumed, [*literal, *test])
            core = self.session.clash([*literal, *needed, *test]) or []
        return [self.premises[i] for i in self._fewest([i for i in core if i not in test], test)]

    def _fewest(self, core: list[int], fixed: list[int]) -> list[int]:
        # What only spells out the meaning of words is free to use, so it must not make a sentence seem needed.
        free = [i for i in self.told if self.premises[i].is_free]
        return sorted(self.session.minimal_clash([i for i in reversed(core) if i not in free], [*fixed, *free]))
