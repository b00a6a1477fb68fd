"""Focal Reasoner with PyTorch Geometric's graph attention (GAT) in the place of its R-GCN."""

from torch import Tensor, nn
from torch_geometric.nn import GATConv

from modeling_focal import FocalReasonerConfig, FocalReasonerForMultipleChoice


class GatLayer(nn.Module):
    def __init__(self, config: "GatConfig", num_relations: int) -> None:
        super().__init__()
        width = config.encoder_config.hidden_size
        self.relations = nn.Embedding(num_relations, width)
        # The graph has its own `self` edges.
        self.conv = GATConv(width, width, config.gat_heads, concat=False, add_self_loops=False, edge_dim=width)

    def forward(self, nodes: Tensor, edge_index: Tensor, edge_type: Tensor, query: Tensor) -> Tensor:
        """Update `nodes` [nodes, d] over `edge_index` [2, edges]. An edge's relation bears on its attention."""
        return self.conv(nodes, edge_index, self.relations(edge_type)).relu()


class GatConfig(FocalReasonerConfig):
    model_type = "focal_gat"
    graph_layer = GatLayer

    gat_heads: int = 2  # A field is saved with the model, and --config_overrides can set it.


class GatForMultipleChoice(FocalReasonerForMultipleChoice):
    config_class = GatConfig
