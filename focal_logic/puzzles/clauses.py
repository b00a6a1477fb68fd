"""The clauses of a puzzle's rules: a subject, and what is said of it."""

from dataclasses import dataclass, field, replace
from itertools import combinations, pairwise
from typing import Any

from ..formulas import TRUE, Formula
from .phrases import ITSELF, Nominal, Phrase, joined, refusing, rule
from .properties import Property
from .relations import Relation, in_common, separated, so_far, values_named
from .scenario import (
    Item,
    Items,
    Scenario,
    apart,
    chosen,
    counted,
    every,
    linked,
    negated,
    outnumber,
    related,
    same_truth,
    some,
)


@dataclass(frozen=True)
class Clause:
    """A formula, and the property that a later "and so does Ben" repeats."""

    formula: Formula
    said: Property | None = field(default=None, compare=False)
    link: str = ""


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


def coordinated(link: str, parts: tuple[Any, ...]) -> Clause | None:
    return None if None in parts else Clause(joined(link, [part.formula for part in parts]), link=link)


def denied(subject: Phrase, said: Property) -> Clause | None:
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
    values = values_named(scenario, None) if scenario.attributes[0].names[1:] else scenario.attributes[0].items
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
    first, second = ([every(case) for case in nominal.cases(side.of)] for side in sides)
    if word.endswith("many"):
        return Clause(outnumber(first, second * (1 + ("twice" in word)), 0))
    return Clause(outnumber(first, second) if word == "more" else outnumber(second, first))


rule("joint", "<mutual> [eachother]")
rule("joint", "<scenario> <must> together", _jointly)
rule("joint", "[~place_noun] separated [eachother] <quantified>", separated)
rule("joint", "<scenario> <bounds> <set> apart", so_far)
rule("joint", "<quantified> common", in_common)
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
rule("clause", "not <subject> <predicate>", denied, cost=0.3)
rule("clause", "<subject> not both|all <predicate>", lambda it, said: denied(replace(it, link="both"), said))
rule("clause", "no <number> <among> <joint>", _no_two)
rule("clause", "only <names> <can> <predicate>", _only_those)
rule("clause", "[exactly] {more|fewer|many|twice many} <among> <property> <property>", _outnumbering)
rule("clause", "<names> but not <names> <chosen>", lambda a, b, it: coordinated("both", (clause(a, it), denied(b, it))))
rule(
    "clause",
    "[~number] [~set] <names> , <bounds> <predicate>",  # "Of A, B and C, exactly two are chosen."
    lambda names, bounds, said: Clause(counted(map(said.of, names.named), bounds)) if names.named[1:] else None,
)
rule(
    "clause",
    "<one> <direction> <one> , [and] <quantified> inbetween",
    lambda a, way, b, count: Clause(a.of(lambda x: b.of(lambda y: every([way(x, y), separated(count)(x, y)])))),
)
rule("clause", "<item> , if , <properties>", lambda it, said: Clause(some([negated(chosen(it)), said.of(it)])))
rule(
    "clause",
    "<item> <relation> <item> if both",
    lambda a, relation, b: Clause(some([negated(chosen(a)), negated(chosen(b)), relation(a, b)])),
)
