"""The baseline without a graph."""

from torch import nn

from ...base.inputs import OPTION, GraphBatch, HeadOutput, OptionViews
from ...layers.pooling import Score, masked_mean
from ..base_model import ReasonerForMultipleChoice
from .config import PlainEncoderConfig


class PlainHead(nn.Module):
    """A score that is linear in the first token's state, or in the mean of the option's."""

    def __init__(self, config: PlainEncoderConfig) -> None:
        super().__init__()
        # Under `listed`, the first token is the same for every option.
        self.pooling = "mean" if config.option_encoding == "listed" else config.pooling
        self.dropout = nn.Dropout(config.head_dropout)
        self.score = Score(config.encoder_config.hidden_size)

    def forward(self, views: OptionViews, graph: GraphBatch | None) -> HeadOutput:
        pooled = masked_mean(views.states, views.tokens_of(OPTION)) if self.pooling == "mean" else views.states[:, :, 0]
        return HeadOutput(self.score(self.dropout(pooled)).squeeze(-1))


class PlainEncoderForMultipleChoice(ReasonerForMultipleChoice):
    """A pretrained encoder and a linear score, on the same data path as the graph models."""

    config_class = PlainEncoderConfig
    head_class = PlainHead
