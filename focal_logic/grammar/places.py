"""Places in a row, a ranking or a schedule: from either end, next to, between, and immediately before."""

import re
from dataclasses import replace

from ..text.vocabulary import AUXILIARIES, LOGICAL, NUMBERS, ORDINALS, PREPOSITIONS, TIMES, WEEKDAYS, listed
from ..text.words import Word, Words, has, lows, match
from .comparisons import compared_with, comparison, ordinal_of
from .layout import ACROSS, TIME, UPWARD, Layout, number_of
from .parser import Parser
from .trees import Joined, Named, Others, Placed, Tree

# Verbs that say only that something has its place, and not in which of several orders.
_PLACING = listed(
    "be sit stand lie come go place rank position locate situate park seat schedule hold put set occur happen take "
    "occupy appear live hang stack arrange list end give assign keep shelve queue wait line"
)
_RACING = listed("finish cross arrive run reach")
_OCCASIONS = (
    TIMES | {*WEEKDAYS} | listed("noon midnight dawn dark breakfast lunch dinner meal work school class bed exam")
)
_SLOT = r"(?:position|place|seat|slot|spot|chair|floor|storey|level|day|week|room|lane|space|number|rank|step|house)"
_NUMBER = rf"(?:{'|'.join(NUMBERS)}|\d+)"
_ORDINAL = rf"(?:{'|'.join(ORDINALS)}|\d+(?:st|nd|rd|th))"
_LOOSELY = r"(?:(?:somewhere|anywhere|sometime|some time|at some (?:time|point)|further|farther) )?"
_WITHIN = (
    r"(?: (?:in|of|on) (?:the |this |a )?"
    r"(?:row|line|queue|race|order|list|ranking|shelf|stack|pile|bench|building|schedule|sequence|tournament|all"
    r"|them))?"
)
_GAP = rf"(?: up| down| {_SLOT}| time| in the \w+)?"
_DIRECTIONS = {
    r"(?:(?:to|on|at) )?(?:the )?(?:immediate )?left(?: side)? (?:of|than)": (ACROSS, -1),
    r"(?:(?:to|on|at) )?(?:the )?(?:immediate )?right(?: side)? (?:of|than)": (ACROSS, 1),
    rf"before|ahead of|in front of|prior to|(?:(?:on|in|at) an? )?(?:earlier|sooner){_GAP} than": (TIME, -1),
    rf"after|behind|(?:(?:on|in|at) a )?later{_GAP} than": (TIME, 1),
    rf"above|on top of|(?:(?:on|in) a )?higher{_GAP} than": (UPWARD, 1),
    rf"below|beneath|under|underneath|(?:(?:on|in) a )?lower{_GAP} than": (UPWARD, -1),
    r"(?:to the |due )?north of": ("south to north", 1),
    r"(?:to the |due )?south of": ("south to north", -1),
    r"(?:to the |due )?east of": ("west to east", 1),
    r"(?:to the |due )?west of": ("west to east", -1),
}
_DIRECTION = "|".join(_DIRECTIONS)
_RELATION = re.compile(
    rf"(?P<object>(?:\S+ ){{0,4}}?){_LOOSELY}(?:(?P<close>immediately|directly|just|right|(?:on |in )?the {_SLOT}"
    r"(?: immediately| directly| just)?) "
    rf"|(?:exactly )?(?P<count>{_NUMBER}|an?) (?P<unit>\S+) |(?P<vague>shortly|long|well|far|soon) )?"
    r"(?:(?P<either>before or (?:immediately )?after|after or before|above or below|(?:to the )?left or "
    r"(?:to the )?right of)|"
    rf"(?P<direction>{_DIRECTION})) (?P<other>.+?){_WITHIN}"
)
_ON_ONES_SIDE = re.compile(
    rf"{_LOOSELY}(?P<close>(?:immediately|directly|just) )?(?:to|on) (?P<other>.+) 's (?P<near>immediate )?"
    r"(?P<side>left|right)"
)
_BESIDE = re.compile(
    rf"(?:(?:immediately|directly|right) )?(?:next (?:door )?to|beside|adjacent to) (?P<other>.+?){_WITHIN}"
)
_BETWEEN = re.compile(
    rf"{_LOOSELY}(?P<close>(?:immediately|directly|right) )?(?:in )?between (?P<first>.+) and (?P<second>.+?){_WITHIN}"
)
_ENDS = {"left": (ACROSS, 1), "right": (ACROSS, -1), "bottom": (UPWARD, 1), "top": (UPWARD, -1)}
_ENDS |= dict.fromkeys(("front", "start", "beginning", "head"), (TIME, 1)) | dict.fromkeys(
    ("back", "rear", "end", "last"), (TIME, -1)
)
_END = "|".join(_ENDS)
_COUNTED = re.compile(
    rf"(?P<object>(?:\S+ ){{0,3}}?)(?:(?:in|at|on) )?(?:the )?(?:very )?"
    rf"(?P<ordinals>(?:{_ORDINAL}|last|next(?= to last)|penultimate|final)"
    rf"(?:(?: ,)?(?: or)?(?: the)? (?:{_ORDINAL}|(?<=or )last|(?<=or the )last))*)(?: (?P<noun>(?!from|to|last)\S+))??"
    rf"(?: (?:from the|from|to the|to|on the)(?: far)? (?P<end>{_END})(?: end| side)?| (?P<last>last)| "
    r"(?P<but>but one))?"
    rf"(?: {_SLOT})?(?: to (?P<verb>\w+))?{_WITHIN}"
)
_AT_END = re.compile(
    rf"(?:(?:in|at|on|to) )?(?:the )?(?:(?P<most>(?:left|right|top|bottom)most)(?: (?P<noun>\S+))?"
    rf"|(?P<far>(?:far|extreme|very|farthest|furthest) (?:to the |on the )?)?(?P<end>{_END})(?P<edge> end| {_SLOT})?"
    rf"|(?P<middle>(?:exact )?(?:middle|centre|center))(?: (?P<what>\S+))?"
    rf"|(?P<any>(?:one|an|either) end|(?:one|either) of the (?:two )?ends)){_WITHIN}"
)
_NUMBERED = re.compile(
    rf"(?:(?:in|at|on|for|to) )?(?:{_SLOT} (?:number |# )?(?P<slots>{_NUMBER}(?:(?: ,)?(?: or)? {_NUMBER})*)|"
    rf"(?P<day>{'|'.join(WEEKDAYS)}))"
)
_FIRST_WORDS = re.compile(
    rf"\b(?:than|as|most|least|\w+(?:est|most)|best|worst|{_END}|{_ORDINAL}|{_SLOT}|\w+day|middle|cent\w+|ends|final"
    r"|penultimate"
    r"|before|after|ahead|behind|prior|above|below|beneath|under\w*|north|south|east|west|next|beside|adjacent"
    r"|between|same)\b"
)


