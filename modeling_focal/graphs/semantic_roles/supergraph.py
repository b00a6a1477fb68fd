"""The graph of `graph_units="roles"`: a supernode for each verb with its labelled arguments."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ...text.words import ParsedText, Word
from ..phrases import NOMINAL, argument_phrase
from ..specs import GraphSpec, graph_spec, register_built_in
from ..structure import Graph, Node
from ..v1.coreference import Discourse
from ..v1.supergraph import (
    AGGREGATE,
    FACTS_1,
    REVERSE_IN,
    SELF,
    Argument,
    argument_maker,
    link_arguments,
    with_shuffled_edges,
)
from ..v2.coreference import Discourse2
from ..v2.supergraph import FACTS_2
from .labeller import label_roles

FRAME = "role frame"  # What an explanation calls a supernode.
NUMBERED = ("ARG0", "ARG1", "ARG2", "ARG3", "ARG4")
ROLES = (*NUMBERED, *(f"ARGM-{kind}" for kind in "ADV CAU DIR DIS EXT LOC MNR MOD NEG PRP TMP".split()))
RELATIONS = (*FACTS_1.relations, *ROLES)


@dataclass(frozen=True)
class RoleNode(Node):
    """A node with its role, or `predicate`. A frame's nodes are its predicate and then its arguments."""

    role: str = "predicate"


# A frame's nodes, each with the noun by which it is linked to other frames, if it has one.
_Unit = list[tuple[RoleNode, Argument | None]]


@dataclass(frozen=True, kw_only=True)
class RoleGraphBuilder:
    """Builds the graphs, with the coreference of graph version 1."""

    units: str = "roles"
    shuffle_edges: bool = False
    discourse_class = Discourse

    def build(self, context: ParsedText, question: ParsedText, options: Sequence[ParsedText]) -> Iterator[Graph]:
        discourse = self.discourse_class()
        shared = [*_units(context, 0, discourse), *_units(question, 1, discourse)]
        for option in options:
            graph = _connect([*shared, *_units(option, 2, discourse.branch())])
            if self.shuffle_edges:
                graph = with_shuffled_edges(graph, random.Random(ascii((context.text, question.text, option.text))))
            yield graph


class RoleGraphBuilder2(RoleGraphBuilder):
    """Builds the graphs, with the coreference of graph version 2."""

    discourse_class = Discourse2


def _units(parsed: ParsedText, part: int, discourse: Discourse) -> Iterator[_Unit]:
    references = discourse.read(parsed)
    argument = argument_maker(part, references, discourse.members if isinstance(discourse, Discourse2) else {})
    for frame in label_roles(parsed):
        is_negated = sum(role == "ARGM-NEG" for role, _ in frame.arguments) % 2
        unit: _Unit = [(RoleNode(part, frame.verb.start, frame.verb.end, type=is_negated), None)]
        for role, phrase in frame.arguments:
            if role in ROLES:  # A relative pronoun only repeats its noun.
                noun = _noun(phrase.head)
                link = argument(argument_phrase(parsed.words, noun)) if noun else None
                unit.append((RoleNode(part, phrase.start, phrase.end, role=role), link))
        yield unit


def _noun(head: Word) -> Word | None:
    """Find the word that says what an argument is about: its head, or the object of its preposition."""
    word = next(iter(head.having("pobj")), head)
    return word if word.pos in NOMINAL or word.pos == "ADJ" else None


def _connect(units: list[_Unit]) -> Graph:
    """Build the supergraph. An edge with its role leads from each argument to the predicate, and one leads back.

    A supernode has three members, as a fact's has: the predicate between the two arguments with the lowest numbers.
    The others reach it through the predicate.
    """
    graph = Graph(supernode_edges=[(0, 0, SELF)])
    arguments, supernode_of = {}, {}
    for number, unit in enumerate(units, start=1):
        predicate, numbered = len(graph.nodes), []
        for index, (node, argument) in enumerate(unit, start=predicate):
            graph.nodes.append(node)
            graph.node_edges.append((index, index, SELF))
            if index != predicate:
                graph.node_edges.extend(
                    [(index, predicate, RELATIONS.index(node.role)), (predicate, index, REVERSE_IN)]
                )
            if node.role in NUMBERED:
                numbered.append((node.role, index))
            if argument:
                arguments[index], supernode_of[index] = argument, number
        first, second, *_ = *(index for _, index in sorted(numbered)), -1, -1
        graph.supernodes.append((first, predicate, second))
        graph.supernode_edges.extend([(number, number, SELF), (0, number, AGGREGATE), (number, 0, AGGREGATE)])
    link_arguments(graph, arguments, supernode_of)
    return graph


def frame_nodes(graph: Graph, supernode: int) -> dict[str, int]:
    """Give all the nodes of a supernode's frame by role, in the order of the text. A repeated role is numbered."""
    predicate = graph.supernodes[supernode][1]
    end = graph.supernodes[supernode + 1][1] if supernode + 1 < len(graph.supernodes) else len(graph.nodes)
    found: dict[str, int] = {}
    for index in sorted(range(predicate, end), key=lambda index: graph.nodes[index].start):
        role = vars(graph.nodes[index])["role"]
        count = sum(name.split()[0] == role for name in found)
        found[f"{role} {count + 1}" if count else role] = index
    return found


ROLES_1 = register_built_in(
    "roles",
    1,
    replace(
        FACTS_1,
        builder=RoleGraphBuilder,
        relations=RELATIONS,
        node_relations=(*ROLES, "reverse-in", "self", "same", "coref"),
        unit_kind=FRAME,
        other_unit_kinds={},
    ),
)
register_built_in("roles", 2, replace(ROLES_1, builder=RoleGraphBuilder2, repairs=FACTS_2.repairs))


def roles_spec(version: int) -> GraphSpec:
    """Look up the graph of roles that has the repairs and the coreference of this version of the graph of facts."""
    return graph_spec(ROLES_1.name, version)
