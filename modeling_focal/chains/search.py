"""The best walks of a weighted automaton over a graph in which a step may need several sources."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from ..layers.scatter import scatter_argmax, scatter_sum

NO_WALK = -1e4  # The score of what cannot be reached. It is finite, so that no gradient is NaN.


@dataclass(frozen=True)
class Steps:
    """A batch's steps, with a row for each source of each. Rows and vertices are numbered across the batch."""

    source: Tensor  # [rows]
    target: Tensor  # [rows]
    step: Tensor  # [rows] the first row of the same step
    tables: Tensor  # [rows, K, K] the log-weight of going from one state to another, at most 0


@dataclass(frozen=True)
class Round:
    """The choices of one round, from which a walk can be traced back."""

    winner: Tensor  # [vertices, K] the first row of the step that improved this state, or -1
    state: Tensor  # [rows, K] for each state at the target, the best one at this row's source
    goes_on: Tensor  # Whether anything improved.


def walk(
    start: Tensor, steps: Steps, *, rounds: int, soft: bool, backend: str, no_longer_than: Sequence[Round] = ()
) -> tuple[Tensor, list[Round]]:
    """Score the best walk to each vertex and state, from the scores `start` [vertices, K].

    v_t(k) <- max(v_t(k), max over the steps into t of: sum over the step's sources s of max_j (v_s(j) + T(j, k)))

    With `soft`, the innermost maximum is a log-sum-exp, so that states which are not yet the best get a gradient. It
    stops when nothing improves, when the walk `no_longer_than` did, and after `rounds` at the latest. An accelerator
    runs the remaining rounds to no effect, since asking it whether to go on would make the host wait each time.
    """
    values, history, count = start, [], steps.source.shape[0]
    is_first = (steps.step == torch.arange(count, device=start.device))[:, None]
    weights = steps.tables.exp() if soft else steps.tables
    for number in range(rounds):
        held = values.index_select(0, steps.source)
        if soft:
            top = held.detach().amax(1, keepdim=True)
            sent, state = ((held - top).exp()[:, None] @ weights)[:, 0].clamp(min=1e-30).log() + top, steps.source
        else:
            sent, state = (held[:, :, None] + weights).max(1)
        offered = torch.where(is_first, scatter_sum(sent, steps.step, count, backend=backend), 2 * NO_WALK)
        winner = scatter_argmax(offered, steps.target, values.shape[0], backend=backend)
        best = torch.cat([offered, start.new_full((1, start.shape[1]), 2 * NO_WALK)]).gather(0, winner)
        improved = best > values.clamp(min=NO_WALK / 2)
        if no_longer_than and number:
            improved = improved & no_longer_than[number - 1].goes_on
        values = torch.where(improved, best, values)
        history.append(Round(winner.masked_fill(~improved, -1), state, improved.any()))
        if start.device.type == "cpu" and not torch.compiler.is_exporting() and not history[-1].goes_on:
            break
    return values, history


def trace(ends: Tensor, steps: Steps, history: list[Round]) -> Tensor:
    """Follow the walks back from the states that `ends` [vertices, K] selects.

    Returns for each row the first round in which such a walk takes it, from 1, or 0 if none does.
    """
    states = ends.shape[1]
    needed, order = ends, torch.zeros_like(steps.source)
    for number, choices in reversed(list(enumerate(history, start=1))):
        taken = needed & (choices.winner >= 0)
        is_used = taken[steps.target] & (choices.winner[steps.target] == steps.step[:, None])
        order = order.masked_fill(is_used.any(1), number)
        before = torch.where(is_used, steps.source[:, None] * states + choices.state, 0).flatten()
        uses = torch.zeros_like(choices.winner).flatten().scatter_add(0, before, is_used.flatten().long())
        needed = (needed & ~taken) | (uses > 0).view_as(ends)
    return order
