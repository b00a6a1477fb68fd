"""The graph that every builder returns: nodes as character spans, and typed edges."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from ..text.words import ParsedText
from .walks import Walks

Edge = tuple[int, int, int]  # source, target, relation

MAX_GRAPH_SIZE = 1_000_000  # Nodes and edges, over all of a question's options.


@dataclass(frozen=True)
class Node:
    """A span of characters in one of a question's texts."""

    part: int  # 0 for the context, 1 for the question, 2 for the option
    start: int
    end: int
    type: int = 0  # What the head should know of the node: for a fact, 1 on a negated predicate.


@dataclass(frozen=True)
class Graph:
    """One option's graph. Supernodes group nodes; their edges count the global node as 0 and supernodes from 1."""

    nodes: list[Node] = field(default_factory=list)
    node_edges: list[Edge] = field(default_factory=list)
    supernodes: list[tuple[int, ...]] = field(default_factory=list)  # Three nodes each, -1 for none.
    supernode_edges: list[Edge] = field(default_factory=list)
    walks: Walks | None = None  # For a model with chains.

    def keeping(self, kept: Sequence[bool]) -> "Graph":
        """Copy the graph without some nodes, their edges, and the supernodes that are left empty."""
        if all(kept):
            return self
        node_ids = _renumber(kept)
        groups = [tuple(node_ids.get(node, -1) for node in group) for group in self.supernodes]
        supernode_ids = _renumber([True, *(max(group) >= 0 for group in groups)])
        return Graph(
            [self.nodes[old] for old in node_ids],
            _renumbered_edges(self.node_edges, node_ids),
            [group for group in groups if max(group) >= 0],
            _renumbered_edges(self.supernode_edges, supernode_ids),
            self.walks and self.walks.keeping(node_ids),
        )


def _renumber(kept: Sequence[bool]) -> dict[int, int]:
    return {old: new for new, old in enumerate(index for index, keep in enumerate(kept) if keep)}


def _renumbered_edges(edges: list[Edge], ids: dict[int, int]) -> list[Edge]:
    return [
        (ids[source], ids[target], relation) for source, target, relation in edges if source in ids and target in ids
    ]


class GraphTooLargeError(ValueError):
    """A question's graphs have more than `MAX_GRAPH_SIZE` nodes and edges."""


def collect_graphs(graphs: Iterable[Graph], question_id: object) -> list[Graph]:
    """Collect a question's graphs, and raise an error as soon as their size passes the limit."""
    built, size = [], 0
    for graph in graphs:
        size += len(graph.nodes) + len(graph.node_edges) + len(graph.supernodes) + len(graph.supernode_edges)
        size += sum(len(step.sources) for step in graph.walks.steps) if graph.walks else 0
        if size > MAX_GRAPH_SIZE:
            raise GraphTooLargeError(
                f"The graphs of question {question_id!r} have more than {MAX_GRAPH_SIZE:,} nodes and edges. "
                "Shorten its passage, or give it fewer options."
            )
        built.append(graph)
    return built


class GraphBuilder(Protocol):
    """Turns parsed texts into graphs. One that reads named entities also sets `needs_entities` to True."""

    def build(self, context: ParsedText, question: ParsedText, options: Sequence[ParsedText]) -> Iterator[Graph]:
        """Build one graph per option. The context's and the question's nodes come first, alike in all of them."""
