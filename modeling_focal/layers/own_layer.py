"""A user's own graph layer in the place of equation 1."""

import torch
from torch import Tensor, nn

from .rgcn import Neighbourhoods


class OwnGraphLayer(nn.Module):
    """Calls a layer on the batch as one graph without edges between its parts, as PyTorch Geometric lays it out."""

    def __init__(self, layer: nn.Module) -> None:
        super().__init__()
        self.layer = layer

    def forward(self, nodes: Tensor, query: Tensor, edges: Neighbourhoods) -> Tensor:
        """Update `nodes` [graphs, nodes, d], given `query` [graphs, d], the question-option vector q."""
        # One more node has an edge to itself. In a batch without facts, a layer's weights for edges would otherwise get
        # no gradient, for which the other ranks would wait.
        pad, spare = nn.functional.pad, nodes.shape[0] * nodes.shape[1]
        flat, queries = (pad(each.flatten(0, 1), (0, 0, 0, 1)) for each in (nodes, query[:, None].expand_as(nodes)))
        ends = torch.stack([edges.source, edges.target[edges.group]])
        updated = self.layer(
            flat, torch.cat([ends, ends.new_full((2, 1), spare)], 1), pad(edges.relation, (0, 1)), queries
        )
        if not isinstance(updated, Tensor) or updated.shape != flat.shape:
            found = list(updated.shape) if isinstance(updated, Tensor) else f"a {type(updated).__name__}"
            raise ValueError(
                f"{type(self.layer).__name__} must return a tensor of its nodes' shape, {list(flat.shape)}, and "
                f"returned {found}."
            )
        return updated[:-1].reshape_as(nodes)
