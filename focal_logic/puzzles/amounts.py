"""Reads ages, prices and other amounts, with their differences, multiples and totals, as linear equations."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import lcm
from typing import Any

from ..formulas import Formula, Linear, Or, Unknown
from ..grammar.engine import Grammar
from ..lexicon.closed import FUNCTION_WORDS, listed
from ..lexicon.guarded import KINSHIP
from ..meaning.scope import UnreadError
from ..text.tagging import Word
from .rosters import number_of, ordinal_of

AMOUNTS = Grammar()
rule, word = AMOUNTS.rule, AMOUNTS.word
ALL, PRONOUN, TOTAL = "*all", "*pronoun", "*total"  # Every thing of the passage, "she", and the length of a row.
_TENS = {
    name: 10 * i for i, name in enumerate("twenty thirty forty fifty sixty seventy eighty ninety".split(), start=2)
}
_NOUNS = {"age": "age", "price": "price", "cost": "price", "weight": "weight", "height": "height", "score": "score"}
_NOUNS |= {"mark": "score", "salary": "earn"}
_QUALITIES = {"old": ("age", 1), "young": ("age", -1), "expensive": ("price", 1), "dear": ("price", 1)}
_QUALITIES |= {
    "cheap": ("price", -1),
    "heavy": ("weight", 1),
    "light": ("weight", -1),
    "tall": ("height", 1),
    "short": ("height", -1),
}
_VERBS = {
    "cost": "price",
    "weigh": "weight",
    "score": "score",
    "earn": "earn",
    "have": "have",
    "own": "have",
    "hold": "have",
    "contain": "have",
}
_VERBS |= {
    verb: verb
    for verb in listed(
        "get receive collect read sell spend save pay eat pick buy employ make bake plant catch close win"
    )
}
_MONEY, _CENTS = listed("£ $ € ₹ ₱ ¥ rs pound dollar euro rupee"), listed("p c pence cent")


@dataclass(frozen=True)
class Amount:
    """A weighted sum of unknowns, in which "" is the number 1.

    Attributes:
        measures: What its words say is measured, and in which unit. A puzzle may have only one of each.
        counted: How many things its words say `ALL` has.
    """

    weights: tuple[tuple[str, Fraction], ...] = ()
    measures: frozenset[tuple[str, str]] = frozenset()
    counted: frozenset[int] = frozenset()

    def __add__(self, other: "Amount | None") -> "Amount":
        other = other or Amount()
        return Amount(self.weights + other.weights, self.measures | other.measures, self.counted | other.counted)

    def __mul__(self, factor: Fraction | int) -> "Amount":
        return replace(self, weights=tuple((name, weight * factor) for name, weight in self.weights))

    def __sub__(self, other: "Amount") -> "Amount":
        return self + other * -1


@dataclass(frozen=True)
class Equation:
    """An amount is zero, or above it, when every age has moved by some years. Of several amounts, one is."""

    amounts: tuple[Amount, ...]
    relation: str = "="
    years: Fraction = Fraction(0)


def unknown(name: str) -> Amount:
    return Amount(((name, Fraction(1)),))


def constant(number: Fraction | int) -> Amount:
    return unknown("") * number


def _of(measure: str, kind: str = "measure") -> Amount:
    return Amount(measures=frozenset({(kind, measure)}))


def _total(*amounts: Amount | None) -> Amount:
    return sum(filter(None, amounts), Amount())


def formula_of(equation: Equation, things: Sequence[str]) -> Formula:
    """Write an equation about these things. A pronoun stands for the one thing that the equation does not name."""
    found = []
    for amount in equation.amounts:
        others = [thing for thing in things if thing not in dict(amount.weights)]
        if amount.counted - {len(things)} or (PRONOUN in dict(amount.weights) and len(others) != 1):
            raise UnreadError
        weights = dict.fromkeys([*things, TOTAL, ""], Fraction(0))
        for name, weight in amount.weights:
            for each in {ALL: things, PRONOUN: others, "*0": things[:1], "*1": things[1:]}.get(name, [name]):
                if each not in weights:
                    raise UnreadError
                weights[each] += weight
                weights[""] += weight * equation.years * bool(each)
        scale, size = lcm(*(weight.denominator for weight in weights.values())), -weights.pop("")
        summands = tuple((int(weight * scale), Unknown(name)) for name, weight in weights.items() if weight)
        found.append(Linear(summands, equation.relation, int(size * scale)))  # type: ignore[arg-type]
    return Or(tuple(found))


Readings = Iterator[tuple[Any, float]]


@word("number")
def _number(it: Word) -> Readings:
    tens, _, ones = it.low.partition("-")
    if re.fullmatch(r"[0-9]{1,9}(?:,[0-9]{3})*(?:\.[0-9]+)?", it.low):
        yield Fraction(it.low.replace(",", "")), 0
    elif (number := _TENS[tens] + (number_of(ones) or 0) if tens in _TENS else number_of(it.low)) is not None:
        yield Fraction(number), 0


@word("label")
def _label(it: Word) -> Readings:
    """A word of a thing's name."""
    is_a_letter = len(it.text) == 1 and it.text.isupper() and it.text != "I"
    is_plain = (it.is_opaque or it.stem in KINSHIP | {"top", "middle", "bottom"}) and it.low not in FUNCTION_WORDS
    if is_a_letter or (is_plain and it.stem not in _NOUNS and it.forms.isdisjoint({*_VERBS, *_QUALITIES, "year"})):
        yield it, 0 if it.is_noun or it.is_adjective or it.text[0].isupper() else 1


