"""One key for each thing or kind that a text speaks of, however it is mentioned."""

from collections.abc import Hashable, Iterable
from copy import copy
from dataclasses import dataclass, field

from ...text.lexicon import CLOSED, EMPTY_NOUNS, stem
from ...text.words import Phrase, Word
from ..mentions import THIRD_PERSON
from ..v1.coreference import Reference

Term = tuple[str, ...]  # Each adjective, and then the noun with its compounds: ("tall", "bank clerk").

_COUNTING = frozenset({"few", "least", "one"})


@dataclass
class Terms:
    """The keys of the mentions so far. A pronoun has its entity's, and "the comet" that of "a large comet"."""

    of_entity: dict[Hashable, Term] = field(default_factory=dict)
    of_word: dict[Word, Hashable] = field(default_factory=dict)  # Each mention's entity.
    longer: dict[str, Term | None] = field(default_factory=dict)  # By noun: its one longer key, or None for several.
    members: dict[Hashable, list[Hashable]] = field(default_factory=dict)

    def branch(self) -> "Terms":
        """Copy what is known, for one option to go on from."""
        return Terms(*map(copy, vars(self).values()))

    def read(self, references: Iterable[Reference], members: dict[Hashable, list[Hashable]]) -> None:
        """Learn the next text's mentions. An entity goes by its first name, or else by its first noun."""
        self.members = members
        mentions = [each for each in references if each.entity not in members or each.phrase.head.pos == "PRON"]
        self.of_word |= {each.phrase.head: each.entity for each in mentions}
        for each in sorted(
            mentions, key=lambda each: ("PROPN", "NOUN", each.phrase.head.pos).index(each.phrase.head.pos)
        ):
            if each.entity not in self.of_entity and each.entity not in members:
                self.of_entity[each.entity] = key = self._particular(each.phrase)
                if (
                    len(key) > 1
                    and _has_article(each.phrase.head, ("the", "a", "an"))
                    and each.phrase.head.dep != "attr"
                ):
                    self.longer[key[-1]] = key if self.longer.get(key[-1], key) == key else None

    def things(self, phrase: Phrase) -> list[Term]:
        """List what a phrase refers to, which is several things for the "they" of "Tomas and Lena"."""
        entity = self.of_word.get(phrase.head)
        if entity in self.members:
            return [self.of_entity[member] for member in self.members[entity] if member in self.of_entity]
        is_resolved = phrase.head.pos in ("PRON", "PROPN") or phrase.head.having("appos") or phrase.head.dep == "appos"
        return [self.of_entity[entity] if is_resolved and entity in self.of_entity else self._particular(phrase)]

    def _particular(self, phrase: Phrase) -> Term:
        head, key = phrase.head, kind_of(phrase)
        if head.pos == "PRON" and head.lower not in THIRD_PERSON:  # "I" is another person in each turn.
            return (repr(self.of_word.get(head, head.lower)),) if head.tag in ("PRP", "PRP$") else key
        if head.pos == "PROPN":
            own = [
                word for word in phrase.words if word is head or (word.pos in ("PROPN", "NUM") and word.dep != "poss")
            ]
            return (" ".join(dict.fromkeys(word.lower for word in own)),)
        if owners := head.having("poss"):
            owner = self.of_entity.get(self.of_word.get(owners[0]), (owners[0].lower,))
            return (" ".join([*owner, "'s", *key]),)
        is_short = len(key) == 1 and head.tag == "NN" and _has_article(head, ("the", "this", "that"))
        return (self.longer.get(key[0]) or key) if is_short else key


def kind_of(phrase: Phrase) -> Term:
    """Give the key of what a phrase describes, whatever its determiners and number."""
    head = phrase.head
    own = [word for word in phrase.words if word is not head and word.dep not in ("poss", "case", "punct")]
    own = [word for word in own if word.lower not in CLOSED | _COUNTING or word.index > head.index]
    adjectives = [stem(word) for word in own if word.dep in ("amod", "conj")]
    if adjectives and head.lower in EMPTY_NOUNS:
        return tuple(adjectives)
    nouns = [word for word in phrase.words if word is head or (word in own and word.dep not in ("amod", "conj"))]
    return (*adjectives, " ".join(stem(word) if word is head else word.lower for word in nouns))


def _has_article(noun: Word, articles: tuple[str, ...]) -> bool:
    return any(word.lower in articles for word in noun.having("det"))
