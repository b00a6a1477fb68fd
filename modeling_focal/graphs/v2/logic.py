"""What a text asserts, and its rules: conditionals, and general statements such as "red things are round"."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from ...text.lexicon import INDEFINITES, stem
from ...text.words import ParsedText, Word
from ..mentions import THIRD_PERSON
from ..v1.facts import Fact
from .literals import ROLE, Literal, literal_of, quantifier_of, restrictions

_MOST_LITERALS = 16  # On one side of a rule.
_INSIDE_A_CLAUSE = frozenset({"acomp", "attr", "oprd", "xcomp", "pcomp", "prep", "advmod"})
_SUPPOSING = frozenset({"provided", "providing", "assuming", "supposing"})


@dataclass(frozen=True)
class Rule:
    """Where all the conditions hold, so does each result."""

    conditions: tuple[Literal, ...]
    results: tuple[Literal, ...]
    variable: frozenset[Word] = frozenset()  # The words that stand for any one thing: "something", "it", "things".
    quantifier: str = "all"


@dataclass
class Sentence:
    """The logic of one sentence, which lies from `start` to `end` in its text."""

    start: int
    end: int
    is_question: bool
    asserted: list[Literal] = field(default_factory=list)  # Of particular things.
    existential: list[Literal] = field(default_factory=list)  # Of some of a kind.
    rules: list[Rule] = field(default_factory=list)


def read_logic(parsed: ParsedText, facts: Sequence[Fact]) -> list[Sentence]:
    """Sort each sentence's facts into assertions and rules. What is only reported, as after "said that", is neither."""
    by_sentence = defaultdict(list)
    for number, fact in enumerate(facts):
        by_sentence[fact.predicate.head.sentence].append(literal_of(fact, number))
    sentences = []
    for number, members in groupby(parsed.words, key=lambda word: word.sentence):
        words = list(members)
        if literals := by_sentence[number]:
            sentence = Sentence(words[0].start, words[-1].end, any(word.form == "?" for word in words[-2:]))
            _SentenceReader(parsed.words, facts, literals, sentence).read(words)
            sentences.append(sentence)
    return sentences


class _SentenceReader:
    """Hands out a sentence's literals, each to the first construction that claims it."""

    def __init__(self, text: list[Word], facts: Sequence[Fact], literals: list[Literal], sentence: Sentence) -> None:
        self.text, self.sentence = text, sentence
        roles = {literal.word for literal in literals if literal.form == ROLE and len(literal.relation) == 1}
        self.left: dict[Word, list[Literal]] = defaultdict(list)  # By the verb of their clause.
        for literal in literals:
            if _is_taken_for_granted(literal):
                sentence.asserted.append(literal)
            elif not (literal.object and literal.object.head in roles and literal.object.head.dep == "attr"):
                self.left[_clause_verb(facts[literal.fact].predicate.head)].append(literal)

    def read(self, words: list[Word]) -> None:
        for word in words:
            if kind := _condition_kind(self.text, word):
                self._conditional(word, kind)
        reported = [verb for verb in self.left if _is_reported(verb)]
        if self.sentence.is_question and reported:  # "Is it true that ...?" asks about the inner clause.
            self.left = defaultdict(list, {verb: self.left[verb] for verb in reported})
        else:
            self.left = defaultdict(list, {verb: found for verb, found in self.left.items() if verb not in reported})
        for verb in sorted(self.left, key=lambda verb: verb.first_conjunct().dep in ("relcl", "acl")):
            self._statements(verb.first_conjunct())

    def _take(self, verb: Word) -> list[Literal]:
        return [literal for each in verb.with_conjuncts() for literal in self.left.pop(each, [])]

    def _conditional(self, verb: Word, kind: str) -> None:
        main = verb.head.head if verb.dep == "ccomp" and verb.head else verb.head
        clause, rest = self._take(verb), self._take(main) if main else []
        if kind == "unless":  # Either of two exceptions is enough, and of "A and B" both are needed.
            denied = [literal.denied() for literal in clause]
            self._add_rules([denied] if _are_alternatives(clause) else [[each] for each in denied], rest)
        for conditions, results in {"if": [(clause, rest)], "only if": [(rest, clause)], "unless": []}.get(
            kind, [(clause, rest), (rest, clause)]
        ):
            self._add_rules([[each] for each in conditions] if _are_alternatives(conditions) else [conditions], results)

    def _add_rules(self, alternatives: list[list[Literal]], results: list[Literal]) -> None:
        everything = [*(literal for conditions in alternatives for literal in conditions), *results]
        variable, limits = self._variable(sorted(everything, key=lambda literal: literal.subject.start))
        for conditions in filter(None, alternatives[:_MOST_LITERALS]):
            self._add_rule([*limits, *conditions], results, variable, "all")

    def _variable(self, literals: list[Literal]) -> tuple[frozenset[Word], list[Literal]]:
        """Find the words for the one thing that a conditional is about, and what that thing must be."""
        arguments = [
            (phrase, literal) for literal in literals for phrase in (literal.subject, literal.object) if phrase
        ]
        pronouns = [phrase.head for phrase, _ in arguments if phrase.head.lower in THIRD_PERSON]
        for phrase, literal in arguments:
            head = phrase.head
            again = [p.head for p, _ in arguments if p.head.index > head.index and stem(p.head) == stem(head)]
            again = [word for word in again if any(det.lower in ("the", "that") for det in word.having("det"))]
            is_any = any(word.lower in ("a", "an", "any") for word in head.having("det")) and phrase is literal.subject
            if head.lower in INDEFINITES or (is_any and (pronouns or again)):
                limits = restrictions(self.text, phrase, literal.fact) + self._relative_clauses(head)
                return frozenset([head, *pronouns, *again]), limits
        return frozenset(), []

    def _relative_clauses(self, noun: Word) -> list[Literal]:
        return [literal for verb in noun.having("relcl", "acl") for literal in self._take(verb)]

    def _statements(self, verb: Word) -> None:
        literals = self._take(verb)
        if _are_alternatives(literals) and quantifier_of(literals[0].subject, verb) is None:
            self._add_rule([], literals, frozenset(), "all")
            return
        for _, group in groupby(literals, key=lambda literal: literal.subject.head):
            said = list(group)
            subject, quantifier = said[0].subject, quantifier_of(said[0].subject, verb)
            if quantifier in ("all", "most") and verb.dep not in ("relcl", "acl"):
                limits = restrictions(self.text, subject, said[0].fact) + self._relative_clauses(subject.head)
                self._add_rule(limits, said, frozenset([subject.head]), quantifier)
            elif not _are_alternatives(said):
                (self.sentence.existential if quantifier else self.sentence.asserted).extend(said)

    def _add_rule(self, conditions: list[Literal], results: list[Literal], variable: frozenset[Word], how: str) -> None:
        if _are_alternatives(results):  # "A or B" says that B holds if A does not.
            if len(results) > 2:
                return
            conditions, results = [*conditions, results[0].denied()], results[1:]
        if results and len(conditions) <= _MOST_LITERALS:
            self.sentence.rules.append(Rule(tuple(conditions), tuple(results[:_MOST_LITERALS]), variable, how))


