"""Which steps an option gets."""

import logging
import random
from itertools import pairwise

import networkx
import pytest

from modeling_focal import graph_spec
from modeling_focal.graphs.v2 import chain_steps as steps_module
from modeling_focal.graphs.v2.paths import onward_moves
from modeling_focal.graphs.walks import KINDS
from modeling_focal.text.parsing import load_parser


def walks(context, options, question="", **settings):
    spec = graph_spec("facts", 2)
    parsed = load_parser("en_core_web_sm", entities=False).parse([context, question, *options], spec.repairs)
    built = spec.builder(chains=True, **settings).build(parsed[context], parsed[question], [parsed[o] for o in options])
    return [graph.walks for graph in built]


def sentences(context, found, kinds=KINDS):
    used = [step.sentence for step in found.steps if step.sentence and KINDS[step.kind] in kinds]
    return {context[start:end] for _, start, end in used}


@pytest.mark.parametrize(
    ("proof", "others", "option"),
    [
        (["Ann is older than Bo.", "Cy is younger than Bo."], ["Bo owns a kite."], "Ann is older than Cy."),
        (["Max is a blorpus.", "Blorpuses are zants.", "No zant is calm."], ["Rex is a snerk."], "Max is not calm."),
        (["Kim is red.", "Kim is cold.", "Red, cold things are round."], ["Bo is cold."], "Kim is round."),
        (["Bo likes the cat.", "If something likes the cat, the dog is big."], ["Bo is red."], "The dog is big."),
        (["Kim is a tall baker.", "All bakers are poets."], [], "Kim is a poet."),
        (["Kim is red.", "Kim is cold."], ["Bo is red."], "Kim is red and cold."),
        (["If Ann is late, Bo is sad.", "If Bo is sad, Cy is calm."], [], "If Ann is late, Cy is calm."),
        (["Ida met her son Emil.", "Emil's wife, Vera, sang."], [], "Vera is the aunt of Ida."),
        (["They are tired.", "Tired people are calm."], ["Tomas and Lena sang."], "Lena is calm."),
    ],
)
def test_the_steps_are_those_of_the_sentences_that_bear_on_the_claim(proof, others, option):
    context = " ".join([*others, *proof])
    assert sentences(context, walks(context, [option, "No"])[0]) == set(proof)


@pytest.mark.parametrize(
    "context",
    [
        "Kim is red. Bo is cold. Red, cold things are round.",
        "Bo said that Kim is round.",
        "Is Kim round?",
        "If Kim is round, Bo is glad.",
        "Kim is round or Bo is glad.",
    ],
)
def test_what_is_not_asserted_or_not_met_gives_no_step(context):
    assert walks(context, ["Kim is round.", "No"])[0].steps == []


@pytest.mark.parametrize(
    "question",
    ["True or false? Kim is round.", "Kim is round. Is that so?", "Is Kim round?", "Is it true that Kim is round?"],
)
def test_options_that_state_nothing_judge_the_questions_claim_which_is_no_premise(question):
    context = "Kim is red. Red things are round."
    yes, no = walks(context, ["Yes", "No"], question)
    assert yes == no and yes.claim.is_verdict
    assert {step.sentence.part for step in yes.steps} == {0}
    assert sentences(context, yes) == {"Kim is red.", "Red things are round."}


def test_shuffling_moves_the_steps_too():
    context = " ".join(f"If Ann is {a}, Ann is {b}." for a, b in pairwise(["red", "big", "old", "sad", "wet", "calm"]))
    whole, shuffled = (
        walks(f"Ann is red. {context}", ["Ann is calm.", "No"], shuffle_edges=s)[0] for s in (False, True)
    )
    assert len(whole.steps) == 11
    assert {(step.sources, step.target) for step in shuffled.steps} != {(s.sources, s.target) for s in whole.steps}


def test_past_the_limits_the_nearest_steps_and_the_first_things_stay_with_a_warning(monkeypatch, caplog):
    monkeypatch.setattr(logging.getLogger("transformers"), "propagate", True)
    context = "Ann is red. Bo is red. Cy is red. If someone is red, the dog is big."
    assert len(sentences(context, walks(context, ["The dog is big.", "No"])[0], ["given"])) == 3
    monkeypatch.setattr(steps_module, "MAX_COPIES", 2)
    assert sentences(context, walks(context, ["The dog is big.", "No"])[0], ["given"]) == {"Ann is red.", "Bo is red."}
    monkeypatch.setattr(steps_module, "MAX_STEPS", 3)
    assert 0 < len(walks(context, ["The dog is big.", "No"])[0].steps) <= 3
    assert "more than 2 things" in caplog.text and "more than 3 steps" in caplog.text


@pytest.mark.parametrize("seed", range(60))
def test_onward_moves_allow_every_simple_path_and_in_a_tree_nothing_else(seed):
    generator = random.Random(seed)
    graph = networkx.random_labeled_tree(9, seed=seed)
    graph.add_edges_from(generator.sample(range(9), 2) for _ in range(seed % 4))
    graph.add_edge(3, 3)
    graph.add_edge(20, 21)
    is_onward = onward_moves(graph.adj, 0, 8)
    needed = {move for path in networkx.all_simple_paths(graph, 0, 8) for move in pairwise(path)}
    allowed = {(a, b) for a in graph for b in graph[a] if is_onward(a, b)}
    assert needed <= allowed if seed % 4 else needed == allowed
    assert not any(onward_moves(graph.adj, 0, 21)(a, b) for a, b in graph.edges)
