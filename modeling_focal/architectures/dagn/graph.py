"""DAGN's graph: a chain of discourse units, cut at connectives and punctuation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ...graphs.specs import GraphSpec, register_built_in
from ...graphs.structure import Graph, Node
from ...text.words import ParsedText, Word
from .connectives import CONNECTIVES

RELATIONS = ("connective", "punctuation")
CONNECTIVE, PUNCTUATION = range(len(RELATIONS))

_IDS = {tuple(connective.split()): number for number, connective in enumerate(CONNECTIVES, start=1)}
_MOST_WORDS = max(map(len, _IDS))
_MARKS = frozenset(".,;:?!")


@dataclass(frozen=True)
class DiscourseBuilder:
    """Builds the chain of units.

    A node's type is the id of the connective before it, or 0. Connectives and punctuation are in no unit.
    """

    def build(self, context: ParsedText, question: ParsedText, options: Sequence[ParsedText]) -> Iterator[Graph]:
        shared = [*_units(context.words, 0), *_units(question.words, 1)]
        return (_chain([*shared, *_units(option.words, 2)]) for option in options)


def _units(words: list[Word], part: int) -> Iterator[Node]:
    unit: list[Word] = []
    opener = position = 0
    while position < len(words):
        word = words[position]
        connective, length = _connective_at(words, position)
        is_cut = connective or set(word.form) <= _MARKS
        if unit and (is_cut or word.speaker != unit[-1].speaker):
            yield Node(part, unit[0].start, unit[-1].end, opener)
            unit, opener = [], 0
        if connective:
            opener = connective  # Of two in a row, as in "and therefore", the later says more.
        elif not is_cut:
            unit.append(word)
        position += length
    if unit:
        yield Node(part, unit[0].start, unit[-1].end, opener)


def _connective_at(words: list[Word], position: int) -> tuple[int, int]:
    """Give the id of the longest connective that starts here, or 0, and the number of words to move on by."""
    ahead = words[position : position + _MOST_WORDS]
    if ahead[0].end - ahead[0].start > len(ahead[0].form) + 1:  # A piece of "so-called".
        return 0, 1
    lowered = tuple(word.lower for word in ahead)
    return next(((_IDS[lowered[:n]], n) for n in range(len(lowered), 0, -1) if lowered[:n] in _IDS), (0, 1))


def _chain(units: list[Node]) -> Graph:
    graph = Graph(units)
    for later, unit in enumerate(units[1:], start=1):
        relation = CONNECTIVE if unit.type else PUNCTUATION
        graph.node_edges.extend([(later - 1, later, relation), (later, later - 1, relation)])
    return graph


DISCOURSE_1 = register_built_in(
    "discourse",
    1,
    GraphSpec(builder=DiscourseBuilder, relations=RELATIONS, node_relations=RELATIONS, node_types=("", *CONNECTIVES)),
)
