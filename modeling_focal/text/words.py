"""A parsed text in plain Python, so that the graph builders need no spaCy."""

from dataclasses import dataclass, field


@dataclass(eq=False, slots=True)
class Word:
    """A token of the dependency parse. Offsets count characters of the text as given."""

    index: int
    start: int
    end: int
    form: str  # as the parser saw it
    lower: str
    lemma: str
    pos: str
    tag: str
    dep: str
    sentence: int
    speaker: str | None
    entity_type: str  # Empty outside a named entity.
    head: "Word | None" = field(default=None, repr=False)
    children: list["Word"] = field(default_factory=list, repr=False)

    def having(self, *deps: str) -> list["Word"]:
        """List the children under these dependency labels."""
        return [child for child in self.children if child.dep in deps]

    def with_conjuncts(self) -> list["Word"]:
        """List this word and those coordinated after it: "A, B and C" from A."""
        found = [self]
        for word in found:
            found.extend(word.having("conj"))
        return found

    def first_conjunct(self) -> "Word":
        word = self
        while word.dep == "conj" and word.head:
            word = word.head
        return word


@dataclass(frozen=True)
class Phrase:
    """A run of words and the content word that heads it."""

    words: tuple[Word, ...]
    head: Word

    @property
    def start(self) -> int:
        return self.words[0].start

    @property
    def end(self) -> int:
        return self.words[-1].end


@dataclass(frozen=True, eq=False)
class ParsedText:
    text: str
    words: list[Word]
    entities: list[Phrase]  # Empty unless the parser was asked for them.
    clusters: list[list[Phrase]] | None  # The spaCy pipeline's own coreference, if it has any.


def word_set(text: str) -> frozenset[str]:
    """Make a set of the words in a text, which spaces separate."""
    return frozenset(text.split())
