"""Coreference of graph version 2: groups, people named by their trade, and weighed cues for "he" and "she"."""

import math
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field, replace

from ...text.lexicon import POSSESSIVES
from ...text.names import name_after, possessor_before
from ...text.words import ParsedText, Phrase, Word
from ..mentions import PERSON, PLURAL, THING, THIRD_PERSON, Mention, find_mentions
from ..v1.coreference import Discourse, Reference, Seen, clause_with_subject, is_co_argument, role_bearer

_MENTIONS_BACK, _NAMES_AHEAD = 60, 4
_SUBJECTS = ("nsubj", "nsubjpass")
_AGENT_ENDINGS = ("er", "or", "ee", "ant", "ent", "man", "ess")

# What each cue adds to a candidate's log-odds. They are rounded from a fit to half of GAP's development set.
_BY_SENTENCES_BACK = (2.0, 0.6, -1.0, -1.1, -1.2)
_BY_LOG_OF_MENTIONS_BACK = (1.5, 0.9, 0.5, -0.3, -0.9, -0.9)
_BY_ROLE = {"nsubj": 0.4, "nsubjpass": 0.4, "dobj": 0.7, "poss": 0.3, "attr": -0.5, "pobj": -0.9}
_BY_PREPOSITION = {"by": 0.8, "as": 0.6, "with": 0.2, "of": -0.6}


@dataclass
class Discourse2(Discourse):
    """What has been mentioned so far. A plural pronoun may refer to a group, such as "Tomas and Lena"."""

    members: dict[Hashable, list[Hashable]] = field(default_factory=dict)  # The entities in each group.
    words: list[Word] = field(default_factory=list)  # This and the next two are of the text that is being read.
    named: list[Mention] = field(default_factory=list)
    groups: list[Reference] = field(default_factory=list)

    def read(self, parsed: ParsedText) -> list[Reference]:
        self.words, self.groups = parsed.words, []
        references = super().read(parsed)
        return sorted([*self.groups, *references], key=lambda reference: reference.phrase.start)

    def mentions(self, parsed: ParsedText) -> list[Mention]:
        mentions = [_with_likely_kinds(mention) for mention in find_mentions(parsed)]
        self.named = [mention for mention in reversed(mentions) if mention.name]
        return mentions

    def antecedent(self, pronoun: Mention) -> Hashable | None:
        if pronoun.kinds <= PERSON:
            return self._person(pronoun)
        entity = super().antecedent(pronoun)
        is_single = pronoun.kinds != {PLURAL} or entity is None or entity in self.members
        return entity if is_single else self._group(entity)

    def _group(self, entity: Hashable) -> Hashable:
        """Widen an entity that was last the first of a list to all of that list."""
        recent = self.seen[-_MENTIONS_BACK:]
        first = next(seen.mention.head for seen in reversed(recent) if seen.entity == entity)
        listed = [seen for seen in recent if seen.mention.head in first.with_conjuncts()]
        if len(listed) < 2:
            return entity
        group = ("group", *(seen.entity for seen in listed))
        self.members[group] = [seen.entity for seen in listed]
        if first in self.words[first.index : first.index + 1]:
            whole = self.words[listed[0].mention.phrase.words[0].index : listed[-1].mention.phrase.words[-1].index + 1]
            self.groups.append(Reference(Phrase(tuple(whole), first), group))
        return group

    def _person(self, pronoun: Mention) -> Hashable | None:
        """Find whom "he" or "she" refers to: the entity whose mentions together have the best odds."""
        word, sentence = pronoun.head, self.sentences + pronoun.head.sentence
        while self.named and self.named[-1].head.index < word.index:
            self.named.pop()
        ahead = [name for name in self.named[-_NAMES_AHEAD:] if name.head.sentence == word.sentence]
        candidates = [(-1, Seen(m, self.names.get(m.name, (self.texts, m.head.index)), sentence)) for m in ahead]
        candidates += enumerate(reversed(self.seen[-_MENTIONS_BACK:]))
        is_reflexive = word.lower.endswith("self")
        barred = {seen.entity for _, seen in candidates if is_co_argument(seen.mention.head, word) and not is_reflexive}
        if word.lower in POSSESSIVES:  # In "her son Emil", she is not Emil.
            nouns = [n for n in self.words[word.index + 1 : word.index + 4] if possessor_before(self.words, n) is word]
            owned = [name_after(self.words, noun) for noun in nouns if noun.pos == "NOUN"]
            barred |= {seen.entity for _, seen in candidates if seen.mention.head in owned}
        odds: dict[Hashable, float] = defaultdict(float)
        for back, seen in candidates:
            kinds, sentences = self.kinds.get(seen.entity, seen.mention.kinds), sentence - seen.sentence
            if seen.mention.kinds & pronoun.kinds and seen.entity not in barred and sentences < len(_BY_SENTENCES_BACK):
                # An earlier pronoun may have been resolved wrongly, so the gender that it gave is only a cue.
                gender = 0.6 if kinds & PERSON == pronoun.kinds else 0 if kinds & pronoun.kinds else -3
                odds[seen.entity] += math.exp(
                    _BY_SENTENCES_BACK[sentences] + gender + _log_odds(seen.mention, word, back)
                )
        return max(odds, key=lambda entity: odds[entity], default=None)


def _with_likely_kinds(mention: Mention) -> Mention:
    """Let a noun that ends as "porter" does be a person too."""
    word = mention.head
    if THING in mention.kinds and word.tag == "NN" and word.lower.endswith(_AGENT_ENDINGS):
        return replace(mention, kinds=mention.kinds | PERSON)
    return mention


def _log_odds(candidate: Mention, pronoun: Word, mentions_back: int) -> float:
    """Weigh a mention as a pronoun's antecedent. `mentions_back` is -1 for a name that comes after the pronoun."""
    word, role = candidate.head, role_bearer(candidate.head)
    is_subject, is_ahead = role.dep in _SUBJECTS, mentions_back < 0
    is_main_subject = is_subject and role.head is not None and role.head.first_conjunct().head is None
    is_partner = pronoun.dep == "poss" and pronoun.head is not None and pronoun.head.dep == "conj"
    is_partner = is_partner and pronoun.head is not None and pronoun.head.head in (word, role)  # "KIM and her son"
    cues = [
        (True, -1.8 if is_ahead else _BY_LOG_OF_MENTIONS_BACK[int(math.log2(mentions_back + 1))]),
        (True, _BY_ROLE.get(role.dep, 0.0)),
        (role.dep == "pobj", _BY_PREPOSITION.get(role.head.lower if role.head else "", 0.0)),
        (is_main_subject, 2.7 if is_ahead else 0.4),  # "In her youth, KIM sang."
        (is_subject and role.head is clause_with_subject(pronoun), 0.9 if pronoun.dep == "poss" else -0.4),
        (is_subject and pronoun.dep in _SUBJECTS, 1.4),
        (not is_subject and pronoun.dep in ("dobj", "pobj", "dative"), 0.9),
        (is_partner, 1.5),
        (not is_partner and (word.dep == "conj" or bool(word.having("conj"))), -1.8),
        (word.dep == "appos", -0.6),
        # GAP's answers are all names, so the fit's odds against nouns are halved.
        (True, 1.3 if candidate.name else -2.0 if word.lower in THIRD_PERSON else -0.6),
    ]
    return sum(weight for holds, weight in cues if holds)
