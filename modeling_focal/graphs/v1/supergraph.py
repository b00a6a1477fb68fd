"""Focal Reasoner's graph: a Levi graph per fact, and the links between the facts."""

import random
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType

from ...text.words import ParsedText, Phrase
from ..phrases import content_words, head_key, is_pronoun
from ..specs import GraphSpec, register_built_in
from ..structure import Edge, Graph, Node
from .coreference import Discourse, Reference
from .facts import Fact, extract_facts

RELATIONS = ("default-in", "default-out", "reverse-in", "reverse-out", "self", "aggregate", "same", "coref")
DEFAULT_IN, DEFAULT_OUT, REVERSE_IN, REVERSE_OUT, SELF, AGGREGATE, SAME, COREF = range(len(RELATIONS))

# An argument is linked to so many earlier mentions, which keeps the edges linear in a text that repeats one noun.
_MENTIONS_LINKED = 32


@dataclass(frozen=True)
class Argument:
    """A node that may name the same thing as another."""

    node: Node
    head: str
    words: frozenset[str]  # Empty for a pronoun.
    entities: tuple[Hashable, ...]  # What it refers to. A group has its members too.


@dataclass(frozen=True)
class Unit:
    """A fact, or a named entity, which has a subject only."""

    subject: Argument
    predicate: Node | None = None
    object: Argument | None = None


@dataclass(frozen=True, kw_only=True)
class SupergraphBuilder:
    """Builds version 1 of the graph, whose `units` are facts or named entities."""

    units: str = "facts"
    shuffle_edges: bool = False
    discourse_class = Discourse

    @property
    def needs_entities(self) -> bool:
        return self.units == "entities"

    def build(self, context: ParsedText, question: ParsedText, options: Sequence[ParsedText]) -> Iterator[Graph]:
        discourse = self.discourse_class()
        shared = self._units(context, 0, discourse) + self._units(question, 1, discourse)
        for option in options:
            graph = connect(shared + self._units(option, 2, discourse.branch()))
            if self.shuffle_edges:
                # The text is the seed, so neither the run, the batch nor the options' order changes the draw.
                graph = with_shuffled_edges(graph, random.Random(ascii((context.text, question.text, option.text))))
            yield graph

    def _units(self, parsed: ParsedText, part: int, discourse: Discourse) -> list[Unit]:
        return units_of(parsed, part, discourse.read(parsed), None if self.needs_entities else extract_facts(parsed))


def units_of(
    parsed: ParsedText,
    part: int,
    references: Sequence[Reference],
    facts: Sequence[Fact] | None,
    groups: Mapping[Hashable, Sequence[Hashable]] = MappingProxyType({}),
) -> list[Unit]:
    """Make a unit of each fact or, without `facts`, of each named entity. `groups` has the members of each group."""
    argument = argument_maker(part, references, groups)
    if facts is None:
        return [Unit(argument(entity)) for entity in parsed.entities]
    return [
        Unit(
            argument(fact.subject),
            Node(part, fact.predicate.start, fact.predicate.end, type=int(fact.negated)),
            argument(fact.object) if fact.object else None,
        )
        for fact in facts
    ]


def argument_maker(
    part: int, references: Sequence[Reference], groups: Mapping[Hashable, Sequence[Hashable]]
) -> Callable[[Phrase], Argument]:
    """Give the function that makes an argument of a phrase in the text with these references."""
    entities = {each.phrase.head: (each.entity, *groups.get(each.entity, ())) for each in references}

    def argument(phrase: Phrase) -> Argument:
        words = frozenset() if is_pronoun(phrase.head) else content_words(phrase)
        return Argument(Node(part, phrase.start, phrase.end), head_key(phrase), words, entities.get(phrase.head, ()))

    return argument


