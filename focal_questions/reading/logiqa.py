"""Rows of LogiQA's text format: a letter, the context, the question and four options, one line each."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import TextIO

from .files import Row

_LETTERS = "abcd"
_LINES_PER_QUESTION = 7
_PREFIX = re.compile(r"([A-Da-d])(?:\s*([.?,:)\uff0e\u3001])\s*|\s+)(?=\S)")


def logiqa_rows(file: TextIO, source: str, *, by_letter: bool) -> Iterator[Row]:
    lines = ((number, line.strip()) for number, line in enumerate(file, start=1) if line.strip())
    while numbered := list(islice(lines, _LINES_PER_QUESTION)):
        place, block = f"{source}, line {numbered[0][0]}", [line for _, line in numbered]
        if len(block) < _LINES_PER_QUESTION or block[0].lower() not in list(_LETTERS):
            raise ValueError(
                f"{place}: expected a LogiQA question here: its answer (a to d), context, question and four options, "
                "one line each. Check that this question and the one before it have seven lines."
            )
        label, context, question, *options = block
        cells = {"context": context, "question": question, "options": _options(options, by_letter=by_letter)}
        yield Row(place, cells | {"label": _LETTERS.index(label.lower())}, layout="logiqa", has_bare_options=True)


def _options(lines: list[str], *, by_letter: bool) -> list[str]:
    prefixes = [_PREFIX.match(line) for line in lines]
    letters = [prefix[1].lower() if prefix else "" for prefix in prefixes]
    texts = [line[prefix.end() :] if prefix else line for line, prefix in zip(lines, prefixes, strict=True)]
    if sorted(letters) == list(_LETTERS):
        return [texts[letters.index(letter)] for letter in _LETTERS] if by_letter else texts
    # Some letter is missing or repeated, so position decides. A bare "A " may be the article, and is a prefix only
    # in its own place, among other prefixes.
    in_place = [found == letter for found, letter in zip(letters, _LETTERS, strict=True)]
    return [
        text if prefix and (prefix[2] or (own and sum(in_place) > 1)) else line
        for line, text, prefix, own in zip(lines, texts, prefixes, in_place, strict=True)
    ]
