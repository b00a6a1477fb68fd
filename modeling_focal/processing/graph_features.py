"""The processor's work for a model with a graph: parsing, building, and aligning the graphs to the tokens."""

from collections.abc import Iterator, Sequence
from typing import Any

from transformers.utils import logging

from focal_questions.question import Question

from ..graphs.specs import graph_builder, spec_of
from ..graphs.structure import Graph, GraphTooLargeError, collect_graphs
from ..text.parsing import Parser, load_parser
from .chain_features import walk_features
from .tokenization import View

logger = logging.get_logger(f"transformers.{__name__}")


def parser_of(processor: Any) -> Parser:
    """Load the parser that a `FocalProcessor` names."""
    parser = load_parser(
        processor.spacy_model, entities=getattr(graph_builder(processor.graph), "needs_entities", False)
    )
    if processor.spacy_model_version not in (None, parser.version):
        logger.warning_once(
            f"The model was trained with version {processor.spacy_model_version} of its spaCy model, and "
            f"{processor.spacy_model} here is {parser.version}. The graphs, and so the scores, may differ."
        )
    return parser


def question_graphs(processor: Any, questions: Sequence[Question]) -> Iterator[list[Graph]]:
    """Yield each question's graphs, as `FocalProcessor.graphs` describes them."""
    parser = parser_of(processor)
    repairs, build = spec_of(processor.graph).repairs, graph_builder(processor.graph).build
    parsed = parser.parse((text for q in questions for text in (q.context, q.question, *q.options)), repairs)
    for question in questions:
        asked = parsed[question.question], [parsed[text] for text in question.options]
        try:
            graphs = collect_graphs(build(parsed[question.context], *asked), question.id)
        except GraphTooLargeError:
            views, cut = next(processor.views([question]))
            if not cut[0]:
                raise
            read = max((view.context for view in views), key=len).part_of(question.context)
            graphs = collect_graphs(build(parser.parse([read], repairs)[read], *asked), question.id)
        yield graphs


def graph_features(views: list[View], graphs: list[Graph]) -> dict[str, Any]:
    """Give the model's inputs for a question's graphs, as a list per option. Nodes without tokens are dropped."""
    spans = [[view.span(node) for node in graph.nodes] for graph, view in zip(graphs, views, strict=True)]
    kept = [graph.keeping([start < end for start, end in row]) for graph, row in zip(graphs, spans, strict=True)]
    chains = {}
    if graphs[0].walks is not None:
        rows = [walk_features(graph.walks, view.span) for graph, view in zip(kept, views, strict=True)]
        chains = {"chain_steps": [steps for steps, _ in rows], "chain_claims": [claims for _, claims in rows]}
    return chains | {
        "node_spans": [[(start, end) for start, end in row if start < end] for row in spans],
        "node_types": [[node.type for node in graph.nodes] for graph in kept],
        "node_edges": [graph.node_edges for graph in kept],
        "supernodes": [graph.supernodes for graph in kept],
        "supernode_edges": [graph.supernode_edges for graph in kept],
    }
