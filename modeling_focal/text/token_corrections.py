"""Corrections to spaCy's tokens, made before its tagger and parser read them."""

from itertools import pairwise
from typing import Any

from .lexicon import CLOSED

_OPENS_A_SENTENCE = frozenset([".", "?", "!", ":"])
_MAY_END_A_SENTENCE = _OPENS_A_SENTENCE | {"...", '"', ")"}
_MOST_PIECES = 9  # Of one hyphenated word, with its hyphens.


def join_hyphenated(doc: Any) -> None:
    """Make one token of "father-in-law", in which the parser would find a preposition and its object."""
    spans: list[list[int]] = []
    for hyphen in doc[1:-1] if "-" in doc.text else []:
        left, right = doc[hyphen.i - 1], doc[hyphen.i + 1]
        if hyphen.text == "-" and left.is_alpha and right.is_alpha and not (left.whitespace_ or hyphen.whitespace_):
            if spans and spans[-1][1] == hyphen.i:
                spans[-1][1] += 2
            else:
                spans.append([left.i, right.i + 1])
    if spans:
        with doc.retokenize() as retokenizer:
            for start, end in spans:
                if end - start <= _MOST_PIECES:
                    retokenizer.merge(doc[start:end])


def mark_sentences(doc: Any) -> None:
    """Start a sentence at a capital after a full stop, and none in the middle of running text."""
    marks = doc.to_array(["SENT_START"]).astype("int64")
    for place, (before, word) in enumerate(pairwise(token.text for token in doc), start=1):
        if before in _OPENS_A_SENTENCE and word[0].isupper():
            marks[place] = 1
        elif not marks[place] and before not in _MAY_END_A_SENTENCE and not _may_open(before, word):
            marks[place] = -1
    if len(doc):
        doc.from_array(["SENT_START"], marks.astype("uint64"))


def _may_open(before: str, word: str) -> bool:
    """Say whether a full stop may be missing before a word, as in "met Ann Ann left" and "it rained The end"."""
    return word[0].isupper() and (before[0].isupper() or word.lower() in CLOSED)
