"""The semantic role labeller, its graph, and the benchmark's way of scoring it."""

from itertools import pairwise

import pytest

from benchmarks.roles import count, read_sentences
from focal_reasoner.explain import explain
from modeling_focal import FocalReasonerConfig, graph_spec, register_graph_builder
from modeling_focal.graphs.semantic_roles.labeller import label_roles
from modeling_focal.text.parsing import load_parser
from tests.golden.corpus import read
from tests.samples import HEIGHTS, build

SPEC = graph_spec("roles", 2)


def parsed(*texts):
    found = load_parser("en_core_web_sm", entities=False).parse(texts, SPEC.repairs)
    return [found[text] for text in texts]


@pytest.mark.parametrize(
    ("text", "verb", "expected"),
    [
        ("Yesterday Kim gave Ali a book.", "gave", "ARGM-TMP Yesterday, ARG0 Kim, ARG2 Ali, ARG1 a book"),
        ("The bridge was built by the army in 1920.", "built", "ARG1 The bridge, ARG0 by the army, ARGM-TMP in 1920"),
        ("Prices increased because it rained.", "increased", "ARG1 Prices, ARGM-CAU because it rained"),
        ("They increased the wages.", "increased", "ARG0 They, ARG1 the wages"),
        ("The council persuaded the owner to sell the land.", "sell", "ARG0 the owner, ARG1 the land"),
        ("The pilot who flew the jet did not land.", "flew", "ARG0 The pilot, R-ARG0 who, ARG1 the jet"),
        ("The report the auditor wrote is in the drawer.", "wrote", "ARG1 The report, ARG0 the auditor"),
        ("The key is in the drawer.", "is", "ARG1 The key, ARG2 in the drawer"),
        ("She told the class that it was easy.", "told", "ARG0 She, ARG2 the class, ARG1 that it was easy"),
        ("Kim will not sing.", "sing", "ARG0 Kim, ARGM-MOD will, ARGM-NEG not"),
        ("The plant no longer makes paper.", "makes", "ARG0 The plant, ARGM-NEG no longer, ARG1 paper"),
        ("The battery lasts longer.", "lasts", "ARG1 The battery, ARGM-TMP longer"),
    ],
)
def test_a_verb_gets_propbanks_roles(text, verb, expected):
    (frame,) = [frame for frame in label_roles(*parsed(text)) if frame.verb.form == verb]
    assert ", ".join(f"{role} {text[phrase.start : phrase.end]}" for role, phrase in frame.arguments) == expected


def test_no_argument_overlaps_another_or_its_verb():
    frames = [frame for text in parsed(*(row["context"] for row in read(2, "texts"))) for frame in label_roles(text)]
    assert len(frames) > 300
    for frame in frames:
        places = sorted([frame.verb.index, *(word.index for _, phrase in frame.arguments for word in phrase.words)])
        assert all(a < b for a, b in pairwise(places))
        assert all(phrase.head in phrase.words for _, phrase in frame.arguments)


def test_each_verb_is_a_supernode_whose_edges_name_its_roles():
    texts = ["The bridge was not built by the army in 1920.", "", "The army left."]
    context, question, option = parsed(*texts)
    (graph,) = SPEC.builder().build(context, question, [option])
    names = [texts[node.part][node.start : node.end] for node in graph.nodes] + [None]
    assert [[names[node] for node in group] for group in graph.supernodes] == [
        ["by the army", "built", "The bridge"],
        ["The army", "left", None],
    ]
    edges = {(names[source], SPEC.relations[relation], names[target]) for source, target, relation in graph.node_edges}
    assert edges >= {("in 1920", "ARGM-TMP", "built"), ("built", "reverse-in", "in 1920")}
    assert edges >= {("by the army", "ARG0", "built"), ("by the army", "same", "The army")}
    assert (1, 2, SPEC.relations.index("same")) in graph.supernode_edges
    assert [name for name, node in zip(names, graph.nodes, strict=False) if node.type] == ["built"]


def test_an_explanation_shows_every_role_of_a_verb(bert):
    model, processor = build(bert, graph_units="roles")
    question = {"context": "Kim often sang in the hall in the rain. Run quickly!", "options": HEIGHTS.options}
    (record,) = explain(model, question, processor=processor).records
    sang, run = [unit for unit in record["units"] if unit["option"] is None]
    assert list(sang["roles"]) == ["ARG0", "ARGM-TMP", "predicate", "ARGM-LOC", "ARGM-LOC 2"]
    assert [role["text"] for role in run["roles"].values()] == ["Run", "quickly"]
    assert any(run["removed"])


def test_roles_are_refused_where_they_would_be_ignored():
    with pytest.raises(ValueError, match="use_chains needs graph_units=facts"):
        FocalReasonerConfig(graph_units="roles", use_chains=True)

    facts = graph_spec("facts", 2)
    register_graph_builder("facts-of-my-own", version=2, extends=facts)(facts.builder)

    class Config(FocalReasonerConfig):
        builder = "facts-of-my-own"

    with pytest.raises(ValueError, match="would replace the graph builder 'facts-of-my-own'"):
        Config(graph_units="roles")


def test_the_benchmark_needs_the_role_and_the_head_and_counts_what_is_missed(tmp_path):
    rows = [  # Kim has another role than the labeller's, and the file's second verb is one that it skips.
        "1 Kim _ PROPN _ _ _ _ _ _ _ ARG2 _",
        "2 sold _ VERB _ _ _ _ _ _ sell.01 V _",
        "3 stolen _ VERB _ _ _ _ _ _ steal.01 _ V",
        "4 cars _ NOUN _ _ _ _ _ _ _ ARG1 ARG1",
    ]
    lines = ["# text = Kim sold stolen cars", *(row.replace(" ", "\t") for row in rows)]
    (tmp_path / "up.conllu").write_text("\n".join(lines))
    ((text, gold),) = read_sentences(tmp_path / "up.conllu")
    frames = label_roles(*parsed(text))
    assert count(frames, gold) == {"gold": 3, "found": 2, "right": 1, "words": 3}
    assert count(frames, {}) == {"gold": 0, "extra": 2}
