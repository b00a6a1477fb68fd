"""Gives each option of a puzzle its verdict, with the rules that force it or an arrangement that allows it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from ..answering.examining import Outcome, merged
from ..answering.tasks import Task
from ..formulas import TRUE, Premise
from ..meaning.scope import UnreadError
from ..result import Grounds
from ..solving.session import Budget, Session
from ..solving.theory import Claim, Theory
from .puzzle import Asked, Puzzle
from .scenario import negated, same_truth

MOST_SOLUTIONS = 200


class PuzzleExamination:
    """A puzzle in the solver. `readings` has each option's claim or value, its role, or None if it is unread."""

    has_unread = False

    def __init__(self, puzzle: Puzzle, asked: Asked, readings: Sequence[Any], task: Task, budget: Budget) -> None:
        self.puzzle, self.asked, self.readings, self.task, self.doubt = puzzle, asked, readings, task, puzzle.doubt
        told = [*puzzle.frame, *self._rules(budget), Premise(asked.supposed)]
        formulas = {"values": asked.candidates.values(), "solutions": [TRUE]}.get(asked.kind, readings)
        self.theory = Theory(told, puzzle.offers, [Claim(it) if it else None for it in formulas], budget)

    def _rules(self, budget: Budget) -> list[Premise]:
        """Give the rules, but for the one that means what the stem takes away."""
        rules, frame, dropped = self.puzzle.rules, [*self.puzzle.frame, *self.puzzle.offers], self.asked.dropped
        if dropped is None:
            return rules
        differ = [negated(same_truth(rule.formula, dropped)) for rule in rules]
        session = Session([*(premise.formula for premise in frame), *differ], budget)
        kept = [rule for i, rule in enumerate(rules) if session.clash([*range(len(frame)), len(frame) + i]) is None]
        if len(kept) != len(rules) - 1:
            raise UnreadError
        return kept

    def _tested(self, claim: int) -> Outcome:
        verdict = self.theory.verdict(claim)
        used = self.theory.proof(claim, verdict) if verdict in ("must", "cannot") else []
        spans = tuple(sorted({span for premise in used for span in premise.spans}))
        notes = merged([self.puzzle.assumptions, *(premise.assumptions for premise in used)])
        return Outcome(verdict, Grounds(proof=spans, assumptions=notes))

    @cached_property
    def outcomes(self) -> list[Outcome]:
        if self.asked.kind == "claims":
            return [self._tested(claim) for claim in range(len(self.readings))]
        if self.asked.kind == "values":
            tested = [self._tested(claim) for claim in range(len(self.asked.candidates))]
            fitting = [
                it
                for it, outcome in zip(self.asked.candidates, tested, strict=True)
                if outcome.verdict in self.asked.wanted
            ]
            spans = tuple(sorted({span for outcome in tested for span in outcome.grounds.proof}))
            grounds = Grounds(proof=spans, assumptions=merged(outcome.grounds.assumptions for outcome in tested))
            is_right = [it == self.asked.answer(fitting) for it in self.readings]
        else:
            used = [self.theory.premises[i] for i in self.theory.used]
            spans = tuple(sorted({span for premise in used for span in premise.spans}))
            grounds = Grounds(
                proof=spans, assumptions=merged([self.puzzle.assumptions, *(p.assumptions for p in used)])
            )
            is_right = self._counted()
        if not grounds.proof:  # Where nothing is ruled out, the set-up alone gives the answer.
            grounds = replace(grounds, proof=tuple(sorted({span for it in self.puzzle.frame for span in it.spans})))
        verdicts: list[Any] = [
            "unread" if it is None else "must" if right else "cannot"
            for it, right in zip(self.readings, is_right, strict=True)
        ]
        return [Outcome(verdict, grounds) for verdict in verdicts]

    def _counted(self) -> list[bool]:
        cells, theory = self.asked.cells, self.theory
        if self.asked.kind == "determined":
            return [bool(it) and theory.count(i, cells, 2) == 1 for i, it in enumerate(self.readings)]
        limit = max((it for it in self.readings if it is not None), default=0) + 1
        if limit > MOST_SOLUTIONS:
            raise UnreadError
        count = theory.count(0, cells, limit)
        return [it == count for it in self.readings]

    def counterexample(self, number: int, *, true: bool) -> Grounds:
        """Show an arrangement in which a claim is true, or false."""
        self.theory.find(number, true=true)
        headings, *rows = table = self.puzzle.reader.table(self.theory.session)
        return Grounds(
            counterexample=tuple(f"{row[0]}: {', '.join(filter(None, row[1:])) or 'none'}." for row in rows),
            arrangement=table,
        )