def connect(units: list[Unit]) -> Graph:
    """Build the supergraph of some units. Each one's nodes are its subject, predicate and object, in that order."""
    graph = Graph()
    arguments: dict[int, Argument] = {}
    supernode_of: dict[int, int] = {}

    def add(member: Argument | Node | None) -> int:
        if member is None:
            return -1
        index = len(graph.nodes)
        if isinstance(member, Argument):
            arguments[index], supernode_of[index] = member, len(graph.supernodes) + 1
        graph.nodes.append(member.node if isinstance(member, Argument) else member)
        graph.node_edges.append((index, index, SELF))
        return index

    graph.supernode_edges.append((0, 0, SELF))
    for number, unit in enumerate(units, start=1):
        subject, predicate, object_ = add(unit.subject), add(unit.predicate), add(unit.object)
        graph.supernodes.append((subject, predicate, object_))
        if predicate >= 0:
            graph.node_edges.extend([(subject, predicate, DEFAULT_IN), (predicate, subject, REVERSE_IN)])
        if object_ >= 0:
            graph.node_edges.extend([(predicate, object_, DEFAULT_OUT), (object_, predicate, REVERSE_OUT)])
        graph.supernode_edges.extend([(number, number, SELF), (0, number, AGGREGATE), (number, 0, AGGREGATE)])
    link_arguments(graph, arguments, supernode_of)
    return graph


def link_arguments(graph: Graph, arguments: dict[int, Argument], supernode_of: dict[int, int]) -> None:
    """Add the same and coref edges between the arguments of different supernodes, at both levels. Keys are nodes."""
    links = [link for link in dict.fromkeys(_links(arguments)) if supernode_of[link[0]] != supernode_of[link[1]]]
    graph.node_edges.extend(links)
    graph.supernode_edges.extend(
        dict.fromkeys((supernode_of[a], supernode_of[b], relation) for a, b, relation in links)
    )


def _links(arguments: dict[int, Argument]) -> Iterator[Edge]:
    """Yield the same edges, then coref edges between the arguments that no same edge joins."""
    by_head, by_entity = defaultdict(list), defaultdict(list)
    for index, argument in arguments.items():
        by_head[argument.head].append(index)
        for entity in argument.entities:
            by_entity[entity].append(index)
    for group in by_head.values():
        yield from ((a, b, SAME) for a, b in _pairs(group) if _are_same(arguments[a], arguments[b]))
    for group in by_entity.values():
        yield from ((a, b, COREF) for a, b in _pairs(group) if not _are_same(arguments[a], arguments[b]))


def _pairs(group: list[int]) -> Iterator[tuple[int, int]]:
    for position, later in enumerate(group):
        for earlier in group[max(position - _MENTIONS_LINKED, 0) : position]:
            yield from ((earlier, later), (later, earlier))


def _are_same(a: Argument, b: Argument) -> bool:
    """Say whether two arguments name one thing.

    "The comet" is "a large comet", but "the red box" is not "the blue box", nor "Xiao Li" "Xiao Sun".
    """
    return bool(a.words and b.words) and a.head == b.head and (a.words <= b.words or b.words <= a.words)


def with_shuffled_edges(graph: Graph, generator: random.Random) -> Graph:
    """Redraw the edges that say something about the text. Self and aggregate edges are the same in every graph."""

    def redraw(edges: list[Edge], nodes: range) -> list[Edge]:
        drawn = []
        for source, target, relation in edges:
            if relation not in (SELF, AGGREGATE):
                source, target = generator.sample(nodes, 2)
            drawn.append((source, target, relation))
        return drawn

    return Graph(
        graph.nodes,
        redraw(graph.node_edges, range(len(graph.nodes))),
        graph.supernodes,
        redraw(graph.supernode_edges, range(1, len(graph.supernodes) + 1)),
    )


FACTS_1 = register_built_in(
    "facts",
    1,
    GraphSpec(
        builder=SupergraphBuilder,
        relations=RELATIONS,
        node_relations=("default-in", "default-out", "reverse-in", "reverse-out", "self", "same", "coref"),
        supernode_relations=("self", "aggregate", "same", "coref"),
        switches={"aggregate": "use_global_node", "same": "use_same_edges", "coref": "use_coref_edges"},
        node_types=("", "negated"),
        unit_kind="fact",
        other_unit_kinds={"entities": "entity"},
    ),
)
