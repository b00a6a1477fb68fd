"""Completes a scenario from the cues of its set-up: its order and directions, its limits, and what may be assumed."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ..formulas import Formula, Premise
from ..lexicon.closed import WEEKDAYS, listed
from ..lexicon.puzzles import CHOOSING, CONTAINERS, LAYOUTS, PLACES
from ..matching.orders import NO_OTHERS
from ..meaning.scope import UnreadError
from ..result import Span
from .cues import Cue, Limit, limits_of
from .scenario import Bounds, Group, Items, Scenario, chosen, counted, every, linked

ONE_EACH = "Each of the things is taken to have exactly one {}."
NO_TIES = "No two are taken to share a {}."
_ANY_PLACE = sorted(PLACES - listed("stop turn step round level track story shelf"))
_FREE_CHOICE = listed("choose pick order like prefer")
_OF_A_LAYOUT = listed("across depth height east clock count win")  # These axes make no order without a set-up.


@dataclass
class SetUp:
    """The cues of each sentence of a set-up, and the axes on which the other sentences compare things."""

    scenario: Scenario
    sentences: dict[Span, list[Cue]] = field(default_factory=dict)
    compared: set[str] = field(default_factory=set)

    def cues(self, *kinds: str) -> list[Cue]:
        return [cue for cues in self.sentences.values() for cue in cues if cue.kind in kinds]

    def premises(self) -> tuple[list[Premise], list[Premise], tuple[str, ...]]:
        """Give what the set-up says, what may be assumed, and what has to be."""
        scenario, things = self.scenario, self.scenario.things.items
        limits = [(span, limit) for span, cues in self.sentences.items() for limit in limits_of(cues, things)]
        totals = {bounds for _, (each, members, bounds) in limits if each is None and members == things}
        if len(totals) > 1 or not self.sentences:
            raise UnreadError
        size = next((least for least, most in totals if least == most), len(things))
        is_choosing, is_made = any(each is None for _, (each, *_) in limits), self._find_order(size)
        if not scenario.attributes:
            if not is_choosing and CHOOSING.isdisjoint(scenario.story) and (self.compared or not self.cues("all")):
                raise UnreadError
            scenario.add(Group(["chosen"], is_shared=True))
        scenario.is_optional = is_choosing or scenario.is_a_selection
        told = []
        for span, (each, members, bounds) in [*limits, *self._implied(is_made=is_made)]:
            if each == things:
                members[0].group.is_shared |= bounds[1] > 1
                bounds = (0, bounds[1]) if scenario.is_optional else bounds
            told.append(Premise(_limit(each, members, bounds), (span,)))
        if len(scenario.attributes) > 1 and (scenario.is_optional or any(it.is_shared for it in scenario.attributes)):
            raise UnreadError
        is_closed = self.cues("all", "whole", "circle", "row", "measure") or scenario.layout in (
            "time",
            "line",
            "stack",
        )
        return told, list(self._conventions(size)), (NO_OTHERS,) * (is_made and not is_closed)

    def _layout(self, size: int) -> tuple[str, dict[str, int]]:
        """Give the kind of order that the cues speak of, or "", and the qualities by which things are ordered."""
        scenario, is_of_all = self.scenario, size == len(self.scenario.things.names)
        layouts = [name for name in reversed(LAYOUTS) if self.cues(name)] or ["time"] * bool(self.cues("ordered"))
        is_only_a_contest = (
            "race" not in scenario.story if "time" in layouts else CHOOSING & scenario.story and not is_of_all
        )
        layouts = [name for name in layouts if name != "race" or not is_only_a_contest]
        qualities = {cue.value for cue in self.cues("measure")}
        if not (scenario.attributes or layouts or qualities) and len(self.compared) == 1 and is_of_all:
            qualities = self.compared - _OF_A_LAYOUT
        return next(iter(layouts), ""), dict.fromkeys([*qualities, *["height"] * ("tall" in qualities)], 1)

    def _find_order(self, size: int) -> bool:
        """Settle the order and its directions. Say whether its places had to be made, since the text names none."""
        scenario, (layout, qualities) = self.scenario, self._layout(size)
        ordered = [group for group in scenario.attributes if group.is_ordered]
        ordered = [group for group in ordered if not ordered[1:] or CONTAINERS.isdisjoint(group.nouns)]
        days = next(
            ([it.capitalize() for it in WEEKDAYS][i - 1 :] for day, i in WEEKDAYS.items() if self.cues(day)), []
        )
        is_story = bool(scenario.attributes) and layout in ("race", "time") and not self.cues("unshared")
        if is_made := not ordered and bool(layout or qualities or days) and not is_story:
            names = days[:size] or [str(i + 1) for i in range(size)]
            ordered = [Group(names, ["day" if days else "place"], is_ordered=True)]
        if len(ordered) != 1:
            return False
        order = scenario.order = ordered[0]
        has_floors = {"floor", "storey", "story", "shelf"} & set(order.nouns) or order.names[0].startswith("bottom")
        scenario.layout = layout = "floors" if has_floors else layout or ("" if qualities else "time")
        order.nouns += ["place", *(["position", "slot"] if PLACES & set(order.nouns) - {"place"} else _ANY_PLACE)]
        scenario.add(order)
        is_numbered = not is_made and layout != "floors"
        scenario.ways = LAYOUTS.get(layout, {}) | qualities | dict.fromkeys(["count", *["time"] * is_numbered], 1)
        if layout == "circle" and not is_made:  # Its numbers may run either way.
            scenario.ways = {"across": -1, "clock": 1} if self.cues("clockwise") else {}
        ends = [cue.value for cue in self.cues("end") if cue.value[0] != "count"]
        for axis, sign in reversed(ends):  # As in "from left to right", the first that is named is the start.
            is_new = self.cues("ordered") and axis not in scenario.ways
            if (axis, -sign) not in ends and scenario.ways.get(axis) != sign and not is_new:
                raise UnreadError
            scenario.ways[axis] = sign
        scenario.may_tie = is_made and not self.cues("unshared", "different")
        return is_made

    def _implied(self, *, is_made: bool) -> Iterator[tuple[Span, Limit]]:
        """Give the limits that cues stand for. In an order that has no places of its own, a thing has just one."""
        scenario, things = self.scenario, self.scenario.things.items
        main = (scenario.order or scenario.attributes[0]).items
        yield from [(next(iter(self.sentences)), (things, main, (1, 1)))] * is_made
        for span, cues in self.sentences.items():
            eaches = {cue.value or things for cue in cues if cue.kind == "each"}
            for kind, value, bounds in cues:
                if kind == "once" and len(main) > 1:
                    yield span, (things, main, bounds)
                elif kind == "unshared" and scenario.order:
                    if len(main) < len(things) and not scenario.is_optional:
                        raise UnreadError
                    yield span, (main, things, (0, 1))
                elif kind == "unlike":
                    yield from ((span, (group.items, things, (0, 1))) for group in scenario.attributes)
                # In "Each of six vans sells a different one of six foods", the foods only name the vans.
                elif kind == "different" and not (value == things and eaches == {things}):
                    values = value if value and value[0].group is not scenario.things else None
                    if not values and len(scenario.attributes) > 1:
                        raise UnreadError
                    yield from ((span, (values or main, things, (0, 1))), (span, (things, values or main, (1, 1))))

    def _conventions(self, size: int) -> Iterator[Premise]:
        scenario, things = self.scenario, self.scenario.things.items
        for group in (group for group in scenario.attributes if not group.is_shared):
            noun = next(iter(group.nouns), "value")
            yield Premise(_limit(things, group.items, (int(not scenario.is_optional), 1)), (), (ONE_EACH.format(noun),))
            # People who each choose from a list may well choose the same.
            if len(group.names) >= size and (group.is_ordered or scenario.story.isdisjoint(_FREE_CHOICE)):
                yield Premise(_limit(group.items, things, (0, 1)), (), (NO_TIES.format(noun),))


def _limit(each: Items | None, members: Items, bounds: Bounds) -> Formula:
    if each is None:
        return counted(map(chosen, members), bounds)
    return every(counted((linked(one, other) for other in members), bounds) for one in each)
