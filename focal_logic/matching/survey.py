"""Where each leaf and predicate of a question occurs, and whether it is given there or needed."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ..formulas import Atom, Formula, Gap, Leaf, Place, Quantifier, Term, Thing, Variable
from ..rewriting import free_variables, rewrite, signed, substitute, terms, things

ANYONE = Variable(-1)


@dataclass
class Usage:
    """A leaf, with `ANYONE` for a subject that is a variable, and the sentences in which it occurs."""

    leaf: Leaf
    given: set[int] = field(default_factory=set)
    needed: set[int] = field(default_factory=set)
    asked: bool = False

    @property
    def sentences(self) -> set[int]:
        return self.given | self.needed

    def of(self, subject: Term | None) -> Formula:
        """Give the leaf as said of another subject."""
        return substitute(self.leaf, {self.leaf.subject: subject}) if self.leaf.subject and subject else self.leaf

    def say(self, subject: Term | None = None, *, negated: bool = False) -> str:
        subject = subject or self.leaf.subject
        name, plural = (subject.text, subject.plural) if isinstance(subject, Thing) else ("someone", False)
        return self.leaf.phrase.say(name, plural=plural, negated=negated)


@dataclass(frozen=True)
class Survey:
    """
    Attributes:
        arities: Each predicate, and how many terms it takes.
        given: The predicates that something asserts, and `needed` those that something supposes, denies or asks.
    """

    usages: list[Usage]
    arities: dict[str, int]
    given: set[str]
    needed: set[str]
    things: list[Thing]

    @property
    def repeats_itself(self) -> bool:
        """Whether the text keeps to its wordings, as a formal one does, so that other words mean something else."""
        wordings: dict[tuple[str, str], int] = {}
        for usage in self.usages:
            key = usage.leaf.phrase.verb, usage.leaf.phrase.rest
            wordings[key] = wordings.get(key, 0) + len(usage.sentences)
        return sum(wordings.values()) >= 1.3 * len(wordings) + 4


def _shape(leaf: Leaf) -> Formula:
    """Rename a leaf's own variables, so that the same words give the same formula."""
    own = [term for term in terms(leaf) if isinstance(term, Variable) and term != ANYONE]
    names: dict[Term, Term] = {term: Variable(-2 - i) for i, term in enumerate(own)}
    unbound = rewrite(leaf, lambda part: replace(part, variables=()) if isinstance(part, Quantifier) else part)
    return substitute(unbound, names)


def survey(told: Sequence[Formula], asked: Sequence[Formula], presupposed: Sequence[Formula]) -> Survey:
    usages: dict[Formula, Usage] = {}
    arities: dict[str, int] = {}
    signs: dict[bool, set[str]] = {True: set(), False: set()}
    formulas = [*told, *asked]
    for number, formula in enumerate([*formulas, *presupposed]):
        is_asked = len(told) <= number < len(formulas)
        for part, positive in signed(formula):
            if isinstance(part, Atom):
                arities[part.predicate] = len(part.terms)
                for sign in {positive, positive != is_asked}:
                    signs[sign].add(part.predicate)
            if not isinstance(part, Leaf) or number >= len(formulas):
                continue
            leaf = substitute(part, {part.subject: ANYONE}) if isinstance(part.subject, Variable) else part
            ordering = any(isinstance(inner, Gap | Place) for inner, _ in signed(leaf))
            if isinstance(leaf, Leaf) and free_variables(leaf) <= {ANYONE} and not ordering:
                usage = usages.setdefault(_shape(leaf), Usage(leaf))
                usage.asked = usage.asked or is_asked
                for sign in {positive, positive != is_asked}:
                    (usage.given if sign else usage.needed).add(number)
    mentioned = list(dict.fromkeys(thing for formula in formulas for thing in things(formula)))
    return Survey(list(usages.values()), arities, signs[True], signs[False], mentioned)
