"""The temperature that calibrates a model's probabilities."""

import torch
from torch import Tensor

from .losses import mask_padding

_NEAR = 2e-5  # Twice the gap between logits at which options count as tied.


def apply_temperature(logits: Tensor, present: Tensor, temperature: float) -> Tensor:
    """Divide logits [batch, options] by a temperature, and leave the same options best.

    Division alone would make a tie of two options that are close, or break one. So the least gaps stay as they are.
    """
    if temperature == 1:
        return logits
    logits = logits.to(torch.promote_types(logits.dtype, torch.float32))
    best = mask_padding(logits, present).amax(-1, keepdim=True)
    gaps = best - logits
    return best / temperature - torch.where(gaps < _NEAR, gaps, (gaps / temperature).clamp(min=_NEAR))
