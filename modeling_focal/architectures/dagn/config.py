"""The config of DAGN."""

from typing import ClassVar

from ...base.papers import DAGN, PROGRESS
from ...graphs.config import GraphReasonerConfig
from .graph import DISCOURSE_1


class DagnConfig(GraphReasonerConfig):
    """DAGN's sizes and variants. The defaults are the original, and the other values are those of Men, Yi and Li.

    Args:
        num_graph_iterations: Rounds of message passing, which share their weights.
        sequence_block: What reads the tokens afterwards: `gru`, `lstm` (both bidirectional) or `transformer`.
        num_block_layers: That block's depth.
        num_block_heads: The attention heads of the `transformer` block.
        block_feed_forward_size: Its feed-forward width.
        pool_first_token: Pass the first token through a dense layer, tanh and dropout.
        use_unit_positions: Add an embedding of its unit's number to each token, before the units are summed.
        max_unit_positions: Later units share the last of these embeddings.
        use_connective_embeddings: Add an embedding of the connective to the messages on its edge.
    """

    model_type = "dagn"
    title = "DAGN"
    papers = (DAGN, PROGRESS)
    builder = DISCOURSE_1.name
    choices: ClassVar[dict[str, tuple[str, ...]]] = {
        **GraphReasonerConfig.choices,
        "sequence_block": ("gru", "lstm", "transformer"),
    }
    counts = (
        "num_graph_iterations",
        "num_block_layers",
        "num_block_heads",
        "block_feed_forward_size",
        "max_unit_positions",
    )

    num_graph_iterations: int = 2
    sequence_block: str = "gru"
    num_block_layers: int = 2
    num_block_heads: int = 4
    block_feed_forward_size: int = 1024
    pool_first_token: bool = False
    use_unit_positions: bool = False
    max_unit_positions: int = 128
    use_connective_embeddings: bool = False

    def check_values(self) -> None:
        super().check_values()
        is_attention = self.sequence_block == "transformer" and self.encoder_config is not None
        if is_attention and (width := self.encoder_config.hidden_size) % self.num_block_heads:
            raise ValueError(
                f"num_block_heads is {self.num_block_heads}. Use a divisor of the encoder's width, {width}."
            )
