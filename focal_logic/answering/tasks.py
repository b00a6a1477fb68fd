"""What a question comes to: claims to test, and which verdict on which claim picks each option."""

import re
from dataclasses import dataclass

from ..text.vocabulary import AUXILIARIES
from ..text.words import Words, has, lows, trimmed
from .stems import INSTRUCTION, Role, Wanted

WH = ("which", "who", "whom", "what", "where", "when", "whose", "how")
_ABOUT_THE_PASSAGE = re.compile(
    r".*\b(?:statements?|information|claims?|above|passage|premises)\b.* (?:true|correct|accurate)"
)


@dataclass(frozen=True, kw_only=True)
class Task:
    """
    Attributes:
        premises: What the question adds to the passage.
        claims: The sentences to test. Each is a list of alternatives, of which one must hold. It is empty if unread.
        picks: For each option, the claim that it is about and the verdicts that pick it, or else its role.
        among_named: Whether it asks which of some named things is meant.
    """

    premises: tuple[Words, ...] = ()
    claims: tuple[tuple[Words, ...], ...]
    picks: tuple[tuple[int, Wanted] | Role, ...]
    judgement: bool = False
    among_named: bool = False


def split_supposition(words: Words) -> tuple[tuple[Words, ...], Words]:
    """Part "If Kai is chosen, which must be true?" into what it supposes and what it asks."""
    opening = 2 if lows(words[:2]) in ("given that", "assuming that", "suppose that") else 1
    if words and words[0].low in ("if", "given", "assuming", "suppose", "supposing", "when"):
        for i in range(2, len(words) - 1):
            rest = trimmed(words[i:])
            rest = trimmed(rest[1:]) if rest and rest[0].low == "then" else rest
            asks = rest and (rest[0].low in (*WH, "each", "all", "any", "in", "on") or rest[0].low in AUXILIARIES)
            if asks and (words[i].low in (",", "then") or (rest[0].low in ("which", "what") and not has(words, {","}))):
                supposed = tuple(
                    w for j, w in enumerate(words[:i]) if j >= opening and (w.low, words[j - 1].low) != ("if", "and")
                )
                idle = all(word.low in INSTRUCTION for word in supposed) or _ABOUT_THE_PASSAGE.fullmatch(lows(supposed))
                return () if idle else (supposed,), rest
    return (), words
