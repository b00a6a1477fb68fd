"""The sentences of a puzzle's rules, which join clauses and make one the condition of another."""

from dataclasses import replace

from ..formulas import Formula
from ..grammar.coordination import coordinate
from .clauses import Clause, clause, coordinated, denied
from .phrases import RULES, Nominal, Phrase, all_in, rule
from .properties import Property, denial_of
from .scenario import (
    Item,
    Items,
    every,
    linked,
    negated,
    same_truth,
    some,
)


def _but_not(first: Clause, subject: Phrase) -> Clause | None:
    """Read "A is in room 1, but B is not"."""
    said = first.said and not first.said.is_empty and denial_of(first.said)
    return coordinated("both", (first, clause(subject, said))) if said else None


def _nor_that(first: Clause, subject: Phrase) -> Clause | None:
    """Read "A is not in room 1, and neither is B"."""
    return coordinated("both", (first, clause(subject, first.said))) if first.said and first.said.is_negated else None


coordinate("clauses", "clause", grammar=RULES, build=coordinated, cost=0.2)
rule("clauses", "<clause> [,] but <clause>", lambda *parts: coordinated("both", parts), cost=0.2)
rule("nor", "(,|;) nor <clause> [<nor>]", lambda one, rest: (Clause(negated(one.formula)), *(rest or ())))
rule("clauses", "<clause> [,] and neither <subject> ~echo", _nor_that, cost=-0.1)
rule("clauses", "<clause> [,] (but|and) <subject> not ~echo", _but_not, cost=-0.1)
rule(
    "clauses",
    "<subject> <chosen> , but not <property>",
    lambda it, said, other: coordinated("both", (clause(it, said), denied(it, other))),
)
rule("clauses", "<clause> <nor>", lambda first, rest: coordinated("both", (first, *rest)))
rule("clauses", "<clause> , and <clause>", lambda *parts: coordinated("and", parts), cost=0.1)
rule("condition", "<clauses>")
rule("condition", "<clause> [,] and if <clause>", lambda *parts: coordinated("both", parts))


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
    return _linked(link, clause(subject, denial_of(said) if denial else said), condition)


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
