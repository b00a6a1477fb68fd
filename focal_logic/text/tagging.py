"""Tags sentences with spaCy."""

from collections.abc import Iterable
from functools import cache

from .lexicon import Lexicon
from .vocabulary import AUXILIARIES, CONJUNCTIONS, DO, FUNCTION_WORDS, HAVE
from .words import Word, Words

Tokens = tuple[str, ...]
_AFTER_A_NAME = AUXILIARIES | CONJUNCTIONS | {"", ",", "'s", "then", "implies", "if", "only", "unless", "—", ";"}


@cache
def load_tagger(spacy_model: str) -> "Tagger":
    return Tagger(spacy_model)


class Tagger:
    def __init__(self, spacy_model: str) -> None:
        import spacy  # It takes seconds, and many questions need no reading.

        try:
            self.nlp = spacy.load(spacy_model, exclude=["parser", "senter", "ner", "attribute_ruler"])
        except OSError as error:
            raise OSError(
                f"The spaCy model {spacy_model!r} is neither an installed package nor a pipeline's folder. "
                f"Install it with `python -m spacy download {spacy_model}`."
            ) from error
        if not {"tagger", "lemmatizer"} <= set(self.nlp.pipe_names):
            raise ValueError(f"The spaCy model {spacy_model!r} lacks a tagger or a lemmatizer. Use en_core_web_sm.")
        self.lexicon = Lexicon(self.nlp.remove_pipe("lemmatizer")[1].lookups)  # type: ignore[attr-defined]

    def tag(self, sentences: Iterable[Tokens]) -> dict[Tokens, Words]:
        """Tag each sentence on its own, so that its neighbours never change its reading."""
        from spacy.tokens import Doc

        distinct = list(dict.fromkeys(sentences))
        with self.nlp.memory_zone():  # Otherwise spaCy keeps every word that it has seen.
            docs = self.nlp.pipe(
                (Doc(self.nlp.vocab, words=_as_printed(tokens)) for tokens in distinct), batch_size=128
            )
            tags = [[token.tag_ for token in doc] for doc in docs]
        return {
            tokens: tuple(self._word(tokens, i, found[i]) for i in range(len(tokens)))
            for tokens, found in zip(distinct, tags, strict=True)
        }

    def _word(self, tokens: Tokens, i: int, tag: str) -> Word:
        text, low = tokens[i], tokens[i].lower()
        if low in ("a", "will", "may") and self._is_name(tokens, i):
            return Word(text=text, low=low.title(), stem=low.title(), tag="NNP", name=True)
        if low in FUNCTION_WORDS and low not in HAVE | DO and not (text == "US" and i):
            text = "I" if low == "i" else low
            return Word(text=text, low=low, stem=low, tag=tag, adverb=self.lexicon.is_adverb(low))
        low = "u.s." if low == "us" else low
        stem = self.lexicon.singular(low)
        known = stem in self.lexicon.nouns
        verb, form = self.lexicon.verb(low, tag) or (None, None)
        adverb = self.lexicon.is_adverb(low)
        shouted = text.isupper() and len(text) > 1 and all(token == token.upper() for token in tokens)
        common = known or verb or adverb or low in self.lexicon.adjectives
        name = text[0].isupper() and not shouted and (i > 0 or tag == "NNP" or not common or len(text) == 1)
        if name and not i and low in self.lexicon.adjectives and _precedes_a_noun(tokens):
            name = False
        return Word(
            text=text if name else low,
            low=low,
            stem=stem,
            tag=tag,
            verb=verb,
            form=form,
            grade=self.lexicon.grade(low),
            adverb=adverb and not (name and i > 0),
            known=known,
            name=name,
        )

    def _is_name(self, tokens: Tokens, i: int) -> bool:
        """Tell the names A, Will and May from the article and the modal verbs."""
        text, following = tokens[i], [*tokens[i + 1 : i + 3], "", ""]
        if text.lower() != "a" and (not text.istitle() or i):
            return text.istitle()
        if following[0].lower() in _AFTER_A_NAME:
            return True
        if text == "A" and i and tokens[i - 1] not in ":;":
            return not any(token.isupper() and len(token) > 1 for token in following)
        if text == "a" and tokens[0] != tokens[0].lower():  # A writer who uses capitals would give a name one.
            return False
        _, form = self.lexicon.verb(following[0], "") or (None, None)
        # "A finished first" has no other verb, and "A finished job is paid" has.
        alone = following[1] in FUNCTION_WORDS or not any(token in AUXILIARIES for token in tokens[i + 2 : i + 5])
        return form in ("s", "past") and alone and (i == 0 or form == "s" or following[1] in FUNCTION_WORDS)


def _precedes_a_noun(tokens: Tokens) -> bool:
    """Say whether a sentence starts as "Green, round things" does, where the tagger would take "Green" for a name."""
    following = [token for token in tokens[1:3] if token != ","][:1]
    return any(token.islower() and token not in FUNCTION_WORDS for token in following) and "are" in tokens[2:6]


def _as_printed(tokens: Tokens) -> list[str]:
    """Write a sentence as the tagger's training text does: with a capital and a full stop."""
    words = ["I" if token == "i" else token for token in tokens]
    return [*(word[:1].upper() + word[1:] for word in words[:1]), *words[1:], "."]
