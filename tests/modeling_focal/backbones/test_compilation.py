"""`model.compile()`. The back ends here trace both passes as Inductor does, and write no C++, which takes too long."""

import copy
from dataclasses import replace

import pytest
import torch
from peft import LoraConfig, get_peft_model
from torch._dynamo.testing import CompileCounterWithBackend
from torch.testing import assert_close
from transformers import Trainer, TrainingArguments

from data_collators import DataCollatorForFocal
from modeling_focal.architectures.registry import ARCHITECTURES
from tests.samples import FERRY, HEIGHTS, QUESTIONS, batch_of, build, checkpoint_activations

LONG = replace(HEIGHTS, context=HEIGHTS.context * 4)
BATCHES = [[LONG, LONG, *QUESTIONS], [FERRY] * 7 + [LONG] * 3, [LONG] * 5]


@pytest.fixture
def counter():
    torch.compiler.reset()
    yield CompileCounterWithBackend("aot_eager")
    torch.compiler.reset()


def without_dropout(model):
    for module in model.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = 0.0
    return model.train()


def accumulated(model, processor):
    losses = [model(**batch_of(processor, *questions)).loss for questions in BATCHES]
    for loss in losses:
        loss.backward()
    return losses, {name: weight.grad for name, weight in model.named_parameters() if weight.grad is not None}


def check(model, processor, counter):
    compiled = copy.deepcopy(without_dropout(model))
    next(each for each in compiled.modules() if hasattr(each, "head")).compile(backend=counter, fullgraph=True)
    assert_close(accumulated(compiled, processor), accumulated(model, processor), atol=2e-5, rtol=1e-3)
    count = counter.frame_count
    for copies in (3, 6, 9):
        compiled(**batch_of(processor, *[replace(FERRY, context=FERRY.context * 2)] * copies, LONG))
    assert 1 <= count == counter.frame_count <= 4


@pytest.mark.parametrize(
    ("model_type", "architecture", "encoding"),
    [
        ("bert", "focal", "separate"),
        ("roberta", "plain", "shared"),
        ("deberta-v2", "focal", "shared"),
        ("distilbert", "plain", "shared"),
        ("electra", "plain", "separate"),
    ],
)
def test_a_few_unbroken_graphs_serve_all_layers_and_batches_with_the_eager_gradients(
    encoders, counter, model_type, architecture, encoding
):
    check(*build(encoders(model_type), ARCHITECTURES[architecture], option_encoding=encoding), counter)


@pytest.mark.parametrize("change", ["lora", "frozen", "checkpointing"])
def test_so_it_does_with_lora_frozen_layers_and_activation_checkpointing(bert, counter, change):
    model, processor = build(bert, option_encoding="shared")
    if change == "lora":
        lora = LoraConfig(target_modules=r"encoder\..*\.query", modules_to_save=["head"], init_lora_weights=False)
        model = get_peft_model(model, lora).base_model.model
    elif change == "frozen":
        model.encoder.embeddings.requires_grad_(False)
        model.encoder.encoder.layer[0].requires_grad_(False)
    else:
        checkpoint_activations(model)
    check(model, processor, counter)


@torch.no_grad()
def test_a_compiled_model_returns_its_states_and_saves_an_ordinary_checkpoint(bert, counter, tmp_path):
    model, processor = build(bert)
    batch = batch_of(processor, *QUESTIONS)
    expected = model(**batch, output_hidden_states=True)
    model.compile(backend=counter)
    assert_close(model(**batch).logits, expected.logits)
    assert_close(model(**batch, output_hidden_states=True).hidden_states, expected.hidden_states)
    model.save_pretrained(tmp_path)
    assert_close(type(model).from_pretrained(tmp_path)(**batch).logits, expected.logits)


def test_another_backbone_says_that_it_runs_eagerly(encoders, counter, monkeypatch):
    monkeypatch.setattr("modeling_focal.backbones.compilation.logger.warning", (said := []).append)
    model, processor = build(encoders("mpnet"))
    model.compile(backend=counter)
    model(**batch_of(processor, HEIGHTS))
    assert counter.frame_count == 0 and "runs eagerly" in said[0]


def stock_trainer(bert, folder, **flags):
    model, processor = build(bert)
    rows = [row | {"labels": q.label} for row, q in zip(processor.features(QUESTIONS), QUESTIONS, strict=True)]
    arguments = TrainingArguments(folder, use_cpu=True, max_steps=1, save_strategy="no", **flags)
    return Trainer(model, arguments, train_dataset=rows, data_collator=DataCollatorForFocal(processor))


def test_a_stock_trainers_flag_compiles_the_layers_alone(bert, counter, tmp_path):
    trainer = stock_trainer(bert, tmp_path, torch_compile_backend="eager")
    trainer.train()
    assert trainer.model.encoder.is_compiled and trainer.model_wrapped is trainer.model


def test_cuda_graphs_are_refused_where_gradients_are_accumulated(bert, tmp_path):
    trainer = stock_trainer(bert, tmp_path, torch_compile_mode="reduce-overhead", gradient_accumulation_steps=2)
    with pytest.raises(ValueError, match="CUDA graphs"):
        trainer.train()
