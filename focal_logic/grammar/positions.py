"""Places that need nothing else to stand by: counted from an end, at an end, in the middle, or numbered."""

import re

from ..text.vocabulary import ORDINALS, PREPOSITIONS, WEEKDAYS
from ..text.words import Words, has, lows, match
from .axes import NUMBER, SLOT, WITHIN, scale_for
from .comparisons import ordinal_of
from .layout import ACROSS, TIME, UPWARD, Layout, number_of
from .parser import Parser
from .trees import Assuming, Placed, Tree

ORDINAL = rf"(?:{'|'.join(ORDINALS)}|\d+(?:st|nd|rd|th))"
_ENDS = {"left": (ACROSS, 1), "right": (ACROSS, -1), "bottom": (UPWARD, 1), "top": (UPWARD, -1)}
_ENDS |= dict.fromkeys(("front", "start", "beginning", "head"), (TIME, 1)) | dict.fromkeys(
    ("back", "rear", "end", "last"), (TIME, -1)
)
END = "|".join(_ENDS)
_COUNTED = re.compile(
    rf"(?P<object>(?:\S+ ){{0,3}}?)(?:(?:in|at|on) )?(?:the )?(?:very )?"
    rf"(?P<ordinals>(?:{ORDINAL}|last|next(?= to last)|penultimate|final)"
    rf"(?:(?: ,)?(?: or)?(?: the)? (?:{ORDINAL}|(?<=or )last|(?<=or the )last))*)(?: (?P<noun>(?!from|to|last)\S+))??"
    rf"(?: (?:from the|from|to the|to|on the)(?: far)? (?P<end>{END})(?: end| side)?| (?P<last>last)| "
    r"(?P<but>but one))?"
    rf"(?: {SLOT})?(?: to (?P<verb>\w+))?{WITHIN}"
)
_AT_END = re.compile(
    rf"(?:(?:in|at|on|to) )?(?:the )?(?:(?P<most>(?:left|right|top|bottom)most)(?: (?P<noun>\S+))?"
    rf"|(?P<far>(?:far|extreme|very|farthest|furthest) (?:to the |on the )?)?(?P<end>{END})(?P<edge> end| {SLOT})?"
    rf"|(?P<middle>(?:exact )?(?:middle|centre|center))(?: (?P<what>\S+))?"
    rf"|(?P<any>(?:one|an|either) end|(?:one|either) of the (?:two )?ends)){WITHIN}"
)
_NUMBERED = re.compile(
    rf"(?:(?:in|at|on|for|to) )?(?:{SLOT} (?:number |# )?(?P<slots>{NUMBER}(?:(?: ,)?(?: or)? {NUMBER})*)|"
    rf"(?P<day>{'|'.join(WEEKDAYS)}))"
)


def _is_member_noun(layout: Layout, noun: Words) -> bool:
    return not noun or noun[0].stem in ("one", "person", "item", layout.noun) or bool(re.fullmatch(SLOT, noun[0].low))


def _counting(layout: Layout, noun: Words, placed: Placed) -> Tree | None:
    """Check the noun of "the third car". "The third boy" need not be third in a row that has girls too."""
    if _is_member_noun(layout, noun):
        return placed
    unnamed = layout.size and re.fullmatch(rf"{SLOT}|", layout.noun)
    return Assuming(placed, f'"{noun[0].text}" is taken to be said of everything in the row.') if unnamed else None


def _from_start(layout: Layout) -> tuple[str | None, int]:
    """Give the axis that plain ordinals and numbers count along, and the end that they start from."""
    axis = layout.neutral or (TIME if TIME in layout.axes or not layout.axes else None)
    if axis == UPWARD and not layout.floors and not layout.reversed:
        return None, 1
    return axis, -1 if layout.reversed and not (layout.ranking and axis == TIME) else 1


def counted_place(p: Parser, verb: str, words: Words) -> Tree | None:
    """Parse "second", "third from the left" and "the last to arrive"."""
    found = match(_COUNTED, words)
    if not found or (verb == "be" and found["object"]):
        return None
    if not p.layout.size and (found["noun"] and found["noun"][0].low in ("floor", "day", "storey", "level", "room")):
        return None  # Several may share a floor or a day.
    axis, sign = _ENDS[found["end"][0].low] if found["end"] else _from_start(p.layout)
    if found["last"] or (found["end"] and found["end"][0].low in ("last", "end")):
        axis, sign = _from_start(p.layout)[0], -_from_start(p.layout)[1]
    special = {"last": -1, "final": -1, "penultimate": -2, "next": 2}
    numbers = [n for word in found["ordinals"] if (n := special.get(word.low) or ordinal_of(word))]
    numbers = [-2] if found["but"] and numbers == [-1] else numbers
    scale = scale_for(p.layout, axis, found["verb"][0].low if found["verb"] else verb, found["object"])
    if not scale or (len(numbers) > 1 and not has(words, {"or"})):
        return None
    placed = Placed(scale=scale[0], sign=sign * scale[1], relation="place", numbers=tuple(numbers))
    return _counting(p.layout, found["noun"], placed)


def fixed_place(p: Parser, verb: str, words: Words) -> Tree | None:
    """Parse an end, the middle, a numbered place or a day."""
    layout = p.layout
    axis, sign = _from_start(layout)
    numbers: tuple[int, ...] = ()
    noun: Words = ()
    if found := match(_AT_END, words):
        noun = found["noun"] or found["what"]
        end = lows(found["most"] or found["end"]).removesuffix("most")
        if found["any"] or (end == "end" and layout.neutral == ACROSS):
            axis, numbers = layout.neutral, (1, -1)
        elif found["middle"] and layout.size and layout.size % 2:
            axis, numbers = layout.neutral, (0,)
        elif end in ("left", "right"):  # "On the left" is an end only where there is no other place on that side.
            clear = found["most"] or found["far"] or found["edge"] or (layout.size in (2, 3) and len(words) > 1)
            (axis, sign), numbers = _ENDS[end], (1,) if clear else ()
        elif end and layout.size and words[0].low in PREPOSITIONS | {"the", "topmost", "bottommost"}:
            (axis, sign), numbers = _ENDS[end], (1,)
    elif layout.size and (found := match(_NUMBERED, words)):
        numbers = tuple(n for word in found["slots"] if (n := number_of(word)))
        if found["day"] and layout.first_day is not None and WEEKDAYS.index(found["day"][0].low) >= layout.first_day:
            numbers = (WEEKDAYS.index(found["day"][0].low) - layout.first_day + 1,)
    scale = scale_for(layout, axis, verb) if numbers else None
    placed = scale and Placed(scale=scale[0], sign=sign * scale[1], relation="place", numbers=numbers)
    return placed and _counting(layout, noun, placed)
