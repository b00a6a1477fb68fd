"""DepReasoner (Men, Yi and Li, "On the Progress of Machine Logical Reasoning")."""

import torch
from torch import nn

from ...base.inputs import GraphBatch, HeadOutput, OptionViews
from ...layers.pooling import AttentionPooling, Score, span_means
from ...layers.rgcn import Neighbourhoods, RelationalConv
from ..base_model import ReasonerForMultipleChoice
from .config import DepReasonerConfig


class DependencyHead(nn.Module):
    """R-GCN layers over the words, then gated global attention pooling: sum_i softmax(gate(h_i)) tanh(F h_i)."""

    def __init__(self, config: DepReasonerConfig) -> None:
        super().__init__()
        width, self.num_relations = config.graph_width, len(config.relations)
        self.part_of_speech = nn.Embedding(len(config.graph_spec.node_types), config.pos_embedding_size)
        self.project = nn.Linear(config.encoder_config.hidden_size + config.pos_embedding_size, width)
        self.layers = nn.ModuleList(
            RelationalConv(
                width=width,
                num_relations=self.num_relations,
                num_bases=config.num_bases,
                scatter_backend=config.scatter_backend,
            )
            for _ in range(config.num_graph_layers)
        )
        self.features = nn.Linear(width, width)
        self.pool = AttentionPooling(width=width)
        self.dropout = nn.Dropout(config.head_dropout)
        self.score = Score(width)

    def forward(self, views: OptionViews, graph: GraphBatch) -> HeadOutput:
        words = torch.cat([span_means(views.states, graph.node_spans), self.part_of_speech(graph.node_types)], -1)
        states = [self.project(words)]
        counts = graph.sizes.node_edges if graph.sizes else None
        edges = Neighbourhoods.from_edges(
            graph.node_edges.flatten(0, 1),
            num_nodes=words.shape[2],
            num_relations=self.num_relations,
            sizes=counts.by_matrix(range(self.num_relations)) if counts else None,
        )
        for layer in self.layers:
            states.append(layer(states[-1].flatten(0, 1), edges).view_as(states[0]))
        nodes = states[-1]
        pooled = self.pool(nodes, graph.node_spans[..., 1] > 0, values=self.features(nodes).tanh())
        internals = {"node_states": tuple(states)} if views.output_hidden_states else {}
        return HeadOutput(self.score(self.dropout(pooled)).squeeze(-1), internals=internals)


class DepReasonerForMultipleChoice(ReasonerForMultipleChoice):
    """A pretrained encoder under the dependency graph of the context, the question and each option."""

    config_class = DepReasonerConfig
    head_class = DependencyHead