def _is_taken_for_granted(literal: Literal) -> bool:
    """Say whether a role is named in passing. Even "if her son Emil calls" asserts it."""
    verb = literal.word.head
    is_predicated = verb is not None and verb.lemma == "be" and literal.subject.head.first_conjunct().head is verb
    return literal.form == ROLE and literal.word.dep != "attr" and not is_predicated


def _clause_verb(word: Word) -> Word:
    """Climb from a predicate's head to the verb of its clause. A role noun that is no complement stands alone."""
    while word.head and (word.dep in _INSIDE_A_CLAUSE or (word.dep == "conj" and word.pos not in ("VERB", "AUX"))):
        word = word.head
    return word


def _condition_kind(text: list[Word], verb: Word) -> str | None:
    """Say how a clause conditions the one above it: `if`, `unless`, `only if`, `if and only if`, or not at all."""
    if verb.dep == "ccomp" and verb.head and verb.head.lower in _SUPPOSING and not verb.head.having("nsubj"):
        return "if"
    for marker in verb.having("mark", "advmod")[::-1] if verb.dep == "advcl" else []:
        before = [word.lower for word in text[max(marker.index - 3, 0) : marker.index]]
        is_present = all(word.tag != "VBD" for word in (verb, *verb.having("aux", "auxpass")))
        is_as_long = marker.lower == "as" and before[-1:] == ["long"]
        if marker.lower == "unless":
            return "unless"
        if marker.lower in ("if", "whenever", *_SUPPOSING) or is_as_long or (marker.lower == "when" and is_present):
            if before[-1:] == ["only"]:
                return "if and only if" if before == ["if", "and", "only"] else "only if"
            return None if before[-1:] in (["even"], ["as"]) and not is_as_long else "if"
    return None


def _is_reported(verb: Word) -> bool:
    """Say whether a clause is only said, thought or supposed. The parser calls the first of two sentences so too."""
    return any(
        (word.dep == "ccomp" and word.head and word.index > word.head.index)
        or (word.dep == "acl" and word.having("mark"))
        or any(marker.lower in ("if", "whether") for marker in word.having("mark"))
        for word in _upwards(verb)
    )


def _upwards(word: Word | None) -> Iterator[Word]:
    while word:
        yield word
        word = word.head


def _are_alternatives(literals: list[Literal]) -> bool:
    """Say whether "or" joins these. Under one negation, as in "does not sing or dance", it means "and"."""
    words = {
        conjunct
        for literal in literals
        for word in (_clause_verb(literal.word), literal.subject.head, literal.object and literal.object.head)
        if word
        for conjunct in word.first_conjunct().with_conjuncts()
    }
    has_or = any(joint.lower == "or" for word in words for joint in word.having("cc"))
    shares_a_negation = all(each.negated for each in literals) and len({each.subject.head for each in literals}) == 1
    return len(literals) > 1 and has_or and not shares_a_negation
