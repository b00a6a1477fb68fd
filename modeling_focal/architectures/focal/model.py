"""Focal Reasoner (Ouyang, Zhang and Zhao, AAAI 2024)."""

import math
from typing import Any

import torch
from torch import nn
from transformers import initialization

from ...base.inputs import FIRST, OPTION, QUESTION, GraphBatch, HeadOutput, OptionViews
from ...base.losses import Targets
from ...chains.layer import ChainLayer
from ...layers.fusion import GraphFusion
from ...layers.interaction import OptionInteraction
from ...layers.pooling import Score, masked_mean, span_means
from ...layers.regulariser import fact_regulariser
from ..base_model import ReasonerForMultipleChoice
from .config import FocalReasonerConfig
from .reach import ReachEmbedding
from .supergraph import SupergraphReasoner, fact_roles

# Of the chain's loss. The rest is on its soft scores, which can find states that the best walk does not yet use.
BEST_WALK_SHARE = 0.2


class FocalHead(nn.Module):
    """Graph reasoning, fusion, option interaction and the fact regulariser, and beside those the chain layer."""

    def __init__(self, config: FocalReasonerConfig) -> None:
        super().__init__()
        width = config.encoder_config.hidden_size
        self.regulariser_reduction = config.regulariser_reduction
        # Stored checkpoints know these weights by this name.
        self.marks = ReachEmbedding(width=width, hops=config.reach_hops) if config.reach_hops else None
        self.supergraph = SupergraphReasoner(config)
        num_heads = math.gcd(width, config.encoder_config.num_attention_heads)
        self.fusion = GraphFusion(width=width, num_heads=num_heads, starts_at_zero=config.fusion_starts_at_zero)
        self.interaction = None
        if config.option_interaction != "none":
            self.interaction = OptionInteraction(width=width, num_options=config.required_option_count)
        self.dropout = nn.Dropout(config.head_dropout)
        self.score = Score(width if self.interaction is None else 2 * width)
        self.chains = ChainLayer(config) if config.use_chains else None

    def forward(self, views: OptionViews, graph: GraphBatch) -> HeadOutput:
        nodes = span_means(views.states, graph.node_spans)
        question_option, asked = views.compact(QUESTION, OPTION)
        start = nodes
        if self.marks is not None:
            is_used = self.supergraph.inside_facts.matrices_of(graph.node_edges) >= 0
            start = nodes + self.marks(graph, is_used, views.segment_ids)
        query = masked_mean(question_option, asked.mask)
        inside, between, heard = self.supergraph(start, query, graph)

        # H is pooled over the option's own tokens, and fusion treats each token alone, so it needs no others.
        option, own = views.compact(FIRST, OPTION)
        pooled = [masked_mean(self.fusion(option, own, between[-1], heard), own.mask)]
        if self.interaction is not None:
            pooled.append(masked_mean(self.interaction(question_option, asked), asked.mask))
        logits = self.score(self.dropout(torch.cat(pooled, -1))).squeeze(-1)
        chain = None
        if self.chains is not None:
            chain = self.chains(views, graph)
            logits = logits + (self.chains.weight * chain.scores).to(logits.dtype)

        regulariser = fact_regulariser(
            fact_roles(nodes, graph.supernodes),
            (graph.supernodes >= 0).all(-1),
            views.option_mask,
            reduction=self.regulariser_reduction,
        )
        internals: dict[str, Any] = {}
        if views.output_hidden_states:
            internals |= {"node_states": inside, "supernode_states": between}
        if views.output_attentions:
            is_fused = views.tokens_of(FIRST, OPTION)[:, :, None, :, None]
            internals |= {
                "node_gates": self.supergraph.inside_facts.gates(inside, query, graph.node_edges),
                "supernode_gates": self.supergraph.between_facts.gates(between, query, graph.supernode_edges),
                "fusion_attentions": self.fusion.attentions(views.states, between[-1], heard) * is_fused,
            }
        return HeadOutput(logits, regulariser, chain, internals)


class FocalReasonerForMultipleChoice(ReasonerForMultipleChoice):
    """A pretrained encoder under a supergraph of the facts in the context, the question and each option."""

    config_class = FocalReasonerConfig
    head_class = FocalHead

    def silence_head(self) -> None:
        super().silence_head()
        if (chains := getattr(self.head, "chains", None)) is not None:
            initialization.zeros_(chains.weight)

    def losses(self, head: HeadOutput, targets: Targets) -> dict[str, Any]:
        """Add a loss on the chains' scores alone, so that the encoder's shortcuts cannot starve that layer."""
        losses = super().losses(head, targets)
        if head.chain is None:
            return losses
        scores = head.chain.scores if head.chain.soft_scores is None else head.chain.soft_scores
        loss = torch.lerp(targets.cross_entropy(scores), targets.cross_entropy(head.chain.scores), BEST_WALK_SHARE)
        return losses | {"loss": losses["loss"] + loss, "chain_loss": loss}
