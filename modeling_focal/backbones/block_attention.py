"""Attention inside each of the sequences that lie end to end in one row, so that the row needs no padding."""

from collections.abc import Callable, Sequence
from typing import Any, Self

import torch
from torch import Tensor, nn

from .dropout import draw_mask, is_slow_to_drop


class BlockDiagonal(Tensor):
    """The mask [1, 1, tokens, tokens] of such a row, which holds only the blocks on its diagonal.

    An encoder hands its mask to `scaled_dot_product_attention`, and torch then lets the mask make the call, as it does
    for its own `CausalBias`. So the encoder's code runs as it is. Read in any other way, every entry is NaN.
    """

    blocks: list[Tensor]

    @classmethod
    def of(cls, masks: Tensor, lengths: Sequence[int]) -> Self:
        """Make it from the additive masks [sequences, 1, width, width] that the sequences have when they are padded."""
        whole = masks.new_full((), torch.nan).expand(1, 1, sum(lengths), sum(lengths)).as_subclass(cls)
        whole.blocks = [mask[None, :, :length, :length] for mask, length in zip(masks, lengths, strict=True)]
        return whole

    @classmethod
    def __torch_function__(cls, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func is nn.functional.scaled_dot_product_attention:
            return _attend_by_block(*args, **kwargs or {})
        if func in (Tensor.to, Tensor.detach):  # Device maps and activation checkpointing, which would lose the blocks.
            return args[0]
        with torch._C.DisableTorchFunctionSubclass():
            return func(*args, **kwargs or {})


def _attend_by_block(query: Tensor, key: Tensor, value: Tensor, attn_mask: BlockDiagonal, **settings: Any) -> Tensor:
    """Attend over [1, heads, tokens, d]. Tokens come before heads in memory, as the encoder's next step wants them."""
    lengths = [block.shape[-1] for block in attn_mask.blocks]
    parts = (
        [part.transpose(1, 2) for part in whole.transpose(1, 2).split(lengths, 1)] for whole in (query, key, value)
    )
    attended = [_attend(*inputs, **settings).transpose(1, 2) for inputs in zip(*parts, attn_mask.blocks, strict=True)]
    return torch.cat(attended, 1).transpose(1, 2)


def _attend(query: Tensor, key: Tensor, value: Tensor, mask: Tensor, **settings: Any) -> Tensor:
    rate, mask = settings.get("dropout_p", 0.0), mask.to(query.device)
    if not is_slow_to_drop(query, rate):
        return nn.functional.scaled_dot_product_attention(query, key, value, mask, **settings)
    scale = settings.get("scale") or query.shape[-1] ** -0.5
    weights = torch.baddbmm(mask[0], query.squeeze(0), key.squeeze(0).mT, alpha=scale).softmax(-1)
    kept, factor = draw_mask(weights.shape, rate)
    return ((weights * kept) @ value.squeeze(0) * factor)[None]
