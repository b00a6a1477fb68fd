"""Answers without training, and `evaluate`."""

import io
import json
import re
from functools import partial

import numpy as np
import pytest
import torch
from safetensors.torch import load_file
from tqdm import tqdm
from transformers import AutoModelForMultipleChoice, AutoTokenizer

from focal_reasoner.metrics import calibration_error
from focal_reasoner.settings.arguments import ModelArguments
from focal_reasoner.training import lora
from modeling_focal import MultipleChoicePipeline
from tests.modeling_focal.backbones.test_listed import stock_scores, untrained
from tests.samples import FERRY, HEIGHTS, QUESTIONS, as_row, read_jsonl, write_jsonl


def scores(text):
    return [row["scores"] for row in read_jsonl(text)]


def approx(rows, tolerance=1e-5):
    return [pytest.approx(list(map(float, row)), abs=tolerance) for row in rows]


@pytest.mark.parametrize("model_type", ["llama", "t5"])
def test_a_language_model_answers_with_no_training(command, encoders, bank, model_type):
    expected = stock_scores(encoders(model_type), model_type, QUESTIONS)
    assert scores(command("predict", encoders(model_type), bank)) == approx(expected)
    coarse = scores(command("predict", encoders(model_type), bank, "--dtype", "bfloat16"))
    assert coarse == approx(expected, 0.1) and coarse != approx(expected)


def test_one_pass_reads_the_options_in_the_files_order_alone(command, encoders, bank, tmp_path):
    model, processor = untrained(encoders("t5"), rotate_options=False)
    once = approx(answer["scores"] for answer in MultipleChoicePipeline(model, processor=processor)(QUESTIONS))
    assert scores(command("predict", encoders("t5"), bank, "--prove", "false")) != once
    for name, *flags in (["predict", "--prove", "false"], ["explain", "--output", tmp_path / "page.html"]):
        assert scores(command(name, encoders("t5"), bank, "--one_pass", *flags)) == once


@pytest.mark.parametrize("model_type", ["bert", "roberta"])
def test_a_stock_checkpoint_answers_with_its_own_head(command, encoders, tmp_path, model_type):
    model, tokenizer = (
        auto.from_pretrained(encoders(model_type)) for auto in (AutoModelForMultipleChoice, AutoTokenizer)
    )
    model.save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    expected = []
    for q in (HEIGHTS, FERRY):
        pairs = [q.context] * 4, [f"{q.question} {option}" for option in q.options]
        inputs = tokenizer(*pairs, padding=True, return_tensors="pt", return_token_type_ids=model_type == "bert")
        expected.append(model(**{name: rows[None] for name, rows in inputs.items()}).logits[0].softmax(0).tolist())
    path = write_jsonl(tmp_path / "bank.jsonl", map(as_row, QUESTIONS))
    assert scores(command("predict", tmp_path, path))[:2] == approx(expected)


@pytest.mark.parametrize("name", ["predict", "evaluate"])
def test_progress_follows_the_scoring_inside_a_window(command, encoders, tmp_path, monkeypatch, name):
    screen = io.StringIO()
    monkeypatch.setattr(
        "focal_reasoner.answering.prediction.tqdm", partial(tqdm, file=screen, mininterval=0, miniters=1)
    )
    monkeypatch.setattr("modeling_focal.processing.pipeline.PART", 2)
    path = write_jsonl(tmp_path / "bank.jsonl", [as_row(HEIGHTS, id=number) for number in range(5)])
    command(name, encoders("t5"), path, "--batch_size", "2")
    assert set(re.findall(r"(\d)/5", screen.getvalue())) == {"0", "2", "4", "5"}


def test_a_bare_encoder_gets_both_ways_forward(command, bert, bank):
    with pytest.raises(SystemExit, match="focal-reasoner train --model_name_or_path .*google/flan-t5-base"):
        command("evaluate", bert, bank)


