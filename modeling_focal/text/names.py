"""Corrections around people's names, which the tagger often takes for other words: "Molly" for an adverb."""

from collections.abc import Sequence
from typing import Any

from .lexicon import CLOSED, POSSESSIVES
from .parse_corrections import attach
from .words import Word

_KNOWN_NAME = "john"  # One that the parser has surely seen.
_MOST_MODIFIERS = 2  # As in "her two older sisters".
_ALSO_NAMES = ("May", "Will")
_OPENERS = ("let", "please", "kindly", "go", "come", "try", "help")


def likely_names(forms: Sequence[str]) -> set[str]:
    """Collect a text's names of one word: those capitalised inside a sentence, and those that own something."""
    padded, names = [".", *forms, "", ""], set()
    for before, form, after, third in zip(padded, forms, padded[2:], padded[3:], strict=False):
        if not (form.istitle() and form.isalpha() and form[1:] and (form.lower() not in CLOSED or form in _ALSO_NAMES)):
            continue
        is_inside = (before.islower() or before == ",") and before not in ("a", "an", "the") and not after.istitle()
        # "MOLLY and her son", "MOLLY told her son"
        has_gender = before == "." and third in ("his", "her") and after.islower() and not form.endswith("s")
        is_subject = has_gender and (after == "and" or after not in CLOSED) and form.lower() not in _OPENERS
        is_subject = is_subject or (form in _ALSO_NAMES and after in ("is", "was", "has", "does"))
        if is_inside or is_subject or (after == "'s" and form.lower() not in _OPENERS):
            names.add(form)
    return names


def show_names_as_known(doc: Any) -> None:
    """Give each likely name the normal form of a common one, which is all that the tagger knows of a word."""
    names = likely_names([token.text for token in doc])
    for token in doc:
        if token.text in names:
            token.norm_ = _KNOWN_NAME


def retag_names(words: list[Word]) -> None:
    """Tag each likely name as a name, unless it describes the noun after it."""
    names = likely_names([word.form for word in words])
    personal = {word.sentence for word in words if word.lower in ("his", "her")}
    for word in words:
        if (word.form in names and word.pos != "PROPN" and word.dep != "amod") or _is_bare_subject(word, personal):
            word.pos, word.tag, word.lemma = "PROPN", "NNP", word.lower


def _is_bare_subject(word: Word, personal: set[int]) -> bool:
    """Say whether a capitalised subject stands alone, and is no noun or else is in a sentence with "his" or "her"."""
    is_alone = word.dep == "nsubj" and word.form.istitle() and word.lower not in CLOSED and not word.children
    return is_alone and (word.pos in ("ADJ", "ADV") or (word.tag == "NN" and word.sentence in personal))


def possessor_before(words: list[Word], noun: Word) -> Word | None:
    """Find the "her" of "her older sister", or the "Ann" of "Ann's sister", by the order of the words alone."""
    for word in reversed(words[max(noun.index - _MOST_MODIFIERS - 1, 0) : noun.index]):
        if word.lower in POSSESSIVES:
            return word
        if word.lower == "'s" and word.index and words[word.index - 1].pos in ("PROPN", "NOUN"):
            return words[word.index - 1]
        if not word.form.islower() or word.lower in CLOSED or word.pos not in ("ADJ", "NUM", "NOUN"):
            return None
    return None


def name_after(words: list[Word], noun: Word) -> Word | None:
    """Find the "Emil" of "son Emil" and "son, Emil,". Of a name of several words it gives the last."""
    ahead = [word for word in words[noun.index + 1 : noun.index + 6] if word.sentence == noun.sentence]
    has_comma = bool(ahead) and ahead[0].form == ","
    name, rest = None, ahead[has_comma:]
    while rest and rest[0].pos == "PROPN" and rest[0].form[0].isupper() and (name is None or name.head is rest[0]):
        name, rest = rest[0], rest[1:]
    if name and has_comma and rest and (rest[0].lower == "'s" or (name.dep == "nsubj" and rest[0].form != ",")):
        return None  # "With her son, Ann left."
    return name


def reattach_titles(words: list[Word]) -> None:
    """Make "son" the head of "her son Emil", and Emil its name. The parser often makes one long name of it."""
    for noun in words:
        name = noun.head
        if noun.dep not in ("compound", "nmod") or not noun.form.islower() or name is None or name.head is None:
            continue
        if name is name_after(words, noun) and (owner := possessor_before(words, noun)):
            attach(noun, name.head, name.dep)
            for child in [child for child in name.children if child.index < noun.index or child.dep in ("conj", "cc")]:
                attach(child, noun, child.dep)
            attach(name, noun, "appos")
            attach(owner, noun, "poss")
            noun.pos, noun.tag = "NOUN", "NNS" if noun.tag in ("NNS", "NNPS") else "NN"
