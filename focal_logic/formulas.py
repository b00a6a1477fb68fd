"""The formulas that sentences are read into. A predicate is the wording itself, so nobody has to name one."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from .phrases import Phrase
from .result import Span


@dataclass(frozen=True)
class Variable:
    number: int


@dataclass(frozen=True)
class Thing:
    """One particular thing. In "Ann's mother", the name is `_ 's mother` and Ann is its one part."""

    name: str
    parts: tuple["Term", ...] = ()
    text: str = field(default="", compare=False)
    plural: bool = field(default=False, compare=False)
    proper: bool = field(default=False, compare=False)


Term = Variable | Thing


@dataclass(frozen=True)
class Atom:
    """A predicate, with `_` where each term after the subject goes: `fly to _` of Susan and Oslo."""

    predicate: str
    terms: tuple[Term, ...] = ()


@dataclass(frozen=True)
class Same:
    terms: tuple[Term, Term]


@dataclass(frozen=True)
class Gap:
    """On a scale such as height, the first term's value less the second's stands in `relation` to `size`."""

    scale: str
    terms: tuple[Term, Term]
    relation: Literal[">", ">=", "="]
    size: int = 0


@dataclass(frozen=True)
class Place:
    """A term's place on a scale: 1 is the lowest, -1 the highest, and 0 the middle."""

    scale: str
    terms: tuple[Term]
    number: int


@dataclass(frozen=True)
class Ranking:
    """The terms have places on a scale, from 1 to its `size`.

    `filled` says which places are known to be theirs and nobody else's: both `ends`, or `all`.
    """

    scale: str
    terms: tuple[Term, ...]
    size: int | None = None
    ties: bool = True
    filled: Literal["ends", "all"] | None = None


@dataclass(frozen=True)
class Distinct:
    terms: tuple[Term, ...]


@dataclass(frozen=True)
class Not:
    body: "Formula"


@dataclass(frozen=True)
class And:
    parts: tuple["Formula", ...]


@dataclass(frozen=True)
class Or:
    """At least one part holds. `either` marks a wording that may also mean exactly one."""

    parts: tuple["Formula", ...]
    either: bool = False


@dataclass(frozen=True)
class Quantifier:
    """Every thing, or some thing, that meets the restriction meets the body.

    `a` is `some` in a wording that may also state a rule ("A square has four sides"). `generic` is a bare plural
    ("Dogs bark"): where it is given it holds of every member, and to be shown it must hold of the `typical` one.
    """

    kind: Literal["every", "some", "a", "generic"]
    variables: tuple[Variable, ...]
    restriction: "Formula"
    body: "Formula"
    typical: Thing | None = None


@dataclass(frozen=True)
class Leaf:
    """A simple clause, which keeps its wording for matching and for explanations. It means its body."""

    body: "Formula"
    subject: Term | None
    phrase: Phrase = field(compare=False)


Atomic = Atom | Same | Distinct | Gap | Place | Ranking
Formula = Atomic | Not | And | Or | Quantifier | Leaf
TRUE = And(())


@dataclass(frozen=True)
class Premise:
    """Something to reason from, with the sentences that say it and whatever it takes for granted."""

    formula: Formula
    spans: tuple[Span, ...] = ()
    assumptions: tuple[str, ...] = ()


def all_of(parts: Iterable[Formula]) -> Formula:
    kept = tuple(part for part in parts if part != TRUE)
    return kept[0] if len(kept) == 1 else And(kept)


def implies(condition: Formula, result: Formula) -> Formula:
    return Or((Not(condition), result))


def equivalent(first: Formula, second: Formula) -> Formula:
    return And((implies(first, second), implies(second, first)))


def at_most_one(parts: tuple[Formula, ...]) -> Formula:
    return all_of(Not(And((first, second))) for i, first in enumerate(parts) for second in parts[:i])
