"""A tagged word, and patterns over runs of words."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Literal

VerbForm = Literal["base", "s", "past", "ing"]


@dataclass(frozen=True, eq=False, slots=True, kw_only=True)
class Word:
    """A word and what it could be. The tagger errs on short sentences, so its tag only breaks ties.

    Attributes:
        low: The word in lower case, but for a name that would then be a function word ("A", "Will").
        stem: Its singular, if it looks like a plural.
        verb: Its base form, if it can be a verb, and `form` then says which form this is.
        grade: Its adjective, if it can be a comparative or a superlative.
        known: Whether the dictionary has it as a noun.
    """

    text: str
    low: str
    stem: str
    tag: str = ""
    verb: str | None = None
    form: VerbForm | None = None
    grade: str | None = None
    adverb: bool = False
    known: bool = False
    name: bool = False

    @property
    def plural(self) -> bool:
        return self.stem != self.low


Words = tuple[Word, ...]


@cache
def function_word(text: str) -> Word:
    """Make a word that the grammar supplies, such as the "is" that a question moved."""
    return Word(text=text, low=text, stem=text)


def lows(words: Words) -> str:
    return " ".join([word.low for word in words])


def text_of(words: Words) -> str:
    return re.sub(r" (?=[,;:)%]|'s\b)|(?<=[($]) ", "", " ".join([word.text for word in words]))


def has(words: Words, vocabulary: frozenset[str] | set[str]) -> bool:
    return any(word.low in vocabulary for word in words)


def trimmed(words: Words) -> Words:
    """Take the commas off both ends."""
    while words and words[0].low == ",":
        words = words[1:]
    while words and words[-1].low == ",":
        words = words[:-1]
    return words


def split(words: Words, separators: frozenset[str] | set[str]) -> list[Words]:
    cuts = [-1, *(i for i, word in enumerate(words) if word.low in separators), len(words)]
    return [words[start + 1 : end] for start, end in zip(cuts, cuts[1:], strict=False) if end > start + 1]


def match(pattern: re.Pattern[str], words: Words) -> dict[str, Words] | None:
    """Match a pattern against all the words, joined by spaces, and give the words of each named group."""
    text = lows(words)
    found = pattern.fullmatch(text)
    if not found:
        return None
    groups = {"": words}  # So that a match without groups is true too.
    for name, part in found.groupdict("").items():
        first = text.count(" ", 0, found.start(name) + len(part) - len(part.lstrip())) if part else 0
        groups[name] = words[first : first + len(part.split())]
    return groups
