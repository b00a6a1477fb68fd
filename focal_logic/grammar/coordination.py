"""And, or, either, neither and both, between parts of any one kind."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from ..text.vocabulary import CONDITIONS, DETERMINERS, HEDGES, PRONOUNS, REPORTS
from ..text.words import Words, function_word, has, match, split, text_of, trimmed
from .trees import Assuming, Joined, Operator, Tree

Part = Callable[[Words], Tree | None]
Fits = Callable[[Words, Words, int], bool]  # Given the words on each side of a conjunction, and its bracket.

_ENDING = re.compile(
    r"(?P<body>.+?)(?: ,)? (?P<ending>(?:(?P<denied>(?:but|and|though) (?:not|never)(?: always)?)"
    r"|(?:or|or (?:maybe|perhaps|possibly)|maybe|perhaps|possibly)(?: even)?)"
    r"(?: it (?:could|may|might) be that)?(?: (?:he|she|they|i|we))?(?: will)?(?: even)?"
    r"(?: (?:do|does|did|doing|is|are))? both(?:(?: \w+){0,3} (?:true|happen\w*|occur\w*|unfold\w*|holds?|apply)"
    r"(?: \w+)?| of them| things| to \w+(?: \w+){0,4})?)"
)
_OPENERS: dict[str, tuple[str, Operator]] = {
    "either": ("or", "either"),
    "neither": ("nor", "nor"),
    "both": ("and", "and"),
}


def without_ending(words: Words) -> tuple[Words, Operator | None]:
    """Take off a closing "or both" or "but not both", and give the kind of "or" that it makes."""
    found = any(word.low == "both" for word in words[-8:]) and match(_ENDING, words)
    return (found["body"], "xor" if found["denied"] else "or") if found else (words, None)


def opens_clause(words: Words) -> bool:
    """Say whether the words start an embedded clause, to which what follows them may still belong."""
    if (words[0].low in HEDGES and words[0].adverb) or words[-1].low == "that":
        return True
    for before, word, following in zip(words, words[1:], words[2:], strict=False):
        starts = following.name or following.low in DETERMINERS | PRONOUNS | CONDITIONS | {"either", "there", ":"}
        framing = {before.low, before.verb} & (REPORTS | {"be", "case"})
        if word.low == "whether" or (word.low == "that" and (starts or framing)):
            return True
    reports = [i for i, word in enumerate(words) if not word.name and {word.low, word.verb} & REPORTS]
    return bool(reports) and any(word.tag in ("VBZ", "VBP", "VBD", "MD") for word in words[reports[0] + 2 :])


def coordinate(words: Words, part: Part, fits: Fits) -> Tree | None:
    """Split words at the conjunction with the widest scope, if `part` parses each side and `fits` allows it."""
    body, operator = without_ending(words)
    if operator:
        commas = [i for i, word in enumerate(body) if word.low == ","]
        if commas and operator == "or" and not has(body, {"or"}):  # "A, B, or both" shares its "or".
            body = (*body[: commas[-1] + 1], function_word("or"), *body[commas[-1] + 1 :])
        found = coordinate(body, part, fits)
        if isinstance(found, Joined) and found.operator in ("or", "either"):
            return Joined(operator, found.parts, 2)
        if operator == "or" and not has(body, {"but"}):  # After "but", the ending belongs to the last part alone.
            return None
    for start, i, operator, bracket in _conjunctions(words):
        left, right = trimmed(words[start:i]), trimmed(words[i + 1 :])
        while operator != "and" and right and right[0].low in ("else", "maybe", "perhaps", "alternatively"):
            right = trimmed(right[1:])
        if not left or not right:
            continue
        listed = split(left, {",", words[i].low} if bracket and operator != "and" else {","})
        for sides in ([*listed, right], [left, right])[len(listed) < 2 or words[i].low == "but" :]:
            firm = 2 if words[i].low == "but" and words[i - 1].low == "," else bracket
            if all(fits(before, after, firm) for before, after in zip(sides, sides[1:], strict=False)):
                parts = [found for side in sides if (found := part(side))]
                if len(parts) == len(sides):
                    return _join(operator, parts, bracket, words)
    return None


def _conjunctions(words: Words) -> Iterator[tuple[int, int, Operator, int]]:
    """Give each place to split at, widest scope first: the start, the conjunction's position, and what it makes."""

    def positions(conjunction: str, comma: bool) -> list[int]:
        found = [i for i in range(1, len(words) - 1) if words[i].low == conjunction]
        return [i for i in found if (words[i - 1].low == ",") == comma]

    if [word.low for word in words[:2]] == ["not", "only"]:
        yield from ((2, i, "and", 2) for i in positions("but", True) + positions("but", False))
        return
    yield from ((0, i, "and", 1) for i in positions("but", True))
    yield from ((0, i, "and", 1) for i in positions("but", False) if not positions("or", True))
    if words[0].low in _OPENERS:
        conjunction, operator = _OPENERS[words[0].low]
        if conjunction != "and":
            yield from ((0, i, "and", 1) for i in positions("and", True))
        yield from ((1, i, operator, 2) for i in positions(conjunction, True) + positions(conjunction, False))
        if operator == "nor":
            yield from ((1, i, "nor", 2) for i in positions("or", False))
    for comma in (True, False):
        yield from ((0, i, "or", int(comma)) for i in positions("or", comma))
        yield from ((0, i, "and", int(comma)) for i in positions("and", comma))


def _join(operator: Operator, parts: list[Tree], bracket: int, words: Words) -> Tree:
    flat: list[Tree] = []
    for part in parts:
        plain = isinstance(part, Joined) and part.bracket < 2
        if plain and isinstance(part, Joined) and (part.operator == "and") == (operator == "and"):
            flat += part.parts
        else:
            flat.append(part)
    joined = Joined(operator, tuple(flat), bracket)
    inner = [isinstance(part, Joined) and part.bracket < 2 for part in flat]
    if operator == "either" and len(flat) > 2 and inner[-1]:
        return replace(joined, operator="or")  # "Either A, or B, or A and B".
    commas = sum(word.low == "," for word in words)
    if bracket == 2:
        unclear = inner[-1] and not inner[0] and not commas
    else:
        unclear = any(is_inner and part.bracket >= bracket for part, is_inner in zip(flat, inner, strict=True))  # type: ignore[union-attr]
    note = f'In "{text_of(words)}", "and" is taken to bind more tightly than "or".'
    return Assuming(joined, note) if unclear else joined
