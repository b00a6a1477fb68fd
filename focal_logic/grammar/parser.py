"""What the grammar's rules share: a way to call each other, a memory of what they found, and a limit on their work."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from ..text.words import Words, trimmed
from .layout import Layout
from .trees import Tree

MAX_STEPS, MAX_DEPTH = 4_000, 24  # For one sentence.

# What came before a predicate: its subject, a modal verb or "do", a form of "be", or a form of "have".
After = Literal["subject", "modal", "be", "have"]
Rule = Callable[["Parser", Words], Tree | None]


class TooDeepError(Exception):
    """A sentence is nested too deeply, or has too many readings to try."""


@dataclass
class Parser:
    """Parses one sentence. The rules are handed in because they are recursive, and cannot import each other."""

    layout: Layout
    rules: dict[str, Rule]
    found: dict[tuple[str, Words], Tree | None] = field(default_factory=dict)
    depth: int = 0

    def sentence(self, words: Words) -> Tree | None:
        return self._apply("sentence", words)

    def partly(self, words: Words) -> Tree | None:
        """Parse a sentence in which some clauses may stay opaque."""
        return self.sentence(words) or self._apply("partly", words)

    def clause(self, words: Words) -> Tree | None:
        return self._apply("clause", words)

    def noun_phrase(self, words: Words) -> Tree | None:
        return self._apply("noun phrase", words)

    def predicate(self, words: Words, after: After = "subject") -> Tree | None:
        return self._apply(after, words)

    def _apply(self, rule: str, words: Words) -> Tree | None:
        key = rule, trimmed(words)
        if key[1] and key not in self.found:
            if len(self.found) > MAX_STEPS or self.depth > MAX_DEPTH:
                raise TooDeepError
            self.found[key] = None  # A rule that comes back to the same words has found nothing.
            self.depth += 1
            self.found[key] = self.rules[rule](self, key[1])
            self.depth -= 1
        return self.found.get(key)
