"""On a CUDA device, if there is one. Nothing here needs spaCy: the graphs are drawn at random, or stored."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file
from torch.testing import assert_close
from transformers import AutoModel, Trainer, TrainingArguments

from data_collators import DataCollatorForFocal
from modeling_focal import FocalProcessor, PlainEncoderConfig
from modeling_focal.architectures.registry import ARCHITECTURES
from modeling_focal.base.sizes import BatchSizes
from tests.samples import (
    ENCODERS,
    HEIGHTS,
    LANGUAGE_MODELS,
    QUESTIONS,
    batch_of,
    build,
    loud_model,
    read_jsonl,
    save_entailment_model,
)

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")
DEVICE = "cuda"
V2 = Path(__file__).parent / "compatibility" / "v2"
UNEVEN = [replace(HEIGHTS, context=HEIGHTS.context * 4), *QUESTIONS]
each_architecture = pytest.mark.parametrize("architecture", ARCHITECTURES)
each_encoding = pytest.mark.parametrize("encoding", ["separate", "shared"])


def with_features(encoder, architecture, encoding="separate", **settings):
    """A model, its rows of features and their collator."""
    model = loud_model(encoder, ARCHITECTURES[architecture], option_encoding=encoding, **settings)
    config = PlainEncoderConfig(encoder_config=model.config.encoder_config, option_encoding=encoding)
    processor = FocalProcessor.from_encoder_pretrained(encoder, config=config)
    rows = [row | {"labels": q.label} for row, q in zip(processor.features(UNEVEN), UNEVEN, strict=True)]
    for row in rows if architecture != "plain" else []:
        graphs = [random_graph(len(ids), len(model.config.relations)) for ids in row["input_ids"]]
        row.update({name: [graph[name].tolist() for graph in graphs] for name in graphs[0]})
    return model, rows, DataCollatorForFocal(processor)


def random_graph(tokens, relations):
    def edges(nodes):
        return torch.cat([torch.randint(nodes, (8 * nodes, 2)), torch.randint(relations, (8 * nodes, 1))], 1)

    return {
        "node_spans": torch.arange(tokens)[:, None] + torch.tensor([0, 1]),
        "node_types": torch.randint(2, (tokens,)),
        "node_edges": edges(tokens),
        "supernodes": torch.randint(tokens, (tokens // 2, 3)),
        "supernode_edges": edges(1 + tokens // 2),
    }


def scores_and_gradients(model, batch, device, autocast=None):
    model.to(device).train()  # cuDNN's recurrent layers have no backward pass in eval mode. There is no dropout.
    with torch.autocast(device, autocast, enabled=autocast is not None):
        output = model(**{name: values.to(device) for name, values in batch.items()})
    gradients = torch.autograd.grad(output.loss, list(model.parameters()))
    return output.logits.float().softmax(-1).cpu(), torch.cat([each.flatten() for each in gradients]).float().cpu()


@each_architecture
@each_encoding
@pytest.mark.parametrize("layout", ["packed", "bucketed", "padded", "unpadded"])
def test_scores_and_gradients_equal_the_cpus(bert, architecture, encoding, layout, monkeypatch):
    monkeypatch.setattr(torch.backends.cudnn, "allow_tf32", False)
    model, rows, collate = with_features(bert, architecture, encoding, row_layout="padded")
    expected = scores_and_gradients(model, collate(rows), "cpu")
    model.config.row_layout = layout
    assert_close(scores_and_gradients(model, collate(rows), DEVICE), expected, atol=2e-4, rtol=1e-3)


@pytest.mark.parametrize("model_type", ["gemma2", "gpt2", "llama", "t5"])
def test_language_models_equal_the_cpu(encoders, model_type):
    model, processor = build(encoders(model_type), ARCHITECTURES["plain"], shuffle_options=False)
    batch = batch_of(processor, *UNEVEN[1:])
    expected = scores_and_gradients(model, batch, "cpu")
    assert_close(scores_and_gradients(model, batch, DEVICE), expected, atol=1e-3, rtol=1e-2)


@pytest.mark.parametrize("model_type", ENCODERS)
def test_every_encoder_family_equals_the_cpu(encoders, model_type):
    model, rows, collate = with_features(encoders(model_type), "focal", reach_hops=1)
    expected = scores_and_gradients(model, collate(rows), "cpu")
    assert_close(scores_and_gradients(model, collate(rows), DEVICE), expected, atol=2e-4, rtol=1e-3)


@pytest.mark.parametrize("layout", ["packed", "padded", "unpadded"])
def test_deberta_from_an_entailment_model_equals_the_cpu(layout, tmp_path):
    folder = save_entailment_model("deberta-v2", tmp_path, conv_kernel_size=3)
    model, rows, collate = with_features(folder, "focal", "shared", row_layout=layout, passage_sees_options=False)
    expected = scores_and_gradients(model, collate(rows), "cpu")
    assert_close(scores_and_gradients(model, collate(rows), DEVICE), expected, atol=5e-4, rtol=1e-3)


@pytest.mark.parametrize("autocast", [None, torch.bfloat16], ids=str)
def test_chains_equal_the_cpus(autocast):
    """The features are stored, since they need spaCy."""
    model = AutoModel.from_pretrained(V2 / "chains", head_dropout=0.0)
    batch = load_file(V2 / "batch.safetensors")
    expected = model(**batch)
    with torch.autocast(DEVICE, autocast, enabled=autocast is not None):
        found = model.to(DEVICE)(**{name: values.to(DEVICE) for name, values in batch.items()})
    assert_close(found.chain_scores.cpu(), expected.chain_scores, atol=1e-3, rtol=1e-3)
    assert scores_and_gradients(model, batch, DEVICE, autocast)[1].isfinite().all()


@each_architecture
@each_encoding
@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16], ids=str)
@pytest.mark.parametrize("weights_too", [False, True])
def test_half_precision_stays_close_to_full(bert, architecture, encoding, dtype, weights_too):
    model, rows, collate = with_features(bert, architecture, encoding)
    expected, expected_gradients = scores_and_gradients(model, collate(rows), "cpu")
    model, autocast = (model.to(dtype), None) if weights_too else (model, dtype)
    scores, gradients = scores_and_gradients(model, collate(rows), DEVICE, autocast)
    assert_close(scores, expected, atol=0.05, rtol=0)
    assert torch.cosine_similarity(gradients, expected_gradients, dim=0) > 0.95


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16], ids=str)
@pytest.mark.parametrize("model_type", [*ENCODERS, *LANGUAGE_MODELS])
def test_every_family_trains_under_autocast(encoders, model_type, dtype):
    model, processor = build(encoders(model_type), ARCHITECTURES["plain"], shuffle_options=False)
    batch = batch_of(processor, *QUESTIONS)
    expected, _ = scores_and_gradients(model, batch, "cpu")
    scores, gradients = scores_and_gradients(model, batch, DEVICE, dtype)
    assert_close(scores, expected, atol=0.15, rtol=0)
    assert gradients.isfinite().all()


@pytest.mark.parametrize("architecture", ["plain", "focal", "dependency", "chains"])
def test_with_sizes_forward_never_waits_for_the_device(bert, architecture):
    if architecture == "chains":
        model, batch = AutoModel.from_pretrained(V2 / "chains"), load_file(V2 / "batch.safetensors")
    else:
        model, rows, collate = with_features(bert, architecture, "shared")
        batch = collate(rows)
    sizes, model = BatchSizes.of(batch), model.to(DEVICE).train()
    batch = {name: values.to(DEVICE) for name, values in batch.items()}
    torch.cuda.set_sync_debug_mode("error")
    try:
        model(**batch, sizes=sizes)
        with pytest.raises(RuntimeError, match="synchronizing"):
            model(**batch)
    finally:
        torch.cuda.set_sync_debug_mode("default")


@pytest.mark.parametrize("head", [0, "cpu"])
def test_a_device_map_gives_the_cpus_scores(head):
    batch = load_file(V2 / "batch.safetensors")
    expected = AutoModel.from_pretrained(V2 / "chains")(**batch).logits
    model = AutoModel.from_pretrained(V2 / "chains", device_map={"encoder": 0, "head": head})
    found = model(**{name: values.to(DEVICE) for name, values in batch.items()}).logits
    assert_close(found.cpu(), expected, atol=1e-3, rtol=1e-3)


@each_architecture
@pytest.mark.parametrize("precision", ["bf16", "fp16"])
def test_trainer_learns_in_mixed_precision(bert, architecture, precision, tmp_path):
    model, rows, collate = with_features(bert, architecture, "shared")
    args = TrainingArguments(tmp_path, max_steps=60, learning_rate=1e-2, save_strategy="no", **{precision: True})
    trainer = Trainer(model, args, train_dataset=rows, data_collator=collate)
    trainer.train()
    assert model.device.type == DEVICE
    assert trainer.predict(rows).predictions.argmax(-1).tolist() == [question.label for question in UNEVEN]


@pytest.mark.parametrize("flags", ["--bf16", "--fp16", "--bf16 --use_lora", "--fp16 --activation_checkpointing"])
def test_the_commands_train_and_predict(command, bert, bank, tmp_path, flags):
    for package in ("datasets", "evaluate", "peft", "focal_recipes"):
        pytest.importorskip(package)
    usual = "--architecture plain --option_encoding shared --max_steps 60 --learning_rate 1e-2"
    paths = ["--model_name_or_path", bert, "--train_file", bank, "--validation_file", bank, "--output_dir", tmp_path]
    assert json.loads(command("train", *usual.split(), *flags.split(), *paths))["eval_accuracy"] == 1
    assert [row["label"] for row in read_jsonl(command("predict", tmp_path, bank))] == [q.label for q in QUESTIONS]
