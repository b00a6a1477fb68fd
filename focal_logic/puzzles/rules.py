"""What a puzzle's rules say of their subjects, and the clauses and sentences that they make."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import combinations, pairwise
from typing import Any

from ..formulas import TRUE, Formula, Loose
from ..grammar.coordination import coordinate
from ..meaning.scope import UnreadError
from .phrases import ITSELF, RULES, Nominal, Phrase, Said, all_in, joined, refusing, rule
from .scenario import (
    MANY,
    Bounds,
    Item,
    Items,
    Scenario,
    ahead,
    apart,
    chosen,
    counted,
    every,
    linked,
    linked_alone,
    negated,
    outnumber,
    related,
    same_truth,
    some,
)

SIDE_BY_SIDE = (
    'Without "somewhere", a thing that is between others or at one\'s side is taken to be right next to them.'
)
Relation = Callable[[Item, Item], Formula]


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


@dataclass(frozen=True)
class Clause:
    """A formula, and the property that a later "and so does Ben" repeats."""

    formula: Formula
    said: Property | None = field(default=None, compare=False)
    link: str = ""


def _with(it: Phrase) -> Property | None:
    def of(subject: Item) -> Formula:
        return it.of(lambda other: linked_alone(subject, other))

    return None if it.is_other else Property(of, it, is_conjoined=it.link == "and")


def _relating(relation: Relation, it: Phrase) -> Property:
    def of(subject: Item) -> Formula:
        return it.of(lambda other: ITSELF if other == subject else relation(subject, other))

    return Property(of, is_conjoined=it.link == "and", is_relation=True)


def _way(bounds: Bounds | None, sign: int, *, is_own: bool = False) -> Relation:
    def relation(subject: Item, other: Item) -> Formula:
        pair = (subject, other)[::sign]
        if bounds is None and subject.group.scenario.layout == "circle":
            return ahead(*pair, (1, 1))
        formula = ahead(*pair, bounds or (1, MANY))
        return Loose(formula, ahead(*pair, (1, 1)), SIDE_BY_SIDE) if is_own and not bounds else formula

    return relation


def _values(scenario: Scenario, members: Items | None) -> Items:
    """Give the attribute that "the same day" speaks of. Without a noun, there has to be just one."""
    groups = [members[0].group] if members and members[0].group is not scenario.things else scenario.attributes
    groups = [
        it for it in groups if not groups[1:] or it is not scenario.order or len(it.names) < len(scenario.things.names)
    ]
    if len(groups) > 1 or len(groups[0].names) == 1:
        raise UnreadError
    return groups[0].items


def _sharing(scenario: Scenario, word: str, members: Items | None) -> Relation:
    values = _values(scenario, members)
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


def _between(middle: Item, first: Item, second: Item, bounds: Bounds = (1, MANY)) -> Formula:
    if middle in (first, second):
        return ITSELF
    bounds = (1, 1) if middle.group.scenario.layout == "circle" else bounds
    return some(
        every([ahead(a, middle, bounds), ahead(middle, b, bounds)]) for a, b in ((first, second), (second, first))
    )


def _in_between(is_loose: bool | None, one: Phrase, two: Phrase) -> Property:
    def of(subject: Item) -> Formula:
        loose, strict = (
            one.of(lambda a, bounds=bounds: two.of(lambda b: _between(subject, a, b, bounds)))  # type: ignore[misc]
            for bounds in ((1, MANY), (1, 1))
        )
        if is_loose is None:
            return strict
        return loose if is_loose or loose is ITSELF else Loose(loose, strict, SIDE_BY_SIDE)

    return Property(of, is_relation=True)


def _separated(count: Phrase) -> Relation:
    return lambda first, second: count.of(lambda middle: _between(middle, first, second))


def _distance(scenario: Scenario, bounds: Bounds, members: Items | None) -> Bounds | None:
    return bounds if members in (None, scenario.places, scenario.things.items) and bounds[0] else None


def _so_far(scenario: Scenario, bounds: Bounds, members: Items) -> Relation | None:
    return (lambda *pair: apart(*pair, bounds)) if _distance(scenario, bounds, members) else None


def _compared(word: str, nominal: Nominal) -> Relation:
    """Read "more pets than" and "as many pets as"."""

    def relation(*pair: Item) -> Formula:
        if any(item.group is nominal.items[0].group for item in pair):
            raise UnreadError
        own, other = ([every(case) for case in nominal.cases(lambda it, of=of: linked(of, it))] for of in pair)  # type: ignore[misc]
        return outnumber(other, own) if word == "fewer" else outnumber(own, other, None if word == "more" else 0)

    return relation


def _in_common(count: Phrase) -> Relation:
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
rule("mutual", "<scenario> {same|different|alike} [<set>]", _sharing)
rule("mutual", "<scenario> share [<set>]", lambda scenario, members: _sharing(scenario, "same", members))
rule("relation", "(<directions>|<mutual>)")
rule("relation", "<scenario> <bounds> <set> [away] ~from", _so_far, cost=-0.1)
rule("relation", "{more|fewer|many} <among>", _compared)
rule("relation", "<quantified> common", _in_common)
rule("relation", "[exactly] same count <among>", lambda nominal: _compared("many", nominal))


def _negated(said: Property) -> Property | None:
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
    same = _sharing(scenario, "same", members)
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
rule("property", "no <direction> <phrase>", lambda *parts: _negated(_relating(*parts)))
rule("property", "<scenario> [together] ~with <phrase>", _together, cost=0.05)
rule("property", "<somewhere> between <one> (and|~from) <one>", _in_between)
rule("property", "separated <one> [~place_noun] <quantified>", lambda other, count: _relating(_separated(count), other))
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
rule("signed", "not <property>", _negated)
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
rule("properties", "not <properties>", lambda said: None if said.is_empty else _negated(said), cost=0.05)
rule("chosen", "<scenario>", lambda scenario: Property(chosen, is_empty=True) if scenario.is_optional else None)
rule("predicate", "(<properties>|<chosen>)")
rule("predicate", "not <chosen>", _negated)


@refusing
def clause(subject: Phrase, said: Property) -> Clause | None:
    it = said.object
    if it and it.group is subject.group:  # Then it has to say who a description is, or of what kind a thing is.
        is_described = [not each.named and each.link in ("", "one") for each in (subject, it)]
        if not any(is_described) or it.link in ("count", "every") or subject.link == "every" and not is_described[1]:
            return None
    if (subject.is_other and not said.is_relation) or (subject.link == "both" and said.is_negated):
        return None
    return None if (formula := subject.of(said.of)) is ITSELF else Clause(formula, said)


def _denied(subject: Phrase, said: Property) -> Clause | None:
    """Read "She does not take A", and "A and B are not both taken"."""
    found = None if said.is_negated or subject.link == "and" else clause(subject, said)
    return found and Clause(negated(found.formula))


def _mutually(subject: Phrase, denial: str | None, relation: Relation) -> Clause | None:
    if len(subject.named) < 2 or (len(subject.named) > 2 and (denial or relation is apart)):
        return None
    formula = every(relation(*pair) for pair in combinations(subject.named, 2))
    return Clause(negated(formula) if denial else formula)


def _no_two(count: int, nominal: Nominal, relation: Relation) -> Clause | None:
    holds = nominal.holds or (lambda _: every([]))
    pairs = combinations(nominal.items, 2)
    return Clause(every(negated(every([holds(a), holds(b), relation(a, b)])) for a, b in pairs)) if count == 2 else None


def _jointly(scenario: Scenario, is_required: bool) -> Relation:
    """In a selection, two who "have to be together" are both in or both out."""
    values = _values(scenario, None) if scenario.attributes[0].names[1:] else scenario.attributes[0].items
    if len(values) == 1 and is_required:
        return lambda *pair: same_truth(*map(chosen, pair))
    return lambda *pair: related(*pair, values, int.__eq__)  # type: ignore[call-arg]


def _only_those(subject: Phrase, may: bool | None, said: Property) -> Clause | None:
    others = (said.of(it) for it in subject.group.items if it not in subject.named)
    formulas = [negated(formula) for formula in others if formula is not ITSELF] + [subject.of(said.of)] * (not may)
    return Clause(every(formulas)) if subject.named else None


def _naming(number: int, members: Items, thing: Item) -> Clause | None:
    """Where the things stand in no line, "The sixth friend is Fran" only names the last of them."""
    scenario = thing.group.scenario
    is_a_line = scenario.order and scenario.layout != "circle" and len(scenario.order.names) >= number
    return Clause(TRUE) if members == thing.group.items and number == len(members) and not is_a_line else None


def _only_ones(names: Phrase, nominal: Nominal) -> Clause | None:
    holds = nominal.holds or chosen
    formula = every(holds(it) if it in names.named else negated(holds(it)) for it in nominal.items)
    return Clause(formula) if names.named and set(names.named) <= set(nominal.items) else None


def _not_running(scenario: Scenario, members: Items | None, relation: Relation) -> Clause | None:
    """Read "No two consecutive trucks are red"."""
    if members not in (None, scenario.things.items, scenario.order and scenario.order.items):
        return None
    if scenario.order and scenario.order.is_shared:
        return Clause(every(negated(relation(*pair)) for pair in pairwise(scenario.order.items)))
    return Clause(
        every(negated(every([relation(*pair), apart(*pair)])) for pair in combinations(scenario.things.items, 2))
    )


def _outnumbering(word: str, nominal: Nominal, *sides: Property) -> Clause:
    counts = [[every(case) for case in nominal.cases(side.of)] for side in sides]
    if word.endswith("many"):
        return Clause(outnumber(counts[0], counts[1] * (1 + ("twice" in word)), 0))
    return Clause(outnumber(*counts[:: 1 if word == "more" else -1]))


rule("joint", "<mutual> [eachother]")
rule("joint", "<scenario> <must> together", _jointly)
rule("joint", "[~place_noun] separated [eachother] <quantified>", _separated)
rule("joint", "<scenario> <bounds> <set> apart", _so_far)
rule("joint", "<quantified> common", _in_common)
rule("clause", "<subject> [each|both|all] ~verb <predicate> [each]", clause)
rule(
    "clause",
    "[<number>] <set> ~verb <phrase> <chosen>",
    lambda _, all, it, said: clause(it, said) if all == it.group.items else None,
    cost=0.2,
)
rule(
    "clause", "[<number>] <set> , <clause>", lambda count, all, it: it if all == all[0].group.items else None, cost=0.2
)
rule("clause", "<names> ~the only <among>", lambda names, it: _only_ones(names, it), cost=-0.1)
rule("clause", "~the only <among> ~verb <names>", lambda it, names: _only_ones(names, it), cost=-0.1)
rule("clause", "other [~number] ~place_or_thing ~verb ~names", Clause(TRUE))
rule("clause", "~names ~verb ~the other [~number] ~place_or_thing", Clause(TRUE))
rule(
    "place_or_thing",
    "<scenario> <set>",
    lambda it, members: (
        members == it.things.items
        or (it.order and members == it.order.items and len(members) == len(it.things.items))
        or None
    ),
)
rule(
    "clause",
    "<bounds> [~set] each <names>",
    lambda bounds, it: Clause(
        it.of(lambda value: counted((linked(thing, value) for thing in value.group.scenario.things.items), bounds))
    ),
)
rule("clause", "<ordinal> <set> ~verb <item>", _naming, cost=-0.5)
rule("clause", "<scenario> no ~two (consecutive|beside) [<set>] (<both_have>|<joint>)", _not_running, cost=-0.2)
rule("both_have", "<property>", lambda said: lambda *pair: every(map(said.of, pair)))
rule("clause", "<subject> ~verb [{not}] [both] <joint>", _mutually, cost=-0.05)
rule("clause", "<subject> ~verb (<properties> together|together <properties>)", clause, cost=0.1)
rule("clause", "not <subject> <predicate>", _denied, cost=0.3)
rule("clause", "<subject> not both|all <predicate>", lambda it, said: _denied(replace(it, link="both"), said))
rule("clause", "no <number> <among> <joint>", _no_two)
rule("clause", "only <names> <can> <predicate>", _only_those)
rule("clause", "[exactly] {more|fewer|many|twice many} <among> <property> <property>", _outnumbering)
rule("clause", "<names> but not <names> <chosen>", lambda a, b, it: _joined("both", (clause(a, it), _denied(b, it))))
rule(
    "clause",
    "[~number] [~set] <names> , <bounds> <predicate>",  # "Of A, B and C, exactly two are chosen."
    lambda names, bounds, said: Clause(counted(map(said.of, names.named), bounds)) if names.named[1:] else None,
)
rule(
    "clause",
    "<one> <direction> <one> , [and] <quantified> inbetween",
    lambda a, way, b, count: Clause(a.of(lambda x: b.of(lambda y: every([way(x, y), _separated(count)(x, y)])))),
)
rule("clause", "<item> , if , <properties>", lambda it, said: Clause(some([negated(chosen(it)), said.of(it)])))
rule(
    "clause",
    "<item> <relation> <item> if both",
    lambda a, relation, b: Clause(some([negated(chosen(a)), negated(chosen(b)), relation(a, b)])),
)


def _joined(link: str, parts: tuple[Any, ...]) -> Clause | None:
    return None if None in parts else Clause(joined(link, [part.formula for part in parts]), link=link)


def _but_not(first: Clause, subject: Phrase) -> Clause | None:
    """Read "A is in room 1, but B is not"."""
    said = first.said and not first.said.is_empty and _negated(first.said)
    return _joined("both", (first, clause(subject, said))) if said else None


def _nor_that(first: Clause, subject: Phrase) -> Clause | None:
    """Read "A is not in room 1, and neither is B"."""
    return _joined("both", (first, clause(subject, first.said))) if first.said and first.said.is_negated else None


coordinate("clauses", "clause", grammar=RULES, build=_joined, cost=0.2)
rule("clauses", "<clause> [,] but <clause>", lambda *parts: _joined("both", parts), cost=0.2)
rule("nor", "(,|;) nor <clause> [<nor>]", lambda one, rest: (Clause(negated(one.formula)), *(rest or ())))
rule("clauses", "<clause> [,] and neither <subject> ~echo", _nor_that, cost=-0.1)
rule("clauses", "<clause> [,] (but|and) <subject> not ~echo", _but_not, cost=-0.1)
rule(
    "clauses",
    "<subject> <chosen> , but not <property>",
    lambda it, said, other: _joined("both", (clause(it, said), _denied(it, other))),
)
rule("clauses", "<clause> <nor>", lambda first, rest: _joined("both", (first, *rest)))
rule("clauses", "<clause> , and <clause>", lambda *parts: _joined("and", parts), cost=0.1)
rule("condition", "<clauses>")
rule("condition", "<clause> [,] and if <clause>", lambda *parts: _joined("both", parts))


def _linked(link: str, main: Clause | None, condition: Clause) -> Clause | None:
    if main is None:
        return None
    first, second = main.formula, condition.formula
    cases = {"if": [first, negated(second)], "unless": [first, second], "onlyif": [negated(first), second]}
    return Clause(some(cases[link]) if link in cases else same_truth(first, second))


def _repeating(link: str, condition: Clause, subject: Phrase, denial: str | None) -> Clause | None:
    """Read "If A is in room 1, so is B"."""
    said = condition.said
    if said is None or said.is_negated or said.is_empty:
        return None
    return _linked(link, clause(subject, _negated(said) if denial else said), condition)


def _likewise(first: Phrase, values: Items, second: Phrase, denial: str | None, again: Items) -> Clause | None:
    """Read "If A is in a team, B is in that team"."""

    def holds(value: Item) -> Formula:
        result = second.of(lambda it: negated(linked(it, value)) if denial else linked(it, value))
        return some([negated(first.of(lambda it: linked(it, value))), result])

    return Clause(every(map(holds, values))) if values == again and values[0].group is not first.group else None


def _general(nominal: Nominal, condition: Property, members: Items | None, result: Property) -> Clause | None:
    """Read "If a team has A, that team has B"."""
    restricted = all_in(replace(nominal, holds=condition.of))
    return clause(restricted, result) if members in (None, nominal.items) and not nominal.holds else None


rule("statement", "<clauses>")
rule("statement", "{if|unless} <condition> (, [then]|then) <clauses>", lambda link, a, b: _linked(link, b, a))
rule("statement", "{if} <clause> (, [then]|then) [so] <subject> [{not}] ~echo", _repeating, cost=-0.1)
rule("statement", "{if} <clause> (, [then]|then) so <clauses>", lambda link, a, b: _linked(link, b, a), cost=0.1)
rule(
    "statement",
    "if ~a <nominal> <properties> (, [then]|then) (it <nothing>|~that <set>) <properties>",
    lambda a, b, c, d: _general(a, b, c or None, d),
    cost=-1,
)
rule("statement", "if <subject> (~a|some) <set> (, [then]|then) <subject> [{not}] ~that <set>", _likewise, cost=-1)
RULES.word("nothing", width=0)(lambda _: [((), 0)])
rule("statement", "<clause> [,] {if|unless|onlyif|iff} <condition>", lambda a, link, b: _linked(link, a, b))
rule(
    "statement",
    "<clause> [,] {if|onlyif|iff} <subject>",
    lambda a, link, it: (
        a.said
        and not a.said.is_empty
        and (b := clause(it, a.said))
        and not a.said.is_negated
        and _linked(link, a, b)
        or None
    ),
)
rule("sentence", "<statement> [,] .", lambda it: it.formula)
rule("sentence", "<statement> ; [and] <sentence>", lambda first, rest: every([first.formula, rest]))
rule("bare", "<names> .")
rule("described", "<nominal> .")
rule("said", "<predicate> .")
