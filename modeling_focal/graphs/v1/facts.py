"""Fact units from a dependency parse: a subject, a predicate, an object or none, and a negation flag."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, product

from ...text.words import ParsedText, Phrase, Word
from ..phrases import NOMINAL, argument_head, argument_phrase, predicate_phrase

_SUBJECTS = ("nsubj", "nsubjpass", "csubj", "csubjpass")
_RELATIVES = frozenset({"who", "whom", "which", "that"})
_NEGATORS = frozenset({"not", "n't", "never", "no", "neither", "nor", "hardly", "scarcely"})
_NEGATIVE_PRONOUNS = frozenset({"none", "nobody", "nothing", "neither"})
_CONNECTIVES = frozenset(
    {"in fact", "in turn", "in order", "in addition", "in general", "in short", "for example", "for instance"}
    | {"of course", "at least", "at all", "after all", "as result", "in contrast", "by contrast", "in conclusion"}
)
_CONDITIONAL_PARTICIPLES = frozenset({"provided", "providing", "given", "assuming", "supposing"})
_MOST_FACTS_PER_VERB = 32  # Or a list of hundreds that does something to another such list would make millions.
_LONGEST_PATH = 4
_SUBJECT_CONTROL = frozenset({"promise", "take", "have", "use"})


@dataclass(frozen=True)
class Fact:
    subject: Phrase
    predicate: Phrase
    object: Phrase | None
    negated: bool


@dataclass(frozen=True)
class _Complement:
    """One thing that a verb says of its subject."""

    object: Word | None
    content: Word | None = None  # The word that carries the predicate, if the verb does not: "is TALLER than".
    path: tuple[Word, ...] = ()  # The nouns and prepositions that lead to the object: "is the MOTHER OF".


def extract_facts(parsed: ParsedText) -> list[Fact]:
    """List the facts of every clause and apposition, in the order of their predicates."""
    facts: dict[tuple[Word, Word, Word | None], Fact] = {}
    for word in parsed.words:
        for fact in _clause_facts(parsed.words, word) if _is_predicate(word) else _apposition_facts(parsed.words, word):
            facts.setdefault((fact.subject.head, fact.predicate.head, fact.object.head if fact.object else None), fact)
    return list(facts.values())


def _is_predicate(word: Word) -> bool:
    if word.having(*_SUBJECTS):
        return True
    if word.lower in _CONDITIONAL_PARTICIPLES and word.having("ccomp"):
        return False
    return word.pos in ("VERB", "AUX") and word.dep not in ("aux", "auxpass", "amod", "compound", "prep")


def _clause_facts(words: list[Word], verb: Word) -> Iterator[Fact]:
    subjects, complements = _subjects(verb), _complements(verb)
    if not complements and _stands_alone(verb):
        complements = [_Complement(None)]
    if expletives := verb.having("expl"):
        # "There is a key in the box" is about the key.
        subjects = [noun for head in verb.having("attr", *_SUBJECTS) for noun in head.with_conjuncts()] or expletives
        complements = [found for word in (verb, *subjects) for found in _prepositional(word)] or [_Complement(None)]
    for subject, complement in islice(product(subjects, complements), _MOST_FACTS_PER_VERB):
        target = complement.object and _antecedent(complement.object)
        if target and (argument_head(target) is argument_head(subject) or target.lower in _RELATIVES - {"that"}):
            continue
        yield Fact(
            subject=argument_phrase(words, subject),
            predicate=predicate_phrase(words, verb, head=complement.content or verb, path=complement.path),
            object=argument_phrase(words, target) if target else None,
            negated=_is_negated(verb, subject, complement),
        )


def _stands_alone(verb: Word) -> bool:
    """Say whether a verb without an object is a fact: not if it only leads to another verb, or only adorns a clause."""
    if verb.dep in ("aux", "auxpass") or any(map(_continues, verb.children)):
        return False
    if verb.lemma in ("be", "have", "do") and not verb.having("neg"):
        return False
    while verb.dep in ("conj", "xcomp") and verb.head and not verb.having(*_SUBJECTS):
        verb = verb.head
    return bool(verb.having(*_SUBJECTS)) or verb.head is None


def _continues(word: Word) -> bool:
    """Say whether a word is a controlled verb, as in "wants to LEAVE", whose fact has its controller's subject."""
    if word.dep in ("acomp", "prep"):  # "is able to LEAVE", "insists on LEAVING"
        return any(map(_continues, word.children))
    return word.dep in ("xcomp", "pcomp") and word.pos in ("VERB", "AUX")


