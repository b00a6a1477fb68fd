"""The parts of a backbone that half precision would spoil, and that therefore work in fp32."""

from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch
from torch import Tensor, nn
from transformers.pytorch_utils import Conv1D

from ..base.backbone_families import backbone_family
from ..layers.pooling import linear_in_fp32


class Fp32Linear(nn.Linear):
    """A layer whose weights stay in fp32 among others in half precision."""

    def forward(self, input: Tensor) -> Tensor:
        output = linear_in_fp32(input, self.weight)
        return (output if self.bias is None else output + self.bias).to(input.dtype)


class Fp32Conv1D(Conv1D):
    """The same for GPT-2, which stores its matrices transposed."""

    def forward(self, x: Tensor) -> Tensor:
        return (linear_in_fp32(x, self.weight.T) + self.bias).to(x.dtype)


class WideRangeLinear(nn.Linear):
    """A layer whose outputs may pass fp16's largest number, 65,504. bfloat16 has the range for them."""

    def forward(self, input: Tensor) -> Tensor:
        return linear_in_fp32(input, self.weight) if _is_casting_to_fp16(input.device) else super().forward(input)


def keep_in_fp32(backbone: nn.Module, names: Iterable[str]) -> None:
    """Give the backbone's layers with these names weights in fp32, and make them compute in it."""
    for layer in map(backbone.get_submodule, names):
        layer.float().__class__ = Fp32Conv1D if isinstance(layer, Conv1D) else Fp32Linear


def guard_against_overflow(backbone: Any) -> None:
    """Keep T5's large outputs out of fp16, and refuse fp16 weights where no single layer is at fault."""
    if backbone.dtype == torch.float16 and backbone_family(backbone.config).overflows_fp16:
        raise ValueError(f"{backbone.config.model_type} overflows in float16. Use --dtype bfloat16 or float32.")
    for name, layer in backbone.named_modules():
        if type(layer) is nn.Linear and name.endswith("DenseReluDense.wo"):
            layer.__class__ = WideRangeLinear


def within_range(backbone_config: Any, device: torch.device) -> AbstractContextManager[Any]:
    """Switch fp16 autocast off around a backbone that overflows in it."""
    overflows = backbone_family(backbone_config).overflows_fp16 and _is_casting_to_fp16(device)
    return torch.autocast(device.type, enabled=False) if overflows else nullcontext()


def _is_casting_to_fp16(device: torch.device) -> bool:
    is_casting = torch.amp.is_autocast_available(device.type) and torch.is_autocast_enabled(device.type)
    return is_casting and torch.get_autocast_dtype(device.type) == torch.float16
