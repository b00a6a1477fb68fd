"""A grammar of short clauses, which overrules the parser where a whole sentence is made of them.

The parser learnt from newspapers, and takes "the rabbit chases the squirrel" for a noun phrase, above all after "if" or
with words that it has never seen. In clauses so short, the closed-class words alone show where the verb is.
"""

from collections.abc import Callable
from itertools import groupby

from .lexicon import (
    ADVERBS,
    COPULAS,
    DETERMINERS,
    EMPTY_NOUNS,
    HELPERS,
    INDEFINITES,
    NEGATIONS,
    OBJECT_PRONOUNS,
    POSSESSIVES,
    PREPOSITIONS,
    SUBJECT_PRONOUNS,
    UNIVERSALS,
    is_open,
    looks_plural,
)
from .words import Word

_MOST_WORDS = 80  # In a sentence.
_LONGEST_RUN = 5  # Of open-class words in a noun phrase.
_FINITE = ("VBZ", "VBP", "VBD")
_MARKERS = [
    marker.split()
    for marker in "if and only if, only if, only when, provided that, as long as, if, unless, whenever, when".split(",")
]
_JOINTS = frozenset({",", "and", "or", "but", "then", ".", "!", "", *(marker[0] for marker in _MARKERS)})
_POS = {"NN": "NOUN", "NNS": "NOUN", "NNP": "PROPN", "JJ": "ADJ", "RB": "ADV", "VB": "VERB", "VBZ": "VERB"}


def reparse_short_clauses(words: list[Word]) -> None:
    """Replace the tree of each sentence that the grammar reads from its first word to its last."""
    for _, members in groupby(words, key=lambda word: word.sentence):
        sentence = list(members)
        reader = _Reader(sentence)
        if len(sentence) <= _MOST_WORDS and (root := reader.attempt(reader.sentence)):
            reader.apply(root)


class _NoReadingError(Exception):
    """The words ahead are not what the rule at hand describes."""