def placement(p: Parser, verb: str, words: Words, participle: Word | None = None) -> Tree | None:
    """Parse what follows a verb as a place or a comparison."""
    said = (participle, *words) if participle else words
    found = _verb_alone(p, verb, words, participle)
    if not found and _FIRST_WORDS.search(lows(words)):
        if verb in ("come", "end", "take") and words[0].low in ("in", "up", "place") and words[1:]:
            found = _place(p, verb, words[1:])
        found = found or _place(p, verb, words) or comparison(p, verb, words)
    if isinstance(found, Placed) and found.others == (Others(),):  # Taller than everyone else is the tallest.
        extreme = replace(found, relation="place", sign=-found.sign, others=(), numbers=(1,))
        found = extreme if found.relation == ">" and not found.measured else None
    return _worded(found, "be" if participle else verb, said) if found else None


def _worded(tree: Tree, verb: str, words: Words) -> Tree:
    if isinstance(tree, Joined):
        return replace(tree, parts=tuple(_worded(part, verb, words) for part in tree.parts))
    return replace(tree, verb=verb, words=words) if isinstance(tree, Placed) else tree


def _place(p: Parser, verb: str, words: Words) -> Tree | None:
    if p.layout.circular:
        return None
    return (
        _relation(p, verb, words) or _neighbours(p, verb, words) or _counted(p, verb, words) or _fixed(p, verb, words)
    )


