"""An embedding that tells a node whether it lies between the option's subject and its object.

Message passing cannot tell one long chain from two (Xu et al., 2019), so that is computed and not learnt, in the manner
of GraIL's distance labels (Teru et al., 2020).
"""

import torch
from torch import Tensor, nn
from transformers import initialization

from ...base.inputs import OPTION, GraphBatch


def reachable_nodes(graph: GraphBatch, is_used: Tensor, segment_ids: Tensor, *, hops: int) -> Tensor:
    """Find the nodes within `hops` edges of the option's subjects, and of its objects: [batch, options, nodes, 2].

    `is_used` [batch, options, edges] selects the edges. Those inside the option are left out: a claim is no evidence
    for itself.
    """
    in_option = segment_ids.gather(-1, graph.node_spans[..., 0]) == OPTION
    source, target = graph.node_edges[..., :2].clamp(min=0).unbind(-1)
    is_open = is_used & ~(in_option.gather(-1, source) & in_option.gather(-1, target))
    nodes = torch.arange(in_option.shape[-1], device=in_option.device)
    has_role = (graph.supernodes[..., None, :, ::2] == nodes[:, None, None]).any(-2)
    reached = (has_role & in_option[..., None]).float()
    source, target = (ends[..., None].expand(-1, -1, -1, 2) for ends in (source, target))
    for _ in range(hops):
        reached = reached.scatter_add(2, target, reached.gather(2, source) * is_open[..., None]).clamp(max=1)
    return reached.long()


class ReachEmbedding(nn.Module):
    """A learned vector for each case: a node is reached from neither end of the option, from one, or from both."""

    def __init__(self, *, width: int, hops: int) -> None:
        super().__init__()
        self.hops = hops
        self.vectors = nn.Parameter(torch.empty(4, width))
        self.reset_parameters()

    def reset_parameters(self) -> None:
        initialization.normal_(self.vectors, std=1.0)  # As large as a token's state, which is layer-normalised.

    def forward(self, graph: GraphBatch, is_used: Tensor, segment_ids: Tensor) -> Tensor:
        """Give each node the vector of its case: [batch, options, nodes, d]."""
        from_subject, from_object = reachable_nodes(graph, is_used, segment_ids, hops=self.hops).unbind(-1)
        return nn.functional.embedding(from_subject + 2 * from_object, self.vectors)