word("ordinal")(lambda it: [(number, 0) for number in [ordinal_of(it.low)] if number])
word("measure")(lambda it: [(_of(_NOUNS[it.stem]), 0)] if it.stem in _NOUNS else [])
word("quality")(lambda it: [(_of(_QUALITIES[it.low][0]), 0)] if _QUALITIES.get(it.low, ("", 0))[1] > 0 else [])
word("more")(
    lambda it: (
        [((_of(kind), sign), 0) for kind, sign in [_QUALITIES[it.grade]]]
        if it.grade in _QUALITIES and it.low.endswith("r")
        else []
    )
)
word("verb")(lambda it: [(_of(_VERBS[verb]), 0) for verb, _ in it.verbs[:1] if verb in _VERBS])
word("currency")(lambda it: [(1, 0)] * (it.stem in _MONEY) + [(Fraction(1, 100), 0)] * (it.stem in _CENTS))
word("unit")(
    lambda it: (
        [(_of("age") if it.stem == "year" else Amount() if it.stem in ("mark", "point") else _of(it.stem, "unit"), 0.1)]
        * (it.is_opaque and it.is_noun and it.text.islower() and it.stem not in _MONEY | _CENTS)
    )
)


def _thing(*labels: Word | None) -> Amount | None:
    """A name that follows its noun, as in "her brother Theo", is the whole key."""
    found = [label for label in labels if label]
    return unknown(found[-1].low if found[-1].text[0].isupper() else " ".join(label.stem for label in found))


rule(
    "thing",
    "<label>",
    lambda it: (
        _thing(it) if it.text[0].isupper() and (it.stem == it.low or not it.is_first or not it.is_known) else None
    ),
)
rule("thing", "(a|an|the|one|his|her|their) <label> [<label>]", _thing, cost=0.1)
rule(
    "thing",
    "[mr|mrs|ms] <label> <label>",
    lambda one, two: _thing(two) if one.text[0].isupper() and two.text[0].isupper() else None,
)
rule("thing", "mr|mrs|ms <label>", _thing)
rule("thing", "<label> <label>", lambda one, two: _thing(two) if len(two.text) == 1 else None, cost=0.1)
rule("thing", "he|she", unknown(PRONOUN))
rule("term", "<thing>")
rule("term", "<thing> 's [present|current] <measure>", _total)
rule("term", "the [present|current] <measure> of <thing>", _total)
rule("term", "that of <thing>")
rule(
    "term",
    "<number> <label> [<label>]",
    lambda count, *labels: _thing(*labels) * count if count > 1 else None,
    cost=0.2,
)
rule("terms", "<term> [,] and <term>", _total)
rule("terms", "<term> , <terms>", _total)
rule("terms", "<label> <terms>", lambda noun, them: them if noun.stem != noun.low else None, cost=0.5)
rule(
    "all",
    "[the] (their|the) [<number>] [present|current] <measure>",
    lambda count, measure: replace(unknown(ALL) + measure, counted=frozenset([int(count)] if count else [])),
)
rule("all", "the [present|current] <measure> of <several>", _total)
rule("sum", "the sum|total of (<all>|<terms>)")
rule("sum", "their total|combined <measure>", lambda measure: unknown(ALL) + measure)
rule("sum", "the total|combined <measure> of <terms>", _total)
rule("quantity", "(<term>|<sum>)")
rule(
    "pair",
    "the difference (between|in) the <measure> of <thing> and <thing>",
    lambda measure, one, two: one - two + measure,
)
rule("pair", "the difference between <term> and <term>", lambda one, two: one - two)
rule("several", "<terms>")
rule("several", "(they|the two|both)", unknown(ALL))
rule("several", "the <number> [of them|~label]", lambda count: replace(unknown(ALL), counted=frozenset([int(count)])))
rule("together", "(together|altogether|in total|in all|combined|between them)", True)