def _scale(layout: Layout, axis: str | None, verb: str, objects: Words = ()) -> tuple[str, int] | None:
    """Name the scale of an axis. An order in time is one of its verb: arriving first is not leaving first."""
    if axis is None or has(objects, LOGICAL | AUXILIARIES | {","}) or objects and objects[-1].low in PREPOSITIONS:
        return None
    sign = 1
    if axis == UPWARD and layout.ranking:
        axis, sign = TIME, -1
    if axis != TIME:
        return (axis, 1) if not objects and (verb in _PLACING or layout.size) else None
    if layout.size and (verb in _PLACING or verb in _RACING and layout.ranking and verb != "arrive"):
        return TIME, sign
    event = [word.stem for word in objects if word.low not in ("the", "a", "an", "his", "her", "their", "its")]
    plain = verb in _PLACING and not event
    return TIME if plain else " ".join([f"{TIME}:", verb, *event]), sign


def _verb_alone(p: Parser, verb: str, words: Words, participle: Word | None) -> Tree | None:
    """Parse the verbs that place their subject without a preposition: precede, follow, beat and win."""
    layout = p.layout
    won = (
        verb == "win"
        and len(words) in (0, 2)
        and all(w.low == "the" or w.low in ("race", "tournament", "contest") for w in words)
    )
    if (won or (verb == "be" and lows(words) == "the winner")) and layout.size and layout.ranking:
        return Placed(scale=TIME, relation="place", numbers=(1,))
    sign = {"precede": -1, "follow": 1, "beat": -1, "outrank": -1}.get(verb)
    if not sign or not words or (verb != "precede" and not layout.size) or (participle and words[0].low != "by"):
        return None
    if verb == "beat" and not layout.ranking or not (other := compared_with(p, words[bool(participle) :], verb)):
        return None
    return Placed(scale=TIME, sign=-sign if participle else sign, relation=">", others=(other,))


def _relation(p: Parser, verb: str, words: Words) -> Tree | None:
    if (found := match(_ON_ONES_SIDE, words)) and (other := compared_with(p, found["other"], verb)):
        sign, close = -1 if found["side"][0].low == "left" else 1, found["close"] or found["near"]
        return Placed(scale=ACROSS, sign=sign, relation="step" if close else ">", others=(other,), numbers=(1,))
    found = match(_RELATION, words)
    if not found or not (other := compared_with(p, found["other"], verb)):
        return None
    said = lows(found["direction"])
    axis, sign = next(
        (way for pattern, way in _DIRECTIONS.items() if re.fullmatch(pattern, said)), (p.layout.neutral, 1)
    )
    if (
        said.endswith("than")
        and axis == UPWARD
        and not (verb in _PLACING | _RACING and (p.layout.ranking or UPWARD in p.layout.axes))
    ):
        return None
    if (
        isinstance(other, Named)
        and _is_occasion(p.layout, other)
        or said in ("under", "on top of")
        and not p.layout.size
    ):
        return None
    if axis == TIME and not (p.layout.timed or p.layout.size or p.layout.ranking):
        return None
    objects = () if re.fullmatch(rf"(?:on|in) an? {_SLOT}", lows(found["object"])) else found["object"]
    if not (scale := _scale(p.layout, axis, verb, objects)):
        return None
    placed = Placed(scale=scale[0], sign=sign * scale[1], relation=">", others=(other,), measured=bool(found["vague"]))
    steps = 1 if found["close"] or "immediate" in said else None
    if found["count"]:
        unit = found["unit"][0].stem
        counts_places = re.fullmatch(_SLOT, unit) and (unit not in ("day", "week") or bool(p.layout.size))
        steps = (number_of(found["count"][0]) or 1) if counts_places or unit == p.layout.noun else None
        placed = replace(placed, measured=steps is None)
    if found["either"]:
        return replace(placed, relation="apart", numbers=(steps,)) if steps else None
    return replace(placed, relation="step", numbers=(steps,)) if steps else placed


