"""The nouns and pronouns of a text, with what agreement needs to know about them."""

from dataclasses import dataclass

from ..text.words import ParsedText, Phrase, Word, word_set
from .phrases import argument_phrase

# The kinds that a mention may be. A pronoun agrees with a mention when they have a kind in common.
MALE, FEMALE, THING, PLURAL = "male", "female", "thing", "plural"
PERSON = frozenset({MALE, FEMALE})


THIRD_PERSON = {
    word: frozenset({kind})
    for kind, words in {
        MALE: "he him his himself",
        FEMALE: "she her hers herself",
        THING: "it its itself",
        PLURAL: "they them their theirs themselves",
    }.items()
    for word in words.split()
}
SPEAKER = word_set("i me my mine myself")
LISTENER = word_set("you your yours yourself")
SPEAKERS = word_set("we us our ours ourselves")

_MALE_WORDS = word_set(
    "mr mr. sir lord king prince duke emperor man boy father dad son brother husband uncle nephew grandfather grandson "
    "boyfriend gentleman guy businessman chairman salesman spokesman policeman waiter"
)
_FEMALE_WORDS = word_set(
    "mrs mrs. ms ms. miss madam lady dame queen princess duchess empress woman girl mother mom mum daughter sister "
    "wife aunt niece grandmother granddaughter girlfriend widow actress waitress businesswoman spokeswoman"
)
_PERSON_WORDS = word_set(
    "person child baby kid friend parent student patient president client resident applicant defendant candidate "
    "employee colleague cousin critic judge mayor chef clerk nurse pilot coach boss guest host expert witness suspect "
    "someone somebody anyone anybody everyone everybody individual adult citizen athlete author doctor professor "
    "teacher worker manager owner driver lawyer officer leader member customer consumer researcher writer farmer "
    "player singer director senator governor editor neighbor neighbour partner speaker reader actor visitor"
)
_PERSON_ENDINGS = ("ist", "ian")
_PLACE_AND_BODY_WORDS = word_set(
    "university college school academy institute company corporation inc. ltd. group party council committee "
    "association society club team league church hospital museum theatre theater hotel bank city county state states "
    "kingdom republic island river lake mountain street road avenue park hall house court war army navy award awards "
    "prize festival championship championships cup games times news records department office center centre "
    "january february march july september october november december monday tuesday wednesday thursday friday "
    "saturday sunday"
)
_PLACE_PREPOSITIONS = word_set("in at near across throughout during")
_INDEFINITES = word_set("someone somebody anyone anybody everyone everybody something")


@dataclass(frozen=True, eq=False)
class Mention:
    phrase: Phrase
    kinds: frozenset[str]
    name: tuple[str, ...] = ()  # The words of a proper name.

    @property
    def head(self) -> Word:
        return self.phrase.head


def find_mentions(parsed: ParsedText) -> list[Mention]:
    mentions = []
    for word in parsed.words:
        if word.lower in THIRD_PERSON or word.lower in SPEAKER | LISTENER | SPEAKERS:
            if word.pos == "PRON":
                mentions.append(Mention(Phrase((word,), word), THIRD_PERSON.get(word.lower, frozenset())))
        elif word.dep in ("compound", "amod", "nmod", "npadvmod"):
            continue
        elif word.pos == "PROPN":
            mentions.append(_named(parsed.words, word))
        elif word.pos == "NOUN" or word.lower in _INDEFINITES:
            phrase = argument_phrase(parsed.words, word)
            # A possessor is a mention of its own, so it is no part of this one.
            start = max((inner.index + 1 for inner in phrase.words if inner.dep in ("poss", "case")), default=0)
            own = tuple(inner for inner in phrase.words if inner.index >= min(start, word.index))
            mentions.append(Mention(Phrase(own, phrase.head), noun_kinds(word)))
    return mentions


def _named(words: list[Word], head: Word) -> Mention:
    start = head.index
    while start > 0 and words[start - 1].dep == "compound" and words[start - 1].pos == "PROPN":
        start -= 1
    phrase = Phrase(tuple(words[start : head.index + 1]), head)
    name = tuple(word.lower for word in phrase.words)
    titles = {word.lower for word in head.having("compound", "nmod", "appos")}
    if head.dep == "appos" and head.head:
        titles.add(head.head.lower)
    is_place = head.dep == "pobj" and head.head is not None and head.head.lower in _PLACE_PREPOSITIONS
    if head.tag == "NNPS" and head.having("det"):
        kinds = frozenset({PLURAL})
    elif head.lower in _PLACE_AND_BODY_WORDS or is_place:
        kinds = frozenset({THING})
    elif gender := _gender(titles):
        kinds = gender
    elif head.having("det") or (head.form.isupper() and len(head.form) > 1):
        kinds = frozenset({THING})
    else:
        kinds = PERSON | {THING}
    return Mention(phrase, kinds | _coordinated(head), name)


def noun_kinds(word: Word) -> frozenset[str]:
    """Say what a common noun may be: male, female, a thing or plural."""
    if word.tag == "NNS":
        return frozenset({PLURAL})
    if word.lower in _INDEFINITES - {"something"}:
        return PERSON | {PLURAL}
    is_person = word.lemma in _PERSON_WORDS or (len(word.lemma) > 5 and word.lemma.endswith(_PERSON_ENDINGS))
    return (_gender({word.lemma}) or (PERSON if is_person else frozenset({THING}))) | _coordinated(word)


def _gender(words: set[str]) -> frozenset[str]:
    return frozenset(kind for kind, marks in ((MALE, _MALE_WORDS), (FEMALE, _FEMALE_WORDS)) if words & marks)


def _coordinated(word: Word) -> frozenset[str]:
    """Add the plural kind to the first of "Kim and Ali", which also stands for both."""
    return frozenset({PLURAL}) if word.dep != "conj" and word.having("conj") else frozenset()