rule("amount", "<number> [<unit>]", lambda number, unit: constant(number) + unit)
rule("amount", "(<currency> <number>|<number> <currency>)", lambda one, two: constant(one * two))
rule("times", "twice|double", 2)
rule("times", "thrice|triple", 3)
rule("times", "half", Fraction(1, 2))
rule("times", "<number> times")
rule("is", "(is|was|are|were|will be) [now]", Amount())
rule("is", "[will|now] <verb>")
rule("comparative", "<more>")
rule("comparative", "{more|less|fewer} [<unit>]", lambda word, unit: (unit or Amount(), 1 if word == "more" else -1))
rule("comparative", "{more|less} <quality>", lambda word, quality: (quality, 1 if word == "more" else -1))
rule("other", "<quantity> [is|was|has|does|did|will be] [now|then]")
rule("as_much", "as (<quality>|many <unit>|much <unit>) as <other>", _total)
rule("as_much", "as many|much as <other>")
rule("value", "[exactly] <amount> [<quality>]", _total)
rule("value", "[exactly] <times> (<as_much>|<other>)", lambda factor, amount: amount * factor)
rule("value", "[exactly] (<as_much>|the same <measure> as <other>)", _total)
rule(
    "value",
    "[exactly] <amount> <comparative> than (<other>|<value>)",
    lambda gap, more, other: other + gap * more[1] + more[0],
)
rule("value", "<comparative> than <other> by <amount>", lambda more, other, gap: other + gap * more[1] + more[0])


def _equal(subject: Amount, verb: Amount, value: Amount) -> Equation:
    return Equation((subject + verb - value,))


def _beyond(subject: Amount, verb: Amount, more: tuple[Amount, int], other: Amount) -> Equation:
    return Equation(((subject - other) * more[1] + verb + more[0],), ">")


def _relative(
    subject: Amount, verb: Amount, value: Amount, again: Amount, second: Amount
) -> tuple[Equation, ...] | None:
    """Read "Ann is two years older than Ben, who is ten"."""
    names = [name for name, _ in value.weights if name]
    return (_equal(subject, verb, value), _equal(unknown(names[0]), again, second)) if len(names) == 1 else None


def _ranked(thing: Amount, gap: Fraction, way: str, other: Amount, *place: Any) -> tuple[Equation, ...]:
    lower = thing - other + _of("top") - constant(gap if way == "below" else -gap)
    return Equation((lower,)), *([_placed(thing, *place)] if place[0] else [])


def _placed(thing: Amount, number: int, end: str) -> Equation:
    is_from_the_start = end in ("left", "front", "top")
    place = constant(number) if is_from_the_start else unknown(TOTAL) + constant(1 - number)
    return Equation(
        (
            thing
            - place
            + _of(
                "across"
                if end in ("left", "right")
                else end
                if end in ("front", "top")
                else {"back": "front"}.get(end, "top")
            ),
        )
    )


def _parted(count: Fraction) -> Equation:
    gap = replace(unknown("*0") - unknown("*1"), counted=frozenset([2]))
    return Equation((gap - constant(count + 1), gap + constant(count + 1)))


