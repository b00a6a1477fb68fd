"""Fusion of the supergraph into the token states."""

import torch
from torch import Tensor, nn
from transformers import initialization

from .pooling import masked_softmax
from .selection import Selection


class _LinearFromZero(nn.Linear):
    def reset_parameters(self) -> None:
        initialization.zeros_(self.weight)


class GraphFusion(nn.Module):
    """H = Hc + lambda * H~, with H~ = Attn(Hc, K, V) over the graph's nodes and lambda = sigmoid(W H~ + U Hc)."""

    def __init__(self, *, width: int, num_heads: int, starts_at_zero: bool = False) -> None:
        super().__init__()
        self.num_heads = num_heads
        self.query = nn.Linear(width, width)
        self.key = nn.Linear(width, width, bias=False)  # A bias would cancel in the softmax.
        self.value = nn.Linear(width, width)
        last = _LinearFromZero if starts_at_zero else nn.Linear
        self.output = last(width, width, bias=False)  # So that an empty graph adds nothing.
        self.gate = nn.Linear(2 * width, width)

    def forward(self, tokens: Tensor, real: Selection, nodes: Tensor, heard: Selection) -> Tensor:
        """Add to the `real` ones of `tokens` [..., length, d] what they hear from those of `nodes` [..., nodes, d]."""
        own, sending = real.take(tokens), heard.take(nodes)
        query = self._heads(real.put(self.query(own)))
        key, value = (self._heads(heard.put(layer(sending))) for layer in (self.key, self.value))
        # An empty graph hears its padding, whose values are zero. Fused kernels may give NaN where nothing is seen.
        visible = (heard.mask | ~heard.mask.any(-1, keepdim=True)).flatten(0, -2)[:, None, None]
        attended = nn.functional.scaled_dot_product_attention(query, key, value, visible)
        attended = self.output(real.take(attended.transpose(1, 2).reshape(tokens.shape)))
        return real.put(own + torch.sigmoid(self.gate(torch.cat([attended, own], -1))) * attended)

    def attentions(self, tokens: Tensor, nodes: Tensor, heard: Selection) -> Tensor:
        """Compute the weights that the fused kernel in `forward` does not return: [..., heads, length, nodes]."""
        query, key = self._heads(self.query(tokens)), self._heads(self.key(nodes))
        scores = (query @ key.mT * query.shape[-1] ** -0.5).unflatten(0, tokens.shape[:-2])
        return masked_softmax(scores, heard.mask[..., None, None, :])

    def _heads(self, states: Tensor) -> Tensor:
        return states.flatten(0, -3).unflatten(-1, (self.num_heads, -1)).transpose(1, 2)
