"""The least time that the encoder can take: its arithmetic on real tokens, at this device's matrix rate."""

from time import perf_counter
from typing import Any

import torch
from contenders import Features

from modeling_focal.base.inputs import CONTEXT, QUESTION


def row_lengths(features: Features, *, is_shared: bool) -> list[int]:
    views = [row["segment_ids"] for row in features]
    if not is_shared:
        return [len(view) for options in views for view in options]
    return [len(first) + sum(s not in (CONTEXT, QUESTION) for view in rest for s in view) for first, *rest in views]


def forward_operations(config: Any, lengths: list[int]) -> int:
    """Count the multiplications and additions of the linear layers and of attention.

    Training takes three times as many.
    """
    width = config.hidden_size
    weights = 4 * width**2 + 2 * width * getattr(config, "intermediate_size", 4 * width)
    return config.num_hidden_layers * sum(2 * length * (weights + 2 * length * width) for length in lengths)


def matrix_rate(config: Any, device: str, dtype: torch.dtype) -> float:
    """Measure the operations a second, at best, on a product of the feed-forward layer's shape."""
    tokens, width = 4096 if device == "cpu" else 32768, config.hidden_size
    left, right = (torch.randn(shape, device=device, dtype=dtype) for shape in [(tokens, width), (width, 4 * width)])
    result, seconds = left @ right, []
    for _ in range(10):
        start = perf_counter()
        torch.mm(left, right, out=result)[0, 0].item()  # Reading a value waits for the device.
        seconds.append(perf_counter() - start)
    return 2 * tokens * width * 4 * width / min(seconds)
