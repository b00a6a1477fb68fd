"""Deterministic coreference on the parse: agreement, syntax and recency, and I and you by speaker."""

from collections.abc import Hashable
from copy import copy
from dataclasses import dataclass, field, fields
from typing import Self

from ...text.words import ParsedText, Phrase, Word
from ..mentions import LISTENER, PERSON, SPEAKER, SPEAKERS, THING, THIRD_PERSON, Mention, find_mentions

_SENTENCES_BACK = 3
_MENTIONS_BACK = 60
_DECAY_PER_SENTENCE = 0.5
_SUBJECTS = ("nsubj", "nsubjpass")
_SALIENCE = {"nsubj": 2.0, "nsubjpass": 2.0, "ROOT": 1.5, "dobj": 1.2, "dative": 1.1, "poss": 1.1, "attr": 0.8}
_OTHER_SALIENCE = 0.8


@dataclass(frozen=True)
class Reference:
    """A mention, and the entity that it refers to. Equal `entity` values are coreferent."""

    phrase: Phrase
    entity: Hashable


@dataclass(frozen=True)
class Seen:
    mention: Mention
    entity: Hashable
    sentence: int  # Counted over all the texts read so far.


@dataclass
class Discourse:
    """What has been mentioned so far. `read` a context and a question, then each option on a `branch`."""

    seen: list[Seen] = field(default_factory=list)
    kinds: dict[Hashable, frozenset[str]] = field(default_factory=dict)
    names: dict[tuple[str, ...], Hashable] = field(default_factory=dict)
    speakers: list[str] = field(default_factory=list)
    sentences: int = 0
    texts: int = 0

    def branch(self) -> Self:
        """Copy what is known, for one option to go on from."""
        copies = {each.name: copy(getattr(self, each.name)) for each in fields(self)}
        copies["seen"] = self.seen[-_MENTIONS_BACK:]
        return type(self)(**copies)

    def read(self, parsed: ParsedText) -> list[Reference]:
        """Resolve the next text. Where the spaCy pipeline has its own clusters, they are used instead."""
        self.texts += 1
        if parsed.clusters is not None:
            clusters = enumerate(parsed.clusters)
            return [Reference(phrase, (self.texts, number)) for number, cluster in clusters for phrase in cluster]
        listeners = self._listeners(parsed)
        references = []
        for mention in self.mentions(parsed):
            word = mention.head
            if word.lower in SPEAKER and not mention.name:
                entity: Hashable = ("speaker", word.speaker)
            elif word.lower in LISTENER and not mention.name:
                entity = ("speaker", listeners[word.index])
            elif word.lower in SPEAKERS and not mention.name:
                entity = ("speakers",)
            else:
                entity = self._resolve(mention)
                self.seen.append(Seen(mention, entity, self.sentences + word.sentence))
            references.append(Reference(mention.phrase, entity))
        self.sentences += parsed.words[-1].sentence + 1 if parsed.words else 0
        return references

    def mentions(self, parsed: ParsedText) -> list[Mention]:
        """List the nouns and pronouns that are to be resolved."""
        return find_mentions(parsed)

    def _listeners(self, parsed: ParsedText) -> list[str]:
        """Say whom each word addresses: the speaker before, or in an opening turn the one who answers."""
        speakers = list(dict.fromkeys(word.speaker for word in parsed.words if word.speaker))
        answerer = speakers[1] if len(speakers) > 1 else "the listener"
        listeners = []
        for word in parsed.words:
            if word.speaker and self.speakers[-1:] != [word.speaker]:
                self.speakers = [*self.speakers[-1:], word.speaker]
            listeners.append(self.speakers[0] if word.speaker and len(self.speakers) == 2 else answerer)
        return listeners

    def _resolve(self, mention: Mention) -> Hashable:
        word = mention.head
        entity: Hashable | None = None
        if word.lower in THIRD_PERSON and not mention.name:
            entity = None if _is_empty_it(word) else self.antecedent(mention)
            if entity is not None and mention.kinds <= PERSON:
                self.kinds[entity] = mention.kinds
        elif mention.name:
            entity = self.names.get(mention.name)
        if entity is None and word.dep == "appos" and word.head and {word.pos, word.head.pos} == {"NOUN", "PROPN"}:
            entity = next((seen.entity for seen in self.seen[-8:] if seen.mention.head is word.head), None)
        if entity is None:
            entity = (self.texts, word.index)
        self.kinds[entity] = self.kinds.get(entity, mention.kinds) & mention.kinds or mention.kinds
        if mention.name:
            # "Li" is the latest person with that word in their name. "Xiao Li" and "Xiao Sun" stay two people.
            self.names[mention.name] = entity
            if mention.kinds & PERSON:
                self.names.update(dict.fromkeys([mention.name[:1], mention.name[-1:], mention.name[-2:]], entity))
        return entity

    def antecedent(self, pronoun: Mention) -> Hashable | None:
        """Find the most salient entity that agrees with the pronoun and that syntax allows."""
        word, sentence = pronoun.head, self.sentences + pronoun.head.sentence
        recent = [seen for seen in self.seen[-_MENTIONS_BACK:] if sentence - seen.sentence <= _SENTENCES_BACK]
        co_arguments = {seen.entity for seen in recent if is_co_argument(seen.mention.head, word)}
        is_reflexive = word.lower.endswith(("self", "selves"))
        weights: dict[Hashable, list[float]] = {}
        for distance, seen in enumerate(reversed(recent)):
            if not self.kinds[seen.entity] & pronoun.kinds or (seen.entity in co_arguments and not is_reflexive):
                continue
            weight = _salience(seen.mention, pronoun) * _DECAY_PER_SENTENCE ** (sentence - seen.sentence)
            weights.setdefault(seen.entity, []).append(weight * 0.97**distance)
        # An entity counts by its most salient mention, and a little by each other one.
        return max(weights, key=lambda entity: 0.8 * max(weights[entity]) + 0.2 * sum(weights[entity]), default=None)