_END = "from the {left|right|front|back|top|bottom} [end]"
rule("clause", "<quantity> <is> <value>", _equal)
rule("clause", "<quantity> <is> <comparative> than <other>", _beyond)
rule("clause", "<several> ~together <is> <value>", _equal)
rule("clause", "~together [,] <several> <is> <value>", _equal)
rule("clause", "<several> <is> (<value> ~together|a total of <value>)", _equal)
rule(
    "clause",
    "<terms> <verb> <amount>",
    lambda it, verb, value: _equal(it, verb, value) if verb == _of("price") else None,
)
rule(
    "clause",
    "(<all>|<terms>) [together] ((add|adds) up to|total|totals|sum to) <amount>",
    lambda it, value: _equal(it, Amount(), value),
)
rule("clauses", "<clause>", lambda it: (it,))
rule(
    "clauses",
    "~thing (buys|bought) one of each and (pays|paid|spends|spent) <amount>",
    lambda sum: (_equal(unknown(ALL), _of("price"), sum),),
)
rule(
    "clauses",
    "<thing> <is> <value> [,] (and|but) [<is>] <value>",
    lambda it, verb, one, again, two: (_equal(it, verb, one), _equal(it, again or verb, two)),
)
rule("clauses", "<thing> <is> <value> , who|which <is> <value>", _relative)
rule(
    "clauses",
    "<thing> <is> <comparative> than <other> [,] (and|but) <comparative> than <other>",
    lambda it, verb, *sides: (_beyond(it, verb, *sides[:2]), _beyond(it, verb, *sides[2:])),
)
rule("clauses", f"<thing> is <number> ranks|places {{above|below}} <thing> [and [is] <ordinal> {_END}]", _ranked)
rule(
    "clauses",
    f"<thing> (is|ranks|stands|is ranked|'s (rank|position) is) <ordinal> {_END} [and <ordinal> {_END}]",
    lambda it, one, end, two, other: (_placed(it, one, end), *([_placed(it, two, other)] if two else [])),
)
rule("clauses", "there are|is [exactly] <number> <label> between (them|the two)", lambda count, _: (_parted(count),))
rule("when", "(in|after) <number> years|year ['s] [time]")
rule("when", "<number> years|year (from now|later|hence)")
rule("when", "<number> years|year ago", lambda years: -years)


def _moved(years: Fraction, equations: tuple[Equation, ...]) -> tuple[Equation, ...] | None:
    return (
        (replace(equations[0], amounts=(equations[0].amounts[0] + _of("age"),), years=years),)
        if len(equations) == 1
        else None
    )


rule("dated", "[(now|today|at present) [,]] <clauses> [now|today]")
rule("dated", "(at|in) (a|an|the) ~label [~label] [~label] [,] <clauses>", lambda *found: found[-1])
rule(
    "dated",
    "in a row|class|queue|line of <number> <label> [,] <clauses>",
    lambda size, _, told: (Equation((unknown(TOTAL) - constant(size),)), *told),
)
rule("dated", "no two <label> have the same rank", lambda _: (Equation((Amount(),)),))
rule(
    "dated",
    "in a row|class|queue|line [of <label>] [with no (ties|tied ranks)] [,] <clauses>",
    lambda _, equations: equations,
)
rule("dated", "<when> [,] <clauses>", _moved)
rule("dated", "<clauses> <when>", lambda equations, years: _moved(years, equations))
rule("sentence", "<dated>")
rule(
    "sentence",
    "<dated> (,|;|[,] (and|while|but)) <sentence>",
    lambda first, rest: None if first[0].years else first + rest,
)

rule("could", "{could|can|must}")
rule(
    "asked",
    "how <quality> (is|was|will) <thing> [be] [now|today] [<when>]",
    lambda quality, it, years: (Equation((it + quality,), years=years or Fraction(0)), "must"),
)
rule("asked", "(what (is|are)|find) <quantity> [now]", lambda it: (Equation((it,)), "must"))
rule(
    "asked",
    f"what is <thing> 's rank|position {_END}",
    lambda it, end: (
        Equation((_placed(it, 0, end).amounts[0] * (1 if end in ("left", "front", "top") else -1),)),
        "must",
    ),
)
rule("option", "<ordinal>", constant)
rule("asked", "what is <pair>", lambda it: (Equation((it, it * -1)), "must"))
rule("asked", "which of (the following|these) <could> be <quantity>", lambda modal, it: (Equation((it,)), modal))
rule(
    "asked",
    "how (much|many) [<unit>] (does|do|did|would) (<term>|<several>) <verb> [~together]",
    lambda unit, it, verb: (Equation((it + unit + verb,)), "must"),
)
rule("asked", "how much (is|are) <term>", lambda it: (Equation((it + _of("price"),)), "must"))
rule(
    "asked", "how many <label> are [there] in the row|class|queue|line", lambda _: (Equation((unknown(TOTAL),)), "must")
)
rule("question", "<asked>", lambda asked: ((), *asked))
rule("question", "if <sentence> , [then] <asked>", lambda told, asked: (told, *asked))
rule("option", "<amount> [<quality>]", _total)
