"""What holds for every architecture, under both option encodings."""

from dataclasses import replace
from itertools import product

import pytest
import torch
from torch.testing import assert_close
from transformers import AutoModel, AutoModelForMultipleChoice, Trainer, TrainingArguments

from data_collators import DataCollatorForFocal, featurize
from modeling_focal.architectures.registry import ARCHITECTURES
from tests.samples import (
    CLERK,
    ENCODERS,
    FERRY,
    HEIGHTS,
    NO_FACTS,
    QUESTIONS,
    batch_of,
    build,
    checkpoint_activations,
    reordered,
)


@pytest.fixture(params=ARCHITECTURES.values(), ids=ARCHITECTURES)
def model_class(request):
    return request.param


@pytest.fixture(params=product([*ARCHITECTURES, "chains"], ["separate", "shared"]), ids="-".join)
def built(request, bert):
    name, encoding = request.param
    if name == "chains":
        return build(bert, option_encoding=encoding, use_chains=True)
    return build(bert, ARCHITECTURES[name], option_encoding=encoding)


def test_logits_do_not_depend_on_batch_mates_even_with_other_option_counts(built):
    model, processor = built
    together = model(**batch_of(processor, *QUESTIONS)).logits
    for row, question in zip(together, QUESTIONS, strict=True):
        count = len(question.options)
        assert_close(row[:count], model(**batch_of(processor, question)).logits[0])
        assert row.softmax(0)[count:].sum() == 0


def test_logits_do_not_depend_on_padding_or_on_what_it_holds(built):
    model, processor = built
    rows = list(featurize(QUESTIONS, processor))
    padded = DataCollatorForFocal(processor, pad_to_max_length=True)(rows)
    assert padded["input_ids"].shape[-1] == processor.max_seq_length
    padded["input_ids"][padded["attention_mask"] == 0] = 7
    assert_close(model(**padded).logits, model(**DataCollatorForFocal(processor)(rows)).logits)


def test_logits_follow_the_options_when_they_are_reordered(built):
    model, processor = built
    order = [2, 0, 3, 1]
    logits = model(**batch_of(processor, HEIGHTS, reordered(HEIGHTS, order))).logits
    assert logits[0].std() > 1e-3
    assert_close(logits[1], logits[0, order])


def test_a_slice_of_a_batch_is_a_batch(built):
    model, processor = built
    batch = batch_of(processor, *QUESTIONS)
    assert_close(model(**{name: values[1:3] for name, values in batch.items()}).logits, model(**batch).logits[1:3])


def test_the_loss_is_the_mean_over_questions(built):
    model, processor = built
    alone = [model(**batch_of(processor, question)).loss for question in QUESTIONS]
    assert_close(model(**batch_of(processor, *QUESTIONS)).loss, sum(alone) / len(alone))


def test_no_facts_gives_a_finite_loss_and_leaves_no_parameter_out(built):
    model, processor = built
    output = model(**batch_of(processor, NO_FACTS))
    output.loss.backward()
    assert output.loss.isfinite()
    assert not output.regulariser_loss
    assert [name for name, p in model.named_parameters() if p.grad is None or not p.grad.isfinite().all()] == []


def test_every_parameter_gets_a_gradient(built):
    model, processor = built
    kin = replace(CLERK, context="Ida met her son Bo.", options=["Bo is the son of Ida.", "Bo is the aunt of Ida."])
    model(**batch_of(processor, HEIGHTS, FERRY, kin)).loss.backward()
    assert [name for name, p in model.named_parameters() if p.grad is None] == []
    assert [name for name, p in model.head.named_parameters() if p.grad.abs().max() < 1e-6] == []


def test_inputs_embeds_equal_input_ids(built):
    model, processor = built
    batch = batch_of(processor, HEIGHTS, CLERK)
    expected = model(**batch).logits
    embeds = model.get_input_embeddings()(batch.pop("input_ids"))
    assert_close(model(**batch, inputs_embeds=embeds).logits, expected)


def test_accumulation_over_uneven_batches_equals_a_full_batch_in_the_stock_trainer(bert, model_class, tmp_path):
    questions = [*QUESTIONS, replace(FERRY, label=3)]

    def trained(batch_size, steps):
        model, processor = build(bert, model_class)
        args = TrainingArguments(
            tmp_path,
            use_cpu=True,
            per_device_train_batch_size=batch_size,
            gradient_accumulation_steps=steps,
            max_steps=1,
            optim="sgd",
            learning_rate=0.1,
            max_grad_norm=0,
            save_strategy="no",
        )
        collator = DataCollatorForFocal(processor)
        Trainer(model, args, train_dataset=featurize(questions, processor), data_collator=collator).train()
        return model.state_dict()

    full = trained(5, 1)
    assert_close(trained(2, 3), full)
    assert not torch.allclose(full["head.score.weight"], build(bert, model_class)[0].head.score.weight)


@pytest.mark.parametrize("model_type", ENCODERS)
def test_every_encoder_family_trains(encoders, model_class, model_type):
    model, processor = build(encoders(model_type), model_class)
    batch = batch_of(processor, *QUESTIONS)
    optimizer = torch.optim.Adam(model.train().parameters(), lr=5e-3)
    losses = []
    while len(losses) < 2 or (len(losses) < 12 and losses[-1] >= 0.7 * losses[0]):
        optimizer.zero_grad()
        output = model(**batch)
        output.loss.backward()
        optimizer.step()
        losses.append(output.answer_loss.item())
    assert [name for name, p in model.named_parameters() if p.grad is None] == []
    assert losses[-1] < 0.7 * losses[0]


