"""A fact as logic needs it: a relation that is the same however it is worded, and the quantifier of its subject."""

from dataclasses import dataclass, replace

from ...text.lexicon import EMPTY_NOUNS, INDEFINITES, UNIVERSALS, stem
from ...text.words import Phrase, Word
from ..phrases import argument_phrase
from ..v1.facts import Fact

# The grammatical forms of a predicate: "is", "is taller than", "is the mother of", and any other.
FORMS = ("copula", "comparative", "role", "verb")
COPULA, COMPARATIVE, ROLE, VERB = range(len(FORMS))
QUANTIFIERS = (None, "all", "some", "most")
BE = ("be",)

_QUANTIFIER_OF = {
    **dict.fromkeys("all every each any no none neither".split(), "all"),
    **dict.fromkeys("some several many few least".split(), "some"),
    "most": "most",
}
_EMPTY_HELPERS = frozenset({"be", "do", "have", "will", "shall", "must", "to"})


@dataclass(frozen=True)
class Literal:
    """That a relation holds between a subject and an object, or does not."""

    subject: Phrase
    relation: tuple[str, ...]
    object: Phrase | None
    negated: bool
    form: int
    word: Word  # The one that carries the relation: "taller", "mother", "chases".
    fact: int  # The number of the fact that it comes from.

    def denied(self) -> "Literal":
        """Give the literal with the other sign."""
        return replace(self, negated=not self.negated)


def literal_of(fact: Fact, number: int) -> Literal:
    """Read a fact's relation off its predicate, without tense, negation and adverbs."""
    head, words, target = fact.predicate.head, fact.predicate.words, fact.object
    link = target.head.first_conjunct().head if target and target.head.first_conjunct().dep == "pobj" else None
    preposition = (link.lower,) if link else ()
    noun = head if head.pos == "NOUN" and not head.having("nsubj") else None
    noun = next((word for word in words if word.dep == "attr" and word.head is head and word.pos == "NOUN"), noun)
    if noun and target is None:  # "Ruiz, the captain,"
        return Literal(fact.subject, BE, fact.predicate, fact.negated, COPULA, noun, number)
    if noun:
        relation = (stem(noun), *(() if preposition == ("of",) or noun is head else preposition))
        return Literal(fact.subject, relation, target, fact.negated, ROLE, noun, number)
    is_comparative = preposition == ("than",)
    content = [word for word in words if _is_content(word, head) or (is_comparative and word.tag in ("JJR", "RBR"))]
    relation = tuple(dict.fromkeys([*map(stem, content), *preposition]))
    if not relation:
        return Literal(fact.subject, BE, target, fact.negated, COPULA, head, number)
    if target is None and len(content) == 1 and head.tag == "VBN" and head.having("auxpass"):  # "is tired"
        return Literal(fact.subject, BE, Phrase((head,), head), fact.negated, COPULA, head, number)
    word = link.head if is_comparative and link and link.head else head
    return Literal(fact.subject, relation, target, fact.negated, COMPARATIVE if is_comparative else VERB, word, number)


def _is_content(word: Word, head: Word) -> bool:
    if word.lemma == "be" or word.dep in ("neg", "det", "punct", "cc"):
        return False
    return word is head or not (
        word.dep == "advmod" or (word.dep in ("aux", "auxpass") and word.lemma in _EMPTY_HELPERS)
    )


def quantifier_of(subject: Phrase, verb: Word) -> str | None:
    """Say of how many of its kind a subject speaks: `all`, `some`, `most`, or None if it is about particular ones.

    "No" is `all`, since its negation is the fact's. A bare plural is `all` too, unless the verb is in the past.
    """
    before = [word.lower for word in subject.words if word is not subject.head]
    found = next((_QUANTIFIER_OF[word] for word in before if word in _QUANTIFIER_OF), None)
    if subject.head.lower in UNIVERSALS:
        found = "all"
    elif subject.head.lower in INDEFINITES:
        found = "all" if subject.head.lower.startswith("any") else "some"
    elif not found and subject.head.tag == "NNS" and not subject.head.having("det", "poss", "nummod"):
        is_past = any(word.tag == "VBD" for word in (verb, *verb.having("aux", "auxpass")))
        found = "some" if is_past else "all"
    return "some" if found == "all" and not {"not", "only"}.isdisjoint(before) else found


def restrictions(words: list[Word], noun: Phrase, fact: int) -> list[Literal]:
    """List what a thing must be to fall under a noun phrase: "red, cold things" are red, and are cold."""
    head, found = noun.head, []

    def add(relation: tuple[str, ...], target: Phrase, form: int, word: Word) -> None:
        found.append(Literal(noun, relation, target, False, form, word, fact))

    links = [(link, argument_phrase(words, each)) for link in head.having("prep") for each in link.having("pobj")]
    if head.lower in EMPTY_NOUNS | INDEFINITES | UNIVERSALS:
        for quality in (word for first in head.having("amod", "compound") for word in first.with_conjuncts()):
            if quality.lower not in _QUANTIFIER_OF:
                add(BE, Phrase((quality,), quality), COPULA, quality)
    elif not any(link.lower == "of" for link, _ in links):
        add(BE, noun, COPULA, head)
    for link, target in links:
        is_role = link.lower == "of"
        add((stem(head),) if is_role else (link.lower,), target, ROLE if is_role else VERB, head if is_role else link)
    return found
