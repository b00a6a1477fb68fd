"""Picks the option that the verdicts fit, and writes up the result."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

from ..formulas import PERSON, Atom, Gap, Place, parts_of
from ..grammar.questions import MAY, MUST, Wanted
from ..matching.matcher import Matcher
from ..matching.paraphrases import paraphrases
from ..result import Grounds, Result, Shown, Span, Verdict, left_open
from ..solving.session import Budget
from .examining import Examination, Outcome, merged
from .passages import spans_of
from .problems import Problem
from .tasks import Task


def answer(problem: Problem, options: Sequence[str], matcher: Matcher | None) -> Result:
    """Answer from the words as they stand. Only where that fails, and a wording is in doubt, ask the matcher."""
    unread, budget = spans_of(problem.unread), Budget()
    if not any(problem.claims):
        return replace(left_open(options, "What is asked could not be read."), unread=unread)
    examination = Examination(problem, budget)
    if examination.theory.contradiction:
        return replace(_contradiction(examination, options), unread=unread)
    result = Decision(examination).result(options)
    is_open = result.label is None and not result.fitting and not unread
    if matcher and is_open and (links := paraphrases(problem.formulas, problem.times, matcher)):
        linked = Decision(Examination(problem, budget, links)).result(options)
        result = linked if linked.proof else result
    return replace(result, unread=unread)


def _contradiction(examination: Examination, options: Sequence[str]) -> Result:
    """Call it a contradiction only if no reading, no change over time and no circle could explain it."""
    problem, clashing = examination.problem, examination.theory.contradiction
    if not all(premise.spans for premise in clashing):
        return left_open(options, "What the question supposes contradicts the passage.")
    formulas = [p.formula for p in problem.stated if p.spans in [premise.spans for premise in clashing]]
    atoms, scales = parts_of(Atom, *formulas), {part.scale for part in parts_of(Gap | Place, *formulas)}
    is_plain = all(atom.time.tense == "present" and atom.predicate != PERSON for atom in atoms)
    is_plain &= all(scale.name not in ("time", "across", "depth", "east", "good", "strong") for scale in scales)
    if problem.unread or not is_plain or any(premise.assumptions for premise in clashing):
        return left_open(options, "As it was read, the passage contradicts itself. The reading may be at fault.")
    spans: tuple[Span, ...] = tuple(sorted(span for premise in clashing for span in premise.spans))
    return replace(left_open(options, "The passage contradicts itself, so it proves nothing."), contradiction=spans)


class Examined(Protocol):
    """What a decision needs of `Examination`, which a puzzle has too."""

    task: Task
    has_unread: bool

    @property
    def outcomes(self) -> list[Outcome]: ...
    @property
    def doubt(self) -> str | None: ...
    def counterexample(self, number: int, *, true: bool) -> Grounds: ...


class Decision:
    """Which options fit. `tested` has those with a claim, each with its outcome and the verdicts that pick it."""

    def __init__(self, examination: Examined) -> None:
        self.examination, self.task = examination, examination.task
        picks = list(enumerate(self.task.picks))
        self.roles = {pick: i for i, pick in picks if isinstance(pick, str)}
        self.tested: dict[int, tuple[Outcome, Wanted]] = {
            i: (examination.outcomes[pick[0]], pick[1]) for i, pick in picks if not isinstance(pick, str)
        }
        self.fitting = [i for i, (outcome, wanted) in self.tested.items() if outcome.verdict in wanted]
        self.verdicts = {outcome.verdict for outcome, _ in self.tested.values()}

    def _choice(self) -> tuple[int, list[int]] | str:
        """Give the answer and the options whose outcomes show it, or else the reason why there is none."""
        fitting, everything = self.fitting, list(self.tested)
        if "unread" in self.verdicts and (self.task.needs_every_option or not fitting):
            return (
                "A sentence of the passage could not be read."
                if self.examination.has_unread
                else "An option could not be read, or another sentence may undo its proof."
            )
        if "all" in self.roles and fitting:
            if fitting == everything:
                return self.roles["all"], everything
            rivals = [i for i in everything if i not in fitting and self.tested[i][0].verdict != "unread"]
            return (fitting[0], [*fitting, *rivals]) if len(fitting) == 1 and rivals else "Several options fit."
        proved = [i for i in fitting if self.tested[i][0].is_proved]
        if len(proved) == 1 and all(self.tested[i][0].verdict != "may" for i in fitting):
            return proved[0], proved  # Any other fits only under a convention.
        if fitting:
            return (fitting[0], fitting) if len(fitting) == 1 else "More than one option fits what was read."
        wants_a_truth = all(wanted == MUST for _, wanted in self.tested.values())
        roles = ["nothing follows"] * wants_a_truth + ["unknown"] * (wants_a_truth and "may" in self.verdicts)
        roles += ["none"] * ("may" not in self.verdicts or self.task.kind == "statements")
        offered = [self.roles[role] for role in roles if role in self.roles]
        return (offered[0], everything) if len(offered) == 1 else "No option could be shown to fit."

    def _grounds(self, option: int) -> Grounds:
        """A counterexample makes the claim true where that goes against a proof's verdict, as it does for "False"."""
        outcome, wanted = self.tested[option]
        if outcome.verdict != "may" or self.examination.doubt:
            return outcome.grounds
        claim, true = self.task.picks[option][0], ("must" in wanted) == ("may" in wanted)
        return replace(self.examination.counterexample(int(claim), true=true), assumptions=outcome.grounds.assumptions)

    def _verdict(self, option: int, label: int | None) -> Verdict:
        """That of "Yes" or "None of the above" says whether it is the right answer."""
        if option not in self.tested:
            return "unread" if label is None else "must" if option == label else "cannot"
        outcome, wanted = self.tested[option]
        if self.task.kind != "judgement" or outcome.verdict == "unread":
            return outcome.verdict
        if outcome.verdict == "may":
            return "must" if "may" in wanted and not self.examination.doubt else "may"
        return "must" if outcome.verdict in wanted else "cannot"

    def result(self, options: Sequence[str]) -> Result:
        choice, tested = self._choice(), self.tested
        if not isinstance(choice, str) and any(tested[i][0].verdict == "may" for i in choice[1]):
            choice = "An option could not be read." if "unread" in self.verdicts else self.examination.doubt or choice
        label, shown_by = (None, []) if isinstance(choice, str) else choice
        grounds = tuple(self._grounds(i) if i in tested else Grounds() for i in range(len(options)))
        excluded = [i for i, (outcome, _) in tested.items() if outcome.is_proved and i not in self.fitting]
        if any(tested[i][0].is_proved for i in self.fitting):
            excluded += [i for role, i in self.roles.items() if role != "all"]
        is_sure = "may" not in self.verdicts or not self.examination.doubt
        fitting = [i for i in self.fitting if is_sure or tested[i][0].verdict != "may"]
        result = Result(
            verdicts=tuple(self._verdict(i, label) for i in range(len(options))),
            fitting=tuple(fitting if label is None or label in tested else [label]),
            excluded=tuple(sorted(excluded)),
            noncommittal=tuple(
                i
                for i, pick in enumerate(self.task.picks)
                if pick != "all" and (i not in tested or tested[i][1] == MAY)
            ),
            grounds=grounds,
        )
        if label is None:
            is_whole = "unread" not in self.verdicts
            has_several = (
                len(fitting) > 1 and "all" not in self.roles and (is_whole or not self.task.needs_every_option)
            )
            is_settled = has_several or (is_sure and is_whole and not self.roles)
            return replace(result, reason=str(choice), fitting=result.fitting if is_settled else None)
        used = [grounds[i] for i in shown_by]
        assumptions = merged(each.assumptions for each in used)
        return replace(
            result,
            label=label,
            answer=options[label],
            basis="assumed" if assumptions else "proved",
            shown=_shown(*tested[label]) if label in tested and self.task.kind != "judgement" else None,
            proof=tuple(dict.fromkeys(span for each in used for span in each.proof)),
            assumptions=assumptions,
            counterexample=next((each.counterexample for each in used if each.counterexample), ()),
            arrangement=next((each.arrangement for each in used if each.counterexample), ()),
        )


def _shown(outcome: Outcome, wanted: Wanted) -> Shown:
    if outcome.verdict == "may":
        return "possible" if "must" in wanted else "not necessary"
    return "true" if outcome.verdict == "must" else "false"
