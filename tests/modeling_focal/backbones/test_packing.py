"""The row layouts change the work, and nothing else."""

import random
from dataclasses import replace

import pytest
import torch
from torch.testing import assert_close

from modeling_focal.architectures.registry import ARCHITECTURES
from modeling_focal.base.backbone_families import families_with
from modeling_focal.base.inputs import FIRST, OPTION
from modeling_focal.base.packing import bucket, pack
from tests.samples import ENCODERS, HEIGHTS, NO_FACTS, QUESTIONS, batch_of, build

# The long one fills all the encoder's positions, so that a packed row may be wider than those.
UNEVEN = [replace(HEIGHTS, context=HEIGHTS.context * 7), *QUESTIONS, replace(HEIGHTS, context=HEIGHTS.context * 3)]
CASES = [(name, "separate") for name in ENCODERS] + [(name, "shared") for name in families_with("shared")]


def encoder_calls(model, batch):
    shapes = []
    hook = model.get_input_embeddings().register_forward_hook(lambda _, __, output: shapes.append(output.shape[:2]))
    model(**batch)
    hook.remove()
    return shapes


@pytest.mark.parametrize(("model_type", "encoding"), CASES)
def test_every_layout_gives_the_scores_and_gradients_of_padded_rows(encoders, model_type, encoding):
    model, processor = build(encoders(model_type), option_encoding=encoding)
    batch, results, tokens = batch_of(processor, *UNEVEN), {}, {}
    for layout in ("padded", "packed", "bucketed", "unpadded"):
        model.config.row_layout = layout
        output = model(**batch)
        results[layout] = (output.logits, torch.autograd.grad(output.loss, list(model.parameters())))
        tokens[layout] = sum(rows * width for rows, width in encoder_calls(model, batch))
    for layout in ("packed", "bucketed", "unpadded"):
        assert_close(results[layout], results["padded"], atol=1e-4, rtol=1e-4)
        assert tokens[layout] < 0.7 * tokens["padded"]
    if model_type in families_with("shared"):
        is_read = batch["attention_mask"].bool()
        if encoding == "shared":
            is_read[:, 1:] &= torch.isin(batch["segment_ids"][:, 1:], torch.tensor([FIRST, OPTION]))
        assert tokens["unpadded"] == is_read.sum()


@pytest.mark.parametrize("model_type", families_with("shared"))
def test_a_packed_row_may_be_wider_than_the_encoders_positions(encoders, model_type, monkeypatch):
    model, processor = build(encoders(model_type), row_layout="packed")
    batch = batch_of(processor, *UNEVEN[:2])
    expected = model(**batch).logits
    monkeypatch.setattr(
        "modeling_focal.base.packing.pack",
        lambda lengths: [[0, 4, 5], [1, 6], [2, 7], [3]] if len(lengths) == 8 else [[0], [1]],
    )
    assert encoder_calls(model, batch)[0][1] > model.encoder.config.max_position_embeddings
    assert_close(model(**batch).logits, expected, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize(("model_type", "layout"), [("bert", "bucketed"), ("bert", "packed"), ("deberta", "packed")])
def test_a_sharded_encoder_is_called_once(encoders, model_type, layout, monkeypatch):
    model, processor = build(encoders(model_type), row_layout=layout)
    batch = batch_of(processor, *UNEVEN)
    assert (len(encoder_calls(model, batch)) == 1) == (model_type == "bert" and layout == "packed")
    monkeypatch.setattr(torch.distributed, "is_initialized", lambda: True)
    model.encoder.encoder.layer[0]._is_fsdp_managed_module = True  # The mark that FSDP leaves.
    assert len(encoder_calls(model, batch)) == 1


@pytest.mark.parametrize(("dtype", "limit"), [(torch.float32, 1e-5), (torch.bfloat16, 0.05), (torch.float16, 0.01)])
@pytest.mark.parametrize("architecture", ["focal", "dependency"])
def test_predictions_own_path_gives_the_scores_of_trainings(bert, architecture, dtype, limit):
    model, processor = build(bert, ARCHITECTURES[architecture])
    for questions in (UNEVEN, [NO_FACTS]):
        batch = batch_of(processor, *questions)
        expected = model.to(dtype)(**batch).logits
        with torch.no_grad():
            assert_close(model(**batch).logits, expected, atol=limit, rtol=limit)


@pytest.mark.parametrize("seed", range(5))
def test_every_sequence_runs_once_and_little_padding_is_left(seed):
    draw = random.Random(seed)
    lengths = [int(draw.lognormvariate(4.8, 0.3)) for _ in range(64)] + [0]
    rows, buckets = pack(lengths), bucket(lengths)
    assert sorted(sum(rows, [])) == sorted(sum(buckets, [])) == list(range(64))
    assert len(rows) * max(sum(lengths[i] for i in row) for row in rows) < 1.1 * sum(lengths)
    assert sum(len(group) * max(lengths[i] for i in group) for group in buckets) < 1.15 * sum(lengths)
