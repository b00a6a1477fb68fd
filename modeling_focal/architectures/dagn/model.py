"""DAGN (Huang, Fang, Cao, Wang and Liang, NAACL 2021), with the variants of Men, Yi and Li."""

import torch
from torch import nn

from ...base.inputs import CONTEXT, OPTION, QUESTION, GraphBatch, HeadOutput, OptionViews
from ...layers.pooling import AttentionPooling, Score
from ..base_model import ReasonerForMultipleChoice
from .config import DagnConfig
from .discourse import DiscourseReasoner
from .sequence import ResidualRecurrent, TransformerBlock


class DagnHead(nn.Module):
    """Discourse units pass messages and are added back to their tokens, which a sequence block then reads."""

    def __init__(self, config: DagnConfig) -> None:
        super().__init__()
        width = config.encoder_config.hidden_size
        self.discourse = DiscourseReasoner(config)
        self.norm = nn.LayerNorm(width)
        self.block = _sequence_block(config)
        self.pool_context = AttentionPooling(width=width)
        self.pool_question_option = AttentionPooling(width=width)
        pooler = [nn.Linear(width, width), nn.Tanh(), nn.Dropout(config.head_dropout)]
        self.first_token = nn.Sequential(*pooler) if config.pool_first_token else nn.Identity()
        self.dropout = nn.Dropout(config.head_dropout)
        # A bias in the last two layers would be the same for every option.
        self.hidden = nn.Sequential(nn.Linear(3 * width, width), nn.GELU(), nn.LayerNorm(width, bias=False))
        self.score = Score(width)

    def forward(self, views: OptionViews, graph: GraphBatch) -> HeadOutput:
        tokens = self.norm(views.states + self.discourse(views.states, graph))
        tokens = self.block(tokens.flatten(0, 1), views.token_mask.flatten(0, 1)).view_as(tokens)
        pooled = [
            self.pool_context(tokens, views.tokens_of(CONTEXT)),
            self.pool_question_option(tokens, views.tokens_of(QUESTION, OPTION)),
            self.first_token(tokens[:, :, 0]),
        ]
        return HeadOutput(self.score(self.hidden(self.dropout(torch.cat(pooled, -1)))).squeeze(-1))


def _sequence_block(config: DagnConfig) -> nn.Module:
    width, num_layers = config.encoder_config.hidden_size, config.num_block_layers
    if config.sequence_block != "transformer":
        return ResidualRecurrent(cell=config.sequence_block, width=width, num_layers=num_layers)
    return TransformerBlock(
        width=width,
        num_layers=num_layers,
        num_heads=config.num_block_heads,
        feed_forward_size=config.block_feed_forward_size,
        dropout=config.head_dropout,
    )


class DagnForMultipleChoice(ReasonerForMultipleChoice):
    """A pretrained encoder under a chain of the discourse units in the context, the question and each option."""

    config_class = DagnConfig
    head_class = DagnHead
