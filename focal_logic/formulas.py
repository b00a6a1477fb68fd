"""The formulas that sentences are read into, and the ways to go through one."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from .result import Span


@dataclass(frozen=True)
class Variable:
    number: int


@dataclass(frozen=True)
class Thing:
    """One particular thing. "Ann's dog" has the name "dog of", and Ann as its one part.

    Attributes:
        text: How the passage writes it.
        noun: The last word of a description. A proper name has none.
    """

    name: str
    parts: tuple["Term", ...] = ()
    text: str = field(default="", compare=False)
    noun: str = field(default="", compare=False)
    is_plural: bool = field(default=False, compare=False)


Term = Variable | Thing


@dataclass(frozen=True)
class Time:
    """When a leaf holds. The noun in "all students passed" is `standing`: it holds now, whatever the verb's tense."""

    tense: str = "present"
    when: str = ""
    is_standing: bool = field(default=False, compare=False)


@dataclass(frozen=True)
class Predicate:
    """A wording, with None where each term after the subject goes. It means nothing but itself."""

    kind: Literal["noun", "adjective", "verb", "proposition"]
    words: tuple[str | None, ...]
    modal: str = ""


@dataclass(frozen=True)
class Atom:
    predicate: Predicate
    terms: tuple[Term, ...] = ()
    time: Time = Time()


@dataclass(frozen=True)
class Same:
    terms: tuple[Term, Term]


@dataclass(frozen=True)
class Distinct:
    terms: tuple[Term, ...]


@dataclass(frozen=True)
class Scale:
    """An order, in which each thing has a place from 1. "Runs faster" is on the scale `fast` of `run`."""

    name: str
    of: tuple[str, ...] = ()
    tense: str = "present"


@dataclass(frozen=True)
class Gap:
    """The second term's place less the first's stands in `relation` to `size`."""

    scale: Scale
    terms: tuple[Term, Term]
    relation: Literal[">", ">=", "="]
    size: int = 0


@dataclass(frozen=True)
class Place:
    """A term's place on a scale: 1 is the first, -1 the last, and 0 the middle."""

    scale: Scale
    terms: tuple[Term]
    number: int


@dataclass(frozen=True)
class Ranking:
    """The terms have places on a scale. If it `is_closed` they take all of them, and after a tie a place is skipped."""

    scale: Scale
    terms: tuple[Term, ...]
    is_closed: bool = False
    has_ties: bool = True


@dataclass(frozen=True)
class Unknown:
    """A number to be found, such as an age."""

    name: str


@dataclass(frozen=True)
class Linear:
    """A weighted sum stands in `relation` to `size`. In the sum, a formula is 1 if it holds and 0 if not."""

    summands: tuple[tuple[int, "Formula | Unknown"], ...]
    relation: Literal["<=", "=", ">=", ">"]
    size: int


@dataclass(frozen=True)
class Whole:
    number: Unknown


@dataclass(frozen=True)
class Not:
    body: "Formula"


@dataclass(frozen=True)
class And:
    parts: tuple["Formula", ...]


@dataclass(frozen=True)
class Or:
    parts: tuple["Formula", ...]


@dataclass(frozen=True)
class Implies:
    condition: "Formula"
    body: "Formula"


@dataclass(frozen=True)
class Quantifier:
    """Every thing, or some thing, that meets the condition meets the body."""

    kind: Literal["every", "some"]
    variables: tuple[Variable, ...]
    condition: "Formula"
    body: "Formula"


@dataclass(frozen=True)
class Wording:
    """How to say a leaf again: the verb's base form, and the words after it."""

    verb: str
    rest: str
    time: Time = Time()
    modal: str = ""


@dataclass(frozen=True)
class Leaf:
    """A simple clause, which means its body. It keeps its subject and its words for explanations."""

    body: "Formula"
    subject: Term
    wording: Wording = field(compare=False)


@dataclass(frozen=True)
class Loose:
    """Words that surely mean `body`, and by which a writer may mean `strict`, as "either" may exclude both.

    Without a `convention` that names that reading, it is never assumed, but it still keeps a question open.
    """

    body: "Formula"
    strict: "Formula"
    convention: str = ""


Atomic = Atom | Same | Distinct | Gap | Place | Ranking
Formula = Atomic | Linear | Whole | Not | And | Or | Implies | Quantifier | Leaf | Loose
TRUE, FALSE = And(()), Or(())
PERSON = Predicate("noun", ("person",))
MEANT = Predicate("proposition", ("meant",))  # One of the things under discussion, which "all the boys" ranges over.


