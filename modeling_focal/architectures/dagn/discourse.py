"""DAGN's reasoning over discourse units."""

import torch
from torch import Tensor, nn

from ...base.inputs import GraphBatch
from ...layers.pooling import span_members
from ...layers.scatter import resolve_backend, scatter_mean
from ...layers.selection import real_edges
from .config import DagnConfig


class DiscourseReasoner(nn.Module):
    """v_i <- ReLU(W v_i + b + sum_j a_j (W_type v_j + e_ij) / degree_i), with a_j = sigmoid(w.v_j + c).

    v_i starts as the sum of unit i's tokens, and e_ij is the connective's embedding if the config has those.
    """

    def __init__(self, config: DagnConfig) -> None:
        super().__init__()
        width = config.encoder_config.hidden_size
        self.relations, connectives = config.graph_spec.relations, len(config.graph_spec.node_types)
        self.iterations = config.num_graph_iterations
        self.backend = resolve_backend(config.scatter_backend)
        self.importance = nn.Linear(width, 1)
        self.own = nn.Linear(width, width)
        self.by_relation = nn.Linear(width, len(self.relations) * width, bias=False)
        self.positions = nn.Embedding(config.max_unit_positions, width) if config.use_unit_positions else None
        self.connectives = nn.Embedding(connectives, width) if config.use_connective_embeddings else None

    def forward(self, states: Tensor, graph: GraphBatch) -> Tensor:
        """Pass messages between the units of `states` [batch, options, length, d].

        Returns, in that shape, each token's unit, or zero for none.
        """
        members = span_members(graph.node_spans, states.shape[-2]).to(states.dtype)
        units = members @ states
        count, width = units.shape[-2:]
        if self.positions is not None:
            numbers = torch.arange(count, device=units.device).clamp(max=self.positions.num_embeddings - 1)
            units = units + members.sum(-1, keepdim=True) * self.positions(numbers)

        edges = graph.node_edges.flatten(0, 1)
        counts = graph.sizes.node_edges if graph.sizes else None
        source, target, relation = real_edges(edges, sum(counts.edges) if counts else None, num_nodes=count)
        on_edges: Tensor | int = 0
        if self.connectives is not None:  # A connective is the type of the later unit.
            connective = graph.node_types.flatten()[torch.maximum(source, target)]
            on_edges = self.connectives(connective) * (relation == self.relations.index("connective"))[:, None]

        nodes = units.flatten(0, 2)
        for _ in range(self.iterations):
            sent = self.by_relation(nodes).view(-1, width).index_select(0, source * len(self.relations) + relation)
            messages = torch.sigmoid(self.importance(nodes))[source] * (sent + on_edges)
            nodes = (self.own(nodes) + scatter_mean(messages, target, len(nodes), backend=self.backend)).relu()
        return members.transpose(-1, -2) @ nodes.view_as(units)
