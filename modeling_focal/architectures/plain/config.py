"""The config of the baseline without a graph."""

from typing import Any, ClassVar

from ...base.compatibility import PLAIN_FORMER_DEFAULTS
from ...base.config import ReasonerConfig


class PlainEncoderConfig(ReasonerConfig):
    """The settings of `ReasonerConfig`, and what is scored.

    Args:
        pooling: `mean` (the mean of the option's states) or `first` (the first token's state). RoBERTa's first token
            says little of the option before training, and a run that scores it can stay at chance.
    """

    model_type = "plain_encoder"
    title = "Plain encoder for multiple choice"
    choices: ClassVar[dict[str, tuple[str, ...]]] = {**ReasonerConfig.choices, "pooling": ("first", "mean")}
    former_defaults: ClassVar[dict[str, Any]] = PLAIN_FORMER_DEFAULTS

    pooling: str = "mean"