def _subjects(verb: Word) -> list[Word]:
    """Find a verb's own subjects, or those that it inherits from the word it hangs on."""
    while not (own := verb.having(*_SUBJECTS)):
        head = verb.head
        if head is None:
            return []
        if verb.dep in ("relcl", "acl"):
            # The noun before an infinitive is seldom its subject: "a plan to leave", "a book to read".
            return [] if any(word.tag == "TO" for word in verb.children) else [_described(head)]
        # "persuaded Kim to leave", "kept Kim from leaving"
        is_controlled = verb.dep == "xcomp" or (verb.dep == "prep" and verb.lower in ("from", "for", "of", "into"))
        controllers = head.having("dobj") if is_controlled and head.lemma not in _SUBJECT_CONTROL else []
        if own := [word for word in controllers if word.index < verb.index]:
            break
        if verb.dep not in ("conj", "xcomp", "advcl", "pcomp", "prep", "acomp", "oprd", "dep"):
            return []
        verb = head
    return [_antecedent(word) for subject in own for word in subject.with_conjuncts()]


def _antecedent(word: Word) -> Word:
    """Find the noun that a relative pronoun stands for. Any other word stands for itself."""
    if argument_head(word).lower in _RELATIVES and word.head:  # also "many of whom"
        clause = word.head.head if word.dep == "pobj" else word.head
        if clause and (clause := clause.first_conjunct()).dep == "relcl" and clause.head:
            return _described(clause.head)
    return word


def _described(noun: Word) -> Word:
    """Find whom a noun describes: Kim flies in both "Kim is a pilot who flies" and "Kim, a pilot who flies"."""
    first = noun.first_conjunct()
    if first.dep == "appos" and first.head and noun.pos == "NOUN" and first.head.pos == "PROPN":
        return first.head
    if first.dep == "attr" and first.head and not first.head.having("expl", "neg"):
        subjects = [word for word in first.head.having("nsubj") if word.lower not in _RELATIVES]
        return subjects[0] if subjects else noun
    return noun


def _complements(verb: Word) -> list[_Complement]:
    found = [each for head in verb.having("dobj", "dative") for word in _nouns(head) for each in _nominal(word)]
    for head in verb.having("attr", "acomp", "oprd"):
        for word in head.with_conjuncts():
            if not word.having(*_SUBJECTS) and (word is head or word.pos != "VERB"):
                found += _predicative(word)
    for adverb in verb.having("advmod", "prt", "npadvmod"):  # "runs faster than Kim"
        found += _prepositional(adverb)
    if (
        not found
        and verb.dep == "relcl"
        and verb.head
        and _described(verb.head) not in _subjects(verb)
        and not _has_relative(verb)
    ):
        found = [_Complement(verb.head)]  # "the book Kim wrote"
    for clause in (each for first in verb.having("xcomp", "ccomp") for each in first.with_conjuncts()):
        if not _continues(clause.first_conjunct()) and (clause.index > verb.index or _reports(verb)):
            found += map(_Complement, _clause_objects(clause))
    if not found and verb.dep == "parataxis" and verb.head:  # "It is late, said Kim."
        found = [_Complement(verb.head)]
    found += _prepositional(verb)
    if (first := verb.first_conjunct()) is not verb and not verb.having(*_SUBJECTS):  # "In May, Kim sang and danced."
        found += [each for each in _prepositional(first) if each.path[0].index < first.index]
    if not found and (partners := verb.having("conj")) and partners[0].index == verb.index + 2:
        shared = partners[0]  # "buys and sells books", "was born and raised in Oslo"
        found = [each for word in shared.having("dobj") for each in _nominal(word)] + _prepositional(shared)
    found += [_Complement(word) for word in verb.having("npadvmod") if word.pos == "NOUN" or word.index > verb.index]
    return found or [_Complement(word) for word in verb.having("advmod") if word.index > verb.index][-1:]


def _clause_objects(clause: Word) -> list[Word]:
    """List a clause and its subjects as objects of the verb above, which links that verb to the clause's own facts."""
    return [clause, *(word for subject in clause.having("nsubj", "nsubjpass") for word in subject.with_conjuncts())]


def _reports(verb: Word) -> bool:
    """Say whether a clause before the verb is its object. The parser says so of any two joined sentences."""
    return verb.lemma != "be" and not verb.having("dobj", "attr", "acomp", "agent", "auxpass", "xcomp")


def _has_relative(verb: Word) -> bool:
    linked = [noun for preposition in verb.having("prep") for noun in preposition.children]
    return any(word.tag in ("WDT", "WP", "WRB") for word in verb.children + linked)


def _nouns(head: Word) -> list[Word]:
    if head.pos == "ADP":  # A dative may be a preposition: "gave it to Kim".
        return [word for noun in head.having("pobj") for word in noun.with_conjuncts()]
    return head.with_conjuncts()


