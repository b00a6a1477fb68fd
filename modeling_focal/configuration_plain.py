"""The config of the baseline without a graph."""

from .configuration_base import ReasonerConfig


class PlainEncoderConfig(ReasonerConfig):
    """The plain model has no settings beyond those of `ReasonerConfig`."""

    model_type = "plain_encoder"
    title = "Plain encoder for multiple choice"
