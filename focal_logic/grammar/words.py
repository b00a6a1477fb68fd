"""The open word classes, and coordination. A reading that goes against the tagger costs 1."""

from collections.abc import Callable, Iterator
from typing import Any

from ..lexicon import adjectives
from ..lexicon.closed import FUNCTION_WORDS, NUMBERS, ORDINALS, PREPOSITIONS, WEEKDAYS, listed
from ..lexicon.guarded import GUARDED
from ..lexicon.nouns import FEMALE, MALE, PEOPLE, SAME_IN_THE_PLURAL
from ..text.tagging import Word
from .engine import word

Readings = Iterator[tuple[Any, float]]
_FAMILIAR = listed("mum mom dad grandma grandpa granny")  # With a capital they are names.
_TAGS = {"base": ("VB", "VBP"), "s": ("VBZ",), "past": ("VBD", "VBN"), "ing": ("VBG",)}


@word("noun")
def _noun(it: Word) -> Readings:
    """Give the singular, and whether the word is a plural."""
    is_capital = it.text[0].isupper() and not it.is_first
    if len(it.text) == 1:  # As in "All A are B".
        if it.text.isupper() and it.text != "I" and not it.is_first:
            yield from (((it.low, is_plural), 0.3) for is_plural in (False, True))
    elif is_capital and it.low in MALE | FEMALE and it.low not in PEOPLE:
        return
    elif it.is_opaque and (it.is_noun or is_capital or any(form == "ing" for _, form in it.verbs)):
        cost = (not it.tag.startswith("NN") and it.is_known) + 0.3 * is_capital
        yield (it.stem, it.stem != it.low), cost
        if it.low in SAME_IN_THE_PLURAL:
            yield (it.stem, True), cost


@word("adjective")
def _adjective(it: Word) -> Readings:
    """Participles count too, so that "is cancelled" and "is closed" have one reading each."""
    is_participle = any(form == "past" and verb != it.low for verb, form in it.verbs)
    if it.is_opaque and (it.is_adjective or is_participle) and len(it.low) > 1:
        fits = it.tag in ("JJ", "VBN", "VBD") or it.low in adjectives.KNOWN or not it.is_known
        if it.is_first or it.text.islower() or it.low.endswith(("an", "ish", "ese", "ch", "ek", "day")):
            yield it.low, 0 if fits else 1


@word("adverb")
def _adverb(it: Word) -> Readings:
    if it.is_opaque and it.is_adverb:
        yield it.low, 0 if it.tag == "RB" else 0.6


@word("preposition")
def _preposition(it: Word) -> Readings:
    if it.low in PREPOSITIONS:
        yield it.low, 0


@word("capital")
def _capital(it: Word) -> Readings:
    """A word of a name. At the start of a sentence, its capital says nothing."""
    if not it.text[0].isupper() or (it.low in FUNCTION_WORDS and it.text not in ("A", "Will", "May")):
        return
    if it.low in _FAMILIAR:
        yield it.text, 0
    elif not it.is_first:
        if it.low not in GUARDED:
            yield it.text, 0
    elif len(it.text) == 1 or it.text in ("Will", "May") or it.low in MALE | FEMALE:
        yield it.text, 0
    elif it.is_opaque and not it.is_adverb:
        is_plural = it.stem != it.low and it.is_known
        yield it.text, 0 if it.tag == "NNP" and not is_plural else 0.02 if not it.is_known else 1.2


@word("letter")
def _letter(it: Word) -> Readings:
    if len(it.text) == 1 and it.text.isupper() and it.text != "I":
        yield it.low, 0


@word("number")
def _number(it: Word) -> Readings:
    if it.low in NUMBERS or (it.low.isascii() and it.low.isdigit() and len(it.low) < 5):
        yield NUMBERS.get(it.low) or int(it.low), 0


@word("ordinal")
def _ordinal(it: Word) -> Readings:
    digits = it.low[:-2]
    if it.low in ORDINALS or (digits.isascii() and digits.isdigit() and it.low[-2:] in ("st", "nd", "rd", "th")):
        yield ORDINALS.get(it.low) or int(digits[:4]), 0


@word("weekday")
def _weekday(it: Word) -> Readings:
    if it.low in WEEKDAYS:
        yield WEEKDAYS[it.low], 0


@word("comparative")
def _comparative(it: Word) -> Readings:
    if it.grade and not it.low.endswith("st"):
        yield it.grade, 0


@word("superlative")
def _superlative(it: Word) -> Readings:
    if it.grade and it.low.endswith("st"):
        yield it.grade, 0


def _verbs(wanted: str, tags: tuple[str, ...]) -> Callable[[Word], Readings]:
    def read(it: Word) -> Readings:
        """Guarded verbs count too. A rule that makes a leaf of one has to refuse it."""
        for verb, form in it.verbs if it.is_first or it.text.islower() else ():
            if form == wanted:
                is_rarer = form == "base" and it.verbs[0][0] != verb  # "Saw" and "found" as verbs of their own.
                yield verb, (0 if it.tag in tags else 0.5 if it.tag.startswith("VB") else 1) + 0.6 * is_rarer

    return read


for _form, _tags in _TAGS.items():
    word(f"verb_{_form}")(_verbs(_form, _tags))
