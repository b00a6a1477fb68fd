"""A text's graph in Python, without a trained model."""

from collections.abc import Iterable, Iterator

import networkx

from focal_questions.question import check_text
from modeling_focal import FocalReasonerConfig, Graph, GraphReasonerConfig
from modeling_focal.graphs.specs import graph_builder
from modeling_focal.text.parsing import load_parser

__all__ = ["fact_graph"]

PARTS = ("context", "question", "option")
ROLES = ("subject", "predicate", "object")


def fact_graph(
    text: str, *, spacy_model: str = FocalReasonerConfig.spacy_model, graph_version: int | None = None
) -> networkx.MultiDiGraph:
    """Build the graph of a text's facts, as Focal Reasoner reads it inside the facts.

    A node is the subject, predicate or object of one fact. It has its `text`, its `start` and `end` in characters, its
    `role`, the number of its `fact`, and whether that fact is `negated`. An edge has the name of its `relation`, and
    as `relation_id` that name's place in `graph.graph["relations"]`.

    Args:
        text: English text.
        spacy_model: The name or folder of the spaCy pipeline that parses it.
        graph_version: The version of the graph. The default is that of a new model.
    """
    check_text(text, "The text")
    version = FocalReasonerConfig.graph_version if graph_version is None else graph_version
    config = FocalReasonerConfig(spacy_model=spacy_model, graph_version=version)
    (built,), relations = passage_graphs([text], config), list(config.relations)
    graph = networkx.MultiDiGraph(relations=relations)
    for fact, members in enumerate(built.supernodes):
        negated = config.graph_spec.node_types[built.nodes[members[1]].type] == "negated"
        for role, number in zip(ROLES, members, strict=True):
            if number >= 0:
                start, end = built.nodes[number].start, built.nodes[number].end
                graph.add_node(
                    number, text=text[start:end], start=start, end=end, role=role, fact=fact, negated=negated
                )
    for source, target, relation in built.node_edges:
        graph.add_edge(source, target, relation=relations[relation], relation_id=relation)
    return graph


def passage_graphs(passages: Iterable[str], config: GraphReasonerConfig) -> Iterator[Graph]:
    """Yield the graph that the model with this config has for each passage alone."""
    passages, builder = list(passages), graph_builder(config.graph_settings())
    parser = load_parser(config.spacy_model, entities=getattr(builder, "needs_entities", False))
    parsed = parser.parse([*passages, ""], config.graph_spec.repairs)
    return (next(iter(builder.build(parsed[passage], parsed[""], [parsed[""]]))) for passage in passages)
