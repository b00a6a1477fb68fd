"""A new head on a model for multiple choice, or on a classifier with one label, starts at that model's scores."""

import pytest
import torch
from torch.testing import assert_close
from transformers import AutoConfig, AutoModelForMultipleChoice, AutoModelForSequenceClassification, AutoTokenizer

from modeling_focal import FocalReasonerForMultipleChoice, PlainEncoderForMultipleChoice
from modeling_focal.checkpoints import new_head
from tests.modeling_focal.backbones.test_entailment import untrained_scores
from tests.samples import ENCODERS, HEIGHTS, read_jsonl, save_encoder

CHOICE, CLASSIFIER = AutoModelForMultipleChoice, AutoModelForSequenceClassification


def saved_scores(auto, model_type, folder, **changes):
    """Save a tiny stock model, and give its own probabilities for `HEIGHTS`."""
    config = AutoConfig.from_pretrained(save_encoder(model_type, folder), **changes)
    model = auto.from_config(config).eval()
    model.save_pretrained(folder)
    texts = [HEIGHTS.context] * 4, [f"{HEIGHTS.question} {option}" for option in HEIGHTS.options]
    has_types = getattr(config, "type_vocab_size", 0) > 1
    rows = AutoTokenizer.from_pretrained(folder)(*texts, padding=True, return_token_type_ids=has_types)
    logits = model(**{name: torch.tensor([ids] if auto is CHOICE else ids) for name, ids in rows.items()}).logits
    assert logits.std() > 1e-3
    return logits.flatten().softmax(0).detach()


@pytest.mark.parametrize(
    ("auto", "model_type", "changes"),
    [
        *((CHOICE, name, {}) for name in ENCODERS if name != "deberta"),  # transformers has none for that.
        (CHOICE, "bert", {"id2label": {0: "neutral", 1: "entailment"}}),  # It was fine-tuned from such a model.
        *((CLASSIFIER, name, {"num_labels": 1}) for name in ("bert", "roberta", "deberta-v2")),
    ],
)
def test_every_family_starts_at_its_own_scores(auto, model_type, changes, tmp_path):
    expected = saved_scores(auto, model_type, tmp_path, **changes)
    assert_close(untrained_scores(PlainEncoderForMultipleChoice, tmp_path), expected)


@pytest.mark.parametrize("flags", [[], ["--use_lora"]], ids=str)
def test_a_run_adds_the_graph_to_those_scores_and_saves_them(train, command, bank, tmp_path, flags):
    expected = saved_scores(CHOICE, "roberta", tmp_path / "mine")
    train("--model_name_or_path", tmp_path / "mine", "--train_file", bank, "--learning_rate", 0, *flags)
    lines = read_jsonl(command("predict", tmp_path / "run" / ("adapter" * len(flags)), bank, "--prove", "false"))
    assert lines[0]["scores"] == pytest.approx(expected.tolist(), abs=1e-5)


def test_a_head_that_cannot_be_taken_over_gets_a_warning(tmp_path, monkeypatch):
    monkeypatch.setattr(new_head.logger, "warning", (warnings := []).append)
    saved_scores(CHOICE, "electra", tmp_path, summary_activation="tanh")
    assert FocalReasonerForMultipleChoice.from_encoder_pretrained(tmp_path).config.entailment_weight == 0
    assert "only its encoder is used" in warnings[0]