def _salience(candidate: Mention, pronoun: Mention) -> float:
    word, role = candidate.head, role_bearer(candidate.head)
    weight = _SALIENCE.get(role.dep, _OTHER_SALIENCE)
    if role.dep in _SUBJECTS and role.head is clause_with_subject(pronoun.head):
        weight *= 1.5  # "Kim lost her keys"
    if role.dep == pronoun.head.dep:
        weight *= 1.2
    if pronoun.kinds <= PERSON and not candidate.name and word.lower not in THIRD_PERSON:
        weight *= 0.6
    if pronoun.kinds == {THING} and candidate.kinds & PERSON:
        weight *= 0.4
    return weight


def role_bearer(word: Word) -> Word:
    while word.dep in ("conj", "appos") and word.head:
        word = word.head
    return word


def clause_with_subject(word: Word) -> Word | None:
    """Find the nearest verb above the word that has a subject other than the phrase that the word is in."""
    while word.head and (word.dep in _SUBJECTS or not word.head.having(*_SUBJECTS)):
        word = word.head
    return word.head


def is_co_argument(other: Word, pronoun: Word) -> bool:
    """Say whether a word and a pronoun are arguments of one verb.

    In "Kim saw her" and "she saw Kim", the pronoun is not Kim.
    """
    if pronoun.dep == "poss" or pronoun.head is None:
        return False
    verb = pronoun.head.head if pronoun.dep == "pobj" else pronoun.head
    if verb is None or verb.pos not in ("VERB", "AUX"):
        return False
    while not verb.having(*_SUBJECTS) and verb.dep in ("conj", "xcomp") and verb.head and not verb.head.having("dobj"):
        verb = verb.head
    return other.head is verb and other.dep in (*_SUBJECTS, "dobj", "dative")


def _is_empty_it(word: Word) -> bool:
    """Say whether a word is an "it" that refers to nothing, as in "it is clear that ..." and "it rains"."""
    verb = word.head
    if word.lower != "it" or verb is None or word.dep not in _SUBJECTS:
        return False
    if verb.lemma in ("rain", "snow"):
        return True
    has_clause = any(clause.index > verb.index for clause in verb.having("ccomp", "xcomp"))
    return has_clause and (word.dep == "nsubjpass" or verb.lemma in ("be", "seem", "appear", "follow", "take"))
