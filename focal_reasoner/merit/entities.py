"""From paragraphs to sentences with their named entities marked."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Any

from modeling_focal.text.parsing import load_parser
from modeling_focal.text.repairs import REPAIRS_1
from modeling_focal.text.words import ParsedText

PARAGRAPHS_PER_SECTION = 50  # Entities are linked within a section, which keeps a book's cost linear.
_NOT_NAMES = frozenset("CARDINAL DATE MONEY ORDINAL PERCENT QUANTITY TIME".split())
_NAME = re.compile(r"(?:[Tt]he )?([^\W\d_][\w .&'-]*?\w)(?: ?['\u2019]s)?\W*")
_WORDS_IN_A_SENTENCE = range(5, 65)


@dataclass(frozen=True, order=True)
class Entity:
    name: str
    type: str


@dataclass(frozen=True, eq=False)
class Sentence:
    pieces: tuple[str | Entity, ...]
    paragraph: str

    @cached_property
    def entities(self) -> tuple[Entity, ...]:
        return tuple(dict.fromkeys(piece for piece in self.pieces if isinstance(piece, Entity)))

    @cached_property
    def frame(self) -> str:
        """The text around the entities."""
        return "".join(piece if isinstance(piece, str) else "\0" for piece in self.pieces)

    def replacing(self, entities: Mapping[Entity, Entity]) -> "Sentence":
        return Sentence(tuple(p if isinstance(p, str) else entities[p] for p in self.pieces), self.paragraph)

    def __str__(self) -> str:
        """Write the sentence with every entity under its full name, so that no short form marks the original."""
        return "".join(piece if isinstance(piece, str) else piece.name for piece in self.pieces)


def name_pattern(names: Iterable[str]) -> re.Pattern[str]:
    longest_first = sorted(names, key=lambda name: (-len(name), name))
    return re.compile(rf"(?<!\w)({'|'.join(map(re.escape, longest_first)) or '(?!)'})(?!\w)")


def parse_paragraphs(spacy_model: str, paragraphs: list[str]) -> dict[str, list[Any]]:
    """Find each paragraph's sentences and names, which is all that needs spaCy, in a form that can be cached."""
    parsed = load_parser(spacy_model, entities=True).parse(paragraphs, REPAIRS_1)
    return {
        "sentences": [_sentences(parsed[text]) for text in paragraphs],
        "names": [_names(parsed[text]) for text in paragraphs],
    }


def _sentences(parsed: ParsedText) -> list[str]:
    sentences = (list(words) for _, words in groupby(parsed.words, key=lambda word: word.sentence))
    spans = ((words[0].start, words[-1].end) for words in sentences if len(words) in _WORDS_IN_A_SENTENCE)
    # The parser may cut inside a word, as in "<unk>", which would mark the sentence.
    return [
        parsed.text[start:end] for start, end in spans if not parsed.text[max(start - 1, 0) : start].strip("\t .?!")
    ]


def _names(parsed: ParsedText) -> list[list[str]]:
    found = ((_NAME.fullmatch(parsed.text[e.start : e.end]), e.head.entity_type) for e in parsed.entities)
    return [[name[1], kind] for name, kind in found if name and name[1][0].isupper() and kind not in _NOT_NAMES]


def link(paragraphs: Sequence[str], parses: Sequence[Mapping[str, Any]]) -> list[Sentence]:
    """Mark the entities in a section's sentences.

    A name that spaCy finds once is marked everywhere, or renaming would miss some.
    """
    types: dict[str, Counter[str]] = defaultdict(Counter)
    for name, kind in (pair for parse in parses for pair in parse["names"]):
        types[name][kind] += 1
    entities = {name: Entity(name, counts.most_common(1)[0][0]) for name, counts in types.items()}
    bearers = defaultdict(set)
    for entity in entities.values():
        if entity.type == "PERSON" and len(words := entity.name.split()) > 1:
            for word in (words[0], words[-1]):
                bearers[word].add(entity)
    entities |= {word: people.pop() for word, people in bearers.items() if len(people) == 1 and word.istitle()}
    pattern = name_pattern(entities)
    sentences = {
        text: Sentence(tuple(entities[p] if n % 2 else p for n, p in enumerate(pattern.split(text))), paragraph)
        for paragraph, parse in zip(paragraphs, parses, strict=True)
        for text in parse["sentences"]
    }
    return [sentence for sentence in sentences.values() if len(sentence.entities) > 1]
