"""A backbone with an entailment classifier answers as that classifier does, until it is trained."""

import json
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file, save_file
from torch.testing import assert_close
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer

from modeling_focal import DagnForMultipleChoice, FocalProcessor, PlainEncoderForMultipleChoice
from modeling_focal.architectures.registry import ARCHITECTURES
from tests.samples import ENCODERS, FERRY, HEIGHTS, batch_of, read_jsonl, save_entailment_model


@pytest.fixture(scope="module")
def nli(tmp_path_factory):
    return save_entailment_model("deberta-v2", tmp_path_factory.mktemp("nli"))


def stock_scores(folder, question):
    model, tokenizer = (auto.from_pretrained(folder) for auto in (AutoModelForSequenceClassification, AutoTokenizer))
    names = ["input_ids", *["token_type_ids"] * (getattr(model.config, "type_vocab_size", 0) > 1)]
    pairs = [
        tokenizer(question.context, f"{question.question} {option}", return_token_type_ids=True, return_tensors="pt")
        for option in question.options
    ]
    logits = torch.cat([model(**{name: pair[name] for name in names}).logits[:, 1] for pair in pairs])
    assert logits.std() > 1e-3
    return (0.3 * logits).softmax(-1).detach()


def untrained_scores(model_class, folder, **settings):
    model = model_class.from_encoder_pretrained(folder, **settings).eval()
    processor = FocalProcessor.from_encoder_pretrained(folder, config=model.config)
    return model(**batch_of(processor, HEIGHTS)).logits[0].softmax(-1)


@pytest.mark.parametrize(
    ("model_type", "changes"), [*((name, {}) for name in ENCODERS), ("modernbert", {"classifier_pooling": "mean"})]
)
def test_every_family_starts_from_its_own_classifier(model_type, changes, tmp_path):
    folder = save_entailment_model(model_type, tmp_path, **changes)
    assert_close(untrained_scores(PlainEncoderForMultipleChoice, folder), stock_scores(folder, HEIGHTS))


@pytest.mark.parametrize("settings", [{}, {"option_encoding": "shared", "passage_sees_options": False}], ids=str)
def test_every_untrained_head_gives_the_same_scores(nli, settings):
    scores = [untrained_scores(model_class, nli, **settings) for model_class in ARCHITECTURES.values()]
    scores.append(untrained_scores(ARCHITECTURES["focal"], nli, use_chains=True, **settings))
    assert all(each.equal(scores[0]) for each in scores)


def test_predict_answers_with_no_training(command, nli, bank):
    rows = read_jsonl(command("predict", nli, bank))
    for row, question in zip(rows, [HEIGHTS, FERRY], strict=False):
        assert row["scores"] == pytest.approx(stock_scores(nli, question).tolist(), abs=1e-5)


def test_a_new_head_on_our_checkpoint_keeps_the_classifier_or_drops_it(nli, tmp_path):
    model = PlainEncoderForMultipleChoice.from_encoder_pretrained(nli)
    model.save_pretrained(tmp_path)
    FocalProcessor.from_encoder_pretrained(nli, config=model.config).save_pretrained(tmp_path)
    assert_close(untrained_scores(DagnForMultipleChoice, tmp_path), stock_scores(nli, HEIGHTS))
    without = DagnForMultipleChoice.from_encoder_pretrained(tmp_path, entailment_weight=0)
    assert not any("entailment" in name for name in without.state_dict()) and without.head.score.weight.any()


@pytest.mark.parametrize("flags", ["", "--use_lora", "--frozen_layers 1 --bf16"])
def test_a_trained_model_loads_with_the_scores_of_its_run(train, command, nli, bank, tmp_path, flags):
    paths = ["--model_name_or_path", nli, "--train_file", bank, "--validation_file", bank]
    train(*paths, "--option_encoding", "shared", "--learning_rate", 0.01, *flags.split())
    run = tmp_path / "run"
    model = AutoModel.from_pretrained(run)
    assert (model.config.option_encoding, model.config.entailment_weight) == ("shared", 0.3)
    assert model.head.score.weight.any()
    evaluated = read_jsonl((run / "eval_predictions.jsonl").read_text())
    loaded = read_jsonl(command("predict", run / ("adapter" if "lora" in flags else ""), bank))
    limit = 0.03 if "bf16" in flags else 1e-5
    assert [row["scores"] for row in loaded] == [pytest.approx(row["scores"], abs=limit) for row in evaluated]


def test_an_adapter_that_was_trained_without_the_classifier_does_not_gain_it(train, command, nli, bank, tmp_path):
    train("--model_name_or_path", nli, "--train_file", bank, "--use_lora", "--config_overrides", "entailment_weight=0")
    path = tmp_path / "run" / "adapter" / "config.json"
    config = json.loads(path.read_text())
    path.write_text(json.dumps({name: config[name] for name in config.keys() - {"entailment_weight"}}))
    assert AutoModel.from_pretrained(path.parent).encoder.entailment is None


def test_a_classifier_of_something_else_is_only_an_encoder(command, bank, tmp_path):
    path = Path(save_entailment_model("bert", tmp_path), "config.json")
    path.write_text(path.read_text().replace("ENTAILMENT", "not_entailment"))
    with pytest.raises(SystemExit, match="cannot answer yet"):
        command("predict", tmp_path, bank)
    with pytest.raises(ValueError, match="has no entailment classifier"):
        PlainEncoderForMultipleChoice.from_encoder_pretrained(tmp_path, entailment_weight=1)


def test_a_classifier_without_its_weights_is_refused(tmp_path):
    path = Path(save_entailment_model("bert", tmp_path), "model.safetensors")
    save_file({name: weight for name, weight in load_file(path).items() if "pooler" not in name}, path)
    with pytest.raises(OSError, match="no weights for bert.pooler"):
        PlainEncoderForMultipleChoice.from_encoder_pretrained(tmp_path)