def _predicative(word: Word) -> list[_Complement]:
    """List what a copula says of its subject.

    An adjective that takes an object joins the predicate: "is taller than / Li", but "is / tall".
    """
    if word.pos in NOMINAL:
        return _nominal(word)
    linked = _prepositional(word, content=word)
    linked += [_Complement(each, word) for clause in word.having("ccomp") for each in _clause_objects(clause)]
    return linked or ([] if any(map(_continues, word.children)) else [_Complement(word)])


def _nominal(noun: Word, *, content: Word | None = None, path: tuple[Word, ...] = ()) -> list[_Complement]:
    """List a noun and those that it leads on to: both "is / the mother" and "is the mother of / Kim" hold."""
    found = [_Complement(word, content, path) for word in _with_names(noun)]
    if (counted := argument_head(noun)) is not noun:  # "most of the cats and dogs"
        found += [_Complement(word, content, (*path, noun)) for word in counted.with_conjuncts()[1:]]
    if noun.pos in NOMINAL and len(path) < _LONGEST_PATH:
        found += _prepositional(argument_head(noun), content=content, path=(*path, noun))
    return found


def _prepositional(word: Word, *, content: Word | None = None, path: tuple[Word, ...] = ()) -> list[_Complement]:
    found = []
    links = [link for first in word.having("prep", "agent") for link in first.with_conjuncts()]
    for link in links:
        links.extend(link.having("prep"))  # "out of", "according to"
        links.extend(head for head in link.having("pcomp") if head.pos == "ADP")  # "from under"
        for head in (head for head in link.having("pobj", "pcomp") if head.pos != "ADP"):
            is_clause = head.tag == "VBG" and head.having("dobj", "prep")  # "By selling books" is a fact of its own.
            if not is_clause and f"{link.lower} {head.lower}" not in _CONNECTIVES:
                found += [each for noun in _nouns(head) for each in _nominal(noun, content=content, path=(*path, link))]
    return found


def _with_names(noun: Word) -> list[Word]:
    """List a noun with the names beside it. What holds of "the captain, Kim" holds of Kim."""
    names = [name for first in noun.having("appos") for name in first.with_conjuncts() if name.pos == "PROPN"]
    return [noun, *(name for name in names if len(name.form) > 1)]


def _is_negated(verb: Word, subject: Word, complement: _Complement) -> bool:
    """Say whether a fact has an odd number of negations: "no cat is not fed" affirms."""
    scope = [verb]
    first = verb.first_conjunct()
    if first is not verb and not verb.having("aux", "auxpass", "neg", *_SUBJECTS) and _joined_by_or(verb):
        scope.append(first)  # "does not sing or dance"
    elif verb.dep == "xcomp" and verb.head:
        scope.append(verb.head)  # "does not want to leave"
    count = sum(_negates(child) for word in scope for child in word.children)
    count += verb.dep == "xcomp" and verb.head is not None and verb.head.lemma in ("fail", "refuse")
    # "No bird that swims can fly" denies the flying, not the swimming.
    outside = verb.first_conjunct().head if verb.first_conjunct().dep in ("relcl", "acl") else None
    for argument in {subject, complement.content, *complement.path, complement.object} - {outside}:
        if argument and argument.pos not in ("VERB", "AUX"):
            markers = argument.children + argument.first_conjunct().having("preconj", "det")
            count += argument.lower in _NEGATIVE_PRONOUNS or any(map(_negates, markers))
    return count % 2 == 1


def _joined_by_or(verb: Word) -> bool:
    return verb.head is not None and any(word.lower in ("or", "nor") for word in verb.head.having("cc"))


def _negates(word: Word) -> bool:
    if word.dep == "advmod" and word.lower == "longer":
        return any(child.lower == "no" for child in word.children)
    if word.lower not in _NEGATORS or word.dep in ("cc", "intj"):
        return False
    siblings = word.head.children if word.head else []
    near = [word.head, *siblings, *(child for sibling in siblings for child in sibling.children)]
    return not any(other and other.lower == "only" and other.index == word.index + 1 for other in near)


def _apposition_facts(words: list[Word], noun: Word) -> Iterator[Fact]:
    """Yield the fact of an apposition.

    It has no verb, so the describing noun is the predicate: "Paris / the capital of / France".
    """
    if noun.dep != "appos" or noun.head is None or noun.having("conj", "appos"):
        return
    named, description = (noun, noun.head) if noun.pos == "PROPN" else (noun.head, noun)
    if description.pos != "NOUN" or named.pos not in ("NOUN", "PROPN"):
        return
    if named.pos == "NOUN" and not description.having("det", "poss"):
        return  # Two bare nouns are more often the start of a list.
    subject, predicate = argument_phrase(words, named), argument_phrase(words, description)
    opening = max(subject.words[0].index, predicate.words[0].index)
    if words[opening - 1].form != ",":
        return
    objects = [argument_phrase(words, found.object) for found in _prepositional(description) if found.object]
    yield Fact(subject, predicate, objects[0] if objects else None, negated=False)
