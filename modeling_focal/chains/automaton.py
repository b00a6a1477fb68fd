"""The weights of the chain layer's automaton: what a step does to its K states, and where a walk may start and end."""

import torch
from torch import Tensor, nn
from transformers import initialization

from ..graphs.v2.literals import FORMS, QUANTIFIERS, ROLE
from ..graphs.walks import FACT, KINDS, SUBJECT
from .symbols import WIDTH, SymbolNetwork

STEP_COST = 0.01  # Of two walks that are both certain, the shorter wins.
_OPEN = 2.0  # Every step and ending starts nearly open, so that the first thing learnt is which ones to refuse.
# Where a step leads starts as a random code of the step, and changes slowly. At the full rate, all steps come to lead
# to one state before the signs have had a chance to matter.
_MARK_RATE, _MOVE_RATE, _MARK_SIZE = 0.1, 0.3, 3.0
_SUBJECT_GAIN, _VERDICT_GAIN = 3.0, 5.0

_SHARED = {"negated": 2, "quantifier": len(QUANTIFIERS), "form": len(FORMS)}
_STEP_SYMBOLS = {"kind": len(KINDS), "source_negated": 2, **_SHARED, "likeness": 3}
_CLAIM_SYMBOLS = {**_SHARED, "is_verdict": 2}


class Automaton(nn.Module):
    """T(j, k) = log sigmoid(pass_j) + log softmax_k(mark_k + move_jk) - cost, where all three depend on the step."""

    def __init__(self, *, states: int, word_width: int) -> None:
        super().__init__()
        self.states = states
        self.steps = SymbolNetwork(
            symbols=_STEP_SYMBOLS, word_width=word_width, num_words=1, outputs=states * (states + 1)
        )
        self.claims = SymbolNetwork(symbols=_CLAIM_SYMBOLS, word_width=word_width, num_words=3, outputs=2 * states + 1)
        self.marks = nn.Parameter(torch.empty(states, WIDTH))
        self.start = nn.Parameter(torch.empty(2, states))
        self.floor = nn.Parameter(torch.empty(1))
        self.reset_parameters()

    def reset_parameters(self) -> None:
        initialization.normal_(self.marks, std=_MARK_SIZE / _MARK_RATE * WIDTH**-0.5)
        initialization.normal_(self.start, std=1.0)
        initialization.constant_(self.floor, -6.0)

    def starts(self) -> Tensor:
        """Give the log-weight of starting in each state, at the root and at the subject: [2, K]."""
        return self.start.float().log_softmax(-1)

    def tables(self, steps: dict[str, Tensor], predicates: Tensor) -> Tensor:
        """Give each step's table [rows, K, K]. No entry is above 0, so a cycle never pays."""
        passes, moves = self._step(steps, predicates)
        return nn.functional.logsigmoid(passes + _OPEN)[..., None] + moves - STEP_COST

    def endings(
        self, claims: dict[str, Tensor], predicates: Tensor, subjects: Tensor, verdicts: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Give the log-weight [options, 2, K] of ending in each state at the object and at the claim, and the floor.

        The three word vectors are [options, e]. `verdicts` are those of options such as "False", and zero for others.
        """
        is_role, is_verdict = (claims["form"] == ROLE)[:, None], claims["is_verdict"] > 0
        words = torch.cat([predicates, _SUBJECT_GAIN * subjects, _VERDICT_GAIN * verdicts], -1)
        outputs = self.claims(self.claims.features(claims, words, predicates * is_role))
        accepted = nn.functional.logsigmoid(outputs[:, :-1] + _OPEN).unflatten(1, (2, self.states))
        # A walk gives a role if it ends where that role would lead in one step. Then a state means the same after any
        # number of steps, which is what lets short chains of roles teach long ones.
        zero = torch.zeros_like(claims["form"])
        _, moves = self._step(claims | {"kind": zero + FACT, "source_negated": zero, "likeness": zero + 1}, predicates)
        as_a_step = (self.starts()[SUBJECT, :, None] + moves).logsumexp(1) * (is_role & ~is_verdict[:, None])
        accepted = accepted + torch.stack([as_a_step, torch.zeros_like(as_a_step)], 1)
        return accepted, self.floor.float() + outputs[:, -1] * is_verdict

    def _step(self, steps: dict[str, Tensor], predicates: Tensor) -> tuple[Tensor, Tensor]:
        features = self.steps.features(steps, predicates, predicates * (steps["form"] == ROLE)[:, None])
        outputs = self.steps(features).unflatten(1, (self.states, self.states + 1))
        marks = (features @ self.marks.float().T)[:, None]
        return outputs[..., 0], (_MARK_RATE * marks + _MOVE_RATE * outputs[..., 1:]).log_softmax(-1)
