"""What a head reads and returns."""

from dataclasses import dataclass

from torch import Tensor

from .layer_pooling import span_means

# Values of `segment_ids`. A separator belongs to the text that it closes.
FIRST, CONTEXT, QUESTION, OPTION = range(4)


@dataclass(frozen=True)
class OptionViews:
    """The encoder's states as each option sees them: first token, context, question, option."""

    states: Tensor  # [batch, options, length, d]
    token_mask: Tensor  # [batch, options, length], all False for an option that is padding
    segment_ids: Tensor  # [batch, options, length]
    option_mask: Tensor  # [batch, options]

    def tokens_of(self, *segments: int) -> Tensor:
        """Select the real tokens of these segments, as a mask [batch, options, length]."""
        return (self.segment_ids[..., None] == self.segment_ids.new_tensor(segments)).any(-1) & self.token_mask

    def span_means(self, spans: Tensor) -> Tensor:
        """Average the states in each of [batch, options, spans, 2] into [batch, options, spans, d]. Padding is zero."""
        return span_means(self.states, spans)


@dataclass(frozen=True)
class GraphBatch:
    """One graph per option. Indices are local to that graph."""

    node_spans: Tensor  # [batch, options, nodes, 2] half-open token ranges, empty for padding
    node_types: Tensor  # [batch, options, nodes]
    node_edges: Tensor  # [batch, options, edges, 3] source, target, relation; -1 for padding
    supernodes: Tensor  # [batch, options, supernodes, 3] member nodes; -1 for none
    supernode_edges: Tensor  # as `node_edges`, over the global node (0) and the supernodes (from 1)


@dataclass(frozen=True)
class HeadOutput:
    """A score per option. A `regulariser` is added to the loss, times the config's `regulariser_weight` or 1."""

    logits: Tensor  # [batch, options]
    regulariser: Tensor | None = None  # [batch]
