"""Finds the lists and the ranges in a sentence, with which a set-up names its things and their attributes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..lexicon.closed import FUNCTION_WORDS, MONTHS, NUMBERS, ORDINALS, WEEKDAYS, listed
from ..lexicon.puzzles import CONTAINERS, PLACES
from ..text.tagging import Word, Words

ARTICLES, OPENERS = listed("a an the"), listed("— : ( are either namely viz")
_WEAK_OPENERS = listed("of among from in on only between , sells has have")  # After these, a list needs three names.
_SHARED = PLACES | CONTAINERS | {"drawer", "house"}
_STOREYS = ("bottom", "middle", "top")
_CLOSERS, _LINKS = listed("— ) ; , :"), ("and", "or")
_TIMES_OF_DAY = listed("morning afternoon evening night")
# What starts each name in "One has a dog, one a cat and the other a hen".
_ONE = re.compile(r"(?:one(?: of them)?(?! of)|once|another|the other) (?:(?:is|has|was) )?")
_RANGE = re.compile(r"(\S+)(?: [ap]\.m\.)?(?: \( [a-z ]+ \))? (?:through|thru|to|—) (?:the |[a-z]+ (?=\d))?(\S+)")
_AFTER_ONE = ARTICLES | listed("for by at from on in")
_NO_NAME = FUNCTION_WORDS | listed("viz namely different before after immediately exactly between next then so only")
_NO_NAME |= listed("except but does do did has have") | NUMBERS.keys()
_HOURS = [str(hour) for hour in range(1, 13)] * 2
_MOST_PLACES = 15


@dataclass(frozen=True)
class Roster:
    """The names in `words[start:end]`, each as its words. Those of a range are made up, so they are only text."""

    start: int
    end: int
    names: tuple[tuple[str, ...], ...]
    is_ordered: bool = False
    is_announced: bool = False  # It is a range, or stands after a word such as a dash or a colon.

    @property
    def keys(self) -> list[tuple[str, ...]]:
        return short_names(self.names)


def number_of(text: str) -> int | None:
    low = text.lower().removesuffix(":00")
    return NUMBERS.get(low) or (int(low) if re.fullmatch(r"[0-9]{1,4}", low) else 0 if low == "zero" else None)


def ordinal_of(text: str) -> int | None:
    digits = re.fullmatch(r"([0-9]{1,2})(?:st|nd|rd|th)", text)
    return int(digits[1]) if digits else ORDINALS.get(text.lower())


def rosters_in(words: Words) -> Iterator[Roster]:
    start = 0
    while start < len(words):
        if roster := _range(words, start) or _list(words, start):
            yield roster
        start = roster.end if roster else start + 1


def _range(words: Words, start: int) -> Roster | None:
    """Read "1 through 7", "day 1 through day 6", "Monday to Friday" or "first (best) to fifth"."""
    if not (found := _RANGE.match(" ".join(word.low for word in words[start : start + 14]))):
        return None
    for series in (list(WEEKDAYS), list(MONTHS), _HOURS * (".m." in found[0])):
        if found[1] in series and found[2] in series[series.index(found[1]) + 1 :]:
            names = series[series.index(found[1]) : series.index(found[2], series.index(found[1])) + 1]
            break
    else:
        ends = [number_of(end) for end in found.groups()], [ordinal_of(end) for end in found.groups()]
        first, last = next((pair for pair in ends if None not in pair), (0, 0))
        names = [str(number) for number in range(first, last + 1)] if last - first < _MOST_PLACES else []  # type: ignore[operator, arg-type]
    if len(names) > 1:
        end = start + len(found[0].split())
        return Roster(start, end, tuple((name.capitalize(),) for name in names), is_ordered=True, is_announced=True)
    return None


def _is_proper(word: Word) -> bool:
    is_a_word = word.low in FUNCTION_WORDS - {"will", "may"} or word.low in NUMBERS or word.low == "exactly"
    is_only_capitalised = is_a_word and len(word.text) > 1 and (word.is_first or word.low in ARTICLES)
    return word.text[0].isupper() and not is_only_capitalised


def _name(words: Words, start: int, *, is_proper: bool) -> tuple[int, int] | None:
    """Give the span of the one name that starts here, without its article."""
    if start >= len(words):
        return None
    follows = words[start + 1 : start + 2]
    if one := _ONE.match(" ".join(word.low for word in words[start : start + 6]) + " "):
        after = start + len(one[0].split())
        has_a_verb = words[after + 1 : after + 2] and words[after].verbs and words[after + 1].low in _AFTER_ONE
        after += bool(has_a_verb)
        after += bool(words[after:]) and words[after].low in _AFTER_ONE - ARTICLES
        return _name(words, after, is_proper=is_proper)
    is_a_letter = words[start].text == "A" and not (follows and follows[0].text.islower() and follows[0].is_opaque)
    start += words[start].low in ARTICLES and not is_a_letter
    if words[start + 1 : start + 2] and words[start].is_noun and words[start + 1].low.isdigit():
        is_proper &= words[start].stem != words[start].low  # "Boat 1" is a name, while "boats 1 and 2" has two.
    end = start
    for word in words[start : start + 4]:
        is_a_label = word.low[0].isdigit()
        is_plain = word.low[0].isalpha() and word.low not in _NO_NAME
        if not (_is_proper(word) or is_a_label or (is_plain and not is_proper)):
            break
        end += 1
        if is_a_label and words[end : end + 1] and words[end].low not in ("a.m.", "p.m."):
            break
    return (start, end) if end > start else None


def _list(words: Words, start: int) -> Roster | None:
    """Read names with commas between them. Names without capitals need a word before them that starts a list."""
    before = words[start - 1].low if start else ""
    if start and before not in OPENERS and _is_proper(words[start - 1]) and not words[start - 1].is_first:
        return None
    may_be_plain = before in OPENERS | _WEAK_OPENERS or words[start].low in ARTICLES | {"one", "once"}
    for is_proper in (True, False)[: 1 + may_be_plain]:
        spans, end, is_closed = _names(words, start, is_proper=is_proper)
        if len(spans) < 2:
            continue
        is_whole = end == len(words) or words[end].low in _CLOSERS
        if is_proper:
            goes_on = before in OPENERS and is_whole and end < len(words) and words[end].low == ","
            is_good = is_closed or ((is_whole or len(spans) > 2) and not goes_on)
        else:
            first, *others = (_is_proper(words[a]) or words[a].low.isdigit() for a, _ in spans)
            is_sure = is_closed and (len(spans) > 2 or (is_whole and before == ","))
            is_good = (is_sure or (before in OPENERS and (is_whole or is_closed))) and (first or not all(others))
            if is_good and not is_whole:  # Its last name ran on into the verb.
                spans[-1] = (spans[-1][0], end := min(end, spans[-1][0] + spans[-2][1] - spans[-2][0]))
        if is_good:
            return _roster(words, start, end, spans, is_announced=before in OPENERS)
    return None


def _names(words: Words, start: int, *, is_proper: bool) -> tuple[list[tuple[int, int]], int, bool]:
    """Give the names of a list, its end, and whether it ends as a list should, with "and" or "or"."""
    lows = [*(word.low for word in words), "", "", ""]
    spans, end, is_closed = list[tuple[int, int]](), start, False
    while span := _name(words, start, is_proper=is_proper):
        spans.append(span)
        end = span[1] + (lows[span[1]] == "'s")
        if is_closed or (lows[end] != "," and lows[end] not in _LINKS):
            return spans, end, is_closed
        is_closed = lows[end] in _LINKS or lows[end + 1] in _LINKS
        start = end + 1 + (lows[end] == "," and is_closed)
    return spans, end, False


def _roster(words: Words, start: int, end: int, spans: list[tuple[int, int]], *, is_announced: bool) -> Roster | None:
    names = tuple(tuple(w.text for w in words[a:b] if w.low not in ("a.m.", "p.m.")) for a, b in spans)
    is_longer = len(names) > 2 and all(len(name) == len(names[-1]) - 1 for name in names[:-1])
    if is_longer and words[end - 1].text.islower() and words[end - 1].stem in _SHARED:
        names, end = (*names[:-1], names[-1][:-1]), end - 1  # "A top, a middle and a bottom shelf"
    names = names[:: -1 if tuple(name[0] for name in names if name) == _STOREYS[::-1] else 1]
    if not all(names) or len(set(keys := short_names(names))) < len(names):
        return None
    firsts = tuple(key[0] for key in keys)
    is_a_time = [first in {*WEEKDAYS, *MONTHS, *_TIMES_OF_DAY} for first in firsts]
    is_a_time = is_a_time if sum(is_a_time) > 1 or not {"may", "june", "april"} & set(firsts) else [False]
    ordinals = [ordinal_of(first) for first in firsts]
    if (any(is_a_time) and not all(is_a_time)) or (any(ordinals) and ordinals != list(range(1, len(names) + 1))):
        return None
    is_numbered = any(ordinals) or all(number_of(first) is not None for first in firsts)
    is_ordered = all(is_a_time) or is_numbered or firsts == _STOREYS
    return Roster(start, end, names, is_ordered, is_announced)


def short_names(names: Sequence[Sequence[str]]) -> list[tuple[str, ...]]:
    """Give each name in lower case, without the words that all of them share."""
    lows = [[word.lower() for word in name] for name in names]
    return [tuple(word for word in name if not all(word in other for other in lows)) or tuple(name) for name in lows]
