"""Coreference, and the supergraph that is built on facts and coreference."""

from collections import defaultdict

import pytest
import spacy

from modeling_focal.graphs.v1.coreference import Discourse
from modeling_focal.graphs.v1.supergraph import RELATIONS, SupergraphBuilder
from modeling_focal.text.parsing import load_parser
from modeling_focal.text.repairs import REPAIRS_1
from tests.samples import build


def clusters(parsed):
    found = defaultdict(list)
    for reference in Discourse().read(parsed):
        found[reference.entity].append(parsed.text[reference.phrase.start : reference.phrase.end])
    return [cluster for cluster in found.values() if len(cluster) > 1]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Mr. Hill met Mrs. Stone. She thanked him.", [["Mr. Hill", "him"], ["Mrs. Stone", "She"]]),
        ("The doctors bought a car. They like it.", [["The doctors", "They"], ["a car", "it"]]),
        ("Ann hurt herself. Then Bob called her.", [["Ann", "herself", "her"]]),
        ("Tom saw him.", []),
        ("Tom lost his keys.", [["Tom", "his"]]),
        ("Ada Byron wrote a book. Byron sold it.", [["Ada Byron", "Byron"], ["a book", "it"]]),
        ("The plan failed. It is clear that nobody cared.", []),
        ("m : i like you . f : you amuse me .", [["i", "you"], ["you", "me"]]),
        ("Moralist: I blame you. Host: You are wrong, and I am right.", [["I", "You"], ["you", "I"]]),
    ],
)
def test_coreference(parse, text, expected):
    assert clusters(parse(text)) == expected


@pytest.fixture
def graph_of(parse):
    def make(context, option="", question=""):
        texts = (context, question, option)
        graph = next(SupergraphBuilder().build(parse(context), parse(question), [parse(option)]))
        return graph, [texts[node.part][node.start : node.end] for node in graph.nodes]

    return make


def pairs(edges, relation):
    return {(source, target) for source, target, kind in edges if RELATIONS[kind] == relation}


def both_ways(*links):
    return {*links, *(link[::-1] for link in links)}


def test_one_fact_is_a_levi_graph_under_the_global_node(graph_of):
    graph, names = graph_of("Earth is a planet.")
    assert names == ["Earth", "is", "a planet"]
    assert graph.supernodes == [(0, 1, 2)]
    assert {name: found for name in RELATIONS if (found := pairs(graph.node_edges, name))} == {
        "default-in": {(0, 1)},
        "default-out": {(1, 2)},
        "reverse-in": {(1, 0)},
        "reverse-out": {(2, 1)},
        "self": {(0, 0), (1, 1), (2, 2)},
    }
    assert pairs(graph.supernode_edges, "aggregate") == both_ways((0, 1))
    assert pairs(graph.supernode_edges, "self") == {(0, 0), (1, 1)}


def test_the_papers_first_example_links_through_li_qian_and_sun_not_xiao(graph_of):
    graph, names = graph_of(
        "Xiao Wang is taller than Xiao Li, Xiao Zhao is taller than Xiao Qian, Xiao Li is shorter than Xiao Sun, and "
        "Xiao Sun is shorter than Xiao Qian."
    )
    assert [[names[node] for node in fact] for fact in graph.supernodes] == [
        ["Xiao Wang", "is taller than", "Xiao Li"],
        ["Xiao Zhao", "is taller than", "Xiao Qian"],
        ["Xiao Li", "is shorter than", "Xiao Sun"],
        ["Xiao Sun", "is shorter than", "Xiao Qian"],
    ]
    assert pairs(graph.supernode_edges, "same") == both_ways((1, 3), (2, 4), (3, 4))
    assert pairs(graph.node_edges, "same") == both_ways((2, 6), (5, 11), (8, 9))
    assert not pairs(graph.supernode_edges, "coref")


def test_a_chain_and_a_fork_have_different_graphs(graph_of):
    chain, _ = graph_of("Ann is taller than Bob. Bob is taller than Carl.")
    fork, _ = graph_of("Ann is taller than Bob. Carl is taller than Bob.")
    assert pairs(chain.node_edges, "same") == both_ways((2, 3))
    assert pairs(fork.node_edges, "same") == both_ways((2, 5))


@pytest.mark.parametrize(
    ("text", "is_same"),
    [
        ("A large comet hit Mars. The comet was cold.", True),
        ("The doctors are tired. Every doctor is busy.", True),
        ("The red box holds keys. The blue box is empty.", False),
        ("Room 1 is warm. Room 2 is cold.", False),
        ("It is red. It is old.", False),
    ],
)
def test_what_counts_as_the_same_argument(graph_of, text, is_same):
    assert bool(pairs(graph_of(text)[0].supernode_edges, "same")) == is_same


def test_facts_and_links_reach_across_context_question_and_option(graph_of):
    graph, names = graph_of("m : i lost the key .", question="Who found the key?", option="f : you lost it .")
    assert [graph.nodes[subject].part for subject, _, _ in graph.supernodes] == [0, 1, 2]
    linked = {(names[a], names[b]) for a, b in pairs(graph.node_edges, "coref")}
    assert linked == both_ways(("i", "you"), ("the key", "it"))


def test_edges_grow_linearly_when_one_noun_is_repeated(graph_of):
    small, large = (len(graph_of("The cat sleeps. " * count)[0].node_edges) for count in (100, 200))
    assert large < 2.5 * small


@spacy.Language.component("first_and_last_word_corefer")
def first_and_last_word_corefer(doc):
    if len(doc) > 2:
        doc.spans["coref_clusters_1"] = [doc[:1], doc[-2:-1]]
    return doc


def test_a_pipelines_own_clusters_replace_the_rules(bert, tmp_path):
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("first_and_last_word_corefer")
    nlp.to_disk(tmp_path)
    text = "Ann lost her keys. Bob found a pilot."
    assert clusters(load_parser(str(tmp_path), entities=False).parse([text], REPAIRS_1)[text]) == [["Ann", "pilot"]]

    model, processor = build(bert, spacy_model=str(tmp_path))
    edges = processor(context=text, options=["Yes", "No"])["node_edges"][0][0].tolist()
    assert model.config.coref_source == "spacy"
    assert pairs([edge for edge in edges if edge[2] >= 0], "coref") == both_ways((0, 5))
