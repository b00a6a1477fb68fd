"""A model from outside the package: the fact graph with one more edge type, under a small head of its own."""

from collections.abc import Iterator, Sequence

import torch
from torch import nn

from modeling_focal import (
    Graph,
    GraphBatch,
    GraphReasonerConfig,
    HeadOutput,
    OptionViews,
    ParsedText,
    ReasonerForMultipleChoice,
    graph_spec,
    register_graph_builder,
)

FACTS = graph_spec("facts", 1)
NEXT = len(FACTS.relations)  # New relations are numbered after those that they extend.


@register_graph_builder("facts-in-order", extends=FACTS, supernode_relations=["next"])
class ReadingOrderBuilder:
    def build(self, context: ParsedText, question: ParsedText, options: Sequence[ParsedText]) -> Iterator[Graph]:
        """Link each fact to the one after it. These edges count the facts from 1, since 0 is the global node."""
        for graph in FACTS.builder().build(context, question, options):
            graph.supernode_edges.extend((fact, fact + 1, NEXT) for fact in range(1, len(graph.supernodes)))
            yield graph


class ReadingOrderConfig(GraphReasonerConfig):
    model_type = "reading_order"
    title = "Reading-order reasoner"
    builder = "facts-in-order"

    message_width: int = 32  # A field is saved with the model, and --config_overrides can set it.


class ReadingOrderHead(nn.Module):
    def __init__(self, config: ReadingOrderConfig) -> None:
        super().__init__()
        self.pair = nn.Linear(2 * config.encoder_config.hidden_size, config.message_width)
        self.relations = nn.Embedding(len(config.relations), config.message_width)
        self.score = nn.Linear(config.message_width, 1, bias=False)

    def forward(self, views: OptionViews, graph: GraphBatch) -> HeadOutput:
        """Score an option by the mean message on the edges between its graph's facts. Padding is -1 throughout."""
        nodes = views.span_means(graph.node_spans)  # [batch, options, nodes, d]
        roles = [nodes.take_along_dim(role.clamp(min=0), 2) * (role >= 0) for role in graph.supernodes.split(1, -1)]
        facts = torch.cat([views.states[:, :, :1], torch.stack(roles).mean(0)], 2)  # The global node comes first.
        source, target, relation = graph.supernode_edges.clamp(min=0).split(1, -1)
        ends = torch.cat([facts.take_along_dim(source, 2), facts.take_along_dim(target, 2)], -1)
        is_real = graph.supernode_edges[..., 2:] >= 0
        messages = torch.tanh(self.pair(ends) + self.relations(relation[..., 0])) * is_real
        return HeadOutput(self.score(messages.sum(2) / is_real.sum(2).clamp(min=1)).squeeze(-1))


class ReadingOrderForMultipleChoice(ReasonerForMultipleChoice):
    config_class = ReadingOrderConfig
    head_class = ReadingOrderHead
