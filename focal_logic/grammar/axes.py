"""Which scale a place is on, and the patterns that all places share."""

from ..text.vocabulary import AUXILIARIES, LOGICAL, NUMBERS, PREPOSITIONS, listed
from ..text.words import Words, has
from .layout import TIME, UPWARD, Layout

# Verbs that say only that something has its place, and not in which of several orders.
PLACING = listed(
    "be sit stand lie come go place rank position locate situate park seat schedule hold put set occur happen take "
    "occupy appear live hang stack arrange list end give assign keep shelve queue wait line"
)
RACING = listed("finish cross arrive run reach")
SLOT = r"(?:position|place|seat|slot|spot|chair|floor|storey|level|day|week|room|lane|space|number|rank|step|house)"
NUMBER = rf"(?:{'|'.join(NUMBERS)}|\d+)"
WITHIN = (
    r"(?: (?:in|of|on) (?:the |this |a )?"
    r"(?:row|line|queue|race|order|list|ranking|shelf|stack|pile|bench|building|schedule|sequence|tournament|all"
    r"|them))?"
)


def scale_for(layout: Layout, axis: str | None, verb: str, objects: Words = ()) -> tuple[str, int] | None:
    """Name the scale of an axis. An order in time is one of its verb: arriving first is not leaving first."""
    if axis is None or has(objects, LOGICAL | AUXILIARIES | {","}) or (objects and objects[-1].low in PREPOSITIONS):
        return None
    if verb == "have" and objects and not layout.size:  # "Has a long day ahead of him" puts nobody in order.
        return None
    sign = 1
    if axis == UPWARD and layout.ranking:
        axis, sign = TIME, -1
    if axis != TIME:
        return (axis, 1) if not objects and (verb in PLACING or layout.size) else None
    if layout.size and (verb in PLACING or (verb in RACING and layout.ranking and verb != "arrive")):
        return TIME, sign
    event = [word.stem for word in objects if word.low not in ("the", "a", "an", "his", "her", "their", "its")]
    plain = verb in PLACING and not event
    return TIME if plain else " ".join([f"{TIME}:", verb, *event]), sign
