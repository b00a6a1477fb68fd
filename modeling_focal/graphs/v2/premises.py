"""A text's logic in keys, so that a fact here meets a rule's condition there."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import product

from ...text.words import Phrase, Word
from ..walks import Span
from .literals import BE, COPULA, QUANTIFIERS, Literal
from .logic import Rule, Sentence
from .terms import Term, Terms, kind_of

ANY: Term = ("?",)  # A rule's variable.
Key = tuple[Term, tuple[str, ...], Term | None]  # Subject, relation and object.


@dataclass(frozen=True)
class Atom:
    """A literal in keys, with where it stands."""

    key: Key
    negated: bool
    form: int = COPULA
    quantifier: int = 0
    word: Span | None = None
    subject_word: Span | None = None
    nodes: tuple[int, ...] = ()

    def about(self, thing: Term) -> Key:
        """Give the key with a thing in place of the variable."""
        subject, relation, target = self.key
        return (thing if subject == ANY else subject, relation, thing if target == ANY else target)


@dataclass(frozen=True)
class Implication:
    """A rule in keys."""

    conditions: tuple[Atom, ...]
    results: tuple[Atom, ...]
    quantifier: int = QUANTIFIERS.index("all")

    def between_kinds(self) -> list[Atom]:
        """Restate "whatever is a baker is a poet" as a fact about the kinds themselves, where a rule has that form."""
        if len(self.conditions) != 1 or self.conditions[0].negated:
            return []
        (subject, relation, kind), nodes = self.conditions[0].key, self.conditions[0].nodes
        results = [atom for atom in self.results if atom.key[0] == ANY and atom.key[2] != ANY]
        if (subject, relation) != (ANY, BE) or kind is None or len(results) < len(self.results):
            return []
        return [replace(a, key=a.about(kind), quantifier=self.quantifier, nodes=(*nodes, *a.nodes)) for a in results]


@dataclass
class Premise:
    """All that one sentence says."""

    sentence: Span | None
    is_question: bool = False
    atoms: list[Atom] = field(default_factory=list)
    implications: list[Implication] = field(default_factory=list)


def premises_of(sentences: Sequence[Sentence], terms: Terms, *, part: int, nodes: Sequence[int]) -> list[Premise]:
    """Put each sentence's logic in keys. `nodes` has the graph's node for the predicate of each of the text's facts."""

    def atoms(literal: Literal, variable: frozenset[Word] = frozenset(), quantifier: int = 0) -> Iterator[Atom]:
        def keys(phrase: Phrase) -> list[Term]:
            return [ANY] if phrase.head in variable else terms.things(phrase)

        target, word, subject = literal.object, literal.word, literal.subject.head
        is_kind = target is not None and literal.form == COPULA and target.head.pos not in ("PROPN", "PRON")
        targets: Sequence[Term | None] = [None] if target is None else [kind_of(target)] if is_kind else keys(target)
        if target is literal.subject:  # What a rule's noun says of its variable.
            targets = [kind_of(target)]
        spans = Span(part, word.start, word.end), Span(part, subject.start, subject.end)
        for a, b in product(keys(literal.subject), targets):
            yield Atom(
                (a, literal.relation, b), literal.negated, literal.form, quantifier, *spans, (nodes[literal.fact],)
            )

    def implication(rule: Rule) -> Implication:
        sides = (rule.conditions, rule.results)
        conditions, results = (tuple(_distinct(atoms(each, rule.variable) for each in side)) for side in sides)
        return Implication(conditions, results, QUANTIFIERS.index(rule.quantifier))

    return [
        Premise(
            Span(part, sentence.start, sentence.end),
            sentence.is_question,
            _distinct(map(atoms, sentence.asserted))
            + _distinct(atoms(literal, quantifier=QUANTIFIERS.index("some")) for literal in sentence.existential),
            list(map(implication, sentence.rules)),
        )
        for sentence in sentences
    ]


def _distinct(groups: Iterable[Iterable[Atom]]) -> list[Atom]:
    """Join some atoms, and keep one of those that say the same, as those of "her son" and of "Emil" do."""
    return list({(atom.key, atom.negated): atom for group in groups for atom in group}.values())


def definitions(premises: Sequence[Premise]) -> Premise:
    """Give the rules that no sentence states: a tall baker is tall and is a baker, and the other way round."""
    everything = [a for p in premises for a in p.atoms]
    everything += [a for p in premises for rule in p.implications for a in (*rule.conditions, *rule.results)]
    kinds = dict.fromkeys(atom.key[2] for atom in everything if atom.key[1] == BE)
    found = Premise(None)
    for kind in kinds:
        if kind and len(kind) > 1:
            whole, parts = (Atom((ANY, BE, kind), False),), tuple(Atom((ANY, BE, (part,)), False) for part in kind)
            found.implications += [Implication(whole, parts), Implication(parts, whole)]
    return found
