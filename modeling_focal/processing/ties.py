"""Which options a model cannot tell apart."""

from collections.abc import Sequence

# Two options with the same tokens can differ by rounding, with their place in a row and with the batch.
_SAME = 1 - 1e-5


def is_above(score: float, other: float) -> bool:
    """Say whether one probability is higher than another by more than rounding."""
    return score * _SAME > other


def best_options(scores: Sequence[float]) -> list[int]:
    """List the options that share the highest probability."""
    top = max(scores)
    return [option for option, score in enumerate(scores) if not is_above(top, score)]
