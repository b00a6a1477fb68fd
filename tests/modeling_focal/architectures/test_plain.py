"""What the plain model scores."""

import pytest
import torch
from torch.testing import assert_close

from modeling_focal import PlainEncoderConfig, PlainEncoderForMultipleChoice
from tests.samples import CLERK, FERRY, QUESTIONS, batch_of, build


@pytest.mark.parametrize("pooling", ["first", "mean"])
def test_a_padded_batch_scores_the_encoders_states_for_each_option_alone(encoders, pooling):
    model, processor = build(encoders("roberta"), PlainEncoderForMultipleChoice, pooling=pooling)
    logits = model(**batch_of(processor, FERRY, CLERK)).logits
    batch = batch_of(processor, FERRY)
    for index, option in enumerate(FERRY.options):
        ids = batch["input_ids"][0, index][batch["attention_mask"][0, index].bool()]
        states = model.encoder(input_ids=ids[None]).last_hidden_state[0]
        start = next(n for n in range(len(ids)) if processor.tokenizer.decode(ids[n:-1]).strip() == option)
        pooled = states[start:].mean(0) if pooling == "mean" else states[0]
        assert_close(logits[0, index], model.head.score(pooled)[0], atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("encoding", ["separate", "shared"])
def test_mean_pooling_trains_on_mixed_option_counts_and_loads_again(bert, encoding, tmp_path):
    model, processor = build(bert, PlainEncoderForMultipleChoice, pooling="mean", option_encoding=encoding)
    batch = batch_of(processor, *QUESTIONS)
    output = model(**batch)
    output.loss.backward()
    assert all(torch.isfinite(weight.grad).all() for weight in model.parameters())
    model.save_pretrained(tmp_path)
    assert_close(PlainEncoderForMultipleChoice.from_pretrained(tmp_path)(**batch).logits, output.logits)


def test_an_unknown_pooling_is_refused():
    with pytest.raises(ValueError, match="pooling is 'max'. Use one of: first, mean"):
        PlainEncoderConfig(pooling="max")
