"""A model's output, and the losses that every architecture has."""

from dataclasses import dataclass
from typing import Self

import torch
from torch import Tensor, nn
from transformers.utils import ModelOutput


@dataclass
class ReasonerOutput(ModelOutput):
    """The scores of a batch and, if it has labels, its loss.

    Args:
        loss: The weighted sum of the other losses. They all need `labels`.
        logits: [batch, options]. An option that is padding has the dtype's lowest value.
        answer_loss: The cross-entropy of the answer.
        regulariser_loss: The head's regulariser, unweighted, if it has one.
        hidden_states: The encoder's, by encoder row.
        attentions: The encoder's, by encoder row.
        chain_loss: With chains, the cross-entropy of the answer by `chain_scores` alone.
        chain_scores: With chains, [batch, options]: the score of each option's best walk.
        chain: With chains, in eval mode, [batch, options, rows]: the place of each of `chain_steps` on that walk, from
            1, and 0 for the others.
        token_origins: Beside `hidden_states` or `attentions`, [rows, width]: the place in `input_ids.flatten()` of each
            token of the encoder's rows, and -1 for padding.
        node_gates, supernode_gates: With `output_attentions`, for each graph layer [batch, options, edges]: the gate on
            each of `node_edges` or `supernode_edges`. It is 0 for padding, and for a relation that is switched off.
        fusion_attentions: With `output_attentions`, [batch, options, heads, length, 1 + supernodes]: each token's
            attention over the global node and the supernodes. It is 0 for the tokens that the score does not read.
        node_states, supernode_states: With `output_hidden_states`, before the first graph layer and after each:
            [batch, options, nodes, d] and [batch, options, 1 + supernodes, d].
    """

    loss: Tensor | None = None
    logits: Tensor | None = None
    answer_loss: Tensor | None = None
    regulariser_loss: Tensor | None = None
    hidden_states: tuple[Tensor, ...] | None = None
    attentions: tuple[Tensor, ...] | None = None
    chain_loss: Tensor | None = None
    chain_scores: Tensor | None = None
    chain: Tensor | None = None
    token_origins: Tensor | None = None
    node_gates: tuple[Tensor, ...] | None = None
    supernode_gates: tuple[Tensor, ...] | None = None
    fusion_attentions: Tensor | None = None
    node_states: tuple[Tensor, ...] | None = None
    supernode_states: tuple[Tensor, ...] | None = None


@dataclass(frozen=True)
class Targets:
    """A batch's right answers, and the number of questions that its losses are a mean over."""

    labels: Tensor  # [batch] indices, or [batch, options] probabilities
    present: Tensor  # [batch, options], False for an option that is padding
    count: Tensor | float

    @classmethod
    def of(cls, labels: Tensor, present: Tensor, count: Tensor | float | None) -> Self:
        """Take the entries of `labels` in the whole optimiser step as `count`, or None for the batch's own."""
        if isinstance(count, Tensor):  # nn.DataParallel hands each replica its count as [1, 1].
            count = count.to(present.device).reshape(())
        if count is not None and labels.dim() > 1:  # A soft label has an entry for each option.
            count = count / labels.shape[1]
        if labels.dim() > 1:  # They may be padded beyond the batch's options.
            labels = labels[:, : present.shape[1]]
        return cls(labels.to(present.device), present, labels.shape[0] if count is None else count)

    def cross_entropy(self, logits: Tensor, *, smoothing: float = 0.0) -> Tensor:
        """Score logits [batch, options]. `smoothing` is the share of the target that is spread over the options."""
        logits = mask_padding(logits.float(), self.present)
        loss = nn.functional.cross_entropy(logits, self.labels, reduction="sum") / self.count
        if not smoothing:
            return loss
        uniform = -logits.log_softmax(-1).masked_fill(~self.present, 0).sum(-1) / self.present.sum(-1)
        return torch.lerp(loss, uniform.sum() / self.count, smoothing)


def mask_padding(logits: Tensor, present: Tensor) -> Tensor:
    """Give the options that are padding the dtype's lowest value."""
    return logits.masked_fill(~present, torch.finfo(logits.dtype).min)
