"""What a passage says about its row, ranking or schedule as a whole. That settles what words like "above" mean."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ..text.vocabulary import ARTICLES, AUXILIARIES, FUNCTION_WORDS, NUMBERS, WEEKDAYS, listed
from ..text.words import Word, Words, has, lows, split

TIME, ACROSS, UPWARD = "order", "left to right", "bottom to top"

_ROW = re.compile(
    r"\b(?:rows?|line|lined|queue|queued|queuing|order|ordered|rank\w*|race[ds]?|racing|marathon|sprint|tournament"
    r"|contest"
    r"|competition|competed?|league|shelf|bench|stack\w*|pile[ds]?|sequence|succession|successive\w*|consecutive\w*"
    r"|in turn"
    r"|one after (?:another|the other)|one at a time|one by one|side by side|left to right|top to bottom|bottom to top"
    r"|first to last|front to back|numbered|one (?:\w+ ){0,4}(?:per|each) \w+|one (?:\w+ )?a day|no ties?"
    r"|(?:different|separate|own) (?:floor|day|time|seat|slot|position|place|level)s?)\b"
)
_NAMING = re.compile(r"(?:they|these|(?:the|their) \w+s) (?:are|were)\b")
_NO_TIES = re.compile(
    r"\b(?:no ties?|without (?:any )?ties|no two|not tie|(?:all|a|at|of|have|has) different|differ|distinct)\b"
)
_CIRCLE = re.compile(r"\b(?:circle|circular|round table|around (?:a|the)|clockwise|ring|facing|faces|two rows|grid)\b")
_CROWDED = re.compile(
    r"\b(?:at least|at most|or more|more than one|some of|from among|selected|chosen|twice|simultaneous\w*|others"
    r"|empty|vacant|among|including|ties? (?:is|are) (?:possible|allowed)|may tie)\b"
)
_RANKING = re.compile(r"\b(?:rank\w*|finish\w*|placed|league|tournament|race|contest|competition|standings|list)\b")
_AXES = {
    ACROSS: re.compile(r"\b(?:(?:the|far|from|immediate|s) (?:left|right)|(?:left|right)(?:most| of| than))\b"),
    UPWARD: re.compile(r"\b(?:above|below|beneath|under|underneath|top|topmost|bottom|bottommost|floors?|storeys?)\b"),
    TIME: re.compile(
        r"\b(?:before|after(?! (?:another|the other))|ahead|behind|front|earlier|later|preced\w+|follows)\b"
    ),
}
_RELATIONS = listed("if unless than not never between immediately directly next either neither ahead behind before")


@dataclass(frozen=True, kw_only=True)
class Layout:
    """
    Attributes:
        roster: The things that the passage lists as taking part.
        noun: What it calls them, such as "jar".
        events: The verbs of the setting. Where candidates are interviewed, "Ann's interview" has Ann's place.
        count: How many there are, if the passage says so and nothing casts doubt on it.
        size: That count, if they also take one place each.
        crowded: Whether there may be more places or things than it names.
        no_ties: Whether no two are level on any scale.
        setting: The positions of the sentences that say all this, and nothing else.
        neutral: The scale of words that name no direction, such as "next to" and "seat 3".
        first_day: The weekday of place 1, counted from Monday.
        timed: Whether it orders things in time more than once. A lone "before the game" is no scale.
        adjectives: The adjectives that the text compares with.
    """

    roster: tuple[Words, ...] = ()
    noun: str = ""
    events: frozenset[str] = frozenset()
    count: int | None = None
    size: int | None = None
    crowded: bool = False
    no_ties: bool = False
    setting: tuple[int, ...] = ()
    neutral: str | None = None
    axes: frozenset[str] = frozenset()
    timed: bool = False
    ranking: bool = False
    floors: bool = False
    circular: bool = False
    reversed: bool = False
    first_day: int | None = None
    adjectives: frozenset[str] = frozenset()


def number_of(word: Word) -> int | None:
    return int(word.low) if word.low.isdecimal() and len(word.low) < 4 else NUMBERS.get(word.low)


def find_layout(passage: Sequence[Words], asked: Sequence[Words]) -> Layout:
    """Survey the sentences of a passage, and those of its question and options."""
    whole = " . ".join(lows(words) for words in [*passage, *asked])
    roster, listing = next(((found, i) for i, words in enumerate(passage) if (found := _roster(words))), ((), -1))
    members = {item[-1].low for item in roster}
    general = [i for i, words in enumerate(passage) if i == listing or _is_general(words, members)]
    said = " . ".join(lows(passage[i]) for i in general)
    counts = [(n, w) for i in general for w, n in _counts(passage[i])]
    count = len(roster) or next((n for n, _ in counts), None)
    numbered = bool(re.search(r"\b1 , 2 , 3\b", said))
    if _CROWDED.search(said) or any(n != count for n, _ in counts if not numbered or n > (count or 0)):
        count = None
    days = [i for i, day in enumerate(WEEKDAYS) if day in said]
    starts = len(days) == 1 and bool(re.search(r"\b(?:start|begin)\w* (?:on |from )?\w+day", said))
    scheduled = bool(days) and (starts or days[-1] - days[0] + 1 == count)
    circular, ranking = bool(_CIRCLE.search(whole)), bool(_RANKING.search(whole))
    in_row = bool(_ROW.search(said)) and not circular and (scheduled or len(days) < 2)
    axes = frozenset(TIME if ranking and axis == UPWARD else axis for axis, cue in _AXES.items() if cue.search(whole))
    neutral = next(iter(axes), TIME) if len(axes) < 2 and not circular and (in_row or axes) else None
    told = [
        i
        for i in general
        if i == listing or _counts(passage[i]) or _ROW.search(lows(passage[i])) or _NO_TIES.search(lows(passage[i]))
    ]
    return Layout(
        roster=roster,
        noun=next((noun for n, noun in counts if n == count), ""),
        events=frozenset(w.verb for i in told for w in passage[i] if w.verb and w.tag.startswith("VB") and in_row),
        count=count,
        size=count if in_row else None,
        crowded=count is None and bool(counts or roster or _CROWDED.search(said)),
        no_ties=bool(_NO_TIES.search(said) or re.search(r"\b(?:order|ordered|rank\w*)\b", said)),
        setting=tuple(told) if count else (),
        neutral=neutral,
        axes=axes,
        timed=len(_AXES[TIME].findall(whole)) > 1
        or bool(re.search(r"\b(?:first|last|earliest|latest|order)\b", whole)),
        ranking=ranking,
        floors=bool(re.search(r"\b(?:floor|storey|level)s?\b", whole)),
        circular=circular,
        reversed=bool(re.search(r"\b(?:right to left|top to bottom|back to front|last to first)\b", said)),
        first_day=days[0] if scheduled else None,
        adjectives=frozenset(word.grade or word.low for words in [*passage, *asked] for word in words),
    )


def _is_general(words: Words, members: set[str]) -> bool:
    """Say whether a sentence is about the whole row, and not about some of its members."""
    if has(words, members) or has(words, _RELATIONS - {"not", "next"}):
        return False
    return bool(members) or not any(word.name and word.low not in WEEKDAYS for word in words)


def _counts(words: Words) -> list[tuple[str, int]]:
    """Find each number above one, with the plural noun that it counts."""
    found = []
    for i, word in enumerate(words):
        number = number_of(word)
        if number and number > 1 and not (i and words[i - 1].low == "no"):
            found.append((next((other.stem for other in words[i + 1 : i + 4] if other.plural), ""), number))
    return found


def _roster(words: Words) -> tuple[Words, ...]:
    """Find the list of things in a sentence that introduces them."""
    if has(words, _RELATIONS) or not (_counts(words) or _ROW.search(lows(words)) or _NAMING.match(lows(words))):
        return ()
    naming = {"are", "were"} if _NAMING.match(lows(words)) else set()
    for region in split(words, {":", "—", "(", ")", ";", *naming})[1:]:
        items = split(region, {",", "and"})
        if len(items) > 1 and all(_is_item(item) for item in items):
            return tuple(items)
    for i, word in enumerate(words):
        before, after = split(words[:i], {","}), split(words[i + 1 :], {",", "—", ":", ")"})
        if word.low != "and" or len(before) < 2 or not after or not _is_item(model := before[-1]):
            continue
        items = [model, _like(model, after[0], start=True)]
        for segment in reversed(before[:-1]):
            item = _like(model, segment, start=False)
            if item and (len(item) == len(segment) or not _counts(segment[-2:])):
                items.insert(0, item)
            if len(item) < len(segment):
                break
        if len(items) > 2 and all(map(_is_item, items)):
            return tuple(items)
    return ()


def _is_item(words: Words) -> bool:
    inner = words[1:] if words and words[0].low in ARTICLES else words
    return (
        0 < len(inner) <= 3
        and not has(inner, FUNCTION_WORDS | AUXILIARIES)
        and not any(number_of(w) for w in inner[:1])
    )


def _like(model: Words, words: Words, *, start: bool) -> Words:
    """Take an item that is shaped like the model from the start or the end of some words."""
    article = words[0].low in ARTICLES
    alike = (model[0].low in ARTICLES) == article and model[-1].name == words[-1].name
    whole = len(words) <= len(model) or all(word.name for word in words) or (article and not words[-1].verb)
    if _is_item(words) and alike and whole:
        return words
    if model[0].low in ARTICLES and not start:
        return words[max((i for i, word in enumerate(words) if word.low in ARTICLES), default=len(words)) :]
    item = words[: len(model)] if start else words[-len(model) :]
    return item if item[-1].name == model[-1].name or (not start and len(words) == 1) else ()
