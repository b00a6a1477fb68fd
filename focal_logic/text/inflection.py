"""English inflection, from the word lists that come with spaCy's lemmatizer.

The lemmatizer itself follows the tagger, and so gives one word different lemmas in different sentences.
"""

import re
from typing import Any, Literal

from ..lexicon.closed import FUNCTION_WORDS, listed

VerbForm = Literal["base", "s", "past", "ing"]  # The past also stands for the past participle.
_PLURALS = {"people": "person", "women": "woman", "data": "data", "media": "media"}
_SINGULARS = listed("news series species means physics mathematics maths economics politics gas bus lens always yes")
_VERBS: dict[str, tuple[str, VerbForm]] = {"has": ("have", "s"), "does": ("do", "s"), "goes": ("go", "s")}
_SAME_IN_THE_PAST = listed("read put cut hit let set shut cost hurt quit beat spread burst come become run")
_ENDINGS = [("ies", "y"), ("s", ""), ("es", ""), ("ied", "y"), ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", "")]
_GRADES = {"better": "good", "best": "good", "worse": "bad", "worst": "bad", "elder": "old", "eldest": "old"}
_GRADES |= dict.fromkeys(("further", "farther", "furthest", "farthest"), "far")
_NOT_GRADES = listed("forest honest modest earnest interest latter former rather other")


class Inflection:
    def __init__(self, lookups: Any) -> None:
        index, exceptions = lookups.get_table("lemma_index"), lookups.get_table("lemma_exc")
        self.nouns, self.verbs, self.adverbs = (frozenset(index[part]) for part in ("noun", "verb", "adv"))
        self.adjectives = frozenset(index["adj"])
        self.plurals, self.verb_forms = dict(exceptions["noun"]), dict(exceptions["verb"])

    def singular(self, word: str) -> str:
        if word in _PLURALS:
            return _PLURALS[word]
        if word in FUNCTION_WORDS or word in _SINGULARS or len(word) < 3:
            return word
        if word in self.plurals and word not in self.plurals[word]:
            listed_form = self.plurals[word][0]
            return word[:-1] if word.endswith("s") and word[:-1] in self.nouns else listed_form
        if word.endswith("men") and word[:-3] + "man" in self.nouns:
            return word[:-3] + "man"
        if not word.endswith("s") or word.endswith(("ss", "us", "is")):
            return word
        if word in self.nouns and word.endswith(("as", "os")) and word[:-1] not in self.nouns:  # An atlas.
            return word
        shorter = re.sub(r"ies$", "y", re.sub(r"(?:(?<=ss|us|ch|sh)|(?<=[xz]))es$", "", word))
        if shorter != word and (word[:-1] not in self.nouns or (shorter in self.nouns and len(word) > 4)):
            return shorter
        return word[:-1]

    def verbs_of(self, word: str) -> tuple[tuple[str, VerbForm], ...]:
        """List the verbs that a word can be a form of, with that form. "Found" is of "find", and a verb of its own."""
        if word in _VERBS:
            return (_VERBS[word],)
        form: VerbForm = "ing" if word.endswith("ing") else "s" if word.endswith("s") else "past"
        found: list[tuple[str, VerbForm]] = []
        if word in _SAME_IN_THE_PAST:
            found.append((word, "past"))
        elif (base := self.verb_forms.get(word, [word])[0]) != word and not word.endswith("eed"):
            found.append((base, form))
        if word in self.verbs:
            found.append((word, "base"))
        if found:
            return tuple(found)
        bases = [word.removesuffix(old) + new for old, new in _ENDINGS if word.endswith(old)]
        bases = [base for base in bases if base in self.verbs]
        if len(bases) > 1 and form != "s" and not re.search(r"(?<![aeiou])[aeiou][^aeiouwxy]$|[su]$", bases[-1]):
            return ((bases[-1], form),)  # "Singing" is of "sing", while "hoping" is of "hope".
        return ((bases[0], form),) if bases else ()

    def grade(self, word: str) -> str | None:
        """Give the adjective of a comparative or a superlative."""
        if word in _GRADES:
            return _GRADES[word]
        root = re.sub(r"(?:er|est)$", "", word)
        if root == word or len(root) < 3 or word in _NOT_GRADES or word in FUNCTION_WORDS:
            return None
        bases = [root + "e", root, re.sub(r"i$", "y", root), re.sub(r"(.)\1$", r"\1", root)]
        return next((base for base in bases if base in self.adjectives or base == "soon"), None)
