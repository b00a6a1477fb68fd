"""What graph version 2 reads from a sentence, as `facts` prints it, and the edges that it adds."""

import json

import pytest

from modeling_focal import graph_spec
from modeling_focal.text.parsing import load_parser


@pytest.fixture
def read(command, tmp_path):
    def run(text):
        (tmp_path / "text.txt").write_text(text, encoding="utf-8")
        return json.loads(command("facts", tmp_path / "text.txt"))

    return run


def words(fact):
    roles = [fact[role]["text"] for role in ("subject", "predicate", "object") if fact[role]]
    return "not: " * fact["negated"] + " / ".join(roles)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The rabbit chases the squirrel.", ["The rabbit / chases / the squirrel"]),
        ("Blorps are zants. Each zant is not a snerk.", ["Blorps / are / zants", "not: Each zant / is not / a snerk"]),
        ("The attic had a bed, but no window.", ["The attic / had / a bed", "not: The attic / had / no window"]),
        ("Ann runs faster than Bob.", ["Ann / runs faster than / Bob"]),
        ("People think cats are clever.", ["People / think / are", "People / think / cats", "cats / are / clever"]),
        ("Emil is Nora's son.", ["Emil / son / Nora"]),
        ("The garden tools.", []),
    ],
)
def test_facts(read, text, expected):
    assert list(map(words, read(text)["facts"])) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Nora took her son Emil to the station.", {"Emil / son / her"}),
        ("Emil's sister, Vera, stayed at home.", {"Vera / sister / Emil", "Vera / stayed at / home"}),
        ("Molly and her father-in-law Jon left.", {"Jon / father-in-law / her"}),
        ("Ida has a brother named Jon.", {"Jon / brother / Ida"}),
        ("Ida loves her son. His name is Bo.", {"Bo / son / her"}),
        ("She phoned her two sisters Ana and Eva.", {"Ana / sisters / her", "Eva / sisters / her"}),
        (
            "The cook and the maid are cousins who did not sign the form.",
            {"not: The cook / did not sign / the form", "not: the maid / did not sign / the form"},
        ),
    ],
)
def test_roles_and_shared_clauses(read, text, expected):
    assert expected <= set(map(words, read(text)["facts"]))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Tomas and Lena went sailing. They both enjoyed the trip.", ["Tomas and Lena", "They"]),
        ("The porter greeted the guests. He carries the bags.", ["The porter", "He"]),
        ("In her youth, Ida sang in Oslo.", ["her", "Ida"]),
        ("Jon phoned Bo. Molly told her daughter Vera to wait.", ["Molly", "her"]),
    ],
)
def test_coreference(read, text, expected):
    assert expected in [[text[start:end] for start, end in cluster] for cluster in read(text)["coref"]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("All green, round things are white.", ["green & round => white"]),
        ("Red, cold things are not round.", ["Red & cold => not round"]),
        ("If something chases the cat and it likes the hen then the hen chases the fox.", ["cat & hen => fox"]),
        ("The ferry sails only if the wind drops.", ["sails => drops"]),
        ("Unless the bridge opens, the bus is late.", ["not opens => late"]),
        ("Bo is calm unless Ann is late or Ida is sick.", ["not late & not sick => calm"]),
        ("Whenever the bell rings, the pupils leave.", ["rings => leave"]),
        ("Provided that the tide is low, the path is open.", ["low => open"]),
        ("The lamp works if and only if the fuse is whole.", ["whole => works", "works => whole"]),
        ("If it rains or it snows, the road is wet.", ["rains => wet", "snows => wet"]),
        ("Either the fuse is broken or the bulb is old.", ["not broken => old"]),
        ("No reptile has fur.", ["reptile => not fur"]),
        ("Everyone who owns a boat pays the fee.", ["boat => fee"]),
        ("If the firm raises its prices, many of its customers will switch to a rival.", ["prices => rival"]),
        ("Some poets are sailors. Not all swans are white. Bakers sang. Even if it rains, we walk.", []),
    ],
)
def test_rules(read, text, expected):
    def side(literals):
        return " & ".join("not " * each["negated"] + (each["object"] or each["predicate"])["head"] for each in literals)

    assert [f"{side(rule['conditions'])} => {side(rule['results'])}" for rule in read(text)["rules"]] == expected


def test_quantifiers_and_the_words_that_stand_for_anything(read):
    text = "All cats are sly. Some dogs are big. No fish is dry. Most owls eat mice. Bees are busy. The hen is red."
    assert [fact["quantifier"] for fact in read(text)["facts"]] == ["all", "some", "all", "most", "all", None]
    text = "If something chases the cat and it likes the hen then the hen is big."
    assert [text[start:end] for start, end in read(text)["rules"][0]["variable"]] == ["something", "it"]


def test_a_condition_implies_its_result_and_a_plural_pronoun_is_linked_to_each_member():
    spec, texts = graph_spec("facts", 2), ["Tomas and Lena sang. If they sing, the hall is full.", "", "No"]
    context, asked, option = load_parser("en_core_web_sm", entities=False).parse(texts, spec.repairs).values()
    (graph,) = spec.builder().build(context, asked, [option])
    edges = {(source, target, spec.relations[relation]) for source, target, relation in graph.supernode_edges}
    assert {(3, 4, "implies"), (4, 3, "implied-by"), (1, 3, "coref"), (2, 3, "coref")} <= edges
    assert (1, 2, "coref") not in edges
