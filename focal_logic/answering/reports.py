"""Writes up an attempt: its proofs, what they assume, and how far its answer can be trusted."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

from ..formulas import Formula, Premise
from ..matching.doubts import wording_doubts
from ..matching.tenses import tense_assumptions
from ..meaning.things import roster_things
from ..result import Grounds, Result, Span, left_open
from ..rewriting import has_either
from ..solving.counterexamples import describe
from ..solving.ordering import in_order_of_use
from ..solving.session import Budget, LimitError
from .decisions import excluded, noncommittal, option_verdicts
from .problems import TOO_DEEP, Problem
from .search import EITHER, Attempt
from .stems import Wanted

Item = TypeVar("Item")
IGNORED = "What was left unread is taken not to bear on the answer."


def _merged(groups: Iterable[Sequence[Item]]) -> tuple[Item, ...]:
    return tuple(dict.fromkeys(item for group in groups for item in group))


def _stated(used: Sequence[Premise], problem: Problem) -> list[Formula]:
    """Give the sentences behind some premises, without what their descriptions take for granted."""
    return [premise.formula for premise in problem.told if any(other.spans == premise.spans for other in used)]


def _doubts(problem: Problem) -> tuple[str, ...]:
    """List what a counterexample takes for granted."""
    if problem.unread or not problem.whole:
        return (IGNORED,)
    doubts = wording_doubts(
        [premise.formula for premise in problem.told],
        [claim.formula for claim in problem.claims if claim],
        roster_things(problem.discourse.layout),
    )
    if not problem.orders.settled:
        doubts.append("Whatever is not on the passage's list is taken to be any one of those that are.")
    return _merged([doubts, *(premise.assumptions for premise in problem.told)])


def _case(attempt: Attempt, claim: int, wanted: Wanted) -> tuple[int, bool]:
    """Give an option's claim, and whether its counterexample makes that true, as the one against "False" does."""
    return claim, attempt.verdicts[claim] == "may" and ("must" in wanted) == ("may" in wanted)


def _grounds(problem: Problem, attempt: Attempt, case: tuple[int, bool], budget: Budget, *, explained: bool) -> Grounds:
    number, true = case
    verdict, theory, claim = attempt.verdicts[number], attempt.theory, attempt.theory.claims[number]
    if claim is None or verdict == "unread":
        return Grounds()
    original = problem.claims[number]
    notes = [problem.readings[number], problem.orders.assumptions]
    notes.append((EITHER,) if attempt.exclusive and original and has_either(original.formula) else ())
    if verdict != "may":
        used = theory.proof(number, verdict)
        notes += [*(premise.assumptions for premise in used), tense_assumptions(_stated(used, problem), claim.formula)]
        return Grounds(proof=in_order_of_use(used, claim.formula), assumptions=_merged(notes))
    situation: tuple[str, ...] = ()
    if explained:
        try:
            formulas = [theory.premises[i].formula for i in theory.used]
            situation = describe(
                formulas,
                [premise.formula for premise in problem.told],
                claim,
                budget,
                true=true,
            )
        except LimitError:
            notes.append(("The solver's limit was reached before it could describe the counterexample.",))
    return Grounds(assumptions=_merged([*notes, _doubts(problem)]), counterexample=situation)


def _contradiction(problem: Problem, premises: Sequence[Premise], options: Sequence[str]) -> Result:
    spans: tuple[Span, ...] = tuple(sorted(_merged(premise.spans for premise in premises)))
    reason = "The passage contradicts itself, so it proves nothing."
    if any(
        not premise.spans and any(premise.formula == own.formula for own in problem.premises) for premise in premises
    ):
        reason, spans = "What the question supposes contradicts the passage.", ()
    elif tense_assumptions(_stated(premises, problem), None) or problem.orders.assumptions:
        reason, spans = "The passage speaks of different times, which are not told apart.", ()
    return replace(left_open(options, reason), unread=problem.unread, contradiction=spans)


def report(problem: Problem, attempt: Attempt, doubts: Sequence[str], options: Sequence[str], budget: Budget) -> Result:
    if attempt.theory.contradiction:
        return _contradiction(problem, attempt.theory.contradiction, options)
    decision, task = attempt.decision, problem.task
    label = None if problem.too_deep and not decision.proved else decision.label
    explained = label is not None or not _doubts(problem)
    cases = [None if isinstance(pick, str) else _case(attempt, *pick) for pick in task.picks]
    grounds = {c: _grounds(problem, attempt, c, budget, explained=explained) for c in dict.fromkeys(cases) if c}
    settled = "unread" not in attempt.verdicts and not doubts and not any(g.assumptions for g in grounds.values())
    several = len(decision.fitting) > 1 and all(
        attempt.verdicts[i] != "may" for i in decision.fitting if not task.judgement
    )
    common = {
        "verdicts": option_verdicts(task, attempt.verdicts, decision),
        "unread": problem.unread,
        "fitting": decision.fitting if label is not None or settled or several else None,
        "excluded": excluded(task, attempt.verdicts),
        "noncommittal": noncommittal(task),
        "grounds": tuple(grounds[case] if case else Grounds() for case in cases),
    }
    if label is None:
        return Result(reason=_reason(problem, attempt), **common)  # type: ignore[arg-type]
    used = [grounds[case] for i in decision.claims for case in sorted(grounds) if case[0] == i]
    assumptions = _merged(ground.assumptions for ground in used)
    assumptions = assumptions or tuple(() if decision.proved else doubts)
    pick, shown = task.picks[label], None
    if not isinstance(pick, str) and not task.judgement:
        otherwise = "possible" if "must" in pick[1] else "not necessary"
        shown = {"must": "true", "cannot": "false"}.get(attempt.verdicts[pick[0]], otherwise)
    return Result(
        label=label,
        shown=shown,  # type: ignore[arg-type]
        answer=options[label],
        basis="assumed" if assumptions else "proved",
        proof=_merged(ground.proof for ground in used),
        assumptions=assumptions,
        counterexample=next((ground.counterexample for ground in used if ground.counterexample), ()),
        **common,  # type: ignore[arg-type]
    )


def _reason(problem: Problem, attempt: Attempt) -> str:
    if problem.too_deep:
        return TOO_DEEP
    if len(attempt.decision.fitting) > 1:
        return "More than one option fits what was read."
    if problem.task.judgement:
        return (
            "The statement could not be read."
            if attempt.verdicts[0] == "unread"
            else "What was read leaves the statement open."
        )
    return "No option could be shown to fit."
