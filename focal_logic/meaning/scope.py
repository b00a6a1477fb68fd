"""What is known while a tree is given its meaning: about the passage, the sentence, and the place in it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import count

from ..formulas import Formula, Term, Variable
from ..grammar.layout import Layout
from ..grammar.trees import Tree
from ..phrases import Tense
from .pronouns import Mentions


class UnreadableError(Exception):
    """A sentence parses, but has no meaning that can be trusted."""


@dataclass
class Glossary:
    """What the predicates were made from, which matching needs.

    Attributes:
        nouns: The predicates that are nouns, such as `be red car`.
        relations: For `be student in _`, its noun `be student` and its phrase `be in _`.
        passives: For `be sold in _`, its active `sell _ in _`.
    """

    nouns: set[str] = field(default_factory=set)
    relations: dict[str, tuple[str, str]] = field(default_factory=dict)
    passives: dict[str, str] = field(default_factory=dict)


@dataclass
class Discourse:
    """What the sentences of one question share. `people_are_a_kind` if it matters there who is a person."""

    layout: Layout
    people_are_a_kind: bool
    mentions: Mentions = field(default_factory=Mentions)
    glossary: Glossary = field(default_factory=Glossary)
    said_of_nothing: set[str] = field(default_factory=set)  # As "late" is in "It is late".
    numbers: Iterator[int] = field(default_factory=count)

    def new_variable(self) -> Variable:
        return Variable(next(self.numbers))


@dataclass
class Notes:
    """What turns up while one sentence is read. A sentence that is `asked` is to be tested, and not believed."""

    number: int
    asked: bool
    presupposed: list[Formula] = field(default_factory=list)
    assumptions: list[str] = field(default_factory=list)
    reported: bool = False
    last_predicate: Tree | None = None


@dataclass(frozen=True, kw_only=True)
class Scope:
    """A place in a sentence.

    Attributes:
        subject: What a predicate here is said of.
        modifiers: The modal verbs and adverbs that govern it.
        supposed: Whether this is inside a condition or a denial, where "any" means "some".
        denied: Whether it is inside a predicate's "not", where "either" means "any".
        oblique: Whether it follows a preposition.
        outermost: Whether no connective is around it.
        gap: What the nearest relative clause is about.
    """

    discourse: Discourse
    notes: Notes
    meaning: Callable[[Tree, "Scope"], Formula]
    subject: Term | None = None
    modifiers: tuple[str, ...] = ()
    tense: Tense = "present"
    supposed: bool = False
    denied: bool = False
    oblique: bool = False
    outermost: bool = False
    gap: Term | None = None

    def mean(self, tree: Tree) -> Formula:
        return self.meaning(tree, self)
