"""A puzzle's small world, and the formulas that say how its things and their attributes go together."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ..formulas import FALSE, TRUE, And, Atom, Formula, Linear, Not, Or, Predicate
from ..meaning.scope import UnreadError
from .rosters import number_of, ordinal_of, short_names

Bounds = tuple[int, int]
MANY, MOST_THINGS = 10_000, 14


@dataclass(eq=False)
class Group:
    """The puzzle's things, or the values of one of their attributes, such as days or teams.

    Attributes:
        names: Each member as the passage writes it.
        nouns: The singulars that speak of its members.
        is_ordered: Its members are places, in their order.
        is_shared: A thing may have several of these values.
    """

    names: list[str]
    nouns: list[str] = field(default_factory=list)
    is_ordered: bool = False
    is_shared: bool = False
    scenario: "Scenario" = field(init=False, repr=False)

    @cached_property
    def items(self) -> tuple["Item", ...]:
        return tuple(Item(self, number) for number in range(len(self.names)))


class Item(NamedTuple):
    group: Group
    number: int


Items = tuple[Item, ...]


@dataclass(eq=False, kw_only=True)
class Scenario:
    """
    Attributes:
        attributes: Each gives a thing one of its values, or several. Being chosen is an attribute with one value.
        names: The words for each item, and for each group or kind of things.
        story: The set-up's other content words, which a rule may repeat.
        order: The attribute that "before" and "third" speak of.
        ways: That order's directions, each with 1 if its usual start is the first place.
        is_optional: A thing may be left out, and then has no value of the first attribute.
        may_tie: The order is a ranking, in which the text does not rule out ties.
    """

    things: Group
    attributes: list[Group]
    names: dict[tuple[str, ...], Item | Items] = field(default_factory=dict)
    story: set[str] = field(default_factory=set)
    order: Group | None = None
    ways: dict[str, int] = field(default_factory=dict)
    layout: str = ""
    is_optional: bool = False
    may_tie: bool = False

    def add(self, *groups: Group) -> None:
        """Take in groups, with their nouns and their members' names. A word that all those share may be left out."""
        for group in groups:
            group.scenario, words = self, [name.lower().split() for name in group.names]
            self.attributes += [group] * (group not in (self.things, *self.attributes))
            self.names = {(noun,): group.items for noun in group.nouns} | self.names
            for item, *keys in zip(group.items, words, short_names(words), strict=True):
                self.names |= {tuple(key): item for key in keys if number_of(key[0]) is None and not ordinal_of(key[0])}

    @property
    def is_a_selection(self) -> bool:
        return len(self.attributes[0].names) == 1

    @property
    def places(self) -> Items:
        if self.order is None or self.order.is_shared:
            raise UnreadError
        return self.order.items

    @property
    def cells(self) -> list[Atom]:
        return [has(thing, value) for group in self.attributes for thing in self.things.items for value in group.items]


def has(thing: Item, value: Item) -> Atom:
    attribute = value.group.scenario.attributes.index(value.group)
    return Atom(Predicate("proposition", (f"{thing.number} {attribute} {value.number}",)))


def every(parts: Iterable[Formula]) -> Formula:
    kept = tuple(part for part in parts if part != TRUE)
    return FALSE if FALSE in kept else kept[0] if len(kept) == 1 else And(kept)


def some(parts: Iterable[Formula]) -> Formula:
    kept = tuple(part for part in parts if part != FALSE)
    return TRUE if TRUE in kept else kept[0] if len(kept) == 1 else Or(kept)


def negated(formula: Formula) -> Formula:
    return FALSE if formula == TRUE else TRUE if formula == FALSE else Not(formula)


def same_truth(first: Formula, second: Formula) -> Formula:
    return every([some([negated(first), second]), some([first, negated(second)])])


def counted(parts: Iterable[Formula], bounds: Bounds) -> Formula:
    """Say that the number of the parts that hold is within some bounds."""
    summands, (least, most) = tuple((1, part) for part in parts if part != FALSE), bounds
    if least == most:
        return Linear(summands, "=", least)
    return every(
        [Linear(summands, ">=", least)] * (least > 0) + [Linear(summands, "<=", most)] * (most < len(summands))
    )


def outnumber(more: Iterable[Formula], fewer: Iterable[Formula], by: int | None = None) -> Formula:
    summands = (*((1, part) for part in more), *((-1, part) for part in fewer))
    return Linear(summands, ">" if by is None else "=", by or 0)


def linked(first: Item, second: Item) -> Formula:
    """Say that two items go together. Two values do so if one thing has both."""
    things = first.group.scenario.things
    if first.group is second.group:
        return TRUE if first == second else FALSE
    if things in (first.group, second.group):
        return has(first, second) if first.group is things else has(second, first)
    return some(And((has(thing, first), has(thing, second))) for thing in things.items)


def linked_alone(first: Item, second: Item) -> Formula:
    """Like `linked`, but whoever is "the second" of a ranking shares that place with nobody."""
    scenario, groups = first.group.scenario, {first.group, second.group}
    if not scenario.may_tie or groups != {scenario.things, scenario.order}:
        return linked(first, second)
    thing, place = (first, second) if second.group is scenario.order else (second, first)
    return every(has(it, place) if it == thing else Not(has(it, place)) for it in scenario.things.items)


def chosen(thing: Item) -> Formula:
    scenario = thing.group.scenario
    if not scenario.is_optional or thing.group is not scenario.things:
        raise UnreadError
    return some(has(thing, value) for value in scenario.attributes[0].items)


def related(first: Item, second: Item, values: Sequence[Item], fit: Callable[[int, int], bool]) -> Formula:
    """Say that two items have values whose numbers fit each other."""
    return some(
        every([linked(first, one), some(linked(second, two) for two in values if fit(one.number, two.number))])
        for one in values
    )


def ahead(first: Item, second: Item, bounds: Bounds = (1, MANY)) -> Formula:
    """Say that the first item is some places nearer the start than the second. In a circle, that is to its left."""
    scenario, (least, most) = first.group.scenario, bounds
    size = len(scenario.places)
    if scenario.layout != "circle":
        formula = related(first, second, scenario.places, lambda i, j: least <= j - i <= most)
        if not (first.group is second.group is scenario.things):
            return formula
        # A thing has one place, so the rest follows. It lets z3 rule places out without trying each.
        return every([formula, _confined(first, second, bounds), _confined(second, first, (-most, -least))])
    if least != most:
        raise UnreadError
    return related(first, second, scenario.places, lambda i, j: (j - i) % size == least % size)


def _confined(first: Item, second: Item, bounds: Bounds) -> Formula:
    """Say that wherever the first thing is, the second is within some number of places after it."""
    places, steps = first.group.scenario.places, range(bounds[0], bounds[1] + 1)
    return every(
        some([Not(has(first, one)), *(has(second, two) for two in places if two.number - one.number in steps)])
        for one in places
    )


def apart(first: Item, second: Item, bounds: Bounds = (1, 1)) -> Formula:
    return some([ahead(first, second, bounds), ahead(second, first, bounds)])
