"""Where each leaf and predicate of a question occurs, and whether it is given there or needed."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ..formulas import Atom, Formula, Gap, Leaf, Or, Place, Quantifier, Term, Thing, Variable
from ..phrases import Phrase
from ..rewriting import free_variables, leaves, predicates, rewrite, signed, substitute, terms, things
from ..text.vocabulary import CONDITIONS, FUNCTION_WORDS, HEDGES, REPORTS
from ..text.words import Words, text_of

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

    def say(self, subject: Term | None = None) -> str:
        subject = subject or self.leaf.subject
        name, plural = (subject.text, subject.plural) if isinstance(subject, Thing) else ("someone", False)
        return self.leaf.phrase.say(name, plural=plural)


@dataclass(frozen=True)
class Survey:
    """
    Attributes:
        statements: The sentences that state several facts and no rule, each as one leaf.
        narrative: The sentences that only tell a story around the rules that the question is about.
        hypothetical: Whether the question supposes something, which then replaces that story.
        restricting: The predicates that quantifiers range over.
        arities: Each predicate, and how many terms it takes.
        given: The predicates that something asserts, and `needed` those that something supposes, denies or asks.
    """

    usages: list[Usage]
    statements: list[Usage]
    arities: dict[str, int]
    given: set[str]
    needed: set[str]
    things: list[Thing]
    narrative: set[int]
    hypothetical: bool
    restricting: set[str]
    asked_about: set[Thing]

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


def _as_one_leaf(formula: Formula, words: Words) -> Leaf | None:
    """Take a sentence as a whole, if it has several leaves and neither supposes nor reports anything."""
    unsure = CONDITIONS | HEDGES | REPORTS - {"know"} | {"or", "whether", "could", "either"}
    if (
        _is_a_rule(formula)
        or len(leaves(formula)) < 2
        or not 0 < len(words) <= 40
        or any({word.low, word.verb} & unsure for word in words)
    ):
        return None
    stems = frozenset(word.verb or word.stem for word in words if word.low not in FUNCTION_WORDS)
    return Leaf(formula, None, Phrase(rest=text_of(words), stems=stems))


def _narrative(told: Sequence[Formula], supposed: int) -> set[int]:
    """Find the passage's plain facts, if it has rules too. Its last `supposed` sentences come from the question."""
    facts = {i for i, formula in enumerate(told) if not _is_a_rule(formula)}
    return {i for i in facts if i < len(told) - supposed} if len(facts) < len(told) else set()


def _is_a_rule(formula: Formula) -> bool:
    parts = [part for part, _ in signed(formula)]
    branches = any(isinstance(part, Or) and len(leaves(part)) > 1 for part in parts)
    return branches or any(isinstance(part, Quantifier) and part.kind in ("every", "generic") for part in parts)


def survey(
    sentences: Sequence[tuple[Formula, Words]],
    claims: Sequence[tuple[Formula, Words]],
    presupposed: Sequence[Formula],
    supposed: int,
) -> Survey:
    told, asked = [formula for formula, _ in sentences], [formula for formula, _ in claims]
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
    statements = [Usage(whole, {i}) for i, pair in enumerate(sentences) if (whole := _as_one_leaf(*pair))]
    wholes = [
        Usage(whole, set(), {len(told) + i}, True) for i, pair in enumerate(claims) if (whole := _as_one_leaf(*pair))
    ]
    quantifiers = [part for formula in told for part, _ in signed(formula) if isinstance(part, Quantifier)]
    return Survey(
        [*usages.values(), *wholes],
        statements,
        arities,
        signs[True],
        signs[False],
        mentioned,
        _narrative(told, supposed),
        supposed > 0,
        {name for part in quantifiers for name in predicates(part.restriction)},
        {thing for formula in asked for thing in things(formula)},
    )
