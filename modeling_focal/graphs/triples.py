"""From the triples of a user's extractor, which are texts or spans of characters, to facts on the parse."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import Any

from ..text.words import ParsedText, Phrase
from .phrases import NOMINAL, argument_head
from .v1.facts import Fact

Span = tuple[int, int]
Triple = Sequence[Any]  # subject, predicate, object or None, and perhaps whether it is negated

_USAGE = (
    "Give (subject, predicate, object), and perhaps True after them for a negated fact. A part is a piece of the text "
    "or its (start, end) in characters, and the object may be None"
)


def facts_of(parsed: ParsedText, triples: Iterable[Triple]) -> list[Fact]:
    """Make a fact of each distinct triple, in the order of their predicates."""
    facts = []
    for triple in triples:
        try:
            facts.append(_fact(parsed, triple))
        except ValueError as error:
            raise ValueError(f"in the triple {triple!r}, {error}") from error
    return sorted(dict.fromkeys(facts), key=lambda fact: fact.predicate.start)


def _fact(parsed: ParsedText, triple: Triple) -> Fact:
    if not isinstance(triple, tuple | list) or len(triple) < 3 or list(triple[3:]) not in ([], [False], [True]):
        raise ValueError(f"the form is wrong. {_USAGE}")
    subjects, predicates = (_candidates(parsed, part) for part in triple[:2])
    objects = [] if triple[2] in (None, "") else _candidates(parsed, triple[2])

    def arguments(predicate: Phrase) -> list[Phrase]:
        sides = [(subjects, -1), (objects, 1)] if objects else [(subjects, -1)]
        return [min(found, key=lambda each: _distance(predicate, each, side)) for found, side in sides]

    def spread(predicate: Phrase) -> list[int]:
        distances = (_distance(predicate, *pair) for pair in zip(arguments(predicate), (-1, 1), strict=False))
        return list(map(sum, zip(*distances, strict=True)))

    predicate = min(predicates, key=spread)
    subject, *object_ = arguments(predicate)
    return Fact(subject, predicate, object_[0] if object_ else None, negated=any(triple[3:]))


def _distance(predicate: Phrase, argument: Phrase, side: int) -> tuple[int, int, int]:
    """Rank an argument's place: by sentences apart, then by its being on the wrong `side`, then by characters apart."""
    sentences = abs(argument.head.sentence - predicate.head.sentence)
    gap = max(argument.start - predicate.end, predicate.start - argument.end)
    return sentences, (argument.start - predicate.start) * side <= 0, gap


def _candidates(parsed: ParsedText, part: Any) -> list[Phrase]:
    """List the phrases that a triple's part may mean: that of its span, or one for each place that has its words."""
    if isinstance(part, str) and part.strip():
        pattern = r"\s+".join(map(re.escape, part.split()))
        # An apostrophe may begin a part inside a word, as in "Kim's late".
        before, after = (r"(?<!\w)" * part.strip()[0].isalnum(), r"(?!\w)" * part.strip()[-1].isalnum())
        spans = [found.span() for found in re.finditer(before + pattern + after, parsed.text, re.IGNORECASE)]
    elif isinstance(part, tuple | list) and len(part) == 2 and all(isinstance(end, Integral) for end in part):
        if not 0 <= part[0] < part[1] <= len(parsed.text):
            raise ValueError(f"{part!r} is no span of a text with {len(parsed.text)} characters")
        spans = [(part[0], part[1])]
    else:
        raise ValueError(f"{part!r} is neither words nor a span. {_USAGE}")
    if not (phrases := [phrase for span in spans if (phrase := _phrase(parsed, span))]):
        raise ValueError(f"{part!r} is no word or run of words of the text. A node needs words to stand on")
    return phrases


def _phrase(parsed: ParsedText, span: Span) -> Phrase | None:
    """Give the words that a span touches, with the head by which `same` and `coref` compare them."""
    first = bisect_right(parsed.words, span[0], key=lambda word: word.end)
    words = tuple(parsed.words[first : bisect_left(parsed.words, span[1], key=lambda word: word.start)])
    if not words:
        return None
    roots = [word for word in words if word.head not in words] or words
    head = max(roots, key=lambda word: (word.pos in NOMINAL, word.index))
    inner = [*head.having("pobj"), argument_head(head)]  # "in the BOX" and "most of the DOCTORS"
    return Phrase(words, next((word for word in inner if word in words), head))
