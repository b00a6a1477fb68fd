"""The one place that calls spaCy."""

from bisect import bisect_right
from collections.abc import Iterable
from functools import cache, cached_property
from typing import Any

from .attributes import RememberingMatcher
from .cleaning import CleanText, clean
from .repairs import Repairs
from .words import ParsedText, Phrase, Word

_STOCK_COMPONENTS = {"tok2vec", "transformer", "tagger", "parser", "attribute_ruler", "lemmatizer", "ner"}
_COREF_GROUP = "coref_clusters"
_COREF_PROBE = "Mary lost her keys. She found them later."
_CHARACTERS_PER_BATCH = 250_000  # The parser's memory grows with its batch.


@cache
def load_parser(spacy_model: str, *, entities: bool) -> "Parser":
    """Load a parser, once per process. It is kept out of the processor, which is copied and pickled."""
    return Parser(spacy_model, entities=entities)


class Parser:
    def __init__(self, spacy_model: str, *, entities: bool) -> None:
        try:
            import spacy
        except ImportError as error:
            raise ImportError("Raw text needs spaCy. Install it with `pip install spacy`.") from error
        try:
            self.nlp = spacy.load(spacy_model)
        except OSError as error:
            raise OSError(
                f"The spaCy model {spacy_model!r} is neither an installed package nor a pipeline's folder. "
                f"Install it with `python -m spacy download {spacy_model}`, or name another with --spacy_model."
            ) from error
        self.library_version = spacy.__version__
        if not self._annotates("DEP"):
            raise ValueError(f"The spaCy model {spacy_model!r} has no dependency parser. Use one like en_core_web_sm.")
        if entities and not self._annotates("ENT_IOB"):
            raise ValueError(f"The spaCy model {spacy_model!r} finds no named entities. Use one like en_core_web_sm.")
        # A component of the user's own may read the entities, so they are skipped in stock pipelines only.
        if not entities and "ner" in self.nlp.pipe_names and set(self.nlp.pipe_names) <= _STOCK_COMPONENTS:
            self.nlp.disable_pipe("ner")
        for _, component in self.nlp.pipeline:
            if type(component) is spacy.pipeline.AttributeRuler:
                ruler: Any = component
                ruler.matcher = RememberingMatcher(ruler)

    def _annotates(self, attribute: str) -> bool:
        return self.nlp(_COREF_PROBE).has_annotation(attribute)

    @property
    def version(self) -> str:
        return self.nlp.meta["version"]

    def identity(self) -> list[Any]:
        """List what tells this pipeline from any other, also from one retrained under the same name and version."""
        files = sorted(path for path in self.nlp.path.rglob("*") if path.is_file()) if self.nlp.path else []
        return [
            self.library_version,
            self.nlp.pipe_names,
            [[str(f), f.stat().st_size, f.stat().st_mtime_ns] for f in files],
        ]

    @cached_property
    def coref_source(self) -> str:
        """`spacy` if the pipeline resolves coreference itself, else `rules`."""
        return "spacy" if _coref_groups(self.nlp(_COREF_PROBE)) else "rules"

    def parse(self, texts: Iterable[str], repairs: Repairs) -> dict[str, ParsedText]:
        """Parse each distinct text once, with the repairs of a graph version."""
        cleaned = {text: clean(text, repairs.text) for text in dict.fromkeys(texts)}
        size = min(128, 1 + _CHARACTERS_PER_BATCH // max([1, *map(len, cleaned)]))
        docs = self.nlp.pipe((self._tokenise(text, repairs) for text in cleaned.values()), batch_size=size)
        return {text: self._convert(text, cleaned[text], doc, repairs) for text, doc in zip(cleaned, docs, strict=True)}

    def _tokenise(self, text: CleanText, repairs: Repairs) -> Any:
        doc = self.nlp.make_doc(text.text)
        turn_starts = {start for start, _ in text.turns}
        if turn_starts:
            for token in doc:
                if token.idx in turn_starts:
                    token.is_sent_start = True
        for repair in repairs.tokens:
            repair(doc)
        return doc

    def _convert(self, text: str, cleaned: CleanText, doc: Any, repairs: Repairs) -> ParsedText:
        turn_starts = [start for start, _ in cleaned.turns]
        speakers = [None, *(speaker for _, speaker in cleaned.turns)]
        words, sentence = [], -1
        for token in doc:
            sentence += bool(token.is_sent_start)
            words.append(
                Word(
                    index=token.i,
                    start=cleaned.origins[token.idx],
                    end=cleaned.origins[token.idx + len(token) - 1] + 1,
                    form=token.text,
                    lower=token.lower_,
                    lemma=(token.lemma_ or token.text).lower(),
                    pos=token.pos_,
                    tag=token.tag_,
                    dep=token.dep_,
                    sentence=sentence,
                    speaker=speakers[bisect_right(turn_starts, token.idx)],
                    entity_type=token.ent_type_,
                )
            )
        for token, word in zip(doc, words, strict=True):
            if token.head.i != token.i:
                word.head = words[token.head.i]
                word.head.children.append(word)
        for repair in repairs.tree:
            repair(words)

        def phrase(span: Any) -> Phrase:
            return Phrase(tuple(words[span.start : span.end]), words[span.root.i])

        clusters = [[phrase(span) for span in group] for group in _coref_groups(doc)]
        has_clusters = clusters or self.coref_source == "spacy"
        return ParsedText(text, words, [phrase(span) for span in doc.ents], clusters if has_clusters else None)


def _coref_groups(doc: Any) -> list[Any]:
    return [group for name, group in doc.spans.items() if name.startswith(_COREF_GROUP)]