def test_saving_and_loading_keeps_the_logits_and_the_class(built, tmp_path):
    model, processor = built
    model.save_pretrained(tmp_path)
    for auto_class in (AutoModel, AutoModelForMultipleChoice):
        loaded = auto_class.from_pretrained(tmp_path)
        assert type(loaded) is type(model)
        assert_close(loaded(**batch_of(processor, *QUESTIONS)).logits, model(**batch_of(processor, *QUESTIONS)).logits)


def test_missing_weights_are_initialised_as_in_a_new_model(bert, model_class, tmp_path, monkeypatch):
    new = model_class.from_encoder_pretrained(bert)
    new.save_pretrained(tmp_path, state_dict={k: v for k, v in new.state_dict().items() if k.startswith("encoder.")})
    empty_like = torch.empty_like
    monkeypatch.setattr(torch, "empty_like", lambda *args, **kwargs: empty_like(*args, **kwargs).fill_(99))
    loaded, report = model_class.from_pretrained(tmp_path, output_loading_info=True)
    assert set(report["missing_keys"]) == {f"head.{name}" for name in new.head.state_dict()}
    for name, weight in loaded.head.named_parameters():
        assert 0.3 < (weight.norm() + 1e-9) / (new.head.get_parameter(name).norm() + 1e-9) < 3, name


def test_a_model_builds_on_the_meta_device(built):
    with torch.device("meta"):
        model = type(built[0])(built[0].config)
    assert {parameter.device.type for parameter in model.parameters()} == {"meta"}
    assert model.num_parameters() == built[0].num_parameters()


def test_evaluation_is_deterministic_and_training_has_dropout(built):
    model, processor = built
    model.head.dropout.p = 0.5
    batch = batch_of(processor, *QUESTIONS)
    assert torch.equal(model(**batch).logits, model(**batch).logits)
    assert not torch.equal(model.train()(**batch).logits, model(**batch).logits)


def test_eager_equals_sdpa_and_gives_hidden_states_and_attentions_by_encoder_row(built, tmp_path):
    model, processor = built
    model.save_pretrained(tmp_path)
    eager, batch = (
        type(model).from_pretrained(tmp_path, attn_implementation="eager"),
        batch_of(processor, HEIGHTS, CLERK),
    )
    output = eager(**batch, output_hidden_states=True, output_attentions=True)
    assert_close(output.logits, model(**batch).logits)
    rows, length, width = output.hidden_states[0].shape
    assert (rows, width, len(output.hidden_states)) == (2 if model.config.option_encoding == "shared" else 8, 16, 3)
    assert [layer.shape for layer in output.attentions] == [(rows, 2, length, length)] * 2
    assert_close(eager(**batch, return_dict=False)[:2], (output.loss, output.logits))


def test_resized_embeddings_keep_the_logits_and_load_again(built, tmp_path):
    model, processor = built
    batch = batch_of(processor, HEIGHTS)
    before = model(**batch).logits
    model.resize_token_embeddings(300, mean_resizing=False)
    model.save_pretrained(tmp_path)
    loaded = AutoModel.from_pretrained(tmp_path)
    assert loaded.get_input_embeddings().num_embeddings == 300
    assert_close(loaded(**batch).logits, before)


def test_activation_checkpointing_recomputes_layers_and_keeps_the_gradients(built):
    model, processor = built
    batch, calls = batch_of(processor, *QUESTIONS), []
    model.encoder.encoder.layer[0].attention.register_forward_pre_hook(lambda *_: calls.append(1))
    expected = torch.autograd.grad(model.train()(**batch).loss, list(model.parameters()))
    buckets = len(calls)
    checkpoint_activations(model)
    assert_close(torch.autograd.grad(model(**batch).loss, list(model.parameters())), expected)
    assert len(calls) - buckets == 2 * buckets > 0


def test_label_smoothing_spreads_over_a_questions_own_options_and_keeps_the_regulariser(built):
    model, processor = built
    model.config.label_smoothing = 0.2
    output = model.train()(**batch_of(processor, *QUESTIONS))
    losses = [
        torch.nn.functional.cross_entropy(row[: len(q.options)], torch.tensor(q.label), label_smoothing=0.2)
        for row, q in zip(output.logits, QUESTIONS, strict=True)
    ]
    others = 0.01 * output.get("regulariser_loss", 0) + output.get("chain_loss", 0)
    assert_close(output.loss, sum(losses) / len(losses) + others)


def test_a_bfloat16_encoder_gets_a_bfloat16_head(bert, model_class):
    model, processor = build(bert, model_class, dtype=torch.bfloat16, option_encoding="shared")
    output = model(**batch_of(processor, *QUESTIONS))
    assert {weight.dtype for weight in model.head.parameters()} == {torch.bfloat16}
    assert output.loss.isfinite()


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16])
def test_autocast_stays_close_to_full_precision(built, dtype):
    model, processor = built
    batch = batch_of(processor, *QUESTIONS)
    with torch.autocast("cpu", dtype):
        loss = model(**batch).loss
    loss.backward()
    assert all(parameter.grad.isfinite().all() for parameter in model.parameters())
    assert_close(loss, model(**batch).loss, atol=0.05, rtol=0)
