"""The sizes of a batch, kept on the host, so that `forward` need not wait for the device to learn them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor

from .packing import Packing

_SEGMENTS = 6  # The values that `segment_ids` takes.
OWN_SEGMENTS = (0, 3)  # The first token and the option, which each option has for itself under `shared`.
_MEASURED = (
    *("attention_mask", "segment_ids", "option_mask", "option_places"),
    *("node_edges", "supernodes", "supernode_edges", "chain_steps"),
)


@dataclass(frozen=True)
class EdgeCounts:
    """By relation, in a batch: its edges, and the nodes at which those end."""

    edges: list[int]
    targets: list[int]

    @classmethod
    def of(cls, edges: np.ndarray) -> Self:
        """Count in [batch, options, edges, 3]."""
        question, option, _ = places = (edges[..., 2] >= 0).nonzero()
        _, target, relation = edges[places].T
        shape = (*edges.shape[:2], target.max(initial=0) + 1, relation.max(initial=0) + 1)
        heard = np.unique(np.ravel_multi_index((question, option, target, relation), shape)) % shape[-1]
        return cls(np.bincount(relation).tolist(), np.bincount(heard).tolist())

    def by_matrix(self, matrices: Sequence[int]) -> tuple[int, list[int]]:
        """Give the edges in all, and each weight matrix's targets, given each relation's matrix, or -1 for none.

        A node counts once for each relation, also where several share a matrix.
        """
        total, targets = 0, [0] * (max(matrices) + 1)
        for relation, (edges, heard) in enumerate(zip(self.edges, self.targets, strict=True)):
            if matrices[relation] >= 0:
                total += edges
                targets[matrices[relation]] += heard
        return total, targets


@dataclass(frozen=True, eq=False)
class BatchSizes:
    """How much of each of a batch's tensors is not padding. It holds only while those tensors stay as they are."""

    option_counts: np.ndarray  # [batch]
    free_options: np.ndarray  # [batch] those that may change places in a language model's prompt
    segment_lengths: np.ndarray  # [batch, options, segments] the real tokens of each segment
    view_ends: np.ndarray  # [batch, options] the place after each view's last real token
    packed_views: Packing  # The plans for packed rows, under `separate` and under `shared`.
    packed_questions: Packing
    marks: list[int]  # The edges' graph checksums. The code in stored checkpoints reads them by this name.
    node_edges: EdgeCounts | None
    supernode_edges: EdgeCounts | None
    supernodes: int | None
    chain_steps: np.ndarray | None  # [batch, options]
    first_with_same_steps: np.ndarray | None  # [batch, options] the first option that has this option's steps

    @classmethod
    def of(cls, batch: Mapping[str, Any]) -> Self:
        """Measure a batch of arrays or tensors. If those are on a device, this waits for it."""
        found = {name: torch.as_tensor(batch[name]).cpu().numpy() for name in _MEASURED if batch.get(name) is not None}
        real = found["attention_mask"] != 0
        present = found.get("option_mask", real.any(-1)) != 0
        real &= present[..., None]
        edges, steps = [found.get(name) for name in ("node_edges", "supernode_edges")], found.get("chain_steps")
        node_edges, supernode_edges = (None if each is None else EdgeCounts.of(each) for each in edges)
        lengths = np.stack([(real & (found["segment_ids"] == n)).sum(-1) for n in range(_SEGMENTS)], -1)
        ends = (real * np.arange(1, real.shape[-1] + 1)).max(-1)
        return cls(
            option_counts=present.sum(1),
            free_options=(found.get("option_places", np.zeros((*present.shape, 1)))[..., -1] > 0).sum(1),
            segment_lengths=lengths,
            view_ends=ends,
            packed_views=Packing.of(ends.flatten().tolist()),
            packed_questions=Packing.of(question_lengths(lengths, OWN_SEGMENTS)),
            marks=[] if edges[0] is None else np.unique(edges[0][..., -1:, 1]).tolist(),
            node_edges=node_edges,
            supernode_edges=supernode_edges,
            supernodes=int((found["supernodes"] >= 0).any(-1).sum()) if "supernodes" in found else None,
            chain_steps=None if steps is None else (steps[..., 0] >= 0).sum(-1),
            first_with_same_steps=None if steps is None else _first_alike(steps),
        )

    def tokens_of(self, *segments: int) -> np.ndarray:
        """Count each view's real tokens in these segments: [batch, options]."""
        return self.segment_lengths[..., list(segments)].sum(-1)

    def to(self, *args: Any, **kwargs: Any) -> Self:
        """Stay on the host when the rest of the batch is moved."""
        return self


def question_lengths(segment_lengths: np.ndarray, own: tuple[int, ...]) -> list[int]:
    """Count the tokens of each question's one row: its first view, and the `own` segments of the others."""
    return (segment_lengths[:, 0].sum(-1) + segment_lengths[:, 1:, list(own)].sum((1, 2))).tolist()


def _first_alike(steps: np.ndarray) -> np.ndarray:
    by_question = ([option.tobytes() for option in question] for question in steps)
    return np.array([[options.index(option) for option in options] for options in by_question])


def to_device(values: Any, device: torch.device) -> Tensor:
    """Copy whole numbers from the host to a device. A blocking copy would first wait for all that is queued there."""
    return torch.as_tensor(values, dtype=torch.long, device="cpu").to(device, non_blocking=True)
