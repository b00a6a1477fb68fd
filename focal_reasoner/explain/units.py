"""Any builder's graphs as a person reads them: units of words, and links between the units.

A unit is a supernode where the graph has those, and else a node: a fact, a discourse unit or a word.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from focal_logic.text.sentences import find_sentences
from focal_questions.question import Question
from modeling_focal.graphs.semantic_roles.supergraph import FRAME, frame_nodes
from modeling_focal.graphs.specs import GraphSpec, spec_of
from modeling_focal.graphs.structure import Graph, Node
from modeling_focal.processing.tokenization import View

from ..graphs import PARTS, ROLES

GLOBAL = "global"
_DIRECTED = ("implies", "implied-by")


@dataclass
class Unit:
    """A part of the graph that a person reads as one.

    The units of the context and the question are in every option's graph, and an option's own only in its.
    """

    option: int | None
    roles: dict[str, Node]
    indices: list[int]  # Its nodes in the graph, which are the same for every option.
    readers: list[int] = field(default_factory=list)  # The options whose view has not lost it to truncation.

    @property
    def is_in_passage(self) -> bool:
        return next(iter(self.roles.values())).part == PARTS.index("context")


def find_units(graphs: Sequence[Graph], views: Sequence[View], kind: str) -> dict[tuple[int | None, int], Unit]:
    """Find the graphs' units, by their option or None, and their place in the graph.

    `kind` names the role of a unit that has only one.
    """
    units: dict[tuple[int | None, int], Unit] = {}
    for option, (graph, view) in enumerate(zip(graphs, views, strict=True)):
        for place, members in enumerate(graph.supernodes or [(index,) for index in range(len(graph.nodes))]):
            names = ROLES if kind == "fact" else [kind]
            named = frame_nodes(graph, place) if kind == FRAME else dict(zip(names, members, strict=False))
            roles = {name: graph.nodes[index] for name, index in named.items() if index >= 0}
            if any(start < end for start, end in map(view.span, roles.values())):
                owner = option if graph.nodes[max(members)].part == PARTS.index("option") else None
                unit = Unit(owner, roles, [index for index in dict.fromkeys([*members, *named.values()]) if index >= 0])
                units.setdefault((owner, place), unit).readers.append(option)
    return units


def sentence_units(passage: str, views: Sequence[View], most: int) -> list[Unit]:
    """Divide what a model read of a passage into sentences, or into `most` runs of them. They are in no graph."""
    nodes = [Node(0, *span) for span in find_sentences(passage)]
    nodes = [node for node in nodes if any(start < end for start, end in (view.span(node) for view in views))]
    size = math.ceil(len(nodes) / most) or 1
    runs = [Node(0, nodes[first].start, nodes[first : first + size][-1].end) for first in range(0, len(nodes), size)]
    return [Unit(None, {"sentence": run}, [], list(range(len(views)))) for run in runs]


def describe(unit: Unit, question: Question, spec: GraphSpec | None) -> dict[str, Any]:
    """Give a unit's place and words, and a note of what its nodes' types say."""
    part = next(iter(unit.roles.values())).part
    text = (question.context, question.question, question.options[unit.option or 0])[part]
    types = spec.node_types if spec else ()
    return {
        "part": PARTS[part],
        "option": unit.option,
        "roles": {
            name: {"text": text[n.start : n.end], "start": n.start, "end": n.end} for name, n in unit.roles.items()
        },
        "note": "".join(types[node.type] for node in unit.roles.values() if unit.indices and node.type < len(types)),
    }


def links(graph: Graph, numbers: dict[int, int], config: Any) -> list[dict[str, Any]]:
    """List the edges that the model uses, without self edges. Each pair is listed once, unless rules join it both ways.

    `numbers` has the units by their places.
    """
    names: dict[int, int | str] = dict(numbers)
    edges = graph.node_edges
    if graph.supernode_edges:
        names, edges = {0: GLOBAL} | {place + 1: number for place, number in numbers.items()}, graph.supernode_edges
    spec = spec_of(config.graph_settings())
    found: dict[tuple[int, int, str], dict[str, Any]] = {}
    for source, target, number in edges:
        relation = spec.relations[number]
        is_used = spec.is_used(relation, config)
        if is_used and source != target and source in names and target in names and not relation.endswith("-reverse"):
            link = {"source": names[source], "target": names[target], "relation": relation}
            first, second = (source, target) if relation in _DIRECTED else sorted((source, target))
            found.setdefault((first, second, relation), link)
    return list(found.values())
