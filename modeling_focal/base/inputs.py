"""What a head reads and returns."""

from dataclasses import dataclass, field, replace
from typing import Any

import torch
from torch import Tensor

from ..layers.pooling import span_means
from ..layers.selection import Selection, selected_first, take_rows
from .sizes import BatchSizes

# Values of `segment_ids`. A separator belongs to the text that it closes.
FIRST, CONTEXT, QUESTION, OPTION = range(4)
# Under `listed`, a view ends with its option's letter and the closing cue. The backbone reads those, and no head.
LETTER, CLOSING = 4, 5

# The columns of `chain_steps`, which has a row for each source of each step, and of `chain_claims`.
STEP_COLUMNS = (
    *("step", "source", "target"),  # The step's first row, and two vertices.
    *("kind", "source_negated", "negated", "quantifier", "form", "likeness"),
    *("word_start", "word_end"),  # The predicate's tokens.
    *("sentence_start", "sentence_end"),  # Characters of the passage, or -1 for a step from elsewhere.
)
CLAIM_COLUMNS = (
    *("object", "vertex"),  # Where the walks from the subject and from the root end, or -1.
    *("negated", "quantifier", "form", "is_verdict"),
    *("word_start", "word_end", "subject_start", "subject_end"),
)


class _Moves:
    def to(self: Any, *args: Any, **kwargs: Any) -> Any:
        """Move the tensors to a device. The hooks of a `device_map` call this."""
        return replace(self, **{name: v.to(*args, **kwargs) for name, v in vars(self).items() if hasattr(v, "to")})


@dataclass(frozen=True)
class OptionViews(_Moves):
    """The encoder's states as each option sees them: first token, context, question, option."""

    states: Tensor  # [batch, options, length, d]
    token_mask: Tensor  # [batch, options, length], all False for an option that is padding
    segment_ids: Tensor  # [batch, options, length]
    option_mask: Tensor  # [batch, options]
    embeddings: Tensor | None = None  # [batch, options, length, e] the tokens' vectors out of context, for chains
    sizes: BatchSizes | None = None  # None while the model is exported.
    output_attentions: bool = False  # These two say which `internals` the caller wants of the head.
    output_hidden_states: bool = False

    def tokens_of(self, *segments: int) -> Tensor:
        """Select the real tokens of these segments, as a mask [batch, options, length]."""
        return torch.stack([self.segment_ids == segment for segment in segments]).any(0) & self.token_mask

    def compact(self, *segments: int) -> tuple[Tensor, Selection]:
        """Give the states of these segments alone, [batch, options, most tokens, d], and those that are real."""
        counts = self.sizes.tokens_of(*segments) if self.sizes else None
        most, total = (None, None) if counts is None else (int(counts.max()), int(counts.sum()))
        order, real = selected_first(self.tokens_of(*segments), most=most)
        return take_rows(self.states, order), Selection.of(real, total)

    def span_means(self, spans: Tensor) -> Tensor:
        """Average the states in each of [batch, options, spans, 2] into [batch, options, spans, d]. Padding is zero."""
        return span_means(self.states, spans)


@dataclass(frozen=True)
class GraphBatch(_Moves):
    """One graph per option. Indices are local to that graph."""

    node_spans: Tensor  # [batch, options, nodes, 2] half-open token ranges, empty for padding
    node_types: Tensor  # [batch, options, nodes]
    node_edges: Tensor  # [batch, options, edges, 3] source, target, relation; -1 for padding
    supernodes: Tensor  # [batch, options, supernodes, 3] member nodes; -1 for none
    supernode_edges: Tensor  # as `node_edges`, over the global node (0) and the supernodes (from 1)
    chain_steps: Tensor | None = None  # [batch, options, rows, STEP_COLUMNS]; -1 for padding
    chain_claims: Tensor | None = None  # [batch, options, 1, CLAIM_COLUMNS]; -1 for an option without a claim
    sizes: BatchSizes | None = None


@dataclass(frozen=True)
class ChainOutput:
    """What the chain layer found for each option."""

    scores: Tensor  # [batch, options] of the best walk, over the floor
    soft_scores: Tensor | None = None  # In training: the same, summed over the automaton's states.
    order: Tensor | None = None  # In prediction: [batch, options, rows], each row's place on that walk from 1, or 0


@dataclass(frozen=True)
class HeadOutput:
    """A score per option. A `regulariser` is added to the loss, times the config's `regulariser_weight` or 1."""

    logits: Tensor  # [batch, options]
    regulariser: Tensor | None = None  # [batch]
    chain: ChainOutput | None = None
    internals: dict[str, Any] = field(default_factory=dict)  # Gates and states, by their names in `ReasonerOutput`.


# FSDP gathers the head's weights again when the backward pass reaches the head's outputs. In torch 2.11, it finds those
# only in a registered class.
torch.export.register_dataclass(ChainOutput)
torch.export.register_dataclass(HeadOutput)