@dataclass(frozen=True)
class Premise:
    """Something to reason from, with the sentences that say it and whatever it takes for granted.

    One that `is_free` only spells out what words mean. What a question supposes has no span, but is not free.
    """

    formula: Formula
    spans: tuple[Span, ...] = ()
    assumptions: tuple[str, ...] = ()
    is_free: bool = False


def all_of(parts: Iterable[Formula]) -> Formula:
    kept = tuple(each for part in parts for each in (part.parts if isinstance(part, And) else [part]))
    return kept[0] if len(kept) == 1 else And(kept)


def equivalent(first: Formula, second: Formula) -> Formula:
    return And((Implies(first, second), Implies(second, first)))


def at_most_one(parts: tuple[Formula, ...]) -> Formula:
    return all_of(Not(And((first, second))) for i, first in enumerate(parts) for second in parts[:i])


def conjuncts(formula: Formula) -> tuple[Formula, ...]:
    return formula.parts if isinstance(formula, And) else (formula,)


def is_rule(formula: Formula) -> bool:
    return isinstance(formula, Implies) or (isinstance(formula, Quantifier) and formula.kind == "every")


def signed(formula: Formula, positive: bool = True) -> Iterator[tuple[Formula, bool]]:
    """Yield a formula and all its parts. A part is positive unless it is denied or is a condition."""
    yield formula, positive
    match formula:
        case And(parts) | Or(parts):
            for part in parts:
                yield from signed(part, positive)
        case Implies(condition, body) | Quantifier(_, _, condition, body):
            yield from signed(condition, positive != is_rule(formula))
            yield from signed(body, positive)
        case Not(body) | Leaf(body) | Loose(body):
            yield from signed(body, positive != isinstance(formula, Not))


def parts_of(kind: Any, *formulas: Formula) -> list[Any]:
    """List the parts of one class, or of a union of classes."""
    return [part for formula in formulas for part, _ in signed(formula) if isinstance(part, kind)]


def rewritten(formula: Formula, change: Callable[[Any, bool], Formula], positive: bool = True) -> Formula:
    """Apply a change to every part, from the inside out. It also gets whether the part is positive."""
    match formula:
        case And(parts) | Or(parts):
            formula = replace(formula, parts=tuple(rewritten(part, change, positive) for part in parts))
        case Implies(condition, body) | Quantifier(_, _, condition, body):
            condition = rewritten(condition, change, positive != is_rule(formula))
            formula = replace(formula, condition=condition, body=rewritten(body, change, positive))
        case Loose(body, strict):
            formula = replace(
                formula, body=rewritten(body, change, positive), strict=rewritten(strict, change, positive)
            )
        case Not(body) | Leaf(body):
            formula = replace(formula, body=rewritten(body, change, positive != isinstance(formula, Not)))
    return change(formula, positive)


def terms_in(term: Term) -> Iterator[Term]:
    yield term
    for part in term.parts if isinstance(term, Thing) else ():
        yield from terms_in(part)


def is_ground(term: Term) -> bool:
    return not any(isinstance(each, Variable) for each in terms_in(term))


def terms_of(*formulas: Formula) -> list[Term]:
    found = (each for part in parts_of(Atomic, *formulas) for term in part.terms for each in terms_in(term))
    return list(dict.fromkeys(found))


def things_of(*formulas: Formula) -> list[Thing]:
    return [term for term in terms_of(*formulas) if isinstance(term, Thing) and is_ground(term)]


def free_variables(formula: Formula) -> set[Variable]:
    """A sentence gives each of its quantifiers variables of its own, so none is both free and bound."""
    bound = {variable for quantifier in parts_of(Quantifier, formula) for variable in quantifier.variables}
    return {term for term in terms_of(formula) if isinstance(term, Variable)} - bound


def substituted(formula: Formula, old: Variable, new: Term) -> Formula:
    def put(term: Term) -> Term:
        return (
            new
            if term == old
            else replace(term, parts=tuple(map(put, term.parts)))
            if isinstance(term, Thing)
            else term
        )

    def change(part: Any, _: bool) -> Formula:
        if isinstance(part, Leaf):
            return replace(part, subject=put(part.subject))
        return replace(part, terms=tuple(map(put, part.terms))) if isinstance(part, Atomic) else part  # type: ignore[arg-type]

    return rewritten(formula, change)
