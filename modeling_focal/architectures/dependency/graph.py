"""DepReasoner's graph: the dependency trees of all sentences, joined at their roots."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ...graphs.specs import GraphSpec, register_built_in
from ...graphs.structure import Graph, Node
from ...text.words import ParsedText

# The Universal Dependencies tags, and the labels of spaCy's English parsers. Any other counts as X, or as dep.
PARTS_OF_SPEECH = tuple("X ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB".split())
_LABELS = (
    "dep acl acomp advcl advmod agent amod appos attr aux auxpass case cc ccomp compound conj csubj csubjpass dative "
    "det dobj expl intj mark meta neg nmod npadvmod nsubj nsubjpass nummod oprd parataxis pcomp pobj poss preconj "
    "predet prep prt punct quantmod relcl xcomp"
).split()

# A label's edge goes from the head to its dependent, and the relation after it goes back.
RELATIONS = ("self", *(name for label in ("next-root", *_LABELS) for name in (label, f"{label}-reverse")))
SELF, NEXT_ROOT = 0, 1

_TAG_IDS = {tag: number for number, tag in enumerate(PARTS_OF_SPEECH)}
_LABEL_IDS = {label: RELATIONS.index(label) for label in _LABELS}


@dataclass(frozen=True)
class DependencyBuilder:
    """Builds the joined trees. A node is a word, and its type the part of speech."""

    def build(self, context: ParsedText, question: ParsedText, options: Sequence[ParsedText]) -> Iterator[Graph]:
        return (_forest([context, question, option]) for option in options)


def _forest(texts: list[ParsedText]) -> Graph:
    graph, roots, arcs = Graph(), [], []
    for part, text in enumerate(texts):
        offset = len(graph.nodes)
        for word in text.words:
            graph.nodes.append(Node(part, word.start, word.end, _TAG_IDS.get(word.pos, 0)))
            if word.head is None:
                roots.append(offset + word.index)
            else:
                arcs.append(
                    (offset + word.head.index, offset + word.index, _LABEL_IDS.get(word.dep, _LABEL_IDS["dep"]))
                )
    graph.node_edges.extend((node, node, SELF) for node in range(len(graph.nodes)))
    for source, target, relation in (*arcs, *((a, b, NEXT_ROOT) for a, b in pairwise(roots))):
        graph.node_edges.extend([(source, target, relation), (target, source, relation + 1)])
    return graph


DEPENDENCY_1 = register_built_in(
    "dependency",
    1,
    GraphSpec(
        builder=DependencyBuilder,
        relations=RELATIONS,
        node_relations=RELATIONS,
        node_types=PARTS_OF_SPEECH,
        unit_kind="word",
    ),
)
