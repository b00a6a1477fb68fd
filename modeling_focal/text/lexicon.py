"""The closed word classes of English, and a stem that does not depend on the tagger."""

from .words import Word, word_set

COPULAS = word_set("am is are was were 'm 're")
HELPERS = word_set("do does did can cannot ca could will wo would shall should may might must")
NEGATIONS = word_set("not n't never")
DETERMINERS = word_set("the a an all every each any some no most many several both this these those")
POSSESSIVES = word_set("my your his her its our their")
SUBJECT_PRONOUNS = word_set("i you he she it we they")
OBJECT_PRONOUNS = word_set("me you him her it us them himself herself itself themselves")
INDEFINITES = word_set("someone somebody something anyone anybody anything")
UNIVERSALS = word_set("everyone everybody everything nobody nothing")
EMPTY_NOUNS = word_set("thing things person persons people one ones individual individuals")  # As in "red things".
PREPOSITIONS = word_set(
    "about above across after against along among around at before behind below beside between by during for from in "
    "inside into near of off on onto outside over since than through to toward towards under until upon with without"
)
ADVERBS = word_set(
    "also always often usually sometimes still already just very much too quite rather really now today tonight "
    "yesterday tomorrow however therefore thus hence so indeed moreover meanwhile here soon more less"
)
CLOSED = frozenset().union(
    *(COPULAS, HELPERS, NEGATIONS, DETERMINERS, POSSESSIVES, SUBJECT_PRONOUNS, OBJECT_PRONOUNS, INDEFINITES),
    *(UNIVERSALS, PREPOSITIONS, ADVERBS),
    word_set(
        "and or but nor either neither if then unless when whenever only provided because although though while as "
        "that which who whom whose what where why how whether there be been being none up down out away back"
    ),
)

_IRREGULAR = {"people": "person", "has": "have", "had": "have"}


def is_open(word: Word) -> bool:
    """Say whether a word could be a noun, a lexical verb or an adjective."""
    is_name = word.form.istitle() and word.pos == "PROPN"  # "May", "Will"
    return word.form.replace("-", "").isalnum() and (word.lower not in CLOSED or is_name)


def looks_plural(word: Word) -> bool:
    """Say whether a word has the form of a plural noun, which is also that of a verb in the third person."""
    is_irregular = word.lower == "people" or (word.tag == "NNS" and word.lemma != word.lower)
    return is_irregular or (word.lower.endswith("s") and not word.lower.endswith(("ss", "us", "is")))


def stem(word: Word) -> str:
    """Give one key to a word's singular and plural, and to a verb's tenses, also if the word is made up.

    It need not be a word: "bus" and "buses" both give "bu". A name and a past participle stay as they are.
    """
    if word.tag == "NNP":
        return word.lower
    text = _IRREGULAR.get(word.lower) or (word.lemma if word.tag in ("NNS", "VBD", "VBG") else word.lower)
    text = text.removesuffix("s")
    if text.endswith(("se", "xe", "ze", "che", "she", "oe")):
        text = text[:-1]
    return (text[:-2] + "y" if text.endswith("ie") else text.rstrip("s")) or word.lower
