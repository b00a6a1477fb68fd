"""The steps that the chain layer may take to reach one option's claim."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

KINDS = ("fact", "fact-reverse", "given", "rule", "rule-reverse")
FACT, FACT_REVERSE, GIVEN, RULE, RULE_REVERSE = range(len(KINDS))
ROOT, SUBJECT = 0, 1  # The vertices at which walks start.


class Span(NamedTuple):
    """Characters of the context (0), the question (1) or the option (2)."""

    part: int
    start: int
    end: int


@dataclass(frozen=True)
class Step:
    """A move to `target`. A rule with several conditions has several sources, and needs them all."""

    kind: int
    sources: tuple[tuple[Hashable, bool], ...]  # Each a vertex, and whether it is negated there.
    target: Hashable
    negated: bool
    quantifier: int = 0
    form: int = 0
    likeness: int = 0  # 1 if its predicate has the form of the claim's, and 2 if it is the same and no role.
    word: Span | None = None  # What carries a fact's predicate.
    sentence: Span | None = None  # None for a step that no sentence states, such as from "tall baker" to "baker".
    nodes: tuple[int, ...] = ()  # The graph's nodes without which it would not be there.


@dataclass(frozen=True)
class Claim:
    """What an option says or, for one such as "True" or "False", what it passes a verdict on."""

    object: Hashable | None  # Where walks from the subject end.
    vertex: Hashable | None  # Where walks from the root end.
    negated: bool = False
    quantifier: int = 0
    form: int = 0
    is_verdict: bool = False
    word: Span | None = None
    subject_word: Span | None = None
    nodes: tuple[int, ...] = ()


@dataclass(frozen=True)
class Walks:
    """A claim, and steps among vertices that are any hashable values."""

    claim: Claim | None = None
    steps: Sequence[Step] = ()

    def keeping(self, node_ids: dict[int, int]) -> "Walks":
        """Copy without what depends on a node that is gone. `node_ids` has the new number of each that is left."""

        def is_left(item: Step | Claim) -> bool:
            return all(node in node_ids for node in item.nodes)

        if self.claim is None or not is_left(self.claim):
            return Walks()
        steps = [
            replace(step, nodes=tuple(map(node_ids.__getitem__, step.nodes))) for step in self.steps if is_left(step)
        ]
        return Walks(replace(self.claim, nodes=tuple(map(node_ids.__getitem__, self.claim.nodes))), steps).pruned()

    def pruned(self) -> "Walks":
        """Keep the steps that lie on some walk from a start to the claim, which changes no score."""
        if self.claim is None:
            return Walks()
        into = defaultdict(list)
        for number in _reached(self.steps):
            into[self.steps[number].target].append(number)
        needed, kept = [self.claim.object, self.claim.vertex], []
        for vertex in needed:
            for number in into.pop(vertex, []):
                kept.append(number)
                needed += [source for source, _ in self.steps[number].sources]
        return Walks(self.claim, [self.steps[number] for number in sorted(kept)])


def _reached(steps: Sequence[Step]) -> list[int]:
    """List the steps whose sources can all be reached from a start."""
    waiting, missing = defaultdict(list), []
    for number, step in enumerate(steps):
        sources = {source for source, _ in step.sources}
        missing.append(len(sources))
        for source in sources:
            waiting[source].append(number)
    vertices: list[Hashable] = [ROOT, SUBJECT]
    found = []
    for vertex in vertices:
        for number in waiting.pop(vertex, []):
            missing[number] -= 1
            if not missing[number]:
                found.append(number)
                vertices.append(steps[number].target)
    return found
