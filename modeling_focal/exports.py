"""The package's public names. A checkpoint's code imports them from its copy of this file if the package is absent."""

from .configuration_base import GraphReasonerConfig, ReasonerConfig
from .configuration_dagn import DagnConfig
from .configuration_dependency import DepReasonerConfig
from .configuration_focal import FocalReasonerConfig
from .configuration_plain import PlainEncoderConfig
from .graph_structure import Graph, Node
from .modeling_base import ReasonerForMultipleChoice
from .modeling_dagn import DagnForMultipleChoice
from .modeling_dependency import DepReasonerForMultipleChoice
from .modeling_focal_reasoner import FocalReasonerForMultipleChoice
from .modeling_inputs import GraphBatch, HeadOutput, OptionViews
from .modeling_plain import PlainEncoderForMultipleChoice
from .pipeline_multiple_choice import MultipleChoicePipeline
from .processing_focal import FocalProcessor
from .table_architectures import register_architecture
from .table_graphs import graph_spec, register_graph_builder
from .text_words import ParsedText

__all__ = [
    "DagnConfig",
    "DagnForMultipleChoice",
    "DepReasonerConfig",
    "DepReasonerForMultipleChoice",
    "FocalProcessor",
    "FocalReasonerConfig",
    "FocalReasonerForMultipleChoice",
    "Graph",
    "GraphBatch",
    "GraphReasonerConfig",
    "HeadOutput",
    "MultipleChoicePipeline",
    "Node",
    "OptionViews",
    "ParsedText",
    "PlainEncoderConfig",
    "PlainEncoderForMultipleChoice",
    "ReasonerConfig",
    "ReasonerForMultipleChoice",
    "graph_spec",
    "register_architecture",
    "register_graph_builder",
]
