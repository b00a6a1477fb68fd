"""Finds the sentences of a text as people type it: in paragraphs, in lists, or on lines without full stops."""

import re

from ..lexicon.closed import FUNCTION_WORDS, NUMBERS
from ..result import Span

_BULLET = re.compile(r"\s*(?:(?:[-*•–·]|\(?(?:\d{1,2}|[a-h]|[ivx]{1,4})\)|\d{1,2}[.:]|\[\w{1,4}\])\s+)*")
_BREAK = re.compile(r"""[.?!]+["'”’)]*(?=\s|$)|(?<=[a-z]{2})[.?!](?=[A-Z][a-z ])|。|(?=\n)""")
_LATER_MARK = re.compile(r"\s\(?(?:b|2|ii)\)")
_TITLE = re.compile(r"(?i)(?<![\w.])(?:mr|mrs|ms|dr|prof|st|mt|vs|e\.g|i\.e|capt|gen|sgt|rev|rs|viz)\.$")
_ABBREVIATION = re.compile(r"(?i)(?:(?:\b[a-z]\.){2,}|\b(?:etc|inc|ltd|co|corp|jr|sr|ph\.d)\.)$")
_INITIAL = re.compile(r"(?:^|\b(?!(?:Team|Group|Room|Box|Plan|Class|Type|Car|City)\b)[A-Z][a-z]*\.? )[A-Z]\.$")
_SURNAME = re.compile(r" (?:[A-Z]\.|[A-Z][a-z]+)")
_OPENERS = FUNCTION_WORDS | NUMBERS.keys() | {"then", "so", "exactly", "only"}
_UNFINISHED = re.compile(r"(?i:,|\b(?:than|the|and|or|nor|of|if|then|that|who|to|unless|only|either|every|all))\s*$")
_LABELLED = re.compile(r":\s*$|^\w+(?: \w+)?: [a-z]")  # Its capital is only that of a heading, such as "Rule 2:".
_CONTINUATION = re.compile(r"\s*(?:then|and|or|nor|than|is|are|of|who|that)\b")


def _continues(before: str, after: str) -> bool:
    """Say whether a line break only wraps a sentence."""
    if re.match(r"\n\s*\n", after) or _BULLET.match(after)[0].strip():  # type: ignore[index]
        return False
    wrapped = before[:1].isupper() and after.lstrip()[:1].islower() and not _LABELLED.search(before)
    return wrapped or bool(_UNFINISHED.search(before) or _CONTINUATION.match(after))


def _abbreviates(before: str, after: str) -> bool:
    """Say whether a full stop only ends an abbreviation."""
    if _TITLE.search(before[-8:]) or (before[-3:] == "No." and after[1:2].isdigit()):
        return True
    if _ABBREVIATION.search(before[-12:]):
        return bool(re.match(r" [a-z\d]", after))
    surname = _SURNAME.match(after)
    return bool(surname and surname[0].strip().lower() not in _OPENERS and _INITIAL.search(before[-40:]))


def find_sentences(text: str) -> list[Span]:
    """Give each sentence's span, without a list's bullet or number."""
    spans, start = [], 0
    for end in [*(found.end() for found in _BREAK.finditer(text)), len(text)]:
        first = _BULLET.match(text, start).end()  # type: ignore[union-attr]
        if first >= end:
            continue
        if ")" in text[start:first] and _LATER_MARK.search(text, first, end):  # "(a) ... or (b) ..." is one sentence.
            first = end - len(text[start:end].lstrip())
        before, after = text[first:end], text[end : end + 40]
        if after and (_abbreviates(before, after) or (before[-1] not in ".?!。" and _wraps(before, after))):
            continue
        if any(map(str.isalnum, before)):
            spans.append((first, first + len(before.rstrip())))
        start = end
    return spans


def _wraps(before: str, after: str) -> bool:
    return after[0] == "\n" and not re.search(r"""[.?!]["'”’)]*\s*$""", before[-8:]) and _continues(before, after)
