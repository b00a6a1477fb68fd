"""The config of the baseline without a graph."""

from typing import ClassVar

from ...base.config import ReasonerConfig


class PlainEncoderConfig(ReasonerConfig):
    """The settings of `ReasonerConfig`, and what is scored.

    Args:
        pooling: `first` (the first token's state) or `mean` (the mean of the option's states). RoBERTa's first token
            says little of the option before training, and a run that scores it can stay at chance.
    """

    model_type = "plain_encoder"
    title = "Plain encoder for multiple choice"
    choices: ClassVar[dict[str, tuple[str, ...]]] = {**ReasonerConfig.choices, "pooling": ("first", "mean")}

    pooling: str = "first"
