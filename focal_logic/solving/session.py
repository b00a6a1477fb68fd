"""Asks z3 which sets of formulas can be true together, within a limit on its work."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import z3

from ..formulas import Atom, Formula, Scale, Thing, Unknown
from .smt import Script

# In z3's own units of work, so that a question gets the same answer on any machine.
WORK_PER_QUESTION, WORK_PER_CHECK = 6_000_000, 2_000_000
# Some of z3's work goes uncounted, so there is a limit in seconds as well.
SECONDS_PER_QUESTION = 4.0


class LimitError(Exception):
    """The solver could not decide within its limit."""


@dataclass
class Budget:
    """What one question may still spend."""

    work: int = WORK_PER_QUESTION
    seconds: float = SECONDS_PER_QUESTION
    context: z3.Context = field(default_factory=z3.Context)  # A new one keeps earlier questions from steering z3.
    counted: int = 0
    last_work: int = 0


class Session:
    """A solver that holds some formulas, of which each check uses those that it names by position."""

    def __init__(self, formulas: Sequence[Formula], budget: Budget) -> None:
        start = time.thread_time()
        self.budget, self.script = budget, Script()
        written = self.script.write(formulas)
        guarded = [f"(declare-const use{i} Bool)(assert (=> use{i} {text}))" for i, text in enumerate(written)]
        self.solver = z3.SimpleSolver(ctx=budget.context)
        self.solver.set(ctrl_c=False)  # Otherwise z3 takes Ctrl-C for itself, and only gives up the check.
        self.solver.from_string("".join([*self.script.declarations, *guarded]))
        self.switches = [z3.Bool(f"use{i}", budget.context) for i in range(len(formulas))]
        self.positions = {switch.get_id(): i for i, switch in enumerate(self.switches)}
        budget.seconds -= time.thread_time() - start

    def clash(self, used: Sequence[int]) -> list[int] | None:
        """Give some of the used formulas that cannot all be true, or None if they all can."""
        # `Solver.check` inspects each switch in Python, which takes longer than most checks do.
        switches = (z3.Ast * len(used))(*(self.switches[i].ast for i in used))
        while (outcome := self._check(switches)) == z3.Z3_L_UNDEF:
            # z3's time limit is by the clock, and so also ends a check that was only paused.
            if self.solver.reason_unknown() not in ("timeout", "canceled") or self.budget.last_work >= WORK_PER_CHECK:
                raise LimitError
        if outcome == z3.Z3_L_TRUE:
            return None
        core = {self.positions[switch.get_id()] for switch in self.solver.unsat_core()}
        return [i for i in used if i in core]

    def _check(self, switches: Any) -> int:
        budget, start = self.budget, time.thread_time()
        if budget.work <= 0 or budget.seconds <= 0:
            raise LimitError
        self.solver.set(rlimit=min(budget.work, WORK_PER_CHECK), timeout=int(1000 * budget.seconds) + 1)
        outcome = z3.Z3_solver_check_assumptions(budget.context.ref(), self.solver.solver, len(switches), switches)
        counted = self.solver.statistics().get_key_value("rlimit count")
        budget.last_work, budget.counted = counted - budget.counted, counted
        budget.work -= budget.last_work
        budget.seconds -= time.thread_time() - start
        return outcome

    def minimal_clash(self, optional: Sequence[int], fixed: Sequence[int]) -> list[int]:
        """Give optional formulas that clash with the fixed ones, with none to spare. The earliest go first."""
        kept = list(optional)
        for i in optional:
            if i in kept and (core := self.clash([*fixed, *(j for j in kept if j != i)])) is not None:
                kept = [j for j in kept if j in set(core)]
        return kept

    def holds(self, atom: Atom) -> bool:
        """Evaluate an atom without terms in the situation that the last check found."""
        return z3.is_true(self.solver.model().eval(self._switch(atom), model_completion=True))

    def count(self, used: Sequence[int], atoms: Sequence[Atom], limit: int) -> int:
        """Count, up to a limit, the ways in which atoms without terms can hold under the used formulas."""
        switches, found = [self._switch(atom) for atom in atoms], 0
        self.solver.push()
        while found < limit and self.clash(used) is None:
            model, found = self.solver.model(), found + 1
            self.solver.add(z3.Or([each != model.eval(each, model_completion=True) for each in switches]))
        self.solver.pop()
        return found

    def _switch(self, atom: Atom) -> z3.BoolRef:
        return z3.Bool(self.script.name("holds", (atom.predicate, atom.time), 0, "Bool"), self.budget.context)

    def number(self, unknown: Unknown) -> Fraction:
        """Evaluate a number in the situation that the last check found."""
        constant = z3.Real(self.script.name("number", unknown, 0, "Real"), self.budget.context)
        return self.solver.model().eval(constant, model_completion=True).as_fraction()

    def values(self, scale: Scale, things: Sequence[Thing]) -> list[int]:
        """Evaluate a scale in the situation that the last check found."""
        context, model = self.budget.context, self.solver.model()
        sort = z3.DeclareSort("Thing", context)

        def term(thing: Thing) -> z3.ExprRef:
            name = self.script.name("thing", thing.name, len(thing.parts), "Thing")
            parts = [term(part) for part in thing.parts if isinstance(part, Thing)]
            return z3.Function(name, *[sort] * (len(parts) + 1))(*parts)

        value = z3.Function(self.script.name("scale", scale, 1, "Int"), sort, z3.IntSort(context))
        return [model.eval(value(term(thing)), model_completion=True).as_long() for thing in things]
