"""Rows of Moodle's two text formats: Aiken, and the multiple-choice and true-or-false questions of GIFT."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from string import ascii_uppercase
from typing import Any

from .files import Row
from .html_text import text_of_html

_OPTION = re.compile(r"([A-Za-z])[.)](?![A-Za-z]\.)\s*(\S.*)")  # Not the "A." of "A.D.".
_ANSWER = re.compile(r"(?i)answer\s*:\s*([a-z]?)[.)]?|answer\s*:\s*([a-z](?:\s*[,;]\s*[a-z])+)")
_AIKEN_OPENING = re.compile(r"(?im)^\s*A[.)].+\n\s*B[.)].")
_GIFT_OPENING = re.compile(r"(?im)^\s*(?:::|\$CATEGORY:)|(?<!\\)\{\s*(?:[~=]|(?:T|F|TRUE|FALSE)\s*[#}])")
_MARKUP = re.compile(r"\s*\[(html|moodle|plain|markdown)\]")
# An escaped character is hidden as a noncharacter, which no text holds, until the question is taken apart.
_ESCAPES = {sign: chr(0xFDD0 + number) for number, sign in enumerate("~=#{}:\\n")}
_RESTORED = str.maketrans({hidden: sign.replace("n", "\n") for sign, hidden in _ESCAPES.items()})
_GIFT_QUESTION = re.compile(r"(?s)(?:::(.*?)::)?([^{}]*)\{([^{}]*)\}([^{}]*)")
_GIFT_OPTION = re.compile(r"(?s)([~=])\s*(?:%(-?\d+(?:\.\d+)?)%)?([^~=#]*)(#[^~=]*)?")
_VERDICTS = {"T": True, "TRUE": True, "F": False, "FALSE": False}


def is_aiken(opening: str) -> bool:
    return bool(_AIKEN_OPENING.search(opening))


def is_gift(opening: str) -> bool:
    return bool(_GIFT_OPENING.search(opening))


def aiken_rows(file: Iterable[str], source: str) -> Iterator[Row]:
    """Yield each question, its lettered options and its `ANSWER:`. One without that line ends at an empty line."""
    place, stem, options, has_ended = "", list[str](), list[str](), False

    def row(answer: str) -> Row:
        cells = {"question": "\n".join(stem), "options": options, "answer": answer}
        return Row(place, cells, has_bare_options=True)

    for number, line in enumerate(map(str.strip, file), start=1):
        option, answer = _OPTION.fullmatch(line), _ANSWER.fullmatch(line)
        if not line:
            has_ended = True
            continue
        if stem and option and option[1].upper() == ascii_uppercase[len(options) : len(options) + 1]:
            options.append(option[2])
        elif answer and options and not answer[2]:
            yield row(answer[1] and f"({answer[1]})")  # In brackets, since an option's text may be a letter too.
            stem, options = [], []
        elif answer or (options and (option or not has_ended)):
            raise ValueError(
                f"{source}, line {number}: {line!r:.60} is out of place. An Aiken question has its text, a line for "
                "each option from `A. `, and then a line such as `ANSWER: B`, with one letter."
            )
        else:
            if options:
                yield row("")
                stem, options = [], []
            place = place if stem else f"{source}, line {number}"
            stem.append(line)
        has_ended = False
    if stem:
        yield row("")


def gift_rows(file: Iterable[str], source: str) -> Iterator[Row]:
    """Yield each block of lines as a question. Its title and category are kept as columns, and its feedback is not."""
    lines = ((n, line.strip()) for n, line in enumerate(file, start=1) if not line.lstrip().startswith("//"))
    category: dict[str, str] = {}
    for has_text, group in groupby(lines, key=lambda numbered: bool(numbered[1])):
        block = list(group) if has_text else []
        if block and block[0][1].startswith("$CATEGORY:"):
            category = {"category": block.pop(0)[1].partition(":")[2].strip()}
        if block:
            place = f"{source}, line {block[0][0]}"
            try:
                cells = _gift_question("\n".join(line for _, line in block))
            except ValueError as error:
                raise ValueError(f"{place}: {error}.") from error
            yield Row(place, cells | category, has_bare_options=True)


def _gift_question(block: str) -> dict[str, Any]:
    hidden = re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[0]), block)
    if not (parts := _GIFT_QUESTION.fullmatch(hidden)):
        raise ValueError(
            "expected a GIFT question, with its options in one pair of braces. Put an empty line between questions and "
            "none inside one, write a brace in the text as \\{, and remove what is no question"
        )
    title, before, answers, after = parts.groups("")
    is_html = (markup := _MARKUP.match(before)) is not None and markup[1] == "html"
    stem = f"{before}_____{after}" if _plain(after, is_html=is_html) else before  # The options fill a gap.
    cells = {"question": _plain(stem, is_html=is_html), "options": _gift_options(answers, is_html=is_html)}
    return cells | ({"title": _plain(title, is_html=False)} if title else {})


def _gift_options(answers: str, *, is_html: bool) -> list[dict[str, Any]]:
    answers = answers.partition("####")[0].strip()
    if (verdict := _VERDICTS.get(answers.partition("#")[0].strip().upper())) is not None:
        return [{"text": "True", "score": verdict}, {"text": "False", "score": not verdict}]
    if "~" not in answers:
        raise ValueError("this is not a multiple-choice or true-or-false question. Remove it, or give it ~options")
    if not answers.startswith(("~", "=")):
        raise ValueError(f"{answers.splitlines()[0]!r:.60} is no option. Open each with = if it is right, or else ~")
    options = [
        (text, float(weight or (100 if sign == "=" else 0))) for sign, weight, text, _ in _GIFT_OPTION.findall(answers)
    ]
    if "=" not in answers and (right := sum(weight > 0 for _, weight in options)) > 1:
        raise ValueError(
            f"no option opens with =, so Moodle takes the {right} that have a positive weight as right together. A "
            "question has one right answer here. Open that one with =, or remove the question"
        )
    return [{"text": _plain(text, is_html=is_html), "score": weight} for text, weight in options]


def _plain(text: str, *, is_html: bool) -> str:
    if markup := _MARKUP.match(text):
        text, is_html = text[markup.end() :], markup[1] == "html"
    text = text.translate(_RESTORED)
    return text_of_html(text) if is_html else text.strip()
