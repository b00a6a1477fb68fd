"""Gives each claim of a problem its verdict, with the grounds, and withholds a verdict that cannot be trusted."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from ..formulas import Premise
from ..matching.doubts import doubts
from ..matching.paraphrases import is_a_paraphrase
from ..matching.suspicions import suspicions
from ..matching.threats import is_about_something_else, is_threatened
from ..result import Grounds, Verdict
from ..solving.counterexamples import describe
from ..solving.ordering import in_order_of_use
from ..solving.session import Budget
from ..solving.theory import Theory
from .problems import Problem

ELSEWHERE = (
    "The sentences that could not be read share no word with the proof, and are taken to be about something else."
)


def merged(groups: Iterable[Sequence[str]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(item for group in groups for item in group))


@dataclass(frozen=True)
class Outcome:
    verdict: Verdict
    grounds: Grounds = Grounds()

    @property
    def is_proved(self) -> bool:
        return self.verdict in ("must", "cannot") and not self.grounds.assumptions


class Examination:
    """A problem in the solver, with the conventions on offer and any `links` between wordings."""

    def __init__(self, problem: Problem, budget: Budget, links: Sequence[Premise] = ()) -> None:
        self.problem, self.budget, self.offers = problem, budget, [*problem.offers, *links]
        self.task, self.has_unread = problem.task, bool(problem.unread)
        self.theory = Theory(problem.premises, self.offers, problem.claims, budget)

    @cached_property
    def outcomes(self) -> list[Outcome]:
        return [self._outcome(number) for number in range(len(self.problem.claims))]

    def _outcome(self, number: int) -> Outcome:
        problem, claim, verdict = self.problem, self.problem.claims[number], self.theory.verdict(number)
        if claim is None or verdict == "unread" or (verdict == "may" and problem.unread):
            return Outcome("unread")
        if verdict == "may":
            return Outcome(
                "may", Grounds(assumptions=merged([claim.assumptions, *(p.assumptions for p in problem.stated)]))
            )
        used = self.theory.proof(number, verdict)
        spans = {premise.spans for premise in used if premise.spans or not premise.assumptions}
        proof = [premise for premise in problem.stated if premise.spans in spans]
        others = [premise for premise in problem.stated if premise not in proof]
        words = [claim.formula, *(premise.formula for premise in proof)]
        if (
            # A paraphrase is never a proof's only step.
            len(spans) < (not self.task.is_formal) + any(map(is_a_paraphrase, used))
            or is_threatened(proof, claim.formula, others)
            or not all(is_about_something_else(each.words, each.closing, words) for each in problem.unread)
        ):
            return Outcome("unread")
        notes = [claim.assumptions, *(premise.assumptions for premise in used), (ELSEWHERE,) * bool(problem.unread)]
        return Outcome(verdict, Grounds(proof=in_order_of_use(proof, claim.formula), assumptions=merged(notes)))

    @cached_property
    def doubt(self) -> str | None:
        """Say why the lack of a proof shows nothing here, or give None if it does show something."""
        problem = self.problem
        if problem.unread:
            return "A sentence of the passage could not be read."
        undecided = [i for i, outcome in enumerate(self.outcomes) if outcome.verdict == "may"]
        asked = [claim.formula for i in undecided if (claim := problem.claims[i])]
        if found := next(
            doubts([premise.formula for premise in problem.stated], asked, is_formal=self.task.is_formal), None
        ):
            return found
        if suspected := list(suspicions(problem.stated, [claim.formula for claim in problem.claims if claim])):
            theory = Theory(problem.premises, [*self.offers, *suspected], problem.claims, self.budget)
            if any(theory.verdict(i) != "may" for i in undecided):
                return "The answer turns on what a reader takes the words to imply."
        return None

    def counterexample(self, number: int, *, true: bool) -> Grounds:
        """Describe a situation that the passage allows, in which a claim is true, or false."""
        formulas, claim = [self.theory.premises[i].formula for i in self.theory.used], self.problem.claims[number]
        stated = [premise.formula for premise in self.problem.stated]
        return Grounds(counterexample=describe(formulas, stated, claim, self.budget, true=true) if claim else ())
