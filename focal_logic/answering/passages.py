"""Reads a passage: its set-up if it has one, and then each sentence in turn."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..grammar.english import parse
from ..grammar.setups import Cue
from ..meaning.clauses import Reading, read
from ..meaning.scope import Discourse
from ..meaning.setting import Setting, setting_of
from ..result import Span
from ..text.tagging import Words


@dataclass(frozen=True)
class Sentence:
    """A tagged sentence, its span if it is in the context, and its last character."""

    words: Words
    span: Span | None = None
    closing: str = "."


@dataclass(frozen=True)
class Passage:
    """The sentences that set it up, each of the others with its reading or None, and what a question can refer to."""

    setup: Sequence[Sentence]
    readings: list[tuple[Sentence, Reading | None]]
    discourse: Discourse


def spans_of(sentences: Sequence[Sentence]) -> tuple[Span, ...]:
    return tuple(sentence.span for sentence in sentences if sentence.span)


def read_passage(sentences: Sequence[Sentence]) -> Passage:
    sentences = [sentence for sentence in sentences if not parse("title", sentence.words)]
    setting, length = _set_up(sentences)
    discourse = Discourse(setting, is_whole=setting is None)
    readings = [
        (sentence, read(() if sentence.closing in "?:" else parse("sentence", sentence.words), discourse))
        for sentence in sentences[length:]
    ]
    return Passage(sentences[:length], readings, discourse)


def _set_up(sentences: Sequence[Sentence]) -> tuple[Setting | None, int]:
    """Find the setting that the first sentences describe, and how many they are."""
    cues: list[Cue] = []
    length = 0
    for sentence in sentences[:3]:
        readings = parse("cues", sentence.words) if sentence.closing != "?" else ()
        meant = {tuple(cue for cue in reading if cue.kind != "story") for reading in readings}
        kinds = {cue.kind for cue in next(iter(meant), ())}
        if len(meant) != 1 or not kinds or (length and "roster" in kinds and any(cue.kind == "roster" for cue in cues)):
            break
        if kinds == {"roster"} and read(parse("sentence", sentence.words), Discourse()):  # "Ann and Bob are pilots."
            break
        cues += readings[0]
        length += 1
    setting = setting_of(cues)
    return setting, length if setting else 0
