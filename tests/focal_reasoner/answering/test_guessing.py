"""A guess is never an option that a proof rules out, and an answer says what was shown of it."""

import json

import pytest

from focal_reasoner.answering import prediction
from focal_reasoner.explain.evidence import nearly_best
from tests.samples import read_jsonl, write_jsonl

from .scripted import OPTIONS, SHOWN, asked, ruling_out, script
from .test_proving import table

# By the question's words: the model's scores, the options that are ruled out, and the key.
CASES = {
    "Nothing is out?": ([0.2, 0.5, 0.3], (), 1),
    "The best is out?": ([0.2, 0.5, 0.3], (1,), 2),
    "The rest tie?": ([0.25, 0.5, 0.25], (1,), 2),
    "The tie is broken?": ([0.4, 0.4, 0.2], (0,), 1),
    "All are out?": ([0.2, 0.5, 0.3], (0, 1, 2), 1),
}


@pytest.fixture
def questions(tmp_path, monkeypatch):
    real = prediction.MultipleChoicePipeline.postprocess

    def postprocess(pipe, outputs, **parameters):
        for index, question in enumerate(parameters["questions"]):
            logits = outputs[index]["logits"]
            outputs[index]["logits"] = logits.new_tensor(CASES[question.question][0]).log()
        return real(pipe, outputs, **parameters)

    monkeypatch.setattr(prediction.MultipleChoicePipeline, "postprocess", postprocess)
    script(monkeypatch, {words: ruling_out(*excluded) for words, (_, excluded, _) in CASES.items()})
    return write_jsonl(tmp_path / "open.jsonl", [asked(words, label=key) for words, (*_, key) in CASES.items()])


def test_the_guess_is_the_best_of_the_rest_and_the_model_keeps_its_own(command, trained, questions):
    lines = read_jsonl(command("predict", trained, questions))
    assert [(line["label"], line["answer"], line["basis"]) for line in lines] == [
        *((label, OPTIONS[label], "guessed") for label in (1, 2, 0, 1)),
        (None, None, None),
    ]
    assert ["tie" in line for line in lines] == [False, False, True, False, False]
    assert [line["model_label"] for line in lines] == [1, 1, 1, 0, 1]
    for line, (scores, excluded, _) in zip(lines, CASES.values(), strict=True):
        assert line["scores"] == pytest.approx(scores) and line["excluded"] == list(excluded)
    assert [line["reason"] for line in lines[-2:]] == [
        "An option could not be read.",
        "A proof rules out every option.",
    ]


def test_a_tables_probability_is_that_of_the_option_beside_it(command, trained, questions, tmp_path):
    command("predict", trained, questions, "--output", tmp_path / "answers.csv")
    rows = table(tmp_path / "answers.csv")
    assert [(row["predicted_letter"], row["probability"], row["is_right"], row["model_letter"]) for row in rows] == [
        ("B", "0.5", "True", "B"),
        ("C", "0.3", "True", "B"),
        ("A or C", "0.25", "0.5", "B"),
        ("B", "0.4", "True", "A or B"),
        ("", "", "", "B"),
    ]
    assert "rules out" not in rows[0]["note"] and "what a proof rules out: B." in rows[1]["note"]
    assert rows[-1]["note"] == "A proof rules out every option."


def test_evaluate_scores_the_guess_that_predict_gives_and_no_answer_as_wrong(command, trained, questions):
    found = json.loads(command("evaluate", trained, questions))
    assert (found["accuracy"], found.pop("accuracy_with_proofs")) == pytest.approx((2.5 / 5, 3.5 / 5))
    assert found.pop("by_basis")["guessed"] == {"share": 4 / 5, "accuracy": 3.5 / 4} and found.pop("all_ruled_out") == 1
    assert found == json.loads(command("evaluate", trained, questions, "--prove", "false"))


def test_on_a_page_options_within_one_percent_of_each_other_tie_however_unlikely_they_are():
    assert nearly_best([0.001, 0.000995, 0.00098]) == [0, 1] and nearly_best([0.0, 0.0]) == [0, 1]


def test_the_json_and_the_table_say_what_was_shown(command, tmp_path, monkeypatch):
    script(monkeypatch, SHOWN)
    bank = write_jsonl(tmp_path / "bank.jsonl", [asked(words, label=result.label) for words, result in SHOWN.items()])
    assert [line["shown"] for line in read_jsonl(command("prove", bank))] == [each.shown for each in SHOWN.values()]
    command("prove", bank, "--output", tmp_path / "answers.csv")
    rows = table(tmp_path / "answers.csv")[:4]
    assert [row["shown"] for row in rows] == [
        "What C says is true.",
        "What B says is false.",
        "What A says is possible.",
        "What A says is not necessary.",
    ]
    assert [row["finding_reason"].partition(":")[0] for row in rows] == [
        "The key is right. Proof",
        "The key is right. What B says is false. Proof",
        "The key is right. What A says is possible. Example",
        "The key is right. What A says is not necessary. Counterexample",
    ]
