"""`--frozen_layers`: the lower part of the backbone, which training leaves as it is."""

from itertools import takewhile

from torch import nn


def lower_weights(backbone: nn.Module, count: int | None) -> dict[str, nn.Parameter]:
    """Give the weights of the embeddings and the first `count` layers, by name. A T5's layers are its encoder's."""
    if count is None:
        return {}
    stack, layers = next((pair for pair in backbone.named_modules() if isinstance(pair[1], nn.ModuleList)), ("", []))
    if not 0 <= count < len(layers):
        raise ValueError(f"--frozen_layers is {count}. Use 0 or more, and fewer than the backbone's {len(layers)}.")
    return dict(takewhile(lambda pair: not pair[0].startswith(f"{stack}.{count}."), backbone.named_parameters()))
