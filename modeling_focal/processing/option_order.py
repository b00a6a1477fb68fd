"""The order in which a language model is shown the options, and which of them may change places.

The order follows from the options' texts, so that of the file does not matter, unless an option's meaning rests on it.
"""

import re
from string import ascii_uppercase

from focal_questions.question import Question

_KIND = r"(?:option|choice|answer|alternative|response)s?"
_ORDINAL = r"(?:first|second|third|fourth|fifth|last|final|next|previous|preceding|following)"
_NAME = r"(?:[A-Za-z]|[1-9])"
_LINK = re.compile(r"\b(?:and|n?or|not|only|except|as)\b|[&+]", re.IGNORECASE)
# All that an option such as "Both (a) and (c) are correct" has beside its letters.
_FILLER = re.compile(
    rf"\b(?:both|n?either|and|n?or|but|not|only|all|none|except|of|the|above|same|as|is|are|in|{_KIND}|"
    r"(?:in)?correct|true|false|right|wrong)\b|[\s,.;:&+()\[\]]",
    re.IGNORECASE,
)
_NAMED_OUTRIGHT = re.compile(rf"\b(?i:{_KIND})\s+(?:[A-H1-9]\b(?![.,]\d)|\({_NAME}\))")
_INSTRUCTION = re.compile(r"\(?\bA\)?(?:, \(?[B-H]\)?)*,? or \(?[B-H]\b")  # As in "Answer A, B or C".
# "Both of the first two", and not "He regrets his first choice".
_COUNTED = re.compile(rf"\b{_ORDINAL} (?:two|three|four|{_KIND})\b|\b{_ORDINAL} and {_ORDINAL} {_KIND}", re.IGNORECASE)
_INSIDE_A_SENTENCE = re.compile(r"\(([A-Ha-h])\)|(?:^|\b(?i:both|n?either) )([A-H]),? (?:and|n?or|&) ([A-H])\b")
_THE_REST = re.compile(
    r"^\W*(?:(?P<none>none|neither|not any|no other)|"
    r"all|both|any|each|either|some|(?:more than )?one|two|the(?= above))"
    r"(?: \w+){0,4}? (?:(?P<up>above|previous|preceding|foregoing|aforementioned)|(?P<down>below|following)|"
    rf"of (?:these|those|them|the others)|{_KIND})\b"
    rf"(?:\W+(?:{_KIND}|statements?|\w+ed|is|are|all|true|(?:in)?correct|right|wrong|false))*\W*$",
    re.IGNORECASE,
)


def option_places(question: Question) -> list[list[int]]:
    """Give each option's letter in the first prompt, from 0, and whether it may change places with others (1 or 0).

    Those that may come first, sorted by their text. Options such as "None of the above" close the list. All stay as
    they were given where one is named by its letter or position, as in "Both A and B".
    """
    options = question.options
    if sorted(bare := [option.strip("(). ") for option in options]) == list(ascii_uppercase[: len(options)]):
        return [[_number(letter), 0] for letter in bare]  # After "(A) C", an answer of A could mean either.
    closers = {number: found for number, option in enumerate(options) if (found := _THE_REST.search(option))}
    if _names_an_option(question) or any(_means_only_some(number, closers, len(options)) for number in closers):
        return [[number, 0] for number in range(len(options))]

    def rank(number: int) -> tuple[bool, bool, str]:
        return number in closers, number in closers and bool(closers[number]["none"]), options[number]

    order = sorted(range(len(options)), key=rank)
    return [[order.index(number), int(number not in closers)] for number in range(len(options))]


def _means_only_some(number: int, closers: dict[int, re.Match[str]], count: int) -> bool:
    """Tell whether an option such as "Both of the above" would take in other options if it were moved to the end."""
    found, ordinary = closers[number], [other for other in range(count) if other not in closers]
    before = sum(other < number for other in ordinary)
    return bool(found["down"] or (found["up"] and not found["none"] and 2 <= before < len(ordinary)))


def _names_an_option(question: Question) -> bool:
    stem, options = f"{question.context}\n{question.question}", question.options
    if _names_one_outright(question) or any(map(_is_counting, options)):
        return True
    names = [_bare_names(option, len(options)) for option in options]
    for option, own in zip(options, names, strict=True):
        if own and (_LINK.search(option) or (len(own) > 1 and own[0].isalpha())):
            # Where an option that it would name is such a list too, both speak of the passage's own A, B and C.
            named = [names[_number(name)] for name in own]
            if not any(other and other[0].isalpha() == own[0].isalpha() for other in named):
                return True
        for found in () if own else _INSIDE_A_SENTENCE.finditer(option):
            letters = list(filter(None, found.groups()))
            if max(map(_number, letters)) < len(options) and not all(_is_in(stem, letter) for letter in letters):
                return True
    return False


def _names_one_outright(question: Question) -> bool:
    """Tell whether a text speaks of "option B", unless the passage uses that name, or every option does."""
    in_options = list(map(_NAMED_OUTRIGHT.search, question.options))
    mentions = [
        _NAMED_OUTRIGHT.search(_INSTRUCTION.sub("", question.question)),
        *([] if all(in_options) else in_options),
    ]
    return any(found and found[0].lower() not in question.context.lower() for found in mentions)


def _is_counting(option: str) -> bool:
    return bool(_COUNTED.search(option)) and not _FILLER.sub("", _COUNTED.sub("", option))


def _bare_names(option: str, count: int) -> list[str]:
    """List the letters or digits in a text that has only those of `count` options, and the words between them."""
    rest = _FILLER.sub(" ", option).split()
    return rest if all(re.fullmatch(_NAME, name) and _number(name) < count for name in rest) else []


def _number(name: str) -> int:
    return int(name) - 1 if name.isdigit() else ord(name.upper()) - ord("A")


def _is_in(stem: str, letter: str) -> bool:
    """Tell whether the passage or the question has its own use for a letter. A small "a" is only the article."""
    return bool(re.search(rf"\b{letter}\b" if letter.isupper() else rf"\({letter}\)", stem))
