"""Fusion of the supergraph into the token states."""

import torch
from torch import Tensor, nn

from .layer_pooling import masked_softmax


class GraphFusion(nn.Module):
    """H = Hc + lambda * H~, with H~ = Attn(Hc, K, V) over the graph's nodes and lambda = sigmoid(W H~ + U Hc)."""

    def __init__(self, *, width: int, num_heads: int) -> None:
        super().__init__()
        self.num_heads = num_heads
        self.query = nn.Linear(width, width)
        self.key = nn.Linear(width, width, bias=False)  # A bias would cancel in the softmax.
        self.value = nn.Linear(width, width)
        self.output = nn.Linear(width, width, bias=False)  # So that an empty graph adds nothing.
        self.gate = nn.Linear(2 * width, width)

    def forward(self, tokens: Tensor, nodes: Tensor, node_mask: Tensor) -> Tensor:
        """Add what the tokens hear from the nodes.

        `tokens` is [..., length, d], `nodes` [..., nodes, d] and `node_mask` [..., nodes].
        """
        query, key, value = (
            self._heads(self.query(tokens)),
            self._heads(self.key(nodes)),
            self._heads(self.value(nodes)),
        )
        scores = query @ key.transpose(-1, -2) * query.shape[-1] ** -0.5
        weights = masked_softmax(scores, node_mask[..., None, None, :])
        attended = self.output((weights @ value).transpose(-2, -3).flatten(-2))
        return tokens + torch.sigmoid(self.gate(torch.cat([attended, tokens], -1))) * attended

    def _heads(self, states: Tensor) -> Tensor:
        return states.unflatten(-1, (self.num_heads, -1)).transpose(-2, -3)
