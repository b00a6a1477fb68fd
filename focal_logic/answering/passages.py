"""Reads a passage, sentence by sentence."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..grammar.english import parse
from ..meaning.clauses import Reading, read
from ..meaning.scope import Discourse
from ..result import Span
from ..text.tagging import Words


@dataclass(frozen=True)
class Sentence:
    """A tagged sentence, its span if it is in the context, and its last character."""

    words: Words
    span: Span | None = None
    closing: str = "."


def spans_of(sentences: Sequence[Sentence]) -> tuple[Span, ...]:
    return tuple(sentence.span for sentence in sentences if sentence.span)


def read_passage(sentences: Sequence[Sentence], discourse: Discourse) -> list[tuple[Sentence, Reading | None]]:
    """Give each sentence that is no title with its reading, or None. They add to the discourse in turn."""
    return [
        (sentence, read(() if sentence.closing in "?:" else parse("sentence", sentence.words), discourse))
        for sentence in sentences
        if not parse("title", sentence.words)
    ]