class _Reader:
    """Reads a sentence from left to right, and notes each word's head, label and any new tag."""

    def __init__(self, words: list[Word]) -> None:
        self.words, self.position = words, 0
        self.links: list[tuple[Word, Word, str]] = []
        self.tags: list[tuple[Word, str]] = []
        spaced = f" {' '.join(word.lower for word in words)} "
        self.has_marker = any(f" {' '.join(marker)} " in spaced for marker in _MARKERS if marker != ["when"])

    def apply(self, root: Word) -> None:
        """Write the reading into the words, unless the parser found the same verbs and may know better of the rest."""
        subjects = [(word, head) for word, head, dep in self.links if dep == "nsubj"]
        has_guess = any(dep == "prep" and word.lower != "than" for word, _, dep in self.links)
        if has_guess and all(word.head is head and word.dep == "nsubj" for word, head in subjects):
            return
        for word, tag in self.tags:
            if word.pos != _POS[tag]:
                word.lemma = word.lower.removesuffix("s") if tag in ("NNS", "VBZ") else word.lower
            word.pos, word.tag = _POS[tag], tag
        for word in self.words:
            word.head, word.dep, word.children = (None, "ROOT", []) if word is root else (root, "punct", [])
        for word, head, dep in self.links:
            word.head, word.dep = head, dep
        for word in self.words:
            if word.head:
                word.head.children.append(word)

    def attempt(self, rule: Callable[..., Word], *arguments: object) -> Word | None:
        """Try a rule, and take back all that it did if it fails."""
        position, links, tags = self.position, len(self.links), len(self.tags)
        try:
            return rule(*arguments)
        except _NoReadingError:
            self.position, self.links, self.tags = position, self.links[:links], self.tags[:tags]
            return None

    def _fits(self, rule: Callable[[], Word]) -> bool:
        """Say whether a rule would succeed here, and leave the reading as it is."""
        position, links, tags = self.position, self.links[:], self.tags[:]
        fits = self.attempt(rule) is not None
        self.position, self.links, self.tags = position, links, tags
        return fits

    def sentence(self) -> Word:
        """Read "C", "if C, then C" or "C if C", where each C is one or more clauses."""
        self._take({'"'})
        opening = list(filter(None, [self._take(ADVERBS)]))
        self._take({"either"})
        self._take({","} if opening else ())
        marker = self._marker()
        main = self._clauses(stops_at_comma=bool(marker))
        if marker:
            condition, comma, then = main, self._take({","}), self._take({"then"})
            _require(comma or then)
            main = self._clauses()
            opening += filter(None, [then])
        elif self._ahead(self._ahead() == ",") in _JOINTS - {".", "!", ""}:
            self._take({","})
            _require(marker := self._marker())
            condition = self._clauses()
        if marker:
            self.links.append((condition, main, "advcl"))
            self.links += [(word, condition, "advmod") for word in marker[:-1]]
            self.links += [(marker[-2] if marker[-1].lower == "that" else marker[-1], condition, "mark")]
        self.links += [(word, main, "advmod") for word in opening]
        self._take({".", "!"})
        self._take({'"'})
        _require(self.position == len(self.words))
        return main

    def _clauses(self, *, stops_at_comma: bool = False) -> Word:
        """Read a clause, and what is joined to it: more clauses, more verbs, or more of what a copula says."""
        first = verb = self._clause()
        while True:
            start, comma = self.position, self._take({","})
            joint = self._take({"and", "or", "but"})
            if not (comma or joint):
                return first
            said = next((w for w, head, dep in reversed(self.links) if head is verb and dep in ("attr", "acomp")), None)
            ends_condition = stops_at_comma and not joint and "then" not in (w.lower for w in self.words[start:])
            if ends_condition and self._fits(self._clause):
                self.position = start
                return first
            clause = self.attempt(self._clause) or (joint and self.attempt(self._predicate, None))
            last = self._last_conjunct(said) if said else None
            if clause:
                self.links += [(clause, verb, "conj"), *([(joint, verb, "cc")] if joint else [])]
                verb = clause
            elif last and (more := self.attempt(self._quality, None)):
                self.links += [(more, last, "conj"), *([(joint, last, "cc")] if joint else [])]
            else:
                self.position = start
                return first

    def _last_conjunct(self, word: Word) -> Word:
        for later, head, dep in self.links:
            word = later if head is word and dep == "conj" else word
        return word

    def _clause(self) -> Word:
        """Read a subject and what is said of it. Each length of the subject is tried in turn."""
        for length in range(1, _LONGEST_RUN + 1):
            if verb := self.attempt(self._clause_with_subject_of, length):
                return verb
        raise _NoReadingError

    def _clause_with_subject_of(self, length: int) -> Word:
        subject = self._noun_phrase(length)
        verb = self._predicate(subject)
        self.links.append((subject, verb, "nsubj"))
        return verb

    def _predicate(self, subject: Word | None) -> Word:
        adverbs = self._adverbs()
        if verb := self._take(COPULAS):
            adverbs += self._adverbs()
            if subject and is_open(subject):
                self._set_number(subject, is_plural=verb.lower in ("are", "were"))
            said = self._quality(verb)
            self.links.append((said, verb, "acomp" if self._tag(said) == "JJ" else "attr"))
        else:
            helper = self._take(HELPERS)
            adverbs += self._adverbs()
            verb = self._verb(subject, helper)
            self.links += [(helper, verb, "aux")] if helper else []
            if target := self.attempt(self._object):
                self.links.append((target, verb, "dobj"))
            self._prepositions(verb, target)
        self.links += [(word, verb, "neg" if word.lower in NEGATIONS else "advmod") for word in adverbs]
        _require(self._ahead() in _JOINTS)
        return verb

    def _object(self) -> Word:
        """Read a verb's object. A bare word after a verb is more often an adverb, as in "runs faster"."""
        first = self.words[self.position] if self._ahead() else None
        is_noun = first and (first.pos in ("NOUN", "PROPN", "NUM") or looks_plural(first) or first.form.istitle())
        _require(first and (is_noun or not is_open(first)))
        _require(self._ahead(1) != "than")
        return self._noun_phrase(None)

    def _verb(self, subject: Word | None, helper: Word | None) -> Word:
        """Read a lexical verb. Where the tagger saw none, its place and its agreement must show that it is one."""
        verb = self._open_word()
        _require(verb.form.islower() and verb.tag != "VBG" and not (helper and verb.lower == "have"))
        is_third_person = looks_plural(verb)
        if not helper and verb.tag not in _FINITE:
            is_plural = subject is not None and (looks_plural(subject) or subject.lower in ("i", "you", "we", "they"))
            is_named = subject is not None and subject.tag == "NNP"  # "James" is no plural.
            _require(is_third_person != is_plural or (is_third_person and is_named))
            opens_object = self._ahead() in DETERMINERS | POSSESSIVES | OBJECT_PRONOUNS | INDEFINITES
            is_in_place = opens_object or (self.position < len(self.words) and self.words[self.position].form.istitle())
            is_needed = self.has_marker and self._ahead() in _JOINTS | PREPOSITIONS
            _require(is_in_place or (subject and (subject.lower in SUBJECT_PRONOUNS | INDEFINITES or is_needed)))
        if verb.pos != "VERB":
            self.tags.append((verb, "VBZ" if is_third_person else "VB"))
        if subject and is_open(subject) and verb.tag != "VBD" and (not helper or helper.lower in ("do", "does")):
            self._set_number(subject, is_plural=helper.lower == "do" if helper else not is_third_person)
        return verb

    def _quality(self, copula: Word | None) -> Word:
        """Read what a copula says: a noun phrase, or an adjective with what it leads on to."""
        adverbs = [] if copula else self._adverbs()
        start = self.position
        if self._ahead() in DETERMINERS | POSSESSIVES or (self._ahead(1) not in _JOINTS | PREPOSITIONS):
            said = self._noun_phrase(None)
            is_bare = is_open(self.words[start])
            _require(not is_bare or (looks_plural(said) and self.words[start].pos != "VERB") or said.form.istitle())
        else:
            said = self._open_word()
            _require(said.tag != "VBG" and (said.tag != "VBN" or self._ahead() in _JOINTS))
            is_noun = looks_plural(said) and said.pos != "ADJ"
            self.tags.append((said, "NNP" if said.form.istitle() and not is_noun else "NNS" if is_noun else "JJ"))
        self._prepositions(said, said)
        self.links += [(word, said, "neg" if word.lower in NEGATIONS else "advmod") for word in adverbs]
        _require(self._ahead() in _JOINTS)
        return said

    def _prepositions(self, head: Word, noun: Word | None) -> None:
        while preposition := self._take(PREPOSITIONS):
            self.links.append((preposition, noun if noun and preposition.lower == "of" else head, "prep"))
            noun = self._noun_phrase(None)
            self.links.append((noun, preposition, "pobj"))

    def _noun_phrase(self, length: int | None) -> Word:
        """Read a pronoun, or determiners and so many open-class words. Without a `length`, it takes all there are."""
        pronouns = INDEFINITES | UNIVERSALS | (OBJECT_PRONOUNS if length is None else SUBJECT_PRONOUNS)
        if (self._ahead() != "her" or self._ahead(1) in _JOINTS | PREPOSITIONS) and (pronoun := self._take(pronouns)):
            return pronoun
        if self._ahead(1) == "of" and (whole := self._take({"all", "none", "some", "most", "each", "many"})):
            preposition = self._next()
            self.links += [(preposition, whole, "prep"), (self._noun_phrase(length), preposition, "pobj")]
            return whole
        before = [(self._next(), "neg")] if self._ahead() == "not" and self._ahead(1) in ("all", "every") else []
        if [self._ahead(), self._ahead(1)] == ["at", "least"]:
            before += [(self._next(), "advmod"), (self._next(), "advmod")]
        while word := self._take(DETERMINERS | POSSESSIVES):
            before.append((word, "poss" if word.lower in POSSESSIVES else "det"))
        run = self._run(length)
        head = run.pop()
        # Inside the phrase, a finite verb means that the phrase is a clause: "people THINK cats are clever".
        _require(all(word.tag not in (*_FINITE, "VBN") for word in run[1:]))
        _require(not run or head.tag not in _FINITE or (self._ahead() in COPULAS and head.tag != "VBD"))
        for word in run:
            is_compound = word.pos in ("NOUN", "PROPN", "NUM") and head.lower not in EMPTY_NOUNS
            self.tags += [] if is_compound or word.pos == "ADJ" else [(word, "JJ")]
            before.append((word, "nummod" if word.pos == "NUM" else "compound" if is_compound else "amod"))
        if head.pos not in ("NOUN", "PROPN", "NUM") or (head.pos == "PROPN" and head.form.islower()):
            self.tags.append((head, "NNS" if looks_plural(head) else "NNP" if head.form.istitle() else "NN"))
        self.links += [(word, head, dep) for word, dep in before]
        return head

    def _run(self, length: int | None) -> list[Word]:
        """Read open-class words. In a subject, commas and "and" may stand between the adjectives."""
        run, joints = [self._open_word()], []
        while len(run) < (length or _LONGEST_RUN) and self.position < len(self.words):
            if length and len(run) < length - 1 and (joint := self._take({",", "and"})):
                joints.append((joint, run[-1]))
            elif not length and not is_open(self.words[self.position]):
                break
            run.append(self._open_word())
        _require(length in (None, len(run)))
        for joint, word in joints:
            _require(not word.lower.endswith("ly") or word.pos == "ADJ")
            _require(word.pos == "ADJ" or (run[-1].lower in EMPTY_NOUNS and not looks_plural(word)))
            self.links.append((joint, word, "punct" if joint.lower == "," else "cc"))
        return run

    def _set_number(self, noun: Word, *, is_plural: bool) -> None:
        """Let the verb say whether its subject is a kind ("Wumpuses are") or has a name ("Max is")."""
        has_determiner = any(head is noun and dep == "det" for _, head, dep in self.links)
        if is_plural:
            self.tags.append((noun, "NNS"))
        elif looks_plural(noun) or self._tag(noun) == "NNPS":
            self.tags.append((noun, "NNP" if noun.form.istitle() and not has_determiner else "NN"))

    def _tag(self, word: Word) -> str:
        return next((tag for tagged, tag in reversed(self.tags) if tagged is word), word.tag)

    def _marker(self) -> list[Word]:
        for marker in _MARKERS:
            if [self._ahead(offset) for offset in range(len(marker))] == marker:
                return [self._next() for _ in marker]
        return []

    def _adverbs(self) -> list[Word]:
        found = []
        while self._ahead() in ADVERBS | NEGATIONS or (
            self._ahead().endswith("ly") and self.words[self.position].pos == "ADV" and self._ahead(1) not in _JOINTS
        ):
            found.append(self._next())
        return found

    def _open_word(self) -> Word:
        _require(self.position < len(self.words) and is_open(self.words[self.position]))
        return self._next()

    def _take(self, forms: frozenset[str] | set[str] | tuple[()]) -> Word | None:
        return self._next() if self._ahead() in forms else None

    def _next(self) -> Word:
        self.position += 1
        return self.words[self.position - 1]

    def _ahead(self, offset: int = 0) -> str:
        place = self.position + offset
        return self.words[place].lower if place < len(self.words) else ""


def _require(holds: object) -> None:
    if not holds:
        raise _NoReadingError
