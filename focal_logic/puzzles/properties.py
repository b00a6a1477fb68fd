"""What a puzzle's rule says of its subject."""

from dataclasses import dataclass, replace

from ..formulas import Formula, Loose
from ..grammar.coordination import coordinate
from .phrases import ITSELF, RULES, Nominal, Phrase, Said, joined, rule
from .relations import SIDE_BY_SIDE, Relation, between, separated, sharing
from .scenario import (
    MANY,
    Item,
    Items,
    Scenario,
    chosen,
    counted,
    every,
    linked,
    linked_alone,
    negated,
    related,
    some,
)


@dataclass(frozen=True, eq=False)
class Property:
    """
    Attributes:
        object: What the subject is said to go with, as in "visits Rome".
        is_conjoined: It has a plain "and", so nobody can say how far a "not" before it reaches.
        is_empty: It is the unspoken "is chosen" of a selection.
    """

    of: Said
    object: Phrase | None = None
    is_conjoined: bool = False
    is_relation: bool = False
    is_negated: bool = False
    is_empty: bool = False


def _with(it: Phrase) -> Property | None:
    def of(subject: Item) -> Formula:
        return it.of(lambda other: linked_alone(subject, other))

    return None if it.is_other else Property(of, it, is_conjoined=it.link == "and")


def _relating(relation: Relation, it: Phrase) -> Property:
    def of(subject: Item) -> Formula:
        return it.of(lambda other: ITSELF if other == subject else relation(subject, other))

    return Property(of, is_conjoined=it.link == "and", is_relation=True)


def _in_between(is_loose: bool | None, one: Phrase, two: Phrase) -> Property:
    def of(subject: Item) -> Formula:
        loose, strict = (
            one.of(lambda a, bounds=bounds: two.of(lambda b: between(subject, a, b, bounds)))  # type: ignore[misc]
            for bounds in ((1, MANY), (1, 1))
        )
        if is_loose is None:
            return strict
        return loose if is_loose or loose is ITSELF else Loose(loose, strict, SIDE_BY_SIDE)

    return Property(of, is_relation=True)


def denial_of(said: Property) -> Property | None:
    def of(subject: Item) -> Formula:
        return ITSELF if (formula := said.of(subject)) is ITSELF else negated(formula)

    return None if said.is_conjoined or said.is_negated else replace(said, of=of, is_negated=True)


def _only(may: bool | None, it: Phrase) -> Property | None:
    """ "Can take only A and B" does not say that it takes them."""

    def of(subject: Item) -> Formula:
        others = [negated(linked(subject, other)) for other in it.group.items if other not in it.named]
        return every([*others, *(linked(subject, other) for other in it.named if not may)])

    return Property(of, it) if it.named else None


def _alone(scenario: Scenario, members: Items | None) -> Property:
    same = sharing(scenario, "same", members)
    return Property(lambda subject: every(negated(same(subject, it)) for it in scenario.things.items if it != subject))


def _some_of(_: int, total: int, nominal: Nominal) -> Property | None:
    """Read "is one of exactly three stores that carry rock"."""
    if (holds := nominal.holds) is None:
        return None
    return Property(lambda subject: every([holds(subject), counted(map(holds, nominal.items), (total, total))]))


def _running(count: int | None, places: Items) -> Property | None:
    """Read "on two consecutive days", of a thing that may have several."""
    runs = [places[i : i + (count or 2)] for i in range(len(places) - (count or 2) + 1)]
    said = Property(lambda subject: some(every(linked(subject, place) for place in run) for run in runs))
    return said if places[0].group.is_ordered and places[0].group.is_shared else None


def _together(scenario: Scenario, it: Phrase) -> Property | None:
    if it.group is not scenario.things or len(scenario.attributes) > 1:
        return None
    values = scenario.attributes[0].items
    return _relating(lambda first, second: related(first, second, values, int.__eq__), it)


def _one_of(nominal: Nominal) -> Property | None:
    """Read "is among the boys". In a selection, to be one of all the things is to be chosen."""
    group = nominal.items[0].group
    if nominal.items == group.items and not nominal.holds:
        return Property(chosen) if group is group.scenario.things else None
    return Property(lambda subject: some(map(every, nominal.cases(lambda it: linked(subject, it)))))


def _conjoined(link: str, parts: tuple[Property, ...]) -> Property | None:
    def of(subject: Item) -> Formula:
        formulas = [part.of(subject) for part in parts]
        return ITSELF if link in ("and", "both") and ITSELF in formulas else joined(link, formulas)

    if any(part.is_empty for part in parts) or (link == "or" and parts[0].is_negated and not parts[1].is_negated):
        return None
    return Property(of, parts[0].object, link == "and", all(part.is_relation for part in parts))


rule("property", "<phrase>", _with)
rule("property", "<relation> <phrase>", _relating)
rule("property", "no <direction> <phrase>", lambda *parts: denial_of(_relating(*parts)))
rule("property", "<scenario> [together] ~with <phrase>", _together, cost=0.05)
rule("property", "<somewhere> between <one> (and|~from) <one>", _in_between)
rule("property", "separated <one> [~place_noun] <quantified>", lambda other, count: _relating(separated(count), other))
rule("property", "<can> only <names>", _only)
rule("property", "<names> (noother|only)", lambda names: _only(False, names))

rule("property", "<some_places>", _one_of, cost=0.05)
rule("property", "~plural <nominal>", _one_of, cost=0.35)
rule("property", "<scenario> ~the only [~set] ~own <set>", _alone, cost=-0.2)
rule("property", "<scenario> [~a <set>] alone", _alone, cost=-0.1)
rule("property", "<number> [exactly] <number> <nominal>", _some_of, cost=-0.1)
rule("property", "[<number>] consecutive <set>", _running)
rule("property", "immediately between <one> and <one>", lambda *ends: _in_between(None, *ends))
rule(
    "property",
    "[either] <direction> [either] <one> or <one> [,] but not [<way>] both",
    lambda way, one, two, _: _conjoined("one", (_relating(way, one), _relating(way, two))),
    cost=-0.1,
)
rule("signed", "<property>")
rule("signed", "not <property>", denial_of)
coordinate("properties", "signed", grammar=RULES, build=_conjoined, cost=0.15)
rule("properties", "<signed> [,] but <signed>", lambda *parts: _conjoined("both", parts))
rule(  # "In the morning, on the same day as Ann"
    "properties",
    "<property> [,] ~no_verb ~preposition <property>",
    lambda *parts: (
        _conjoined("and", parts)
        if parts[0].object
        and parts[0].object.named
        and not (parts[1].object and parts[1].object.group is parts[1].object.group.scenario.things)
        else None
    ),
    cost=0.8,
)
RULES.word("preposition", width=0)(lambda it: [(True, 0)] * bool(it.gap & {"in", "on", "at", "with", "by", "to"}))
rule("properties", "not <properties>", lambda said: None if said.is_empty else denial_of(said), cost=0.05)
rule("chosen", "<scenario>", lambda scenario: Property(chosen, is_empty=True) if scenario.is_optional else None)
rule("predicate", "(<properties>|<chosen>)")
rule("predicate", "not <chosen>", denial_of)
