"""What `output_attentions` and `output_hidden_states` return of the head, against the equations."""

import pytest
import torch
from torch.testing import assert_close

from tests.modeling_focal.layers.test_equations import slow_equation_1
from tests.samples import CLERK, HEIGHTS, NO_FACTS, batch_of, build

BOTH = {"output_attentions": True, "output_hidden_states": True}


@pytest.mark.parametrize(("level", "name"), [("node", "inside_facts"), ("supernode", "between_facts")])
def test_the_gates_and_states_are_those_of_equation_1(bert, level, name):
    model, processor = build(bert, use_same_edges=False)
    batch, encoder = batch_of(processor, CLERK, HEIGHTS), getattr(model.head.supergraph, name)
    output = model(**batch, **BOTH)
    query, states = output.supernode_states[0][1, 2, 0], [each[1, 2] for each in output[f"{level}_states"]]
    edges = [(a, b, encoder.matrix_of_relation[r]) for a, b, r in batch[f"{level}_edges"][1, 2].tolist()]
    assert model.config.relations.index("same") in batch[f"{level}_edges"][1, 2, :, 2]
    for layer, gates, before, after in zip(
        encoder.layers, output[f"{level}_gates"], states[:-1], states[1:], strict=True
    ):
        u, v, b = layer.source_gate.weight, layer.query_gate.weight, layer.source_gate.bias
        expected = [torch.sigmoid(u[r] @ before[j] + v[r] @ query + b[r]) * (r >= 0) for j, _, r in edges]
        assert_close(gates[1, 2], torch.stack(expected))
        assert_close(after, slow_equation_1(layer, before, query, edges))
        assert gates.requires_grad and not gates[0, 2:].any()  # That question has two options.


def test_the_fusions_attention_is_the_one_that_forward_used(bert):
    model, processor = build(bert)
    batch, fusion, used = batch_of(processor, HEIGHTS, CLERK), model.head.fusion, []
    fusion.output.register_forward_pre_hook(lambda _, inputs: used.append(inputs[0]))
    output = model(**batch, **BOTH)
    values = fusion.value(output.supernode_states[-1]).unflatten(-1, (2, -1))
    attended = torch.einsum("bohtn,bonhd->bothd", output.fusion_attentions, values).flatten(-2)
    is_fused = batch["attention_mask"].bool() & (batch["segment_ids"] % 3 == 0)
    assert_close(attended[is_fused], used[0])
    assert not attended[~is_fused].any()


def test_each_flag_adds_only_its_own_outputs_and_changes_no_score(bert):
    model, processor = build(bert, use_global_node=False, attn_implementation="eager")
    batch = batch_of(processor, HEIGHTS, NO_FACTS)
    usual = model(**batch)
    added = {
        "output_attentions": {"attentions", "node_gates", "supernode_gates", "fusion_attentions"},
        "output_hidden_states": {"hidden_states", "node_states", "supernode_states"},
    }
    for flag, names in added.items():
        output = model(**batch, **{flag: True})
        assert (
            output.keys() - usual.keys() == names | {"token_origins"} <= set(model.config.keys_to_ignore_at_inference)
        )
        assert_close(output.logits, usual.logits)
    assert not model(**batch, **BOTH).fusion_attentions[1].any()  # It has no node to hear.
