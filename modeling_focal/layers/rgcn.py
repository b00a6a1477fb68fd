"""Relational graph convolution, and its gated form, equation 1."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from transformers import initialization

from .scatter import resolve_backend, scatter_mean, scatter_sum
from .selection import masked_indices, real_edges


@dataclass(frozen=True)
class Neighbourhoods:
    """A batch's edges, grouped into the sets N_r(i) that are not empty. Nodes are numbered across the batch."""

    source: Tensor  # [edges]
    relation: Tensor  # [edges]
    group: Tensor  # [edges] the set that each edge belongs to
    target: Tensor  # [sets] the node i of each set; the sets are sorted by r
    sets_per_relation: list[int]

    @classmethod
    def from_edges(
        cls, edges: Tensor, *, num_nodes: int, num_relations: int, sizes: tuple[int, Sequence[int]] | None = None
    ) -> "Neighbourhoods":
        """Group the edges into sets.

        `edges` is [graphs, edges, 3]: source, target and relation. A negative relation is no edge. `sizes` is the
        number of edges, and of each relation's sets. The last of those may be too high, and then empty sets fill up.
        """
        total = edges.shape[0] * num_nodes
        source, target, relation = real_edges(edges, sizes[0] if sizes else None, num_nodes=num_nodes)
        slot = relation * total + target
        exists = slot.new_zeros(num_relations * total).scatter(0, slot, torch.ones_like(slot))
        group = exists.cumsum(0)[slot] - 1
        if sizes:
            counts = [min(count, total) for count in sizes[1]]
            targets = masked_indices(exists > 0, sum(counts)) % total
        else:  # `torch.export` can follow the size of each `nonzero`, but not a list of counts.
            rows = [row.nonzero()[:, 0] for row in exists.view(num_relations, total).unbind()]
            targets, counts = torch.cat(rows), [row.shape[0] for row in rows]
        return cls(source, relation, group, targets, counts)


def _means_in_one_pass(nodes: Tensor, gate: Tensor | None, edges: Neighbourhoods) -> Tensor:
    """Average each set's gated sources, without the copy of a state for each edge that a CPU is slow to make."""
    order, sizes = edges.group.argsort(stable=True), edges.group.bincount(minlength=edges.target.shape[0])
    shares = ((1 if gate is None else gate) / sizes[edges.group])[order].to(nodes.dtype)
    starts = sizes.cumsum(0) - sizes
    return nn.functional.embedding_bag(edges.source[order], nodes, starts, mode="sum", per_sample_weights=shares)


class RelationalConv(nn.Module):
    """h_i' = ReLU(sum_r sum_{j in N_r(i)} W_r h_j / |N_r(i)|). With `num_bases`, W_r = sum_b a_rb V_b.

    Each set is averaged before it meets W_r, so the matrix work grows with the sets that exist: not with
    edges, padding, or nodes times relations.
    """

    def __init__(
        self, *, width: int, num_relations: int, num_bases: int | None = None, scatter_backend: str = "auto"
    ) -> None:
        super().__init__()
        self.backend = resolve_backend(scatter_backend)
        self.weight = nn.Parameter(torch.empty(num_bases or num_relations, width, width))
        self.mixture = nn.Parameter(torch.empty(num_relations, num_bases)) if num_bases else None
        self.reset_parameters()

    def reset_parameters(self) -> None:
        # There is no residual. At the usual 0.02, a few layers would pass next to nothing on.
        initialization.normal_(self.weight, std=(2 / self.weight.shape[-1]) ** 0.5)
        if self.mixture is not None:  # A node of a tree hears three relations on average.
            initialization.normal_(self.mixture, std=(3 * self.mixture.shape[1]) ** -0.5)

    def forward(self, nodes: Tensor, edges: Neighbourhoods, gates: Tensor | None = None) -> Tensor:
        """Update `nodes` [graphs, nodes, d]. `gates` [graphs, nodes, relations] scales what each node sends."""
        flat = nodes.flatten(0, 1)
        gate = None if gates is None else gates.flatten(0, 1)[edges.source, edges.relation]
        if flat.device.type == "cpu" and not (torch.is_grad_enabled() or torch.compiler.is_compiling()):
            heard = _means_in_one_pass(flat, gate, edges)
        else:
            sent = flat.index_select(0, edges.source)
            sent = sent if gate is None else gate[:, None] * sent
            heard = scatter_mean(sent, edges.group, edges.target.shape[0], backend=self.backend)
        weights = self.weight if self.mixture is None else torch.einsum("rb,bij->rij", self.mixture, self.weight)
        by_relation = zip(heard.split(edges.sets_per_relation), weights.unbind(), strict=True)
        messages = torch.cat([nn.functional.linear(means, weight) for means, weight in by_relation])
        return scatter_sum(messages, edges.target, flat.shape[0], backend=self.backend).relu().view_as(nodes)


class GatedRelationalConv(RelationalConv):
    """h_i' = ReLU(sum_r sum_{j in N_r(i)} g_rj W_r h_j / |N_r(i)|), with g_rj = sigmoid(u_r.h_j + v_r.q + b_r)."""

    def __init__(self, *, width: int, num_relations: int, scatter_backend: str = "auto") -> None:
        super().__init__(width=width, num_relations=num_relations, scatter_backend=scatter_backend)
        self.source_gate = nn.Linear(width, num_relations)
        self.query_gate = nn.Linear(width, num_relations, bias=False)

    def forward(self, nodes: Tensor, query: Tensor, edges: Neighbourhoods) -> Tensor:  # type: ignore[override]
        """Update `nodes` [graphs, nodes, d], gated by `query` [graphs, d], the question-option vector q."""
        return super().forward(nodes, edges, self.gates(nodes, query))

    def gates(self, nodes: Tensor, query: Tensor) -> Tensor:
        """Compute g_rj from `nodes` [..., nodes, d] and `query` [..., d], as [..., nodes, relations]."""
        return torch.sigmoid(self.source_gate(nodes) + self.query_gate(query).unsqueeze(-2))
