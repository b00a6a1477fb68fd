"""The noun phrases of a puzzle's rules. Each is a function of what is said of it, so it builds its formula directly."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import wraps
from typing import Any

from ..formulas import TRUE, And, Formula, Loose
from ..grammar.coordination import coordinate
from ..grammar.engine import Grammar
from ..meaning.scope import UnreadError
from ..meaning.things import EITHER
from .rosters import number_of
from .scenario import MANY, Bounds, Group, Item, Items, Scenario, counted, every, linked, negated, some
from .symbols import AUXILIARIES, Symbol

RULES = Grammar()
ITSELF = And((TRUE,))  # What a relation says of a thing and that same thing. "Before every boy" leaves that case out.
Said = Callable[[Item], Formula]
Readings = Iterator[tuple[Any, float]]


@dataclass(frozen=True, eq=False)
class Phrase:
    """
    Attributes:
        of: Gives the formula for something that is said of it.
        named: Its items, if it is one name or a list with "and".
        link: Its conjunction or its quantifier.
        is_other: It has "other" or "else", which only a relation can give a meaning.
    """

    group: Group
    of: Callable[[Said], Formula]
    named: Items = ()
    link: str = ""
    is_other: bool = False


@dataclass(frozen=True, eq=False)
class Nominal:
    """The items of a group or of a kind, and what else has to hold of them, as in "boys in team 1"."""

    items: Items
    holds: Said | None = None
    is_other: bool = False

    def cases(self, said: Said) -> list[tuple[Formula, Formula]]:
        pairs = [(self.holds(item) if self.holds else TRUE, said(item)) for item in self.items]
        return [pair for pair in pairs if pair[0] is not ITSELF and pair[1] is not ITSELF]


def rule(symbol: str, pattern: str, build: Any = lambda value: value, *, cost: float = 0) -> None:
    """Add a rule. Its builder may refuse a match by raising `UnreadError`."""
    RULES.rule(symbol, pattern, refusing(build) if callable(build) else build, cost=cost)


def refusing(build: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(build)
    def guarded(*values: Any) -> Any:
        try:
            return build(*values)
        except UnreadError:
            return None

    return guarded


def _valued(low: str) -> Callable[[Symbol], Readings]:
    return lambda it: iter([(it.value, 0)] * (it.low == low))


def _in_the_gap(*words: str, is_wanted: bool = True) -> Callable[[Symbol], Readings]:
    return lambda it: iter([(True, 0)] * (it.gap.isdisjoint(words) != is_wanted))


for _kind in ("item", "set", "number", "ordinal", "way", "end"):
    RULES.word(_kind)(_valued(f"#{_kind}"))
for _word in ("somewhere", "can", "must"):  # Whether the gap has this word.
    RULES.word(_word, width=0)(lambda it, word=_word: [(word in it.gap, 0)])  # type: ignore[misc]
for _word in ("the", "with", "plural", "'s", "that", "from", "to", "ownside"):
    RULES.word(_word.strip("'"), width=0)(_in_the_gap(_word))
RULES.word("own", width=0)(_in_the_gap("its", "his", "her"))
RULES.word("a", width=0)(_in_the_gap("a", "an"))
RULES.word("unbroken", width=0)(_in_the_gap("finite", ",", is_wanted=False))
RULES.word("no_verb", width=0)(_in_the_gap("finite", is_wanted=False))
RULES.word("verb", width=0)(lambda it: [(True, 0 if "verb" in it.gap else 0.3)])
RULES.word("spaced", width=0)(lambda it: [(True, 0)] * bool(it.gap or it.low != "#number"))
RULES.word("echo", width=0)(lambda it: [(True, 0)] * (it.gap <= AUXILIARIES | {"verb", "finite", "be", "too"}))
RULES.word("scenario", width=0)(lambda it: [(it.scenario, 0)])


def joined(link: str, parts: Sequence[Formula]) -> Formula:
    """Give the formula of a coordination."""
    if not (parts := [part for part in parts if part is not ITSELF]):
        return ITSELF
    if link in ("and", "both", "neither"):
        return every(map(negated, parts) if link == "neither" else parts)
    if link == "either":
        return Loose(some(parts), counted(parts, (1, 1)), EITHER)
    return counted(parts, (1, 1)) if link == "one" else some(parts)


def name(item: Item) -> Phrase:
    return Phrase(item.group, lambda said: said(item), (item,))


def _label(scenario: Scenario, members: Items | None, number: int) -> Phrase | None:
    """Find the one item that a number names, as in "group 2" or "in 1987"."""
    groups = [members[0].group] if members else [scenario.things, *scenario.attributes]
    found = [it for group in groups for it in group.items if number_of(group.names[it.number].split()[-1]) == number]
    if not found and members and groups[0] is scenario.things:  # "Appointment 3", where each thing has one.
        return _label(scenario, scenario.places, number)
    return name(found[0]) if len(found) == 1 else None


def _place(scenario: Scenario, number: int | None, sign: int | None, members: Items | None) -> Phrase | None:
    """Find a place, counted from one end. "The third boy" is unread unless all the things are boys."""
    is_numbered = members and members[0].group not in (scenario.things, scenario.order) and members[0].group.is_ordered
    places = members if members and is_numbered else scenario.places
    if scenario.layout == "circle" or (members and members not in (scenario.things.items, places)):
        return None
    return name(places[:: sign or 1][(number or 1) - 1]) if (number or 1) <= len(places) else None


def _middle(scenario: Scenario, members: Items | None) -> Phrase | None:
    return _place(scenario, len(scenario.places) // 2 + 1, 1, members) if len(scenario.places) % 2 else None


def _first_few(scenario: Scenario, sign: int, count: int, members: Items | None) -> Nominal | None:
    return Nominal(scenario.places[::sign][:count]) if count and _place(scenario, count, sign, members) else None


rule("one", "<item>", name)
rule("one", "<scenario> <set> <number>", _label)
rule("one", "<scenario> <number>", lambda scenario, number: _label(scenario, None, number), cost=0.2)
rule("one", "<scenario> <ordinal> [<set>]", lambda scenario, number, members: _place(scenario, number, 1, members))
rule("one", "<scenario> [<ordinal>] <end> [<set>]", _place, cost=-0.1)
rule("one", "<scenario> <ordinal> <set> <end>", lambda it, n, members, sign: _place(it, n, sign, members), cost=-0.1)
rule("one", "<scenario> middle [<set>]", _middle)
rule("start", "<ordinal>", lambda number: 1 if number == 1 else None)
rule("start", "<end>")
rule("two", "<number>", lambda number: number == 2 or None)

rule("bounds", "[exactly] <number>", lambda number: (number, number))
rule("bounds", "atleast <number>", lambda number: (number, MANY))
rule("bounds", "<number> or more", lambda number: (number, MANY))
rule("bounds", "morethan <number>", lambda number: (number + 1, MANY))
rule("bounds", "atmost <number>", lambda number: (0, number))
rule("bounds", "fewerthan <number>", lambda number: (0, number - 1))
rule("bounds", "atleast <number> [,] [and|but] atmost <number> [,]", lambda *bounds: bounds)
rule("bounds", "[either] <number> or <number>", lambda least, most: (least, most) if most == least + 1 else None)


def _sized(count: int | None, nominal: Nominal) -> Nominal | None:
    return nominal if count in (None, len(nominal.items)) else None


def _modified(value: Item, members: Items) -> Nominal | None:
    """Read "the Physics teacher", or "the moose guidepost"."""
    return Nominal(members, lambda item: linked(item, value)) if value.group is not members[0].group else None


def _by_parity(scenario: Scenario, word: str, members: Items | None) -> Nominal | None:
    numbers = {it: number_of(it.group.names[it.number].split()[-1]) for it in members or scenario.places}
    return (
        None
        if None in numbers.values()
        else Nominal(tuple(it for it, n in numbers.items() if (n or 0) % 2 == (word == "odd")))
    )


def _restricted(nominal: Nominal, said: Any) -> Nominal | None:
    is_clear = nominal.holds is None and (said.object is None or said.object.group is not nominal.items[0].group)
    return replace(nominal, holds=said.of) if is_clear and not said.is_empty else None


rule("head", "<set>", Nominal)
rule("head", "<item> ~no_verb <set>", _modified, cost=0.1)
rule("some_places", "<scenario> <start> <number> [<set>]", _first_few)
rule("some_places", "<scenario> {odd|even} [<set>]", _by_parity)
rule("head", "<some_places>")
rule("nominal", "[<number>] <head>", _sized)
rule("nominal", "<head> <properties>", _restricted, cost=0.2)
rule("nominal", "other <nominal>", lambda nominal: replace(nominal, is_other=True))
rule("among", "<nominal>")
rule(
    "among",
    "[<number>] [<set>] <names>",
    lambda count, _, it: _sized(count, Nominal(it.named)) if it.named[1:] else None,
)
rule(
    "among", "<scenario> [{other}] ~spaced", lambda it, other: Nominal(it.things.items, is_other=bool(other)), cost=0.4
)
rule("among", "<scenario> ~verb <property>", lambda it, said: _restricted(Nominal(it.things.items), said), cost=0.6)
rule("everything", "<scenario> <number>", lambda it, count: _sized(count, Nominal(it.things.items)))
rule("among", "<everything>", cost=0.4)


def count_of(bounds: Bounds, nominal: Nominal) -> Phrase:
    def of(said: Said) -> Formula:
        cases = list(map(every, nominal.cases(said)))
        return some(cases) if bounds == (1, MANY) else counted(cases, bounds)

    return Phrase(nominal.items[0].group, of, link="one" if bounds == (1, 1) else "count", is_other=nominal.is_other)


def all_in(nominal: Nominal) -> Phrase:
    def of(said: Said) -> Formula:
        return every(some([negated(holds), body]) for holds, body in nominal.cases(said))

    return Phrase(nominal.items[0].group, of, link="every", is_other=nominal.is_other)


def _described(nominal: Nominal) -> Phrase | None:
    return replace(count_of((1, MANY), nominal), link="") if nominal.holds else None


def _excepting(whole: Phrase, left_out: Phrase) -> Phrase | None:
    def of(said: Said) -> Formula:
        return whole.of(lambda item: ITSELF if item in left_out.named else said(item))

    return replace(whole, of=of, is_other=False) if left_out.named and left_out.group is whole.group else None


def _listed(link: str, parts: tuple[Phrase, ...]) -> Phrase | None:
    if len({part.group for part in parts}) > 1 or any(part.is_other for part in parts):
        return None
    named = tuple(item for part in parts for item in part.named)
    is_plain = len(named) == len(parts) and link in ("and", "both")
    return Phrase(parts[0].group, lambda said: joined(link, [p.of(said) for p in parts]), named * is_plain, link)


def _with_others(first: Phrase, second: Phrase | None, bounds: Bounds, members: Items | None) -> Phrase | None:
    names = _listed("and", (first, second)) if second else first
    others = names and _excepting(count_of(bounds, Nominal(first.group.items)), names)
    return _listed("and", (names, others)) if names and others and members in (None, first.group.items) else None


rule("one", "~the ~singular <nominal>", _described, cost=0.1)
rule(
    "one",
    "<item> ~s <set>",
    lambda owner, members: name(owner) if members[0].group is not owner.group else None,
    cost=-0.1,
)
rule(
    "one", "<item> ~no_verb <set>", lambda it, members: name(it) if members[0].group is not it.group else None, cost=0.4
)
rule("one", "~a ~singular <nominal>", lambda nominal: replace(count_of((1, MANY), nominal), link="one"), cost=0.1)
RULES.word("singular", width=0)(_in_the_gap("plural", is_wanted=False))
rule("quantified", "<one>")
rule("quantified", "<bounds> <among>", count_of, cost=0.05)
rule("quantified", "some <among>", lambda nominal: count_of((1, MANY), nominal))
rule("quantified", "no <among>", lambda nominal: count_of((0, 0), nominal))
rule("quantified", "neither <among>", lambda it: count_of((0, 0), it) if len(it.items) == 2 else None)
rule("quantified", "no <item>", lambda item: count_of((0, 0), Nominal((item,))))
rule("quantified", "(every|all) <among>", all_in)
rule("quantified", "each <nominal>", all_in)
rule("quantified", "both <among>", lambda it: replace(all_in(it), link="both") if len(it.items) == 2 else None)
rule("quantified", "(every|all) <among> (except|but) <names>", lambda it, names: _excepting(all_in(it), names))
rule("quantified", "(~plural|~the) <nominal>", lambda it: all_in(it) if it.is_other else None, cost=0.1)
rule("quantified", "~singular other <head>", lambda it: count_of((1, MANY), replace(it, is_other=True)), cost=0.3)
rule("quantified", "~the <scenario> other", lambda it: all_in(Nominal(it.things.items, is_other=True)), cost=0.1)
coordinate("names", "one", grammar=RULES, build=_listed, between="~no_verb")
coordinate("phrase", "quantified", grammar=RULES, build=_listed, between="~no_verb")
rule("phrase", "each <names>", lambda names: replace(names, link="both") if names.link == "and" else None)
rule("phrase", "<scenario> anend", lambda it: count_of((1, MANY), Nominal((it.places[0], it.places[-1]))))
rule("subject", "<phrase> [,]")
rule("subject", "~plural <nominal>", all_in, cost=0.3)
rule("subject", "<scenario> each", lambda it: all_in(Nominal(it.things.items)), cost=0.4)
rule(
    "subject",
    "<one> [, <one>] [,] and <bounds> other [<set>]",  # "Xena and exactly three others"
    _with_others,
)
