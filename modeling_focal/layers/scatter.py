"""Grouped sums, means and maxima, on torch-scatter or on native torch."""

from functools import cache
from types import ModuleType

import torch
from torch import Tensor


@cache
def _torch_scatter() -> ModuleType | None:
    try:
        import torch_scatter
    except (ImportError, OSError, RuntimeError):  # The last two: it was built for another torch, or another CUDA.
        return None
    return torch_scatter


def resolve_backend(backend: str) -> str:
    """Turn `auto` into `torch_scatter` or `native`, and refuse a back end that cannot run here."""
    if backend == "auto":
        return "torch_scatter" if _torch_scatter() else "native"
    if backend == "torch_scatter" and not _torch_scatter():
        raise ImportError(
            "scatter_backend is 'torch_scatter', which does not import. Build it for your torch with "
            "`pip install --no-build-isolation torch-scatter`, or pass scatter_backend='native'."
        )
    return backend


def scatter_sum(values: Tensor, group: Tensor, size: int, *, backend: str) -> Tensor:
    """Sum the rows of `values` [rows, d] by `group` [rows] into [size, d]."""
    if backend == "torch_scatter" and (library := _torch_scatter()):
        return library.scatter_sum(values, group, dim=0, dim_size=size)
    return values.new_zeros(size, values.shape[-1]).index_add(0, group, values)


def scatter_mean(values: Tensor, group: Tensor, size: int, *, backend: str) -> Tensor:
    """Average the rows of `values` [rows, d] by `group` [rows] into [size, d]. An empty group gives zero."""
    if backend == "torch_scatter" and (library := _torch_scatter()):
        return library.scatter_mean(values, group, dim=0, dim_size=size)
    counts = scatter_sum(torch.ones_like(values[:, :1]), group, size, backend=backend)
    return scatter_sum(values, group, size, backend=backend) / counts.clamp(min=1)


def scatter_argmax(values: Tensor, group: Tensor, size: int, *, backend: str) -> Tensor:
    """Find the row of `values` [rows, d] with each group's largest value, per column: [size, d].

    An empty group gives the number of rows.
    """
    values, rows = values.detach(), values.shape[0]
    if backend == "torch_scatter" and (library := _torch_scatter()):
        return library.scatter_max(values, group, dim=0, dim_size=size)[1]
    index = group[:, None].expand_as(values)
    largest = values.new_full((size, values.shape[1]), -torch.inf).scatter_reduce(0, index, values, "amax")
    numbers = torch.where(values == largest[group], torch.arange(rows, device=values.device)[:, None], rows)
    return index.new_full((size, values.shape[1]), rows).scatter_reduce(0, index, numbers, "amin")
