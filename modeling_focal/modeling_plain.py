"""The baseline without a graph."""

from torch import nn

from .configuration_plain import PlainEncoderConfig
from .modeling_base import ReasonerForMultipleChoice
from .modeling_inputs import GraphBatch, HeadOutput, OptionViews


class PlainHead(nn.Module):
    """A score that is linear in the first token's state."""

    def __init__(self, config: PlainEncoderConfig) -> None:
        super().__init__()
        self.dropout = nn.Dropout(config.head_dropout)
        self.score = nn.Linear(config.encoder_config.hidden_size, 1, bias=False)

    def forward(self, views: OptionViews, graph: GraphBatch | None) -> HeadOutput:
        return HeadOutput(self.score(self.dropout(views.states[:, :, 0])).squeeze(-1))


class PlainEncoderForMultipleChoice(ReasonerForMultipleChoice):
    """A pretrained encoder and a linear score, on the same data path as the graph models."""

    config_class = PlainEncoderConfig
    head_class = PlainHead
