"""The package's public names. A checkpoint's code imports them from its copy of this file if the package is absent."""

from .architectures.base_model import ReasonerForMultipleChoice
from .architectures.dagn.config import DagnConfig
from .architectures.dagn.model import DagnForMultipleChoice
from .architectures.dependency.config import DepReasonerConfig
from .architectures.dependency.model import DepReasonerForMultipleChoice
from .architectures.focal.config import FocalReasonerConfig
from .architectures.focal.model import FocalReasonerForMultipleChoice
from .architectures.plain.config import PlainEncoderConfig
from .architectures.plain.model import PlainEncoderForMultipleChoice
from .architectures.registry import register_architecture
from .base.config import ReasonerConfig
from .base.inputs import GraphBatch, HeadOutput, OptionViews
from .graphs.config import GraphReasonerConfig
from .graphs.extractors import register_fact_extractor
from .graphs.specs import graph_spec, register_graph_builder
from .graphs.structure import Graph, Node
from .processing.pipeline import MultipleChoicePipeline
from .processing.processor import FocalProcessor
from .text.words import ParsedText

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
    "register_fact_extractor",
    "register_graph_builder",
]
