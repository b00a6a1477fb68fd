"""`--frozen_layers`: the lower part of the backbone, which training leaves as it is."""

from itertools import takewhile
from typing import Any

from torch import nn

from modeling_focal.base.backbone_families import backbone_family


def lower_weights(backbone: Any, count: int | None) -> dict[str, nn.Parameter]:
    """Give the weights of the embeddings and the first `count` layers, by name. A T5's layers are its encoder's."""
    if count is None:
        return {}
    stack, layers = next((pair for pair in backbone.named_modules() if isinstance(pair[1], nn.ModuleList)), ("", []))
    if not 0 <= count < len(layers):
        raise ValueError(f"--frozen_layers is {count}. Use 0 or more, and fewer than the backbone's {len(layers)}.")
    lower = dict(takewhile(lambda pair: not pair[0].startswith(f"{stack}.{count}."), backbone.named_parameters()))
    # If those trained, gradients would still have to pass through every frozen layer.
    feeding = tuple(f"{name}." for name in backbone_family(backbone.config).feeds_the_lowest_layers)
    return lower | {name: weight for name, weight in backbone.named_parameters() if name.startswith(feeding)}
