"""Places in a row, a ranking or a schedule: from either end, next to, between, and immediately before."""

import re
from dataclasses import replace

from ..text.vocabulary import TIMES, WEEKDAYS, listed
from ..text.words import Word, Words, lows, match
from .axes import NUMBER, PLACING, RACING, SLOT, WITHIN, scale_for
from .comparisons import compared_with, comparison
from .layout import ACROSS, TIME, UPWARD, Layout, number_of
from .parser import Parser
from .positions import END, ORDINAL, counted_place, fixed_place
from .trees import Assuming, Joined, Named, Others, Placed, Tree

_OCCASIONS = (
    TIMES | {*WEEKDAYS} | listed("noon midnight dawn dark breakfast lunch dinner meal work school class bed exam")
)
_LOOSELY = r"(?:(?:somewhere|anywhere|sometime|some time|at some (?:time|point)|further|farther) )?"
_GAP = rf"(?: up| down| {SLOT}| time| in the \w+)?"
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
    rf"(?P<object>(?:\S+ ){{0,4}}?)(?:either (?=.* or ))?{_LOOSELY}"
    rf"(?:(?P<close>immediately|directly|just|right|(?:on |in )?the {SLOT}"
    r"(?: immediately| directly| just)?) "
    rf"|(?:exactly )?(?P<count>{NUMBER}|an?) (?P<unit>\S+) |(?P<vague>shortly|long|well|far|soon) )?"
    r"(?:(?P<either>before or (?:immediately |directly )?after|after or (?:immediately |directly )?before|"
    r"above or below|(?:to the )?left or "
    r"(?:to the )?right of)|"
    rf"(?P<direction>{_DIRECTION})) (?P<other>.+?){WITHIN}"
)
_ON_ONES_SIDE = re.compile(
    rf"{_LOOSELY}(?P<close>(?:immediately|directly|just) )?(?:to|on) (?P<other>.+) 's (?P<near>immediate )?"
    r"(?P<side>left|right)"
)
_BESIDE = re.compile(
    rf"(?:(?:immediately|directly|right) )?(?:next (?:door )?to|beside|adjacent to) (?P<other>.+?){WITHIN}"
)
_BETWEEN = re.compile(
    rf"{_LOOSELY}(?P<close>(?:immediately|directly|right) )?(?:in )?between (?P<first>.+) and (?P<second>.+?){WITHIN}"
)
_FIRST_WORDS = re.compile(
    rf"\b(?:than|as|most|least|\w+(?:est|most)|best|worst|{END}|{ORDINAL}|{SLOT}|\w+day|middle|cent\w+|ends|final"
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
    if isinstance(tree, Assuming):
        return replace(tree, part=_worded(tree.part, verb, words))
    return replace(tree, verb=verb, words=words) if isinstance(tree, Placed) else tree


def _place(p: Parser, verb: str, words: Words) -> Tree | None:
    if p.layout.circular:
        return None
    return (
        _relation(p, verb, words)
        or _neighbours(p, verb, words)
        or counted_place(p, verb, words)
        or fixed_place(p, verb, words)
    )


def _verb_alone(p: Parser, verb: str, words: Words, participle: Word | None) -> Tree | None:
    """Parse the verbs that place their subject without a preposition: precede, follow, beat and win."""
    layout = p.layout
    won = (
        verb == "win" and len(words) in (0, 2) and all(w.low in ("the", "race", "tournament", "contest") for w in words)
    )
    if (won or (verb == "be" and lows(words) == "the winner")) and layout.size and layout.ranking:
        return Placed(scale=TIME, relation="place", numbers=(1,))
    sign = {"precede": -1, "follow": 1, "beat": -1, "outrank": -1}.get(verb)
    if not sign or not words or (verb != "precede" and not layout.size) or (participle and words[0].low != "by"):
        return None
    if (verb == "beat" and not layout.ranking) or not (other := compared_with(p, words[bool(participle) :], verb)):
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
        and not (verb in PLACING | RACING and (p.layout.ranking or UPWARD in p.layout.axes))
    ):
        return None
    if (isinstance(other, Named) and _is_occasion(p.layout, other)) or (
        said in ("under", "on top of") and not p.layout.size
    ):
        return None
    if axis == TIME and not (p.layout.timed or p.layout.size or p.layout.ranking):
        return None
    objects = () if re.fullmatch(rf"(?:on|in) an? {SLOT}", lows(found["object"])) else found["object"]
    if not (scale := scale_for(p.layout, axis, verb, objects)):
        return None
    placed = Placed(scale=scale[0], sign=sign * scale[1], relation=">", others=(other,), measured=bool(found["vague"]))
    steps = 1 if found["close"] or "immediate" in said else None
    if found["count"]:
        unit = found["unit"][0].stem
        counts_places = re.fullmatch(SLOT, unit) and (unit not in ("day", "week") or bool(p.layout.size))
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
    scale = scale_for(p.layout, p.layout.neutral, verb)
    if scale and (found := match(_BESIDE, words)) and (other := compared_with(p, found["other"], verb)):
        return Placed(scale=scale[0], relation="apart", others=(other,), numbers=(1,))
    if scale and (found := match(_BETWEEN, words)):
        first, second = p.noun_phrase(found["first"]), p.noun_phrase(found["second"])
        if isinstance(first, Named) and isinstance(second, Named) and not _is_occasion(p.layout, first):
            return Placed(scale=scale[0], relation="amid" if found["close"] else "between", others=(first, second))
    return None
