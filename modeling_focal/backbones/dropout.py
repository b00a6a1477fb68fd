"""Dropout whose masks are cheap to draw on a CPU, where torch's own draw takes a tenth of a training step."""

import numpy as np
import torch
from torch import Tensor, nn

_LEVELS = 2**16  # Each element gets 16 random bits, so the rate is rounded to a multiple of 1 / 65,536.


def is_slow_to_drop(values: Tensor, rate: float) -> bool:
    """Tell whether dropout on these values needs `draw_mask`. An accelerator and a compiler have fast ones."""
    return 0 < round(rate * _LEVELS) < _LEVELS and values.device.type == "cpu" and not torch.compiler.is_compiling()


def draw_mask(shape: torch.Size, rate: float) -> tuple[Tensor, float]:
    """Draw a byte for each element, 1 to keep it, and give the factor that restores the mean.

    The seed comes from torch's generator, so a resumed run and activation checkpointing draw the same masks again.
    """
    count, threshold = shape.numel(), round(rate * _LEVELS)
    bits = np.random.SFC64(int(torch.randint(2**62, (), device="cpu"))).random_raw(count // 4 + 1)
    kept = bits.view(np.uint16)[:count] >= threshold
    return torch.from_numpy(kept.view(np.uint8)).view(shape), _LEVELS / (_LEVELS - threshold)


class Dropout(nn.Dropout):
    """`nn.Dropout`, with the masks of `draw_mask` where those are faster."""

    def forward(self, input: Tensor) -> Tensor:
        if not (self.training and is_slow_to_drop(input, self.p)):
            return super().forward(input)
        kept, factor = draw_mask(input.shape, self.p)
        return (input * kept).mul_(factor)


def use_cheap_dropout(backbone: nn.Module) -> None:
    """Turn each of a backbone's dropout layers into a `Dropout`."""
    for module in backbone.modules():
        if type(module) is nn.Dropout:
            module.__class__ = Dropout
