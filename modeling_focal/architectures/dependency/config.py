"""The config of DepReasoner."""

from ...base.papers import PROGRESS
from ...graphs.config import GraphReasonerConfig
from .graph import DEPENDENCY_1


class DepReasonerConfig(GraphReasonerConfig):
    """DepReasoner's sizes.

    Args:
        pos_embedding_size: The width of the part-of-speech embedding.
        graph_width: The width that a word's state and that embedding are projected to.
        num_graph_layers: R-GCN layers.
        num_bases: Each relation's matrix is a mixture of so many.
    """

    model_type = "dep_reasoner"
    title = "DepReasoner"
    papers = (PROGRESS,)
    builder = DEPENDENCY_1.name
    counts = ("pos_embedding_size", "graph_width", "num_graph_layers", "num_bases")

    pos_embedding_size: int = 64
    graph_width: int = 256
    num_graph_layers: int = 2
    num_bases: int = 8
