import pytest
import spacy

from modeling_focal.graphs.v1.facts import extract_facts
from modeling_focal.text.parsing import load_parser


def triples(parsed):
    def text(phrase):
        return parsed.text[phrase.start : phrase.end] if phrase else None

    return [
        (text(fact.subject), text(fact.predicate), text(fact.object), *(["negated"] if fact.negated else []))
        for fact in extract_facts(parsed)
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Earth is a planet.", [("Earth", "is", "a planet")]),
        ("It rains.", [("It", "rains", None)]),
        ("Room 1 is larger than Room 2.", [("Room 1", "is larger than", "Room 2")]),
        ("Ann runs faster than Bob.", [("Ann", "runs faster than", "Bob")]),
        ("The dog was bitten by a snake.", [("The dog", "was bitten by", "a snake")]),
        ("The plan depends on the weather.", [("The plan", "depends on", "the weather")]),
        ("Kim is the mother of Ali.", [("Kim", "is", "the mother"), ("Kim", "is the mother of", "Ali")]),
        ("Kim is a pilot who flies jets.", [("Kim", "is", "a pilot"), ("Kim", "flies", "jets")]),
        (
            "Kim persuaded Ali to sell the car that Bo bought.",
            [("Kim", "persuaded", "Ali"), ("Ali", "to sell", "the car"), ("Bo", "bought", "the car")],
        ),
        ("Kim is able to lift the box.", [("Kim", "is able to lift", "the box")]),
        (
            "Kim and Ali bought apples and pears.",
            [(who, "bought", what) for who in ("Kim", "Ali") for what in ("apples", "pears")],
        ),
        (
            "Paris, the capital of France, lies on the Seine.",
            [("Paris", "the capital", "France"), ("Paris", "lies on", "the Seine")],
        ),
        ("In fact, Nina is sick.", [("Nina", "is", "sick")]),
        ("Kim has a full-time job.", [("Kim", "has", "a full-time job")]),
        ("", []),
        ("王比李高。😀", []),
    ],
)
def test_constructions(parse, text, expected):
    assert triples(parse(text)) == expected


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        ("Kim does not want to sell the car.", [True]),
        ("Kim failed to pass the test.", [True]),
        ("Ann never eats meat.", [True]),
        ("Neither Kim nor Ali likes tea.", [True, True]),
        ("Kim does not drink tea or eat cake.", [True, True]),
        ("None of the doctors is a pilot.", [True]),
        ("There is no key in the box.", [True]),
        ("No bird that swims can fly.", [False, True]),
        ("Kim is not only rich but also kind.", [False, False]),
        ("If no cat is not fed, Bo is glad.", [False, False]),
    ],
)
def test_negation(parse, text, flags):
    assert [fact.negated for fact in extract_facts(parse(text))] == flags


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Cats eat fish.The dog eats meat.", [("Cats", "eat", "fish"), ("The dog", "eats", "meat")]),
        ("Cats don' t eat grass.", [("Cats", "don' t eat", "grass", "negated")]),
        ("Ttherefore, the family' s dog is old.", [("the family' s dog", "is", "old")]),
        ("<b>The plan is sound</b>.", [("The plan", "is", "sound")]),
        (
            "m : i did n't buy the car . f : you should buy it .",
            [("i", "did n't buy", "the car", "negated"), ("you", "should buy", "it")],
        ),
        ("  Zoë\tlikes \n\u00a0 tea. ", [("Zoë", "likes", "tea")]),
    ],
)
def test_offsets_point_into_the_benchmarks_rough_text(parse, text, expected):
    assert triples(parse(text)) == expected


def test_the_papers_second_example(parse):
    text = (
        "A large enough comet colliding with Earth could have caused a cloud of dust that enshrouded the planet and "
        "cooled the climate long enough to result in the dinosaurs' demise."
    )
    heads = {(f.subject.head.lower, f.predicate.head.lower, f.object.head.lower) for f in extract_facts(parse(text))}
    assert heads >= {
        ("comet", "colliding", "earth"),
        ("comet", "caused", "cloud"),
        ("cloud", "enshrouded", "planet"),
        ("cloud", "cooled", "climate"),
    }


def test_long_lists_on_both_sides_of_a_verb_give_a_bounded_number_of_facts(parse):
    things = ", ".join(["the cats", "the dogs", "the birds", "the cows", "the pigs", "the goats", "the ducks"])
    facts = extract_facts(parse(f"Today {things} and the rats are chasing {things} and the rats."))
    assert len(facts) == 32


def test_the_remembering_matcher_gives_the_stock_pipelines_annotations():
    texts = [
        "She can't say that it 's hers, nor that they'll have been   there.",
        "That is that: I saw a saw, and he has had to do what we do not. Let's go; there's no one as tall as us.",
    ]
    ours, stock = load_parser("en_core_web_sm", entities=False).nlp, spacy.load("en_core_web_sm")
    for text in texts * 2:
        found, expected = (
            [(t.pos_, t.tag_, t.dep_, t.lemma_, str(t.morph)) for t in nlp(text)] for nlp in (ours, stock)
        )
        assert found == expected
    assert ours.get_pipe("attribute_ruler").matcher.known
