"""Labels that are probabilities, from a file of questions or from another model's answers."""

import json
from dataclasses import replace

import pytest
from safetensors.torch import load_file
from torch.testing import assert_close

from data_collators import featurize, load_questions, with_soft_labels
from focal_reasoner.runs.record import RunRecord
from modeling_focal import MultipleChoicePipeline, PlainEncoderForMultipleChoice
from tests.focal_reasoner.training.test_mixing import splits_of
from tests.samples import CLERK, FERRY, HEIGHTS, NO_FACTS, QUESTIONS, as_row, build, read_jsonl, write_jsonl

SCORES = [[0.1, 0.3, 0.4, 0.2], [0.25, 0.2, 0.25, 0.3], [0.55, 0.45], [0.3, 0.45, 0.25]]
PLAIN = ["--architecture", "plain", "--config_overrides", "head_dropout=0"]


def answers(path, **changes):
    return write_jsonl(path, [{"id": q.id, "scores": row} | changes for q, row in zip(QUESTIONS, SCORES, strict=True)])


@pytest.mark.parametrize(
    "label", [[0.2, 0.7, 0.1], "[0.2, 0.7, 0.1]", "[2.e-01 7.e-01 1.e-01]", "0.2; 0.7; 0.1", [0.198, 0.693, 0.099]]
)
def test_a_label_may_be_a_list_of_probabilities(label):
    (question,) = load_questions([as_row(NO_FACTS, label=label)])
    assert (question.label, question.soft_label) == (1, pytest.approx([0.2, 0.7, 0.1]))


@pytest.mark.parametrize("label", [[0.5, 0.5], [2.0, 0.5, -1.5], [20, 70, 10], [0.2, None, 0.8], ["A", "B"]], ids=str)
def test_any_other_list_is_refused(label):
    with pytest.raises(ValueError, match="index 0.*a probability for each of the 3 options, with a sum of 1"):
        load_questions([as_row(NO_FACTS, label=label)])


def test_soft_and_plain_labels_mix_and_survive_conversion(command, bert, tmp_path):
    path = write_jsonl(tmp_path / "soft.jsonl", [as_row(CLERK, label=[0.25, 0.75]), as_row(NO_FACTS)])
    assert [row["label"] for row in read_jsonl(command("data", path, "--jsonl"))] == [[0.25, 0.75], 2]
    assert featurize(path, build(bert, PlainEncoderForMultipleChoice)[1])["labels"][:] == [[0.25, 0.75], [0, 0, 1]]


def test_a_student_learns_the_scores_and_is_scored_on_the_right_answers(train, bank, tmp_path):
    flags = ["--train_file", bank, "--validation_file", bank, "--max_steps", 60, "--learning_rate", 3e-3, *PLAIN]
    assert train(*flags, "--teacher_file", answers(tmp_path / "teacher.jsonl"))["eval_accuracy"] == 0
    found = read_jsonl((tmp_path / "run" / "eval_predictions.jsonl").read_text())
    assert [row["scores"] for row in found] == [pytest.approx(row, abs=0.03) for row in SCORES]
    record = RunRecord.read(tmp_path / "run")
    assert record.learned_nothing is False and record.data["train"] != record.data["validation"]


def test_accumulation_weighs_questions_alike_whatever_their_option_counts(train, tmp_path):
    rows = [as_row(HEIGHTS, label=SCORES[0]), as_row(CLERK, label=SCORES[2])]
    flags = ["--train_file", write_jsonl(tmp_path / "soft.jsonl", rows), "--total_batch_size", 2, *PLAIN]
    for size in (1, 2):
        own = ["--per_device_train_batch_size", size, "--output_dir", tmp_path / str(size)]
        train(*flags, *own, "--optim", "sgd", "--learning_rate", 0.1, "--warmup_steps", 0, "--max_grad_norm", 0)
    assert_close(*(load_file(tmp_path / size / "model.safetensors") for size in "12"))


def test_what_predict_writes_labels_questions_that_have_no_labels(command, trained, tmp_path):
    path = write_jsonl(tmp_path / "new.jsonl", [as_row(q, label=None) for q in QUESTIONS])
    command("predict", trained, path, "--prove", "false", "--output", teacher := tmp_path / "teacher.jsonl")
    taught = splits_of("--train_file", path, "--teacher_file", teacher)["train"].questions
    expected = [(line["label"], line["scores"]) for line in read_jsonl(teacher.read_text())]
    assert [(question.label, question.soft_label) for question in taught] == expected


def test_held_out_questions_keep_their_own_labels(bank, tmp_path):
    flags = ["--train_file", bank, "--teacher_file", answers(tmp_path / "teacher.jsonl"), "--validation_fraction", 0.5]
    splits = splits_of(*flags)
    assert {(q.id, q.label, q.soft_label) for q in splits["validation"].questions} < {
        (q.id, q.label, None) for q in QUESTIONS
    }
    assert all(question.soft_label in SCORES for question in splits["train"].questions)


def test_the_pipelines_answers_serve_in_python(bert):
    model, processor = build(bert, PlainEncoderForMultipleChoice)
    given = MultipleChoicePipeline(model, processor=processor)(QUESTIONS)
    assert featurize(with_soft_labels(QUESTIONS, given), processor)["labels"][:] == [each["scores"] for each in given]
    with pytest.raises(ValueError, match="Answer 0: its answer .* is not that option"):
        with_soft_labels([replace(FERRY, id=HEIGHTS.id)], given[:1])


@pytest.mark.parametrize(
    ("changes", "message"),
    [({"id": "other"}, "line 1: it answers question 'other'"), ({"scores": None}, "no list of `scores`")],
)
def test_the_answers_to_other_questions_are_refused(bank, tmp_path, changes, message):
    with pytest.raises(ValueError, match=message):
        splits_of("--train_file", bank, "--teacher_file", answers(tmp_path / "teacher.jsonl", **changes))


def test_every_file_and_question_needs_its_answers(bank, tmp_path):
    (short := tmp_path / "short.jsonl").write_text(json.dumps({"scores": SCORES[0]}))
    with pytest.raises(ValueError, match="has 1 answers, and there are 4 questions"):
        splits_of("--train_file", bank, "--teacher_file", short)
    with pytest.raises(ValueError, match="Give one for each"):
        splits_of("--train_file", bank, bank, "--teacher_file", short)
