"""From a head word to the phrase around it."""

from ..text.words import Phrase, Word

_NOUN_MODIFIERS = frozenset(
    {"det", "predet", "amod", "compound", "nummod", "nmod", "poss", "case", "quantmod", "advmod", "npadvmod", "neg"}
)
_VERB_HELPERS = frozenset({"aux", "auxpass", "neg", "advmod"})
_PARTITIVES = frozenset(
    {
        "all",
        "any",
        "both",
        "each",
        "either",
        "few",
        "half",
        "many",
        "most",
        "much",
        "neither",
        "none",
        "several",
        "some",
    }
)
_MEASURES = frozenset(
    {"one", "%", "percent", "lot", "majority", "couple", "portion", "series", "variety", "kind", "sort"}
)
NOMINAL = frozenset({"NOUN", "PROPN", "PRON", "NUM"})


def argument_phrase(words: list[Word], head: Word) -> Phrase:
    """Give the head with what modifies it from the left ("a large enough comet") and its label ("Room 2")."""
    first = head
    while first.pos != "VERB" or first is not head:
        modifiers = [child for child in first.children if child.index < first.index and child.dep in _NOUN_MODIFIERS]
        if not modifiers:
            break
        first = modifiers[0]
    last = head
    for child in head.children:
        is_label = child.dep == "nummod" or (child.dep == "appos" and len(child.form) == 1 and child.form.isalnum())
        if is_label and child.index == head.index + 1:
            last = child
    if (counted := argument_head(head)) is not head:
        return Phrase(tuple(words[first.index : counted.index + 1]), counted)
    return Phrase(tuple(words[first.index : last.index + 1]), head)


def argument_head(word: Word) -> Word:
    """Give the word itself, or the noun that it counts: "most of the doctors" is about doctors."""
    if word.lower in _PARTITIVES or word.lemma in _MEASURES or word.pos == "NUM":
        for preposition in word.having("prep"):
            for noun in preposition.having("pobj"):
                if preposition.lower == "of" and noun.index > word.index:
                    return noun
    return word


def predicate_phrase(words: list[Word], verb: Word, *, head: Word, path: tuple[Word, ...]) -> Phrase:
    """Give the verb with its auxiliaries, and on along the `path` to the object unless another noun stands between."""
    chain = [verb]  # "does not want to leave" is one predicate.
    while chain[-1].dep in ("xcomp", "acomp") and chain[-1].head:
        chain.append(chain[-1].head)

    def belongs(word: Word) -> bool:
        return word in chain or (word.head in chain and word.dep in _VERB_HELPERS)

    core = start = min(verb.index, head.index)
    while start > 0 and belongs(words[start - 1]):
        start -= 1
    while start < core and words[start].dep == "advmod":
        start += 1
    end = max(verb.index, head.index)
    while end + 1 < len(words) and words[end + 1].head is verb and words[end + 1].dep in ("prt", "neg"):
        end += 1
    for step in path:
        passed = argument_phrase(words, step).words
        if any(word.pos in NOMINAL for word in words[end + 1 : passed[0].index]):
            break
        end = max(end, passed[-1].index)
    return Phrase(tuple(words[start : end + 1]), head)


def is_pronoun(word: Word) -> bool:
    return word.pos == "PRON" or word.tag in ("PRP", "PRP$", "DT", "WDT", "WP", "EX")


def content_words(phrase: Phrase) -> frozenset[str]:
    """Collect what identifies an argument: its lemmas, without determiners and quantifiers."""
    return frozenset(
        _singular(word)
        for word in phrase.words
        if word is phrase.head
        or not (is_pronoun(word) or word.pos in ("PUNCT", "PART", "ADP", "ADV") or word.lower in _PARTITIVES)
    )


def head_key(phrase: Phrase) -> str:
    return _singular(phrase.head)


def _singular(word: Word) -> str:
    # The tagger takes a capitalised plural for a name and leaves it whole, so the final s goes from every word.
    return word.lemma.removesuffix("s") or word.lemma
