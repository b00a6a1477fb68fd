"""The meaning of comparisons and places. A word makes an order only with a verb that the lexicon lists."""

from ..formulas import Scale, Term, Thing
from ..grammar.trees import Way
from ..lexicon import verbs
from ..lexicon.adjectives import fields_of
from ..lexicon.closed import MONTHS, SEASONS, WEEKDAYS, listed
from .scope import Scope, UnreadError

IN_SPACE = ("across", "depth", "height")  # The scales of a row, a queue and a pile.
IN_A_LINE = "The things are taken to stand in one straight line, seen from one side."
OWN_SIDE = "Each one's own left is taken to be the left of the row."
_COMPARED_BY_AMOUNT = listed("score earn have own pay spend eat read sell buy collect win")


def scale_of(way: Way, verb: str, tense: str, scope: Scope) -> tuple[Scale, int]:
    """Give the scale that a direction is on, and 1 if the direction is towards its first place or -1 if not."""
    tense = "past" if tense.startswith("past") else "future" if tense == "future" else "present"
    if way.axis == "own side":
        scope.assumptions.append(OWN_SIDE)
        way = Way("across", way.sign)
    if verb == "score" and (way.axis == "height" or way.quality in (("",), ("good",))):
        return Scale("score", (), tense), way.sign
    if way.axis == "more":
        return _measured(way, verb, tense)
    if verb in verbs.RACING - {"take"} and way.axis in ("time", "depth", "height", "count"):
        return Scale("time", (verb,), tense), way.sign
    if way.axis in ("time", "count") and verb in verbs.TIMED | ({"be"} if way.axis == "time" else set()):
        return Scale("time", (verb,), tense), way.sign
    if way.axis in ("across", "depth", "height", "north", "east") and verb in verbs.PLACING:
        scope.assumptions += [IN_A_LINE] * (way.axis in ("across", "depth"))
        return Scale(way.axis, (), tense), way.sign
    raise UnreadError


def _measured(way: Way, verb: str, tense: str) -> tuple[Scale, int]:
    quality, *of = way.quality
    if not quality and not of and verb in verbs.MEASURING:
        quality, verb = verbs.MEASURING[verb], "be"
    elif not quality and verb == "be":  # As in "A < B".
        quality = "great"
    elif not quality and verb not in _COMPARED_BY_AMOUNT:
        raise UnreadError
    fields = fields_of(quality)
    # "Short" is in two fields. It stays a scale of its own, until `Orders` sees which of them the question has.
    name, sign = next(iter(fields.items())) if len(fields) == 1 else (quality or "amount", 1)
    return Scale(name, tuple(of if verb == "be" else [verb, *of]), tense), sign * way.sign


def check_orderable(scale: Scale, *terms: Term) -> None:
    """Days, months and seasons come round again, so "before" does not order them."""
    names = {term.name.removeprefix("the ") for term in terms if isinstance(term, Thing)}
    if scale.name in ("time", *IN_SPACE) and names & {*WEEKDAYS, *MONTHS, *SEASONS}:
        raise UnreadError
