"""Taking the real entries out of padded tensors.

Each count that is None is read from the device, which makes the host wait, and is what `torch.export` traces.
"""

from dataclasses import dataclass
from typing import Any, Self

import torch
from torch import Tensor


def masked_indices(mask: Tensor, count: int | None) -> Tensor:
    """List, in order, the `count` places that a boolean mask selects when it is flattened."""
    if count is None:
        return mask.flatten().nonzero()[:, 0]
    return torch.argsort(~mask.flatten(), stable=True)[:count]


def real_edges(edges: Tensor, count: int | None, *, num_nodes: int) -> tuple[Tensor, Tensor, Tensor]:
    """Give source, target and relation of the real ones of [graphs, edges, 3], with nodes numbered across the batch."""
    places = masked_indices(edges[..., 2] >= 0, count)
    source, target, relation = edges.flatten(0, 1)[places].unbind(-1)
    first_node = places // edges.shape[1] * num_nodes
    return first_node + source, first_node + target, relation


@dataclass(frozen=True)
class Selection:
    """The entries that a mask selects, for a layer that treats each alone and so need not see the padding."""

    mask: Tensor
    places: Tensor

    @classmethod
    def of(cls, mask: Tensor, count: int | None = None) -> Self:
        return cls(mask, masked_indices(mask, count))

    def take(self, values: Tensor) -> Tensor:
        """Gather [*mask's shape, ...] into [selected, ...]."""
        return values.flatten(0, self.mask.dim() - 1).index_select(0, self.places)

    def put(self, values: Tensor) -> Tensor:
        """Spread [selected, d] over [*mask's shape, d], with zeros for the padding."""
        spread = values.new_zeros(self.mask.numel(), values.shape[-1]).index_put((self.places,), values)
        return spread.view(*self.mask.shape, values.shape[-1])


def take_rows(states: Tensor, index: Tensor) -> Tensor:
    """Take the rows [..., picks] of [..., length, d], copying whole rows, which `gather` would not."""
    length, width = states.shape[-2:]
    flat_index = index.flatten(0, -2)
    starts = torch.arange(flat_index.shape[0], device=index.device)[:, None] * length
    return states.reshape(-1, width).index_select(0, (flat_index + starts).flatten()).view(*index.shape, width)


def selected_first(mask: Tensor, ranks: Tensor | None = None, *, most: int | None = None) -> tuple[Tensor, Tensor]:
    """List the positions that a boolean [..., length] selects as [..., most selected], and which are real.

    They keep their order, except that those of a lower rank come first.
    """
    length = mask.shape[-1]
    # A view has two tokens or more. Saying so lets `torch.export` trace through a size that depends on the data.
    count: Any = mask.sum(-1).max().clamp(min=2).item() if most is None else max(most, 2)
    torch._check(count >= 2)
    torch._check(count <= length)
    positions = torch.arange(length, device=mask.device)
    places = positions if ranks is None else positions + length * ranks
    order = torch.argsort(torch.where(mask, places, positions + 2**40)).narrow(-1, 0, count)
    return order, mask.gather(-1, order)
