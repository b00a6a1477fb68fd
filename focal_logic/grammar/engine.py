"""A parser that finds every reading of a whole sentence under a set of rules, and keeps the cheapest.

A rule's pattern is a sequence of these:

    word  a|an          a word, or one of several
    (to the|on the)     one of several sequences
    [the]               a sequence that may be missing
    {left|right}        like round brackets, but the matched words go to the rule's builder
    <subject>           another symbol, whose value goes to the builder. A missing one gives None
    ~verb               another symbol, whose value is dropped

The builder makes the rule's value, or refuses the match by giving None.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from ..text.tagging import Words

MAX_WORDS = 80
_MOST_READINGS = 6  # Of one symbol over one stretch of words.
_PIECE = re.compile(r"<\w+>|~\w+|[()\[\]{}]|[^\s()\[\]{}<~]+")
_CLOSING = {"(": ")", "[": "]", "{": "}"}


class Match(NamedTuple):
    end: int
    values: tuple[Any, ...]
    cost: float


Matcher = Callable[["Chart", int], Iterable[Match]]
WordClass = Callable[[Any], Iterable[tuple[Any, float]]]


class Grammar:
    def __init__(self) -> None:
        self.rules: dict[str, list[Matcher]] = defaultdict(list)
        self.vocabulary: set[str] = set()

    def rule(
        self, symbol: str, pattern: str, build: Any = lambda value: value, *, cost: float = 0, quotes: bool = False
    ) -> None:
        """Add a way to make a symbol. `build` may be the value itself. With `quotes`, it also gets the `text`."""
        matcher, _ = _alternatives(iter(_PIECE.findall(pattern)), None)
        self.vocabulary.update(re.findall(r"(?<![<~\w])[\w,;]+", pattern))

        def matches(chart: Chart, start: int) -> Iterator[Match]:
            for end, values, own in matcher(chart, start):
                text = {"text": text_of(tuple(chart.words[start:end]))} if quotes else {}
                if (value := build(*values, **text) if callable(build) else build) is not None:
                    yield Match(end, (value,), own + cost)

        self.rules[symbol].append(matches)

    def word(self, symbol: str, *, width: int = 1) -> Callable[[WordClass], WordClass]:
        """Add a symbol for single words. The decorated function gives a word's values, each with its cost.

        With a `width` of 0, the symbol looks at the next word and does not consume it.
        """

        def add(read: WordClass) -> WordClass:
            self.rules[symbol].append(
                lambda chart, start: [
                    Match(start + width, (value,), cost)
                    for word in chart.words[start : start + 1]
                    for value, cost in read(word)
                ]
            )
            return read

        return add

    def parse(self, symbol: str, words: Sequence[Any]) -> list[Any]:
        """Give the cheapest readings of all the words. Where those differ in meaning, the words are ambiguous."""
        if len(words) > MAX_WORDS:
            return []
        whole = [match for match in Chart(self, words).matches(symbol, 0) if match.end == len(words)]
        least = min((match.cost for match in whole), default=0)
        return [match.values[0] for match in whole if match.cost < least + 1e-6]


class Chart:
    """The matches found so far in one sentence."""

    def __init__(self, grammar: Grammar, words: Sequence[Any]) -> None:
        self.grammar, self.words, self.lows = grammar, words, [*(word.low for word in words), ""]
        self.found: dict[tuple[str, int], list[Match]] = {}

    def matches(self, symbol: str, start: int) -> list[Match]:
        if (symbol, start) not in self.found:
            by_end: dict[int, list[Match]] = defaultdict(list)
            for rule in self.grammar.rules[symbol] if start < len(self.words) else ():
                for match in rule(self, start):
                    if match not in by_end[match.end]:
                        by_end[match.end].append(match)
            self.found[symbol, start] = [
                match for group in by_end.values() for match in sorted(group, key=lambda m: m.cost)[:_MOST_READINGS]
            ]
        return self.found[symbol, start]


def text_of(words: Words) -> str:
    """Write some words as they would stand in the middle of a sentence."""
    texts = (
        word.low
        if word.is_first and not word.tag.startswith("NNP") and word.is_known and len(word.low) > 1
        else word.text
        for word in words
    )
    return re.sub(r" (?=[,;:]|'s\b)", "", " ".join(texts))


def _alternatives(pieces: Iterator[str], closing: str | None) -> tuple[Matcher, int]:
    """Compile a pattern up to its closing bracket. Also give how many values it yields."""
    branches: list[list[Matcher]] = [[]]
    count = 0
    for piece in pieces:
        if piece == closing:
            break
        if piece in _CLOSING:
            step, values = _bracketed(pieces, piece)
        elif piece.startswith("<"):
            step, values = _symbol(piece[1:-1]), 1
        elif piece.startswith("~"):
            step, values = _without_values(_symbol(piece[1:])), 0
        elif closing is None:
            step, values = _one_of(frozenset(piece.split("|"))), 0
        else:  # Inside brackets, a bar parts whole sequences.
            first, *others = piece.split("|")
            branches[-1] += [_one_of(frozenset([first]))] if first else []
            branches += [[_one_of(frozenset([word]))] if word else [] for word in others]
            continue
        branches[-1].append(step)
        count += values if len(branches) == 1 else 0
    sequences = list(map(_sequence, branches))
    if len(sequences) == 1:
        return sequences[0], count
    return lambda chart, start: [match for sequence in sequences for match in sequence(chart, start)], count


def _bracketed(pieces: Iterator[str], opening: str) -> tuple[Matcher, int]:
    inner, count = _alternatives(pieces, _CLOSING[opening])
    if opening == "[":
        return lambda chart, start: [*inner(chart, start), Match(start, (None,) * count, 0)], count
    if opening == "{":
        return lambda chart, start: [
            Match(end, (" ".join(chart.lows[start:end]),), cost) for end, _, cost in inner(chart, start)
        ], 1
    return inner, count


def _symbol(name: str) -> Matcher:
    return lambda chart, start: chart.matches(name, start)


def _without_values(inner: Matcher) -> Matcher:
    return lambda chart, start: [Match(end, (), cost) for end, _, cost in inner(chart, start)]


def _one_of(words: frozenset[str]) -> Matcher:
    return lambda chart, start: (Match(start + 1, (), 0),) if chart.lows[start] in words else ()


def _sequence(steps: list[Matcher]) -> Matcher:
    def matches(chart: Chart, start: int) -> Iterable[Match]:
        found = steps[0](chart, start)
        for step in steps[1:]:
            if not found:
                break
            found = [
                Match(end, so_far.values + values, so_far.cost + cost)
                for so_far in found
                for end, values, cost in step(chart, so_far.end)
            ]
        return found

    return steps[0] if len(steps) == 1 else matches


ENGLISH = Grammar()
rule, word = ENGLISH.rule, ENGLISH.word
