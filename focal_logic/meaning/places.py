"""The meaning of comparisons and places. A word makes an order only with a verb and a set-up that the lexicon lists."""

from ..formulas import Atom, Formula, Gap, Place, Scale, Term, Thing
from ..grammar.trees import Way
from ..lexicon import verbs
from ..lexicon.adjectives import fields_of
from ..lexicon.closed import MONTHS, SEASONS, WEEKDAYS, listed
from .scope import Scope, UnreadError
from .setting import Setting

LAYOUT = (
    "layout"  # The name of a set-up's own scale. It is `of` the axis and the verb, until `Orders` has checked them.
)
IN_SPACE = ("across", "depth", "height")  # The scales of a row, a queue or a pile that has no set-up.
IN_A_LINE = "The things are taken to stand in one straight line, seen from one side."
OWN_SIDE = "Each one's own left is taken to be the left of the row."
# The axes that each layout has. -1 is for one that runs against its places, as "above" does where floor 1 is lowest.
_AXES: dict[str, dict[str, int]] = {
    "row": {"across": 1, "count": 1},
    "line": {"across": 1, "depth": 1, "count": 1},
    "queue": {"depth": 1, "time": 1, "count": 1},
    "stack": {"height": 1},
    "floors": {"height": -1, "floor": 1},
    "turns": {"time": 1, "count": 1},
    "days": {"time": 1, "count": 1},
    "race": {"time": 1, "depth": 1, "height": 1, "count": 1},
}
_IN_TIME = verbs.TIMED | verbs.NEUTRAL | {"precede", "follow"}
_VERBS = {"turns": _IN_TIME, "days": _IN_TIME, "race": verbs.RACING | {"be", "arrive"}}
_COMPARED_BY_AMOUNT = listed("score earn have own pay spend eat read sell buy collect win")
_ON_A_DAY = listed("held scheduled given set")


def scale_of(way: Way | None, verb: str, tense: str, scope: Scope) -> tuple[Scale, int]:
    """Give the scale that a direction is on, and 1 if the direction is towards its first place or -1 if not."""
    layout = scope.discourse.setting.layout if scope.discourse.setting else ""
    tense = "past" if tense.startswith("past") else "future" if tense == "future" else "present"
    if way and way.axis == "own side":
        scope.assumptions.append(OWN_SIDE)
        way = Way("across", way.sign)
    if way and verb == "score" and (way.axis == "height" or way.quality in (("",), ("good",))):
        return Scale("score", (), tense), way.sign
    if way and way.axis == "more":
        return _measured(way, verb, tense)
    if layout:
        sign = _AXES[layout].get(way.axis) if way else 1
        if sign is None or verb not in _VERBS.get(layout, verbs.PLACING | {"come"}):
            raise UnreadError
        return Scale(LAYOUT, (way.axis if way else "", verb), tense), sign * (way.sign if way else 1)
    if way is None:
        raise UnreadError
    if verb in verbs.RACING - {"take"} and way.axis in _AXES["race"]:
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
    if scale.name in ("time", LAYOUT, *IN_SPACE) and names & {*WEEKDAYS, *MONTHS, *SEASONS}:
        raise UnreadError


def as_a_place(atom: Atom, setting: Setting | None) -> Formula:
    """Read "is on Monday" in a schedule, and "won" or "beat" in a race, as places. Any other leaf stays as it is."""
    words, terms = atom.predicate.words, atom.terms
    if setting is None or terms[0] not in setting.members or atom.predicate.modal not in ("", "must"):
        return atom
    last = terms[-1].name if isinstance(terms[-1], Thing) else ""
    is_dated = last in WEEKDAYS and words[-2:] in (("on", None), ("for", None)) and len(words) < 4
    is_its_turn = len(words) == 2 or words[0] in _ON_A_DAY | verbs.NEUTRAL | setting.story
    if setting.layout == "days" and is_dated and is_its_turn:
        if WEEKDAYS[last] < setting.first_day:
            raise UnreadError
        return Place(Scale(LAYOUT, ("time", "be")), (terms[0],), WEEKDAYS[last] - setting.first_day + 1)
    if (
        setting.layout == "race"
        and words[0] == "win"
        and (len(words) == 1 or last in ("the race", "the tournament", "the contest", "the competition"))
    ):
        return Place(Scale(LAYOUT, ("time", "be")), (terms[0],), 1)
    if setting.layout == "race" and words == ("beat", None) and "tournament" not in setting.story:
        return Gap(Scale(LAYOUT, ("time", "be")), (terms[0], terms[1]), ">")
    return atom
