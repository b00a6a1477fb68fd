"""Says what each word of a sentence can be, from spaCy's word lists and its tagger."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache

from ..lexicon.adjectives import KNOWN
from ..lexicon.closed import FUNCTION_WORDS, listed
from ..lexicon.guarded import GUARDED
from .inflection import Inflection, VerbForm
from .tokens import Tokens

_AUXILIARIES = listed("do does did have has had")
_GRADED = ("JJR", "JJS", "RBR", "RBS")
_ADVERBS = listed("hard well fast late early here abroad indoors outdoors upstairs downstairs online")


@dataclass(frozen=True, eq=False, slots=True, kw_only=True)
class Word:
    """A word and what it can be. The tagger errs on short sentences, so its tag only makes a reading cost more.

    Attributes:
        low: The word in lower case.
        stem: Its singular, if it looks like a plural.
        verbs: The verbs that it can be a form of.
        grade: Its adjective, if it can be a comparative or a superlative.
        is_opaque: Whether a leaf may hold it. Function words, guarded words, numbers and punctuation it may not.
        is_known: Whether the dictionary has it at all.
    """

    text: str
    low: str
    stem: str
    tag: str
    is_first: bool
    verbs: tuple[tuple[str, VerbForm], ...] = ()
    grade: str | None = None
    is_opaque: bool = False
    is_known: bool = True
    is_noun: bool = False
    is_adjective: bool = False
    is_adverb: bool = False

    @property
    def forms(self) -> set[str]:
        """The word, its parts between hyphens, and each word that it can be a form of."""
        return {*re.split(r"[-/]", self.low), self.stem, *(verb for verb, _ in self.verbs)}


Words = tuple[Word, ...]


@cache
def load_tagger(spacy_model: str) -> "Tagger":
    return Tagger(spacy_model)


class Tagger:
    def __init__(self, spacy_model: str) -> None:
        import spacy  # It takes seconds, and a file may be refused before any question is read.

        try:
            self.nlp = spacy.load(spacy_model, exclude=["parser", "senter", "ner", "attribute_ruler"])
        except OSError as error:
            raise OSError(
                f"The spaCy model {spacy_model!r} is neither an installed package nor a pipeline's folder. "
                f"Install it with `python -m spacy download {spacy_model}`."
            ) from error
        if not {"tagger", "lemmatizer"} <= set(self.nlp.pipe_names):
            raise ValueError(f"The spaCy model {spacy_model!r} lacks a tagger or a lemmatizer. Use en_core_web_sm.")
        self.inflection = Inflection(self.nlp.remove_pipe("lemmatizer")[1].lookups)  # type: ignore[attr-defined]
        self._word = lru_cache(maxsize=8192)(self._new_word)

    def tag(self, sentences: Iterable[Tokens]) -> dict[Tokens, Words]:
        """Tag each sentence on its own, so that its neighbours never change its reading."""
        from spacy.tokens import Doc

        written = {tokens: _without_shouting(tokens) for tokens in sentences}
        with self.nlp.memory_zone():  # Otherwise spaCy keeps every word that it has seen.
            docs = (Doc(self.nlp.vocab, words=_as_printed(texts)) for texts in written.values())
            tags = [[token.tag_ for token in doc] for doc in self.nlp.pipe(docs, batch_size=128)]
        return {
            tokens: tuple(self._word(text, found[i], _opens(texts, i)) for i, text in enumerate(texts))
            for (tokens, texts), found in zip(written.items(), tags, strict=True)
        }

    def look_up(self, tokens: Tokens) -> Words:
        """Say what each word can be from the word lists alone, which is far faster than tagging."""
        texts = _without_shouting(tokens)
        return tuple(self._word(text, "", _opens(texts, i)) for i, text in enumerate(texts))

    def _new_word(self, text: str, tag: str, is_first: bool) -> Word:
        low, known = text.lower(), self.inflection
        if low in FUNCTION_WORDS or not low[0].isalpha():
            return Word(text=text, low=low, stem=low, tag=tag, is_first=is_first)
        stem, verbs, parts = known.singular(low), known.verbs_of(low), re.split(r"[-/]", low)
        is_noun, is_adjective = stem in known.nouns or stem in known.plurals, low in known.adjectives or low in KNOWN
        is_adverb = low in _ADVERBS or (low.endswith("ly") and low in known.adverbs and not is_adjective)
        grade = known.grade(low)
        is_known = bool(is_noun or is_adjective or is_adverb or verbs or grade)
        is_guarded = not GUARDED.isdisjoint([*parts, stem]) or (len(parts) > 1 and parts[0] in ("non", "no", "not"))
        is_guarded |= any(verb in GUARDED for verb, form in verbs if form != "base" and not is_noun) and len(verbs) < 2
        is_graded = (
            bool(grade) and (grade in KNOWN or not is_noun) and (not is_noun or tag in _GRADED or low[-3:] == "est")
        )
        return Word(
            text=text,
            low=low,
            stem=stem,
            tag=tag,
            is_first=is_first,
            verbs=verbs,
            grade=grade,
            is_opaque=low in KNOWN or not (is_guarded or is_graded or low in _AUXILIARIES),
            is_known=is_known,
            is_noun=is_noun or not is_known,
            is_adjective=is_adjective or (not is_known and stem == low),
            is_adverb=is_adverb,
        )


def _opens(tokens: Tokens, i: int) -> bool:
    """Say whether a word stands where any word would have a capital."""
    return i == 0 or tokens[i - 1] in (":", '"')


def _without_shouting(tokens: Tokens) -> Tokens:
    """Put in lower case a sentence that is all in capitals, and words such as NOT and EXCEPT."""
    is_shouted = all(token == token.upper() for token in tokens)

    def is_loud(token: str) -> bool:
        return is_shouted or (token != "US" and (token.lower() in FUNCTION_WORDS or token.lower() in GUARDED))

    return tuple(token.lower() if len(token) > 1 and token.isupper() and is_loud(token) else token for token in tokens)


def _as_printed(tokens: Tokens) -> list[str]:
    """Write a sentence as the tagger's training text does: with a capital and a full stop."""
    words = ["I" if token == "i" else token for token in tokens]
    return [*(word[:1].upper() + word[1:] for word in words[:1]), *words[1:], "."]
