"""DeBERTa v2 and v3 with a position for each token, against stock transformers."""

from dataclasses import replace

import pytest
import torch
from focal_hub.export import export_onnx
from focal_hub.onnx_model import OnnxModel
from torch.testing import assert_close
from transformers import AutoModel

from modeling_focal import PlainEncoderForMultipleChoice
from modeling_focal.architectures.registry import ARCHITECTURES
from tests.samples import CLERK, FERRY, HEIGHTS, batch_of, build, checkpoint_activations, reordered, save_encoder

LONG = replace(HEIGHTS, context=HEIGHTS.context * 3)
VARIANTS = {
    "v3": {},
    "v2": {"conv_kernel_size": 3, "conv_act": "gelu"},
    "own projections": {"share_att_key": False, "position_buckets": -1, "max_relative_positions": 20},
    "beyond the last bucket": {"max_relative_positions": 24},
    "one direction": {"pos_att_type": ["p2c"], "type_vocab_size": 2},
    "absolute": {"relative_attention": False, "position_biased_input": True, "norm_rel_ebd": "none"},
}


@pytest.fixture(scope="module", params=VARIANTS)
def deberta(request, tmp_path_factory):
    return save_encoder("deberta-v2", tmp_path_factory.mktemp("deberta"), **VARIANTS[request.param])


@pytest.mark.parametrize("layout", ["padded", "packed", "unpadded"])
def test_a_row_of_one_option_has_stocks_states_and_gradients(deberta, layout):
    model, processor = build(deberta, PlainEncoderForMultipleChoice, option_encoding="shared", row_layout=layout)
    stock, batch = AutoModel.from_pretrained(deberta), batch_of(processor, LONG, CLERK, FERRY)
    ids, real, segments = (batch[name][:, :1] for name in ("input_ids", "attention_mask", "segment_ids"))
    found = model.encode({"input_ids": ids}, real.bool(), segments, {}).states[real.bool()]
    expected = stock(ids[:, 0], real[:, 0], (segments[:, 0] >= 2).long())[0][real[:, 0].bool()]
    assert_close(found, expected, atol=1e-4, rtol=1e-4)
    direction = torch.randn_like(found)
    ours, theirs = (
        torch.autograd.grad(states, list(source.parameters()), direction)
        for states, source in ((found, model.encoder), (expected, stock))
    )
    assert_close(ours, theirs, atol=2e-3, rtol=1e-3)


@pytest.mark.parametrize("sees_options", [True, False])
def test_the_options_order_changes_no_score(deberta, sees_options):
    model, processor = build(deberta, option_encoding="shared", passage_sees_options=sees_options)
    logits = model(**batch_of(processor, HEIGHTS, reordered(HEIGHTS, [2, 0, 3, 1]))).logits
    assert logits[0].std() > 1e-3
    assert_close(logits[1], logits[0, [2, 0, 3, 1]], atol=1e-4, rtol=1e-4)


def test_the_calls_of_a_batch_project_the_relative_embeddings_once(encoders, monkeypatch):
    model, processor = build(encoders("deberta-v2"), PlainEncoderForMultipleChoice, option_encoding="shared")
    batch, shapes = batch_of(processor, CLERK, LONG, FERRY), []
    expected = model(**batch).logits
    monkeypatch.setattr("modeling_focal.backbones.encoder._TOKENS_IN_PREDICTION", 60)
    keys = model.encoder.encoder.layer[0].attention.self.key_proj
    keys.register_forward_hook(lambda _, __, output: shapes.append(output.dim()))
    with torch.no_grad():
        assert_close(model(**batch).logits, expected)
    assert (shapes.count(3), shapes.count(2)) == (2, 1)


def test_the_attention_weights_and_hidden_states_are_stocks(encoders):
    model, processor = build(encoders("deberta-v2"), PlainEncoderForMultipleChoice, option_encoding="shared")
    batch = batch_of(processor, LONG) | {"option_mask": torch.tensor([[1, 0, 0, 0]])}
    wanted = {"output_attentions": True, "output_hidden_states": True}
    found, ids = model(**batch, **wanted), batch["input_ids"][0, 0][batch["attention_mask"][0, 0].bool()]
    expected = AutoModel.from_pretrained(encoders("deberta-v2"))(ids[None], **wanted)
    assert_close(
        (found.attentions, found.hidden_states), (expected.attentions, expected.hidden_states), atol=1e-4, rtol=0
    )


@pytest.mark.parametrize("architecture", ARCHITECTURES)
@pytest.mark.parametrize("weights_too", [False, True])
def test_every_architecture_stays_close_in_bf16(encoders, architecture, weights_too):
    model, processor = build(encoders("deberta-v2"), ARCHITECTURES[architecture], option_encoding="shared")
    batch = batch_of(processor, HEIGHTS, CLERK)
    expected = model(**batch).logits.softmax(-1)
    with torch.autocast("cpu", torch.bfloat16, enabled=not weights_too):
        output = (model.bfloat16() if weights_too else model)(**batch)
    assert_close(output.logits.softmax(-1), expected, atol=0.05, rtol=0)
    assert all(each.isfinite().all() for each in torch.autograd.grad(output.loss, list(model.parameters())))


@pytest.mark.parametrize("variant", ["v2", "v3"])
def test_an_onnx_export_gives_the_scores_on_longer_text_than_it_traced(variant, tmp_path):
    deberta = save_encoder("deberta-v2", tmp_path / "one layer", num_hidden_layers=1, **VARIANTS[variant])
    model, processor = build(deberta, PlainEncoderForMultipleChoice, option_encoding="shared")
    export_onnx(model, processor, tmp_path)
    batch = batch_of(processor, replace(HEIGHTS, context=HEIGHTS.context * 7), FERRY)
    del batch["labels"]
    found = OnnxModel(tmp_path, model.config)(**batch).logits
    assert_close(found, model(**batch).logits, atol=1e-4, rtol=1e-4)


def test_activation_checkpointing_gives_the_same_gradients_under_dropout(tmp_path):
    model, processor = build(save_encoder("deberta-v2", tmp_path), option_encoding="shared")
    for module in model.encoder.modules():
        module.p = 0.2
    batch, gradients = batch_of(processor, LONG, CLERK), []
    for _ in range(2):
        torch.manual_seed(0)
        gradients.append(torch.autograd.grad(model.train()(**batch).loss, list(model.parameters())))
        checkpoint_activations(model)
    assert_close(*gradients)
