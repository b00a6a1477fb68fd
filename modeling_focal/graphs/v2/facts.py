"""The facts of graph version 2: those of version 1 with some mended, and the relations that nouns name."""

from collections.abc import Iterator
from dataclasses import replace

from ...text.words import ParsedText, Word
from ..phrases import argument_phrase
from ..v1.facts import Fact, extract_facts
from .roles import role_facts

_MOST_COPIES = 8  # Of one fact, for a list of subjects or of names.
_ASIDES = frozenset({"too", "so", "again", "then", "anyway", "also", "however", "instead", "indeed", "though"})


def extract_facts_2(parsed: ParsedText) -> list[Fact]:
    """List the facts of every clause, apposition and role, in the order of their predicates."""
    words, roles = parsed.words, list(role_facts(parsed))
    named = {frozenset((fact.predicate.head, fact.subject.head)) for fact in roles}
    kept = [fact for fact in extract_facts(parsed) if not _adds_nothing(fact, named)]
    facts: dict[tuple[Word, Word, Word | None], Fact] = {}
    for fact in [*roles, *(each for old in kept for each in _for_each_subject(words, _mended(old)))]:
        facts.setdefault((fact.subject.head, fact.predicate.head, fact.object.head if fact.object else None), fact)
    return sorted(facts.values(), key=lambda fact: fact.predicate.head.index)


def _adds_nothing(fact: Fact, named: set[frozenset[Word]]) -> bool:
    """Say whether a fact only repeats a role's name, or takes a source ("according to") for an object."""
    subject, head = fact.subject.head, fact.predicate.head
    if fact.object is None:
        is_apposition = head.pos == "NOUN" and not head.having("nsubj")
        return is_apposition and (frozenset((head, subject)) in named or subject.pos != "PROPN")
    link = fact.object.head.first_conjunct().head
    is_source = link is not None and link.head is not None and link.head.lower == "according"
    return is_source or frozenset((subject, fact.object.head)) in named


def _mended(fact: Fact) -> Fact:
    """Take no "too" for an object, and keep the "no" of "no desk, but a lamp" from the lamp."""
    target = fact.object.head if fact.object else None
    if target and target.lower in _ASIDES:
        return replace(fact, object=None)
    is_contrast = target and target.dep == "conj" and target.head and _has(target.head, "cc", "but")
    if target and is_contrast and _has(target.first_conjunct(), "det", "no") and not _has(target, "det", "no"):
        return replace(fact, negated=not fact.negated)
    return fact


def _for_each_subject(words: list[Word], fact: Fact) -> Iterator[Fact]:
    """Yield a fact, and again for its subject's name ("her sister, Vera, left") and all whom its clause describes."""
    yield fact
    subject, verb = fact.subject.head, fact.predicate.head
    others = [name for first in subject.having("appos") for name in first.with_conjuncts() if name.pos == "PROPN"]
    others = others if subject.pos == "NOUN" else []
    clause = (verb.head if verb.dep in ("acomp", "attr") and verb.head else verb).first_conjunct()
    noun = clause.head if clause.dep in ("relcl", "acl") else None
    if noun and noun.first_conjunct().dep == "attr" and noun.first_conjunct().head is subject.head:
        others += subject.with_conjuncts()[1:]  # "Kim and ALI are pilots who fly jets."
    for other in others[:_MOST_COPIES]:
        if not fact.object or other is not fact.object.head:
            yield replace(fact, subject=argument_phrase(words, other))


def _has(word: Word, dep: str, form: str) -> bool:
    return any(child.lower == form for child in word.having(dep))
