"""Repairs that let the parser read the benchmarks' text. Every character remembers where it came from.

Only the parser sees the repaired text. The encoder reads the text as given.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass

from focal_questions.dialogue import find_speakers

_CLITIC = r"(?:t|s|d|m|re|ve|ll)\b"
TEXT_REPAIRS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"</?(?:b|i|u|em|strong|sub|sup)>", ""),
        (r"<br ?/?>|</?p>|[^\S ]", " "),
        (r"(?<= ) +|^ +", ""),
        (r"(?<=\S{200})\S+", ""),  # spaCy's tokenizer takes quadratic time on a long run of punctuation.
        (r"[\u2018\u2019]", "'"),
        (r"[\ud800-\udfff]", "?"),
        (rf"(?<=\w') (?={_CLITIC})", ""),  # don' t
        (rf"(?<=\w) (?=n't\b|'{_CLITIC})", ""),  # did n't
        (r"(?<=``) | (?='')|(?<=[($]) | (?=[)%])", ""),
        (r"``|''|[\u201c\u201d]", '"'),
        (r"(?<=\w) (?=- \w)|(?<=\w -) (?=\w)", ""),
        (r"(?<=[\w\")%.]) (?=[,;:?!](?:[ \"]|$))|(?<=[\w\")%]) (?=\.(?:[ \"]|$))", ""),
        (r"(?<=\b[tT])t(?=herefore\b)", ""),
        (r"(?<=[a-z0-9)\"][.?!])(?=[A-Z(])|(?<=[a-z][,;])(?=[A-Za-z])|(?<=\b[A-Z]\.)(?=[A-Z][a-z])", " "),
        (r"(?<=[ ][A-Z])(?=\.(?:$| (?:The|If|All|No|Some|It|There|Which|Then|So)\b))", " "),  # "Team B." is no initial
        (r"(?<!\S)i(?=[ ']|$)", "I"),
    ]
]
_SENTENCE_OPENING = re.compile(r"(?:^|(?<=[.?!] ))[a-z]")


@dataclass(frozen=True)
class CleanText:
    text: str
    origins: list[int]  # For each character of `text`, its offset in the text as given.
    turns: list[tuple[int, str]]  # Where in `text` each turn of a dialogue starts, and its speaker.


def clean(text: str, repairs: Iterable[tuple[re.Pattern[str], str]]) -> CleanText:
    """Take the speakers' labels out of a text, and make each repair in turn."""
    speakers = find_speakers(text)
    cleaned, origins = _replace(text, list(range(len(text))), [match.span() for match in speakers], "")
    for pattern, replacement in repairs:
        cleaned, origins = _replace(
            cleaned, origins, [match.span() for match in pattern.finditer(cleaned)], replacement
        )
    if text.islower():
        cleaned = _SENTENCE_OPENING.sub(lambda match: match[0].upper(), cleaned)
    turns = [(bisect_left(origins, match.end()), (match["short"] or match["name"]).lower()) for match in speakers]
    return CleanText(cleaned, origins, turns)


def _replace(text: str, origins: list[int], spans: list[tuple[int, int]], replacement: str) -> tuple[str, list[int]]:
    if not spans:
        return text, origins
    pieces, kept, position = [], [], 0
    for start, end in spans:
        pieces += [text[position:start], replacement]
        kept += origins[position:start] + [origins[start]] * len(replacement)
        position = end
    return "".join(pieces) + text[position:], kept + origins[position:]
