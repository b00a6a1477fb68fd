"""Several models before the file, and the leaderboards' submissions."""

import json

import numpy as np
import pytest

from focal_reasoner.answering import prediction
from focal_reasoner.answering.averaging import averaged
from focal_reasoner.answering.submission import write_submission
from tests.focal_reasoner.answering.scripted import answered, asked, ruling_out, script
from tests.samples import CLERK, NO_FACTS, read_jsonl, save_entailment_model, write_jsonl, write_mutual, write_reclor

ALONE = ["--prove", "false"]


@pytest.fixture(scope="module")
def models(trained, tmp_path_factory):
    return trained, save_entailment_model("roberta", tmp_path_factory.mktemp("other"))


def test_predict_and_evaluate_give_the_mean_of_the_models_probabilities(command, models, bank, tmp_path):
    first, second, both = (read_jsonl(command("predict", *m, bank, *ALONE)) for m in (models[:1], models[1:], models))
    for one, other, line in zip(first, second, both, strict=True):
        mean = np.mean([one["scores"], other["scores"]], axis=0)
        assert (line["label"], line["scores"]) == (mean.argmax(), pytest.approx(mean))

    results = json.loads(command("evaluate", *models, bank, *ALONE, "--output", tmp_path / "both"))
    assert results["model"] == list(map(str, models))
    stored = read_jsonl((tmp_path / "both" / "eval_predictions.jsonl").read_text())
    assert [line["scores"] for line in stored] == [line["scores"] for line in both]
    assert "| both |" in command("compare", models[0], tmp_path / "both")


def test_the_mean_has_its_own_label_and_tie_and_no_chain():
    answers = [{"scores": [0.25, 0.75], "chain": [[0, 5]], "tokens_cut": 3}, {"scores": [0.75, 0.25], "tokens_cut": 0}]
    assert averaged(CLERK, answers) == {"label": 0, "answer": "Yes", "scores": [0.5, 0.5], "tie": True, "tokens_cut": 3}
    with pytest.raises(ValueError, match="has 3 options"):
        averaged(NO_FACTS, answers)


def test_a_wrong_name_is_found_before_any_model_is_loaded(command, models, bank, monkeypatch, capsys):
    monkeypatch.delattr(prediction, "load_trained")
    with pytest.raises(SystemExit, match="absent holds no config.json"):
        command("predict", models[0], "./absent", bank)
    with pytest.raises(SystemExit):
        command("predict", *models, *ALONE, bank)
    assert "Name the questions right after the models" in capsys.readouterr().err


def test_both_commands_write_both_submissions(command, models, tmp_path):
    reclor, mutual = write_reclor(tmp_path / "test.json"), write_mutual(tmp_path / "dev", 3)
    lines = read_jsonl(command("predict", *models, reclor, *ALONE, "--submission", tmp_path / "reclor.npy"))
    assert np.load(tmp_path / "reclor.npy").tolist() == [line["label"] for line in lines]

    out = tmp_path / "out"
    command("evaluate", *models, mutual, *ALONE, "--output", out, "--submission", out / "mutual.txt")
    lines = read_jsonl((out / "eval_predictions.jsonl").read_text())
    expected = ["\t".join([line["id"], *("ABCD"[n] for n in np.argsort(line["scores"])[::-1])]) for line in lines]
    assert (out / "mutual.txt").read_text().splitlines() == expected


def test_a_submission_has_the_provers_answer_first_and_what_it_rules_out_last(command, trained, tmp_path, monkeypatch):
    results = {f"Is it {n}?": answered(n, "true") for n in range(3)} | {f"Not {n}?": ruling_out(n) for n in range(3)}
    script(monkeypatch, results)
    command(
        "predict", trained, write_jsonl(tmp_path / "q.jsonl", map(asked, results)), "--submission", tmp_path / "s.txt"
    )
    ranked = [line.split("\t")[1:] for line in (tmp_path / "s.txt").read_text().splitlines()]
    assert [row[0] for row in ranked[:3]] == [row[-1] for row in ranked[3:]] == ["A", "B", "C"]


def test_a_submission_replaces_only_our_own_file(tmp_path):
    for label in (0, 1):
        write_submission(tmp_path / "ours.txt", [CLERK], [{"label": label, "scores": [1 - label, label]}])
    assert (tmp_path / "ours.txt").read_text() == "clerk\tB\tA\n"
    (tmp_path / "notes.txt").write_text("mine")
    for name, message in (("notes.txt", "not from this command"), ("answers.csv", "Name a .npy file")):
        with pytest.raises((OSError, ValueError), match=message):
            write_submission(tmp_path / name, [], [])
