import json
from dataclasses import replace

import numpy as np
import pytest
import torch
from torch.testing import assert_close
from transformers import AutoModel

from data_collators import Question
from focal_reasoner.calibration import calibrate, fit_calibration, probabilities
from focal_reasoner.metrics import calibration_error_of
from modeling_focal import FocalProcessor, PlainEncoderForMultipleChoice
from modeling_focal.processing.ties import best_options
from tests.samples import CLERK, HEIGHTS, QUESTIONS, as_row, batch_of, build, read_jsonl, write_jsonl

# A model that has learned `QUESTIONS` by heart has about half of these right.
NOISY = [
    replace(q, id=n, context=f"{q.context} Case {n}.", label=q.label if n % 8 < 4 else (q.label + 1) % 2)
    for n, q in enumerate(QUESTIONS * 14)
]


def drawn(count, temperature):
    """Logits of 2 to 5 options, with right answers that are drawn from them at a temperature."""
    torch.manual_seed(0)
    logits = [3 * torch.randn(2 + n % 4, dtype=torch.float64) for n in range(count)]
    labels = [int(torch.multinomial((row / temperature).softmax(0), 1)) for row in logits]
    rows = enumerate(zip(logits, labels, strict=True))
    return logits, [Question(context=f"Case {n}", options=list("abcde"[: len(row)]), label=k) for n, (row, k) in rows]


@pytest.mark.parametrize("temperature", [0.5, 3])
def test_the_fit_finds_the_temperature_that_the_answers_were_drawn_at(temperature):
    fitted = fit_calibration(*drawn(2000, temperature))
    assert fitted.temperature == pytest.approx(temperature, rel=0.1)
    assert fitted.calibration_error < 0.04 < fitted.uncalibrated_error


def test_the_error_is_of_questions_that_the_fit_did_not_use():
    # Five passages, all answered with one certainty. One is all wrong, which a fit on the others cannot know.
    questions = [Question(context=f"Case {n % 5}", options=["a", "b"], label=int(n % 5 == 0)) for n in range(100)]
    logits = [torch.tensor([9.0, 0.0])] * 100
    fitted = fit_calibration(logits, questions)
    assert calibration_error_of(questions, [probabilities(row, fitted.temperature) for row in logits]) < 0.01
    assert fitted.calibration_error == pytest.approx(0.2 * 1 + 0.8 * 0.25, abs=0.02)
    # A model that was less certain would lose by that fit, and keeps its scores.
    assert fit_calibration([row / 3 for row in logits], questions).temperature == 1


@pytest.mark.parametrize("temperature", [0.05, 20])
@pytest.mark.parametrize(("gap", "best"), [(3e-6, [0, 1]), (5e-5, [1]), (2, [1])])
def test_a_temperature_neither_makes_a_tie_nor_breaks_one(temperature, gap, best):
    assert best_options(probabilities(torch.tensor([1, 1 + gap, 0], dtype=torch.float64), temperature)) == best


def test_it_divides_the_logits_in_eval_mode_and_leaves_the_loss(bert):
    model, processor = build(bert, PlainEncoderForMultipleChoice)
    batch = batch_of(processor, HEIGHTS, CLERK)
    before, real = model(**batch), batch["option_mask"].bool()
    model.config.score_temperature = 4.0
    after = model(**batch)
    assert_close((after.logits[real], after.loss), (before.logits[real] / 4, before.loss))
    assert after.logits[~real].equal(before.logits[~real])
    assert_close(model.train()(**batch).logits, before.logits)


@pytest.mark.parametrize("flags", [[], ["--use_lora"]], ids=str)
def test_a_run_stores_its_temperature_and_further_training_drops_it(train, command, trained, tmp_path, flags):
    noisy, run = write_jsonl(tmp_path / "noisy.jsonl", map(as_row, NOISY)), tmp_path / "run"
    start = ["--architecture", "focal", "--train_file", noisy, "--learning_rate", 0, "--head_learning_rate", 0]
    results = train("--model_name_or_path", trained, *start, "--validation_file", noisy, "--test_file", noisy, *flags)
    assert results["eval_calibration_error"] < results["eval_uncalibrated_error"] and results["eval_temperature"] > 1.5
    assert "score_temperature" not in json.loads((run / "run.json").read_text())["values"]

    answer = ["--prove", "false", "--max_seq_length", 100]
    raw, calibrated = (
        read_jsonl(command("predict", model, noisy, *answer)) for model in (trained, run / ("adapter" * len(flags)))
    )
    for lines in (calibrated, *(read_jsonl(path.read_text()) for path in run.glob("*_predictions.jsonl"))):
        for line, before in zip(lines, raw, strict=True):
            cooled = np.power(before["scores"], 1 / results["eval_temperature"])
            assert (line["label"], line["scores"]) == (before["label"], pytest.approx(cooled / cooled.sum(), abs=1e-4))

    train("--model_name_or_path", run, *start, "--output_dir", tmp_path / "more")
    assert AutoModel.from_pretrained(tmp_path / "more").config.score_temperature == 1


def test_calibrating_in_python_is_saved_and_can_be_repeated(trained, tmp_path):
    model, processor = AutoModel.from_pretrained(trained), FocalProcessor.from_pretrained(trained)
    fitted = calibrate(model, processor, NOISY)
    model.save_pretrained(tmp_path)
    assert AutoModel.from_pretrained(tmp_path).config.score_temperature == fitted.temperature != 1
    assert calibrate(model, processor, NOISY).temperature == pytest.approx(fitted.temperature, rel=0.02)


@pytest.mark.parametrize(
    ("questions", "message"),
    [(NOISY[:49], "50 questions"), (QUESTIONS * 20, "5 passages"), ([replace(CLERK, label=None)], "have no label")],
)
def test_questions_that_cannot_fit_a_temperature_are_refused(bert, questions, message):
    with pytest.raises(ValueError, match=message):
        calibrate(*build(bert, PlainEncoderForMultipleChoice), questions)


def test_an_export_keeps_the_temperature(command, bert, bank, tmp_path):
    model, processor = build(bert, PlainEncoderForMultipleChoice, score_temperature=3.0)
    for part in (model, processor):
        part.save_pretrained(str(tmp_path / "model"))
    command("export", tmp_path / "model", "--output", tmp_path / "onnx")
    own, exported = (read_jsonl(command("predict", tmp_path / n, bank, "--prove", "false")) for n in ("model", "onnx"))
    assert [line["scores"] for line in exported] == [pytest.approx(line["scores"], abs=1e-4) for line in own]
