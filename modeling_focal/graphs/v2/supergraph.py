"""Focal Reasoner's graph in version 2: the supergraph with edges for rules, and the steps of the chain layer."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, product

from ...text.repairs import REPAIRS_2
from ...text.words import ParsedText
from ..specs import register_built_in
from ..structure import Graph
from ..v1.supergraph import FACTS_1, SupergraphBuilder, Unit, connect, units_of, with_shuffled_edges
from ..v1.supergraph import RELATIONS as FIRST_RELATIONS
from ..walks import Walks
from .chain_steps import walks_for
from .coreference import Discourse2
from .facts import extract_facts_2
from .logic import read_logic
from .premises import Premise, premises_of
from .terms import Terms

RELATIONS = (*FIRST_RELATIONS, "implies", "implied-by")
IMPLIES, IMPLIED_BY = range(len(FIRST_RELATIONS), len(RELATIONS))


@dataclass
class _Reading:
    """All that the texts so far have given."""

    discourse: Discourse2 = field(default_factory=Discourse2)
    terms: Terms = field(default_factory=Terms)
    units: list[Unit] = field(default_factory=list)
    implied: list[tuple[int, int]] = field(default_factory=list)  # The supernodes of a condition and of its result.

    def branch(self) -> "_Reading":
        return _Reading(self.discourse.branch(), self.terms.branch(), self.units[:], self.implied[:])


@dataclass(frozen=True, kw_only=True)
class SupergraphBuilder2(SupergraphBuilder):
    """Builds the graphs. With `chains`, each also has the walks that could lead to its option."""

    chains: bool = False

    def build(self, context: ParsedText, question: ParsedText, options: Sequence[ParsedText]) -> Iterator[Graph]:
        shared = _Reading()
        passage, asked = self._read(context, 0, shared), self._read(question, 1, shared)
        readings = [shared.branch() for _ in options]
        stated = [self._read(option, 2, reading) for option, reading in zip(options, readings, strict=True)]
        verdict = None
        if self.chains and all(len(reading.units) == len(shared.units) for reading in readings):
            verdict = _verdict_walks(passage, asked)
        premises = [premise for premise in (*passage, *asked) if not premise.is_question]
        for option, reading, own in zip(options, readings, stated, strict=True):
            graph = connect(reading.units)
            for condition, result in dict.fromkeys(reading.implied):
                graph.supernode_edges.extend([(condition, result, IMPLIES), (result, condition, IMPLIED_BY)])
            walks = (verdict or walks_for(_joined(own), premises)) if self.chains else None
            if self.shuffle_edges:
                generator = random.Random(ascii((context.text, question.text, option.text)))
                graph = with_shuffled_edges(graph, generator)
                walks = walks and _shuffled_walks(walks, generator)
            yield replace(graph, walks=walks)

    def _read(self, parsed: ParsedText, part: int, reading: _Reading) -> list[Premise]:
        """Add a text to what has been read, and return its premises if chains need them."""
        references = reading.discourse.read(parsed)
        facts = None if self.needs_entities else extract_facts_2(parsed)
        before = len(reading.units)
        reading.units += units_of(parsed, part, references, facts, groups=reading.discourse.members)
        sentences = read_logic(parsed, facts) if facts else []
        for rule in (rule for sentence in sentences for rule in sentence.rules):
            pairs = product(rule.conditions, rule.results)
            reading.implied += [(before + a.fact + 1, before + b.fact + 1) for a, b in pairs if a.fact != b.fact]
        if not self.chains:
            return []
        reading.terms.read(references, reading.discourse.members)
        subjects = list(accumulate((2 + (unit.object is not None) for unit in reading.units), initial=0))
        return premises_of(sentences, reading.terms, part=part, nodes=[node + 1 for node in subjects[before:]])


def _joined(premises: list[Premise]) -> Premise:
    said = [premise for premise in premises if not premise.is_question]
    return Premise(None, False, [a for p in said for a in p.atoms], [rule for p in said for rule in p.implications])


def _verdict_walks(passage: list[Premise], asked: list[Premise]) -> Walks:
    """Find the walks to the question's last statement or, without one, to what it asks."""
    stated = [premise for premise in asked if not premise.is_question] or asked
    others = [p for p in (*passage, *asked) if not p.is_question and not (stated and p is stated[-1])]
    return walks_for(stated[-1] if stated else None, others, is_verdict=True)


def _shuffled_walks(walks: Walks, generator: random.Random) -> Walks:
    """Deal the steps' targets out anew among the steps of each kind."""
    targets: dict[int, list[object]] = {}
    for step in walks.steps:
        targets.setdefault(step.kind, []).append(step.target)
    for found in targets.values():
        generator.shuffle(found)
    return Walks(walks.claim, [replace(step, target=targets[step.kind].pop()) for step in walks.steps]).pruned()


FACTS_2 = register_built_in(
    "facts",
    2,
    replace(
        FACTS_1,
        builder=SupergraphBuilder2,
        relations=RELATIONS,
        supernode_relations=(*FACTS_1.supernode_relations, "implies", "implied-by"),
        has_walks=True,
        repairs=REPAIRS_2,
    ),
)
