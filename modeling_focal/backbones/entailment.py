"""A backbone's own entailment classifier, from whose logit each option starts."""

from typing import Any

from torch import Tensor, nn
from transformers.activations import get_activation

from ..base.backbone_families import backbone_family
from ..layers.pooling import Score, masked_mean


class Entailment(nn.Module):
    """How surely the passage entails the question and the option, by the layers of a model for sentence pairs.

    Of the last layer, only the row for entailment is kept, or the one row of a model with a single score. Its bias
    would be the same for every option.
    """

    def __init__(self, config: Any) -> None:
        super().__init__()
        parts, width = backbone_family(config).classifier, config.hidden_size
        assert parts is not None
        self.takes_the_mean = getattr(config, "classifier_pooling", None) == "mean"
        self.hidden = nn.Linear(width, width, bias=getattr(config, "classifier_bias", True))
        self.activation = get_activation(getattr(config, parts.activation, parts.activation))
        self.norm = nn.LayerNorm(width, eps=config.norm_eps, bias=config.norm_bias) if parts.norm else nn.Identity()
        self.score = Score(width)

    def forward(self, states: Tensor, token_mask: Tensor) -> Tensor:
        """Turn the views' states [batch, options, length, d] into logits [batch, options]."""
        pooled = masked_mean(states, token_mask.to(states.device)) if self.takes_the_mean else states[:, :, 0]
        return self.score(self.norm(self.activation(self.hidden(pooled)))).squeeze(-1)