def _is_occasion(layout: Layout, other: Named) -> bool:
    """Say whether a phrase names a time or an amount, as in "before dinner" and "above 7", and not a thing in line."""
    head = other.words[-1]
    if any(item[-1].low == head.low for item in layout.roster):
        return False
    return (
        head.stem in _OCCASIONS
        or (bool(other.owner) and not layout.size)
        or other.words[0].form == "ing"
        or bool(number_of(other.words[0]))
    )


def _neighbours(p: Parser, verb: str, words: Words) -> Tree | None:
    scale = _scale(p.layout, p.layout.neutral, verb)
    if scale and (found := match(_BESIDE, words)) and (other := compared_with(p, found["other"], verb)):
        return Placed(scale=scale[0], relation="apart", others=(other,), numbers=(1,))
    if scale and (found := match(_BETWEEN, words)):
        first, second = p.noun_phrase(found["first"]), p.noun_phrase(found["second"])
        if isinstance(first, Named) and isinstance(second, Named) and not _is_occasion(p.layout, first):
            return Placed(scale=scale[0], relation="amid" if found["close"] else "between", others=(first, second))
    return None


def _is_member_noun(layout: Layout, noun: Words) -> bool:
    return not noun or noun[0].stem in ("one", "person", "item", layout.noun) or bool(re.fullmatch(_SLOT, noun[0].low))


def _from_start(layout: Layout) -> tuple[str | None, int]:
    """Give the axis that plain ordinals and numbers count along, and the end that they start from."""
    axis = layout.neutral or (TIME if TIME in layout.axes or not layout.axes else None)
    if axis == UPWARD and not layout.floors and not layout.reversed:
        return None, 1
    return axis, -1 if layout.reversed and not (layout.ranking and axis == TIME) else 1


def _counted(p: Parser, verb: str, words: Words) -> Tree | None:
    """Parse "second", "third from the left" and "the last to arrive"."""
    found = match(_COUNTED, words)
    if not found or not _is_member_noun(p.layout, found["noun"]) or (verb == "be" and found["object"]):
        return None
    if not p.layout.size and (found["noun"] and found["noun"][0].low in ("floor", "day", "storey", "level", "room")):
        return None  # Several may share a floor or a day.
    axis, sign = _ENDS[found["end"][0].low] if found["end"] else _from_start(p.layout)
    if found["last"] or (found["end"] and found["end"][0].low in ("last", "end")):
        axis, sign = _from_start(p.layout)[0], -_from_start(p.layout)[1]
    special = {"last": -1, "final": -1, "penultimate": -2, "next": 2}
    numbers = [n for word in found["ordinals"] if (n := special.get(word.low) or ordinal_of(word))]
    numbers = [-2] if found["but"] and numbers == [-1] else numbers
    scale = _scale(p.layout, axis, found["verb"][0].low if found["verb"] else verb, found["object"])
    if not scale or (len(numbers) > 1 and not has(words, {"or"})):
        return None
    return Placed(scale=scale[0], sign=sign * scale[1], relation="place", numbers=tuple(numbers))


def _fixed(p: Parser, verb: str, words: Words) -> Tree | None:
    """Parse an end, the middle, a numbered place or a day."""
    layout = p.layout
    axis, sign = _from_start(layout)
    numbers: tuple[int, ...] = ()
    if (found := match(_AT_END, words)) and _is_member_noun(layout, found["noun"] or found["what"]):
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
    scale = _scale(layout, axis, verb) if numbers else None
    return scale and Placed(scale=scale[0], sign=sign * scale[1], relation="place", numbers=numbers)
