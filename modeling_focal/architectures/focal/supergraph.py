"""Reasoning over the supergraph: equation 1 inside the facts, then between them."""

import torch
from torch import Tensor, nn
from transformers import initialization

from ...base.inputs import GraphBatch
from ...base.sizes import EdgeCounts, to_device
from ...layers.own_layer import OwnGraphLayer
from ...layers.rgcn import GatedRelationalConv, Neighbourhoods
from ...layers.selection import Selection, take_rows
from .config import FocalReasonerConfig

States = tuple[Tensor, ...]  # The nodes of one level, before the first layer and after each.


def fact_roles(nodes: Tensor, supernodes: Tensor) -> Tensor:
    """Gather nodes [..., nodes, d] by their facts [..., facts, 3] into [..., facts, 3, d]. A missing role is zero."""
    roles = take_rows(nodes, supernodes.clamp(min=0).flatten(-2)).unflatten(-2, supernodes.shape[-2:])
    return roles * (supernodes >= 0)[..., None]


def _graph_layer(config: FocalReasonerConfig, num_relations: int) -> nn.Module:
    if config.graph_layer is not None:
        return OwnGraphLayer(config.graph_layer(config, num_relations))
    width = config.encoder_config.hidden_size
    return GatedRelationalConv(width=width, num_relations=num_relations, scatter_backend=config.scatter_backend)


class GraphEncoder(nn.Module):
    """The paper's F_G: layers of equation 1 over those of a level's relations that the switches leave on."""

    def __init__(self, config: FocalReasonerConfig, *, relations: tuple[str, ...]) -> None:
        super().__init__()
        used = [name for name in relations if config.graph_spec.is_used(name, config)]
        matrix = {name: index if config.use_edge_types else 0 for index, name in enumerate(used)}
        # The last entry is for padding, whose relation is -1.
        self.matrix_of_relation = [matrix.get(name, -1) for name in config.relations] + [-1]
        self.num_matrices = max(matrix.values()) + 1
        self.layers = nn.ModuleList(_graph_layer(config, self.num_matrices) for _ in range(config.num_graph_layers))

    def matrices_of(self, edges: Tensor) -> Tensor:
        """Give the weight matrix of each of [..., edges, 3], or -1 for padding and what is switched off."""
        return to_device(self.matrix_of_relation, edges.device)[edges[..., 2]]

    def forward(self, nodes: Tensor, query: Tensor, edges: Tensor, counts: EdgeCounts | None = None) -> States:
        """Update `nodes` [batch, options, nodes, d] by `query` [batch, options, d] and `edges` [..., edges, 3]."""
        neighbourhoods = Neighbourhoods.from_edges(
            torch.cat([edges[..., :2], self.matrices_of(edges)[..., None]], -1).flatten(0, 1),
            num_nodes=nodes.shape[2],
            num_relations=self.num_matrices,
            sizes=counts.by_matrix(self.matrix_of_relation) if counts else None,
        )
        states = [nodes]
        for layer in self.layers:
            states.append(layer(states[-1].flatten(0, 1), query.flatten(0, 1), neighbourhoods).view_as(nodes))
        return tuple(states)

    def gates(self, states: States, query: Tensor, edges: Tensor) -> tuple[Tensor, ...] | None:
        """Give each layer's gates [batch, options, edges], from the `states` that `forward` gave. 0 is for no edge."""
        matrices = self.matrices_of(edges)
        places = edges[..., 0].clamp(min=0) * self.num_matrices + matrices.clamp(min=0)
        layers = zip(self.layers, states, strict=False)
        by_node = [layer.gates(nodes, query) for layer, nodes in layers if isinstance(layer, GatedRelationalConv)]
        return tuple(gates.flatten(-2).gather(-1, places) * (matrices >= 0) for gates in by_node) or None


class SupergraphReasoner(nn.Module):
    """Levi nodes pass messages, each fact's three are joined into a supernode, and the supernodes pass messages."""

    def __init__(self, config: FocalReasonerConfig) -> None:
        super().__init__()
        width = config.encoder_config.hidden_size
        self.use_global_node = config.use_global_node
        self.negation = nn.Parameter(torch.empty(width))
        self.inside_facts = GraphEncoder(config, relations=config.graph_spec.node_relations)
        self.join = nn.Linear(3 * width, width)
        self.between_facts = GraphEncoder(config, relations=config.graph_spec.supernode_relations)
        self.reset_parameters()

    def reset_parameters(self) -> None:
        initialization.normal_(self.negation, std=0.1)

    def forward(self, nodes: Tensor, query: Tensor, graph: GraphBatch) -> tuple[States, States, Selection]:
        """Reason over the `nodes` [batch, options, nodes, d], given the question-option vector [batch, options, d].

        Returns the states of the nodes, those of the global node and the supernodes [batch, options, 1 + facts, d], and
        which of the latter are real.
        """
        nodes = nodes + graph.node_types[..., None].to(self.negation.dtype) * self.negation
        sizes = graph.sizes
        inside = self.inside_facts(nodes, query, graph.node_edges, sizes.node_edges if sizes else None)
        count = sizes.supernodes if sizes else None
        facts = Selection.of((graph.supernodes >= 0).any(-1), count)
        supernodes = facts.put(self.join(facts.take(fact_roles(inside[-1], graph.supernodes)).flatten(-2)))
        states = torch.cat([query[:, :, None], supernodes], 2)
        between = self.between_facts(states, query, graph.supernode_edges, sizes.supernode_edges if sizes else None)
        is_heard = nn.functional.pad(facts.mask, (1, 0), value=self.use_global_node)
        global_nodes = self.use_global_node * query.shape[0] * query.shape[1]
        return inside, between, Selection.of(is_heard, None if count is None else count + global_nodes)
