"""Focal Reasoner's ablation switches and other settings."""

from collections import Counter
from dataclasses import replace

import pytest
import torch
from torch.testing import assert_close
from transformers import RobertaConfig

from data_collators import featurize
from modeling_focal import FocalReasonerConfig, FocalReasonerForMultipleChoice
from modeling_focal.graphs.v1.supergraph import RELATIONS
from tests.samples import CLERK, FERRY, HEIGHTS, NO_FACTS, batch_of, build, reordered

SWITCHES = [
    {"use_global_node": False},
    {"use_same_edges": False},
    {"use_coref_edges": False},
    {"use_edge_types": False},
    {"option_interaction": "none"},
    {"option_interaction": "concat"},
    {"graph_units": "entities"},
    {"graph_units": "roles"},
    {"shuffle_edges": True},
    {"num_graph_layers": 1},
    {"reach_hops": 4},
    {"regulariser_weight": 0.0},
    {"regulariser_reduction": "sum"},
    {"answer_weight": 2.0},
]


def uniform(model):
    """Weights that depend on a parameter's name alone and are equal for all relations, so that two models differ
    only by their switch, not by their random start."""
    for name, parameter in model.head.named_parameters():
        generator = torch.Generator().manual_seed(sum(name.encode()))
        per_relation = ".layers." in name
        values = torch.randn(parameter.shape[per_relation:], generator=generator) * 0.3
        parameter.data.copy_(values.expand_as(parameter))
    return model


@pytest.mark.parametrize("switch", SWITCHES, ids=str)
def test_each_switch_changes_the_loss(bert, switch):
    losses = []
    for settings in ({}, switch):
        model, processor = build(bert, **settings)
        losses.append(uniform(model)(**batch_of(processor, HEIGHTS, FERRY)).loss.item())
    assert abs(losses[0] - losses[1]) > 1e-4


@pytest.mark.parametrize("switch", SWITCHES, ids=str)
def test_no_switch_leaves_a_parameter_out_even_without_facts(bert, switch):
    model, processor = build(bert, **switch)
    model(**batch_of(processor, replace(NO_FACTS, options=["Red", "Blue", "Green", "Pink"]))).loss.backward()
    assert [name for name, p in model.named_parameters() if p.grad is None or not p.grad.isfinite().all()] == []


@pytest.mark.parametrize("relation", ["same", "coref"])
@pytest.mark.parametrize("hops", [0, 2])
def test_an_edge_switch_equals_deleting_those_edges(bert, relation, hops):
    full, processor = build(bert, reach_hops=hops)
    ablated, _ = build(bert, reach_hops=hops, **{f"use_{relation}_edges": False})
    batch = batch_of(processor, HEIGHTS)
    expected = uniform(ablated)(**batch).logits
    for name in ("node_edges", "supernode_edges"):
        deleted = batch[name][..., 2] == RELATIONS.index(relation)
        assert deleted.any()
        batch[name][deleted] = -1
    assert_close(uniform(full)(**batch).logits, expected)


def test_the_model_sees_the_negation_flag(bert):
    model, processor = build(bert)
    batch = batch_of(processor, HEIGHTS)
    cleared = batch | {"node_types": torch.zeros_like(batch["node_types"])}
    assert not torch.allclose(model(**batch).logits, model(**cleared).logits, atol=1e-5)


def test_without_interaction_a_separate_option_ignores_its_rivals(bert):
    changed = replace(HEIGHTS, options=[*HEIGHTS.options[:3], "The ferry is late."])
    for interaction, is_independent in (("none", True), ("mean", False)):
        model, processor = build(bert, option_interaction=interaction)
        logits = model(**batch_of(processor, HEIGHTS, changed)).logits
        assert torch.allclose(logits[0, :3], logits[1, :3], atol=1e-5) == is_independent


def test_shuffling_keeps_each_relations_count_and_is_seeded_by_the_question(bert):
    plain, shuffled = (build(bert, shuffle_edges=flag)[1] for flag in (False, True))
    real, drawn = batch_of(plain, HEIGHTS), batch_of(shuffled, HEIGHTS)
    again = batch_of(shuffled, reordered(HEIGHTS, [3, 2, 1, 0]))
    for name in ("node_edges", "supernode_edges"):
        assert Counter(real[name][..., 2].flatten().tolist()) == Counter(drawn[name][..., 2].flatten().tolist())
        assert not torch.equal(real[name], drawn[name])
        assert torch.equal(again[name].flip(1), drawn[name])


def test_concat_refuses_other_option_counts_when_featurizing_and_in_forward(bert):
    model, processor = build(bert, option_interaction="concat")
    with pytest.raises(ValueError, match="'clerk' has 2 options.*option_interaction=mean"):
        featurize([HEIGHTS, CLERK], processor)
    with pytest.raises(ValueError, match="exactly 4 options"):
        model(**batch_of(build(bert)[1], HEIGHTS, CLERK))


@pytest.mark.parametrize(
    ("settings", "error", "message"),
    [
        ({"option_interaction": "sum"}, ValueError, "mean, concat, none"),
        ({"num_graph_layers": 0}, ValueError, "1 or more"),
        ({"reach_hops": -1}, ValueError, "0 or more"),
        ({"reach_hops": 2.5}, ValueError, "whole number"),
        ({"use_globalnode": False}, TypeError, "no field use_globalnode"),
        ({"graph_version": 99}, ValueError, "Upgrade"),
    ],
)
def test_a_wrong_setting_is_refused(bert, settings, error, message):
    with pytest.raises(error, match=message):
        build(bert, **settings)


def test_the_largest_recipe_stays_within_the_papers_414m_parameters():
    large = RobertaConfig(
        hidden_size=1024, num_hidden_layers=24, num_attention_heads=16, intermediate_size=4096, vocab_size=50265
    )
    with torch.device("meta"):
        config = FocalReasonerConfig(encoder_config=large, option_interaction="concat", num_graph_layers=3)
        count = FocalReasonerForMultipleChoice(config).num_parameters()
    assert 355e6 < count <= 414e6


def test_a_fusion_that_starts_at_zero_learns_and_is_not_zeroed_again_on_loading(bert, tmp_path):
    model = FocalReasonerForMultipleChoice.from_encoder_pretrained(bert, fusion_starts_at_zero=True)
    weight = model.head.fusion.output.weight
    assert not weight.any()
    model(**batch_of(build(bert)[1], HEIGHTS)).loss.backward()
    weight.data -= weight.grad
    model.save_pretrained(tmp_path)
    assert weight.any() and type(model).from_pretrained(tmp_path).head.fusion.output.weight.equal(weight)