@pytest.mark.parametrize(
    ("model_type", "flags"),
    [
        ("t5", ""),
        ("t5", "--use_lora"),
        ("gpt2", "--use_lora"),
        ("qwen2", "--use_lora --dtype bfloat16 --bf16 --activation_checkpointing"),
    ],
)
def test_a_language_model_trains_resumes_and_reloads(train, command, encoders, bank, tmp_path, model_type, flags):
    flags = [
        *flags.split(),
        "--model_name_or_path",
        encoders(model_type),
        "--train_file",
        bank,
        "--validation_file",
        bank,
    ]
    flags += "--learning_rate 0.01 --max_steps 3 --save_steps 2 --config_overrides use_chains=true".split()
    train(*flags)
    train(*flags, "--resume_from_checkpoint", tmp_path / "run/checkpoint-2", "--output_dir", tmp_path / "resumed")
    torch.testing.assert_close(*(load_file(tmp_path / name / "model.safetensors") for name in ("run", "resumed")))
    evaluated = approx(
        scores((tmp_path / "run" / "eval_predictions.jsonl").read_text()), 0.1 if "--bf16" in flags else 1e-4
    )
    for folder in ["run", *["run/adapter"] * ("--use_lora" in flags)]:
        assert scores(command("predict", tmp_path / folder, bank)) == evaluated
    untouched = approx(scores(command("predict", encoders(model_type), bank)), 0.003)
    assert scores((tmp_path / "run" / "eval_predictions.jsonl").read_text()) != untouched


def test_half_precision_weights_are_trained_only_through_lora_and_autocast(train, bank):
    for flags, message in (([], "Add --use_lora"), (["--use_lora"], "Add --bf16")):
        with pytest.raises(SystemExit, match=message):
            train("--train_file", bank, "--dtype", "bfloat16", *flags)


def test_saving_lora_copies_only_the_weights_that_it_merges(encoders, tmp_path, monkeypatch):
    model, processor = untrained(encoders("llama"))
    wrapped, saved = lora.with_lora(model, ModelArguments(model_name_or_path=encoders("llama"))), {}
    monkeypatch.setattr(type(model), "save_pretrained", lambda twin, _: saved.update(twin.state_dict()))
    lora.save_merged(wrapped, processor, tmp_path, None)
    live = {weight.data_ptr() for weight in wrapped.parameters()}
    assert {name.split(".")[-2] for name, weight in saved.items() if weight.data_ptr() not in live} == {
        "q_proj",
        "v_proj",
    }


def test_calibration_error_weighs_each_bins_gap():
    confidence, is_right = np.array([0.55, 0.55, 0.95, 1.0]), np.array([True, False, True, False])
    assert calibration_error(confidence, is_right) == pytest.approx((2 * 0.05 + 2 * 0.475) / 4)


def test_evaluate_scores_by_a_column_and_writes_what_compare_reads(command, trained, encoders, bank, tmp_path):
    found = json.loads(command("evaluate", encoders("t5"), bank, "--by", "topic", "--output", tmp_path / "t5"))
    rows = stock_scores(encoders("t5"), "t5", QUESTIONS)
    ranks = np.array([1 + (row > row[q.label]).sum() for row, q in zip(rows, QUESTIONS, strict=True)])
    expected = [(ranks == 1).mean(), (ranks <= 2).mean(), (1 / ranks).mean()]
    assert [found[name] for name in ("accuracy", "recall_at_2", "mrr")] == pytest.approx(expected)
    assert found["interval"][0] <= found["accuracy"] <= found["interval"][1] and 0 < found["calibration_error"] < 1
    assert (found["by"]["topic = topic 1"]["mrr"], found["trivial_baselines"]["majority_label"]) == (
        pytest.approx((1 / ranks[1::2]).mean()),
        0.5,
    )
    assert "| t5 | 1 |" in command("compare", trained, tmp_path / "t5")
    with pytest.raises(SystemExit, match="t5 is not empty"):
        command("evaluate", trained, bank, "--output", tmp_path / "t5")
    with pytest.raises(SystemExit, match="1 of 1 questions have no label"):
        command("evaluate", trained, write_jsonl(tmp_path / "new.jsonl", [as_row(FERRY, label=None)]))
