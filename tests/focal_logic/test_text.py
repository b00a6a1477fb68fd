import pytest

from focal_logic.text.sentences import find_sentences
from focal_logic.text.tagging import load_tagger
from focal_logic.text.tokens import tokenise


@pytest.mark.parametrize(
    "sentences, between",
    [
        (["Dr. Smith lives in the U.S. and is rich.", "John F. Kennedy is not."], " "),
        (["A is taller than B.", "B is taller than C."], " "),
        (["It costs 3.50 today.", "Is it cheap?"], "  "),
        (["tom is tall", "sue is short"], "\n"),
        (["Rule 2: all cards are red", "this card is big"], "\n"),
        (["Tom is tall", "Sue is short"], "\r\n"),
        (["If Tom is tall,\nthen Sue is taller than\nRaj.", "Raj is short."], "\n"),
        (["Ann sings", "Bob dances"], "\n- "),
        (["Ann sings.", "Bob dances."], "\n2) "),
        (["Is one true?", "(a) Ann sings or (b) Bob dances"], " "),
    ],
)
def test_sentences_are_found_as_people_type_them(sentences, between):
    text = between.join(sentences)
    assert [text[start:end] for start, end in find_sentences(text)] == sentences


def test_contractions_and_symbols_are_written_out():
    assert " ".join(tokenise("She won’t, can't & doesn't -> Ann's second-best.")) == (
        "She will not , can not and does not implies Ann 's second best"
    )


@pytest.mark.parametrize(
    "plural, singular",
    [
        ("mice", "mouse"),
        ("wumpuses", "wumpus"),
        ("horses", "horse"),
        ("boxes", "box"),
        ("movies", "movie"),
        ("spies", "spy"),
    ],
)
def test_a_plural_and_its_singular_share_a_stem(plural, singular):
    inflection = load_tagger("en_core_web_sm").inflection
    assert inflection.singular(plural) == inflection.singular(singular) == singular


@pytest.mark.parametrize(
    "forms",
    ["sing sings sang singing", "hope hopes hoped hoping", "stop stops stopped stopping", "fly flies flew flying"],
)
def test_the_forms_of_a_verb_share_a_base(forms):
    inflection = load_tagger("en_core_web_sm").inflection
    assert {inflection.verbs_of(form)[0][0] for form in forms.split()} == {forms.split()[0]}
