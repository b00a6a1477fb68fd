"""The shared encoding, on every encoder family that is allowed to use it."""

from dataclasses import replace
from functools import partial

import pytest
import torch
from torch.testing import assert_close
from transformers import AutoModel
from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position

from modeling_focal import PlainEncoderForMultipleChoice
from modeling_focal.base.backbone_families import families_with
from tests.samples import CLERK, HEIGHTS, batch_of, build, reordered

each_attention = pytest.mark.parametrize(
    ("model_type", "attention"),
    [(name, "eager") for name in families_with("shared")]
    + [(name, "sdpa") for name in families_with("shared") if name != "deberta-v2"],
)


def states_per_view(model, batch):
    seen = []
    hook = model.head.register_forward_pre_hook(lambda _, inputs: seen.append(inputs[0].states))
    model(**batch)
    hook.remove()
    return seen[0]


def stock_deberta(encoder, input_ids, position_ids, attention_mask):
    """Stock transformers takes relative positions for one row, at its inner encoder."""
    stack = AutoModel.from_pretrained(encoder)
    distances = make_log_bucket_position(position_ids.T - position_ids, stack.config.position_buckets, 258).long()
    return stack.encoder(stack.embeddings(input_ids), attention_mask[0] == 0, relative_pos=distances)


@pytest.mark.parametrize("sees_options", [True, False])
@each_attention
def test_shared_equals_a_row_that_is_laid_out_by_hand(encoders, model_type, attention, sees_options):
    settings = {"option_encoding": "shared", "attn_implementation": attention, "passage_sees_options": sees_options}
    model, processor = build(encoders(model_type), **settings)
    batch = batch_of(processor, HEIGHTS, CLERK)
    states = states_per_view(model, batch)
    for question in range(2):
        tokens = {}  # By owner and position, with the shared part last: the order in the row must not matter.
        for option, position in batch["attention_mask"][question].nonzero().tolist():
            segment = batch["segment_ids"][question, option, position].item()
            owner = 99 if segment in (1, 2) else option
            tokens.setdefault((owner, position), []).append((option, segment))
        row = sorted(tokens)
        mask = [[0.0 if b in (a, 99) or (a == 99 and sees_options) else -1e9 for b, _ in row] for a, _ in row]
        inputs = {
            "input_ids": [batch["input_ids"][question, tokens[key][0][0], key[1]].item() for key in row],
            "position_ids": [position + (2 if "roberta" in model_type else 0) for _, position in row],
            "attention_mask": [mask],
        }
        if model_type in ("bert", "albert", "electra"):
            inputs["token_type_ids"] = [int(tokens[key][0][1] >= 2) for key in row]
        inputs = {name: torch.tensor([values]) for name, values in inputs.items()}
        if model_type == "modernbert":  # Its window of 8 reaches 4 positions either way.
            far = torch.tensor([[abs(a - b) > 4 for _, b in row] for _, a in row])
            full = inputs["attention_mask"]
            inputs["attention_mask"] = {"full_attention": full, "sliding_attention": full.masked_fill(far, -1e9)}
        encoder = partial(stock_deberta, encoders(model_type)) if model_type == "deberta-v2" else model.encoder
        expected = encoder(**inputs)[0][0]
        for key, state in zip(row, expected, strict=True):
            for option, _ in tokens[key]:
                assert_close(states[question, option, key[1]], state, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("model_type", families_with("shared"))
def test_without_rivals_shared_equals_separate(encoders, model_type):
    results = []
    for encoding in ("shared", "separate"):
        model, processor = build(
            encoders(model_type), PlainEncoderForMultipleChoice, option_encoding=encoding, row_layout="padded"
        )
        batch = batch_of(processor, HEIGHTS) | {"option_mask": torch.tensor([[1, 0, 0, 0]])}
        results.append(model(**batch).logits)
    assert_close(*results)


@each_attention
def test_an_option_hears_of_its_rivals_only_through_the_passage(encoders, model_type, attention):
    model, processor = build(encoders(model_type), option_encoding="shared", attn_implementation=attention)
    changed = replace(HEIGHTS, options=[*HEIGHTS.options[:3], "The ferry is late."])
    batch = batch_of(processor, HEIGHTS, changed, reordered(HEIGHTS, [3, 2, 1, 0]))
    output = model(**batch, output_hidden_states=True)
    first_token_by_layer = [layer[:, 0] for layer in output.hidden_states]
    assert_close(first_token_by_layer[1][0], first_token_by_layer[1][1])
    assert (first_token_by_layer[2][0] - first_token_by_layer[2][1]).abs().max() > 1e-5
    assert_close(output.logits[2], output.logits[0].flip(0))


@pytest.mark.parametrize("model_type", families_with("shared"))
def test_where_the_passage_sees_no_option_a_plain_score_ignores_the_rivals(encoders, model_type):
    settings = {"option_encoding": "shared", "passage_sees_options": False}
    model, processor = build(encoders(model_type), PlainEncoderForMultipleChoice, **settings)
    changed = replace(HEIGHTS, options=["The ferry is late.", *HEIGHTS.options[1:]])
    before, after = model(**batch_of(processor, HEIGHTS, changed)).logits
    assert_close(before[1:], after[1:])
    assert (before[0] - after[0]).abs() > 1e-4


@pytest.mark.parametrize("model_type", ["deberta", "mpnet"])
def test_shared_is_refused_where_it_is_not_proven(encoders, model_type):
    with pytest.raises(ValueError, match=f"not proven for {model_type}.*--option_encoding separate"):
        build(encoders(model_type), option_encoding="shared")
