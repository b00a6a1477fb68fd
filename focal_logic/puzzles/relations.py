"""How two things of a puzzle can stand to each other: in an order, by their values, or by their counts."""

from collections.abc import Callable

from ..formulas import Formula, Loose
from ..meaning.scope import UnreadError
from .phrases import ITSELF, Nominal, Phrase, joined, rule
from .scenario import (
    MANY,
    Bounds,
    Item,
    Items,
    Scenario,
    ahead,
    apart,
    every,
    linked,
    outnumber,
    related,
    same_truth,
    some,
)

SIDE_BY_SIDE = (
    'Without "somewhere", a thing that is between others or at one\'s side is taken to be right next to them.'
)
Relation = Callable[[Item, Item], Formula]


def _way(bounds: Bounds | None, sign: int, *, is_own: bool = False) -> Relation:
    def relation(subject: Item, other: Item) -> Formula:
        pair = (subject, other) if sign > 0 else (other, subject)
        if bounds is None and subject.group.scenario.layout == "circle":
            return ahead(*pair, (1, 1))
        formula = ahead(*pair, bounds or (1, MANY))
        return Loose(formula, ahead(*pair, (1, 1)), SIDE_BY_SIDE) if is_own and not bounds else formula

    return relation


def values_named(scenario: Scenario, members: Items | None) -> Items:
    """Give the attribute that "the same day" speaks of. Without a noun, there has to be just one."""
    groups = [members[0].group] if members and members[0].group is not scenario.things else scenario.attributes
    groups = [
        it for it in groups if not groups[1:] or it is not scenario.order or len(it.names) < len(scenario.things.names)
    ]
    if len(groups) > 1 or len(groups[0].names) == 1:
        raise UnreadError
    return groups[0].items


def sharing(scenario: Scenario, word: str, members: Items | None) -> Relation:
    values = values_named(scenario, members)
    if word == "different" and values[0].group.is_shared:
        raise UnreadError
    if word == "alike":
        return lambda *pair: every(same_truth(*(linked(it, value) for it in pair)) for value in values)
    return lambda first, second: related(first, second, values, int.__ne__ if word == "different" else int.__eq__)


def _opposite(first: Item, second: Item) -> Formula:
    size = len(first.group.scenario.places)
    if size % 2 or first.group.scenario.layout != "circle":
        raise UnreadError
    return ahead(first, second, (size // 2, size // 2))


def between(middle: Item, first: Item, second: Item, bounds: Bounds = (1, MANY)) -> Formula:
    if middle in (first, second):
        return ITSELF
    bounds = (1, 1) if middle.group.scenario.layout == "circle" else bounds
    return some(
        every([ahead(a, middle, bounds), ahead(middle, b, bounds)]) for a, b in ((first, second), (second, first))
    )


def separated(count: Phrase) -> Relation:
    return lambda first, second: count.of(lambda middle: between(middle, first, second))


def _distance(scenario: Scenario, bounds: Bounds, members: Items | None) -> Bounds | None:
    return bounds if members in (None, scenario.places, scenario.things.items) and bounds[0] else None


def so_far(scenario: Scenario, bounds: Bounds, members: Items) -> Relation | None:
    return (lambda first, second: apart(first, second, bounds)) if _distance(scenario, bounds, members) else None


def _compared(word: str, nominal: Nominal) -> Relation:
    """Read "more pets than" and "as many pets as"."""

    def relation(*pair: Item) -> Formula:
        if any(item.group is nominal.items[0].group for item in pair):
            raise UnreadError
        own, other = ([every(case) for case in nominal.cases(lambda it, of=of: linked(of, it))] for of in pair)  # type: ignore[misc]
        return outnumber(other, own) if word == "fewer" else outnumber(own, other, None if word == "more" else 0)

    return relation


def in_common(count: Phrase) -> Relation:
    def relation(*pair: Item) -> Formula:
        if pair[0].group is count.group:
            raise UnreadError
        return count.of(lambda value: every(linked(it, value) for it in pair))

    return relation


rule("gap", "immediately", (1, 1))
rule("gap", "next [<set>]", lambda _: (1, 1))
rule("gap", "<scenario> <bounds> [<set>]", _distance, cost=-0.1)
rule("gap", "<ordinal> ~to", lambda number: (number, number), cost=-0.1)
rule("gap", "~the ~singular <scenario> <set> [<gap>]", lambda it, members, gap: gap or _distance(it, (1, 1), members))
rule("direction", "[<gap>] <way> [~no_verb <place_noun>]", lambda gap, sign, _: _way(gap, sign))
rule("direction", "<place_noun> <direction>", lambda _, relation: relation, cost=0.05)
rule("direction", "~ownside [<gap>] <way>", lambda gap, sign: _way(gap, sign, is_own=True), cost=-0.1)
rule("place_noun", "<scenario> <set>", lambda it, members: members in (it.places, it.things.items) or None)
rule("directions", "<direction>")
for _pattern, _link in (("[either] <direction> or", "or"), ("neither <direction> nor", "neither")):
    rule(
        "directions",
        f"{_pattern} <direction>",
        lambda one, two, link=_link: lambda *pair: joined(link, [one(*pair), two(*pair)]),
        cost=0.05,
    )
rule(  # In "immediately before or after", the first word belongs to both.
    "directions",
    "[either] immediately <way> or <way>",
    lambda one, two: apart if one != two else None,
    cost=-0.1,
)
rule("mutual", "[<place_noun>] (beside|consecutive) [<place_noun>]", lambda *_: apart)
rule("mutual", "opposite", lambda: _opposite)
rule("mutual", "<scenario> {same|different|alike} [<set>]", sharing)
rule("mutual", "<scenario> share [<set>]", lambda scenario, members: sharing(scenario, "same", members))
rule("relation", "(<directions>|<mutual>)")
rule("relation", "<scenario> <bounds> <set> [away] ~from", so_far, cost=-0.1)
rule("relation", "{more|fewer|many} <among>", _compared)
rule("relation", "<quantified> common", in_common)
rule("relation", "[exactly] same count <among>", lambda nominal: _compared("many", nominal))
