"""Tests claims against premises, and finds the fewest premises that settle each."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..formulas import TRUE, And, Formula, Not, Premise
from ..result import Verdict
from .session import Budget, Session


@dataclass(frozen=True)
class Claim:
    """A formula to test, and what its own wording takes for granted."""

    formula: Formula
    given: Formula


class Theory:
    """Premises, and claims to test against them. An assumption that contradicts what comes before it is dropped."""

    def __init__(self, premises: Sequence[Premise], claims: Sequence[Claim | None], budget: Budget) -> None:
        self.premises, self.claims = premises, claims
        posed = [claim or Claim(TRUE, TRUE) for claim in claims]
        tests = [And((claim.given, formula)) for claim in posed for formula in (claim.formula, Not(claim.formula))]
        self.session = Session([*(premise.formula for premise in premises), *tests], budget)
        self.used = list(range(len(premises)))
        self.contradiction: list[Premise] = []
        while (core := self.session.clash(self.used)) is not None:
            if not any(premises[i].assumptions for i in core):
                self.contradiction = [premises[i] for i in self.session.minimal_clash(core, [])]
                break
            core = self._fewest(core, [])
            self.used.remove(max((i for i in core if premises[i].assumptions), default=core[-1]))

    def _test(self, claim: int, *, true: bool) -> int:
        return len(self.premises) + 2 * claim + (not true)

    def verdict(self, claim: int) -> Verdict:
        if self.claims[claim] is None:
            return "unread"
        can_be_true = self.session.clash([*self.used, self._test(claim, true=True)]) is None
        can_be_false = self.session.clash([*self.used, self._test(claim, true=False)]) is None
        if can_be_true:
            return "may" if can_be_false else "must"
        return "cannot" if can_be_false else "unread"  # Then the claim speaks of something that cannot exist.

    def proof(self, claim: int, verdict: Verdict) -> list[Premise]:
        """Give premises that settle a claim, with none to spare, and with no assumption that is not needed."""
        test = [self._test(claim, true=verdict == "cannot")]
        literal = [i for i in self.used if not self.premises[i].assumptions]
        core = self.session.clash([*literal, *test])
        if core is None:
            core = self.session.clash([*self.used, *test]) or []
            assumed = [i for i in reversed(core) if i in self.used and i not in literal]
            needed = self.session.minimal_clash(assumed, [*literal, *test])
            core = self.session.clash([*literal, *needed, *test]) or []
        return [self.premises[i] for i in self._fewest([i for i in core if i not in test], test)]

    def _fewest(self, core: list[int], fixed: list[int]) -> list[int]:
        # What only spells out the meaning of words is free to use, so it must not make a sentence seem needed.
        free = [i for i in self.used if not self.premises[i].spans and not self.premises[i].assumptions]
        return sorted(self.session.minimal_clash([i for i in reversed(core) if i not in free], [*fixed, *free]))
