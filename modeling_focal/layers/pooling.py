"""Masked means over token states, and the score of what is pooled."""

import torch
from torch import Tensor, nn


def masked_mean(states: Tensor, mask: Tensor) -> Tensor:
    """Average the rows of [..., length, d] that a boolean [..., length] selects. Zero where it selects none."""
    return _means(states, mask.unsqueeze(-2)).squeeze(-2)


def span_means(states: Tensor, spans: Tensor) -> Tensor:
    """Average [..., length, d] over half-open [..., spans, 2] into [..., spans, d]. Zero for an empty span."""
    return _means(states, span_members(spans, states.shape[-2]))


def span_members(spans: Tensor, length: int) -> Tensor:
    """Turn half-open [..., spans, 2] into the boolean [..., spans, length] of the tokens in each."""
    positions = torch.arange(length, device=spans.device)
    return (positions >= spans[..., :1]) & (positions < spans[..., 1:])


def _means(states: Tensor, members: Tensor) -> Tensor:
    weights = members / members.sum(-1, keepdim=True).clamp(min=1)
    return weights.to(states.dtype) @ states


def masked_softmax(scores: Tensor, mask: Tensor) -> Tensor:
    """Take the softmax over the last dimension's selected entries. All zero, not NaN, where none is selected."""
    return scores.masked_fill(~mask, torch.finfo(scores.dtype).min).softmax(-1) * mask


class AttentionPooling(nn.Module):
    """sum_i softmax(w.h)_i x_i over the selected rows, where x is h unless `values` are given."""

    def __init__(self, *, width: int) -> None:
        super().__init__()
        self.gate = nn.Linear(width, 1, bias=False)  # A bias would cancel in the softmax.

    def forward(self, states: Tensor, mask: Tensor, values: Tensor | None = None) -> Tensor:
        """Pool the rows of [..., length, d] that a boolean [..., length] selects. Zero where it selects none."""
        weights = masked_softmax(self.gate(states).squeeze(-1), mask)
        return (weights.unsqueeze(-2) @ (states if values is None else values)).squeeze(-2)


def linear_in_fp32(input: Tensor, weight: Tensor) -> Tensor:
    with torch.autocast(input.device.type, enabled=False):
        return nn.functional.linear(input.float(), weight.float())


class Score(nn.Linear):
    """A head's last layer, in fp32. Half precision has so few values that options would tie."""

    def __init__(self, width: int) -> None:
        super().__init__(width, 1, bias=False)  # A bias would be the same for every option.

    def forward(self, input: Tensor) -> Tensor:
        return linear_in_fp32(input, self.weight)
