"""How many tokens a model reads when it answers."""

import copy
from typing import Any

from ..base.backbone_families import backbone_family

# Attention's memory grows with the square of the length, so the default stops here. A backbone with relative positions
# states no limit, and holds a bias for every head and pair of tokens.
MOST_BY_DEFAULT, MOST_WITH_RELATIVE_POSITIONS = 8192, 2048


def with_max_length(processor: Any, config: Any, max_seq_length: int | None = None) -> Any:
    """Copy a processor, to keep `max_seq_length` tokens or, by default, as many as the backbone takes.

    A checkpoint's own length is the one that it was trained at, which is often short to save time.
    """
    limit = backbone_family(config.encoder_config).position_limit(config.encoder_config)
    if max_seq_length is not None:
        if limit is not None and max_seq_length > limit:
            raise ValueError(f"max_seq_length is {max_seq_length}, but the encoder takes {limit} tokens. Lower it.")
        if max_seq_length <= (specials := processor.tokenizer.num_special_tokens_to_add(pair=True)):
            raise ValueError(f"max_seq_length is {max_seq_length}, and the special tokens alone take {specials}.")
    most = MOST_WITH_RELATIVE_POSITIONS if limit is None else min(limit, MOST_BY_DEFAULT)
    changed = copy.copy(processor)
    changed.max_seq_length = max_seq_length or max(processor.max_seq_length, most)
    return changed
