"""The trees that the grammar builds. They hold what the words say, before any pronoun or place is resolved."""

from dataclasses import dataclass, field
from typing import Any, Literal

Number = Literal["singular", "plural", "any"]
Tense = Literal["present", "past", "future", "progressive", "past progressive"]
# `both` is an "and" that surely distributes, `any` an "or" that surely allows both, and `one` an "or" that does not.
Conjunction = Literal["and", "both", "or", "either", "any", "one", "at most one", "neither"]
Determiner = Literal["every", "each", "all", "any", "some", "a", "no", "not all", "only", "bare"]


@dataclass(frozen=True)
class Joined:
    """Noun phrases, predicates or clauses under one conjunction."""

    conjunction: Conjunction
    parts: tuple[Any, ...]


@dataclass(frozen=True)
class Negated:
    body: Any


@dataclass(frozen=True)
class Nominal:
    """A noun with its modifiers, as in "tall boys in the choir who sing".

    Attributes:
        words: The modifiers before the noun, and then its singular.
        adjectives: How many of the first words are adjectives.
        relation: A preposition that the noun itself takes, with its object, as in "member of the choir".
        restrictions: Predicates that also hold of it.
    """

    words: tuple[str, ...]
    adjectives: int
    is_plural: bool
    relation: "tuple[str, NounPhrase] | None" = None
    restrictions: tuple[Any, ...] = ()


@dataclass(frozen=True)
class Name:
    key: str
    text: str = field(compare=False)


@dataclass(frozen=True)
class Described:
    """A definite phrase, such as "the red box" or "Ann's dog"."""

    nominal: Nominal
    determiner: str
    text: str


@dataclass(frozen=True)
class Pronoun:
    word: str


@dataclass(frozen=True)
class Quantified:
    """
    Attributes:
        is_definite: It ranges over the things under discussion, as "all the boys" does.
        is_other: It leaves out the thing that it is compared with, as "everyone else" does.
    """

    determiner: Determiner
    nominal: Nominal
    is_definite: bool = False
    is_other: bool = False
    exception: "NounPhrase | None" = None


@dataclass(frozen=True)
class Only:
    named: "NounPhrase"


NounPhrase = Name | Described | Pronoun | Quantified | Only | Joined


@dataclass(frozen=True)
class Action:
    """A verb with what follows it, or with the verb "be" an adjective or a preposition. Plain words are strings.

    Attributes:
        text: The words after the verb, as they were written.
        is_passive: The subject is the verb's object, and the first part is its agent.
    """

    verb: str
    parts: tuple[Any, ...]
    text: str = field(default="", compare=False)
    is_passive: bool = False


@dataclass(frozen=True)
class IsA:
    nominal: Nominal


@dataclass(frozen=True)
class Is:
    other: Described


@dataclass(frozen=True)
class Always:
    """What holds at every time, or with a negated body at none."""

    body: Any


@dataclass(frozen=True)
class Way:
    """A direction. The sign is 1 towards the left, the front, the top, the start, or more of a quality."""

    axis: Literal["across", "own side", "depth", "time", "height", "floor", "count", "north", "east", "more"]
    sign: int = 1
    quality: tuple[str, ...] = ()  # For `more`: the adjective, or "" for an amount, and what it is of.


@dataclass(frozen=True)
class Compared:
    """The subject lies further that way than another thing: by any amount, or by exactly `gap` places."""

    way: Way
    other: NounPhrase
    relation: Literal["more", "at least", "exactly", "as"] = "more"
    gap: int | None = None


@dataclass(frozen=True)
class Placed:
    """The subject is so many places from that end. The noun is that of "the tallest boy"."""

    way: Way
    number: int
    noun: str = ""
    among: int | None = None  # As in "the tallest of the three".


@dataclass(frozen=True)
class Positioned:
    """A verb with a comparison or a place, or with several that are joined."""

    verb: str
    relation: Any


@dataclass(frozen=True)
class Finite:
    """A predicate with its tense, and the number of the subject that it needs."""

    body: Any
    number: Number = "any"
    tense: Tense = "present"
    modal: str = ""


@dataclass(frozen=True)
class Simple:
    subject: NounPhrase
    predicate: Finite | Joined


@dataclass(frozen=True)
class Dated:
    when: str
    clause: Any


@dataclass(frozen=True)
class Existence:
    what: Quantified
    tense: Tense


@dataclass(frozen=True)
class Letter:
    name: str


@dataclass(frozen=True)
class Conditional:
    """A main clause and the clause after the linking word, which may stand first."""

    link: Literal["if", "when", "unless", "only if", "if and only if"]
    main: Any
    subordinate: Any
    main_is_first: bool


@dataclass(frozen=True)
class Requirement:
    """ "A ticket is necessary for entry": whoever meets one predicate meets the other."""

    condition: Finite | Joined
    result: Finite


def number_of(tree: Any) -> Number:
    """Give the number that a noun phrase has, or that a predicate needs of its subject."""
    match tree:
        case Finite(number=number):
            return number
        case Joined(parts=(Finite(), *_) as parts):
            return next((number for number in map(number_of, parts) if number != "any"), "any")
        case Joined(conjunction):
            return "plural" if conjunction in ("and", "both") else "any"
        case Only(named):
            return number_of(named)
        case Quantified("no", is_definite=True) | Pronoun("i"):
            return "any"
        case Quantified(nominal=nominal) | Described(nominal):
            return "plural" if nominal.is_plural else "singular"
        case Pronoun("they" | "we" | "you"):
            return "plural"
    return "singular" if isinstance(tree, Name | Pronoun) else "any"


def agree(*trees: Any) -> bool:
    return len(set(map(number_of, trees)) - {"any"}) < 2
