"""Picks the option that the verdicts fit."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..result import Verdict
from .stems import MAY
from .tasks import Task


@dataclass(frozen=True)
class Decision:
    """
    Attributes:
        label: The one option that fits, if there is one.
        fitting: All the options that fit.
        claims: The claims whose verdicts pick it.
        proved: Whether those all have proofs, so that nothing unread could change them.
    """

    label: int | None
    fitting: tuple[int, ...]
    claims: tuple[int, ...] = ()
    proved: bool = False


def decide(task: Task, verdicts: Sequence[Verdict]) -> Decision:
    tested = {i: pick for i, pick in enumerate(task.picks) if not isinstance(pick, str)}
    fitting = tuple(i for i, (claim, wanted) in tested.items() if verdicts[claim] in wanted)
    claims = tuple(dict.fromkeys(claim for claim, _ in tested.values()))
    found = [verdicts[claim] for claim in claims]
    settled = "may" not in found and "unread" not in found
    if "all" in task.picks and len(fitting) == len(tested):
        return Decision(label := task.picks.index("all"), (label,), claims, settled)
    if "other options" in task.picks:  # "Both A and B" may be the better answer.
        return Decision(None, fitting)
    if len(fitting) == 1:
        claim = tested[fitting[0]][0]
        if verdicts[claim] != "may" and "all" not in task.picks:
            return Decision(fitting[0], fitting, (claim,), proved=True)
        if "unread" not in found:
            refuted = any(verdicts[other] == "cannot" for other in claims) and verdicts[claim] != "may"
            return Decision(fitting[0], fitting, (claim, *(other for other in claims if other != claim)), refuted)
    if not fitting and "unread" not in found:
        for role in ("none",) if settled else ("unknown", "none"):
            if role in task.picks:
                return Decision(label := task.picks.index(role), (label,), claims, settled)
    return Decision(None, fitting)


def excluded(task: Task, verdicts: Sequence[Verdict]) -> tuple[int, ...]:
    """List the options that a proof shows not to fit."""
    tested = ((i, verdicts[pick[0]], pick[1]) for i, pick in enumerate(task.picks) if not isinstance(pick, str))
    return tuple(i for i, verdict, wanted in tested if verdict in ("must", "cannot") and verdict not in wanted)


def noncommittal(task: Task) -> tuple[int, ...]:
    """List the options that say that nothing follows."""
    meanings = (pick if isinstance(pick, str) else pick[1] for pick in task.picks)
    return tuple(i for i, meaning in enumerate(meanings) if meaning in ("unknown", "none", MAY))


def option_verdicts(task: Task, verdicts: Sequence[Verdict], decision: Decision) -> tuple[Verdict, ...]:
    """Give a verdict for each option. That of "True" or "None of the above" says whether it is the right answer."""
    found: list[Verdict] = []
    for i, pick in enumerate(task.picks):
        if isinstance(pick, str):
            found.append("unread" if decision.label is None else "must" if i == decision.label else "cannot")
        elif not task.judgement or verdicts[pick[0]] == "unread":
            found.append(verdicts[pick[0]])
        elif verdicts[pick[0]] in pick[1]:
            found.append("must")
        else:
            found.append("may" if verdicts[pick[0]] == "may" else "cannot")
    return tuple(found)
