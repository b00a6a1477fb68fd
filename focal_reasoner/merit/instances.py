"""From sentences with entities to contrastive instances, which are ordinary multiple-choice questions."""

import random
import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, combinations

from focal_questions.question import Question

from .entities import Entity, Sentence, name_pattern

NEGATIVES = 3
# The rest come from anywhere. With all three on the passage's topic, a small encoder is slow to leave chance.
_FROM_THE_SECTION = 1
MAX_HOPS = 3
_MOST_ENTITIES = 8  # A sentence with more is a list, and relates nothing.
_TRIES = 40


@dataclass(frozen=True)
class Instance:
    """A contrastive example.

    `given` and the first of `candidates` are the original text. Each other candidate has one false sentence.
    """

    kind: str  # Which is chosen: the `option`, a sentence, or the `context`, a path.
    given: list[Sentence]
    candidates: list[list[Sentence]]
    is_counterfactual: bool = False

    @property
    def sentences(self) -> list[Sentence]:
        return [*self.given, *chain.from_iterable(self.candidates)]

    @property
    def entities(self) -> list[Entity]:
        return list(dict.fromkeys(entity for sentence in self.sentences for entity in sentence.entities))

    def question(self, number: int, generator: random.Random) -> Question:
        order = generator.sample(range(len(self.candidates)), len(self.candidates))
        return Question(
            id=number,
            context=" ".join(map(str, self.given)),
            options=[" ".join(map(str, self.candidates[index])) for index in order],
            label=order.index(0),
            columns={"kind": self.kind, "counterfactual": self.is_counterfactual, "paragraph": self.given[0].paragraph},
        )


def build_instances(sections: Sequence[Sequence[Sentence]], generator: random.Random) -> Iterator[Instance]:
    """Yield an instance of each kind for each sentence that has a meta-path, each with its counterfactual copy."""
    sections = [[s for s in section if len(s.entities) <= _MOST_ENTITIES] for section in sections]
    everywhere, names = _by_entity_count(chain.from_iterable(sections)), defaultdict(list)
    for entity in sorted({entity for section in sections for sentence in section for entity in sentence.entities}):
        names[entity.type].append(entity)
        names[""].append(entity)
    for section in sections:
        donors, mentions = [_by_entity_count(section), everywhere], defaultdict(list)
        for sentence in section:
            for entity in sentence.entities:
                mentions[entity].append(sentence)
        for answer in section:
            pairs = list(combinations(answer.entities, 2))
            paths = (meta_path(mentions, head, tail) for head, tail in generator.sample(pairs, len(pairs)))
            if path := next(filter(None, paths), None):
                for instance in _contrasts(answer, path, donors, generator):
                    yield instance
                    if copy := _counterfactual(instance, names, generator):
                        yield copy


def meta_path(mentions: dict[Entity, list[Sentence]], head: Entity, tail: Entity) -> list[Sentence]:
    """Find the fewest sentences that lead from one entity to the other, none of which holds both. Empty without any."""
    paths: dict[Entity, list[Sentence]] = {head: []}
    queue = deque([head])
    while queue and tail not in paths and len(paths[queue[0]]) < MAX_HOPS:
        entity = queue.popleft()
        for sentence in mentions[entity]:
            if not (head in sentence.entities and tail in sentence.entities):
                reached = [other for other in sentence.entities if other not in paths]
                paths |= dict.fromkeys(reached, [*paths[entity], sentence])
                queue += reached
    return paths.get(tail, [])


def _by_entity_count(sentences: Iterable[Sentence]) -> dict[int, list[Sentence]]:
    groups = defaultdict(list)
    for sentence in sentences:
        groups[len(sentence.entities)].append(sentence)
    return groups


def _contrasts(
    answer: Sentence, path: list[Sentence], donors: list[dict[int, list[Sentence]]], generator: random.Random
) -> Iterator[Instance]:
    if false := _negatives(answer, [answer, *path], donors, generator):
        yield Instance("option", path, [[sentence] for sentence in (answer, *false)])
    # All negatives differ in the same sentence, or the true path would be the one that is nearest to the others.
    step = generator.randrange(len(path))
    if false := _negatives(path[step], [answer, *path], donors, generator):
        yield Instance("context", [answer], [[*path[:step], s, *path[step + 1 :]] for s in (path[step], *false)])


def _negatives(
    true: Sentence, used: list[Sentence], donors: list[dict[int, list[Sentence]]], generator: random.Random
) -> list[Sentence]:
    """Make false sentences by giving the true one's entities to others, of the section and then of the corpus."""
    found: list[Sentence] = []
    frames = {sentence.frame for sentence in used}
    present = name_pattern(entity.name for sentence in used for entity in sentence.entities)
    for group, wanted in zip(donors, (_FROM_THE_SECTION, NEGATIVES), strict=True):
        pool = group[len(true.entities)]
        for donor in generator.sample(pool, min(len(pool), _TRIES)):
            if len(found) < wanted and donor.frame not in frames and not present.search(donor.frame):
                frames.add(donor.frame)
                found.append(donor.replacing(_paired(donor.entities, true.entities, generator)))
    return found if len(found) == NEGATIVES else []


def _paired(old: Sequence[Entity], new: Sequence[Entity], generator: random.Random) -> dict[Entity, Entity]:
    """Pair old entities with new ones: a person for a person and a place for a place, as far as there are any."""
    left, pairs = generator.sample(new, len(new)), {}
    for needs_same_type in (True, False):
        for entity in old:
            if entity not in pairs and (fits := [e for e in left if e.type == entity.type or not needs_same_type]):
                pairs[entity] = fits[0]
                left.remove(fits[0])
    return pairs


def _counterfactual(instance: Instance, names: dict[str, list[Entity]], generator: random.Random) -> Instance | None:
    """Copy the instance under names that share no word with the old ones, so that knowing the world does not help."""
    taken, renamed = {word for entity in instance.entities for word in _words(entity)}, {}
    for entity in instance.entities:
        draws = (generator.choice(names[kind]) for kind in (entity.type, "") for _ in range(_TRIES))
        if not (new := next((draw for draw in draws if taken.isdisjoint(_words(draw))), None)):
            return None
        taken.update(_words(new))
        renamed[entity] = new

    def rename(sentences: list[Sentence]) -> list[Sentence]:
        return [sentence.replacing(renamed) for sentence in sentences]

    given, candidates = rename(instance.given), list(map(rename, instance.candidates))
    return replace(instance, given=given, candidates=candidates, is_counterfactual=True)


def _words(entity: Entity) -> list[str]:
    return re.findall(r"\w+", entity.name.lower())
