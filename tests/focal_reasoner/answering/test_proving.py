"""The prover in the commands: alone, and beside a model."""

import csv
import json
import runpy
from dataclasses import replace

import pytest

import focal_logic
from focal_logic.findings import check_key
from focal_reasoner.answering import proving
from tests.processes import ROOT
from tests.samples import read_jsonl, write_jsonl

CONTEXT = "Omar is taller than Peter. Ben is taller than Ivan. Rosa is taller than Omar."
OPTIONS = ["Rosa is taller than Peter.", "Peter is taller than Rosa."]
PROOF = {"Omar is taller than Peter.", "Rosa is taller than Omar."}
# The prover settles the first two.
ROWS = [
    {"context": CONTEXT, "question": "Which must be true?", "options": OPTIONS, "label": 0},
    {"context": CONTEXT.replace("Rosa", "X").replace("Peter", "Rosa").replace("X", "Peter")}
    | {"question": "Which must be true?", "options": OPTIONS, "label": 1},
    {"context": CONTEXT, "question": "Which most weakens the argument?", "options": OPTIONS, "label": 0},
]
NONE = "--matcher", "none"


@pytest.fixture
def questions(tmp_path):
    return write_jsonl(tmp_path / "questions.jsonl", ROWS)


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_prove_prints_what_the_library_returns(command, questions):
    lines = read_jsonl(command("prove", questions, *NONE))
    for line, row in zip(lines, ROWS, strict=True):
        result = focal_logic.prove(**{name: row[name] for name in ("context", "question", "options")}, matcher=None)
        finding = json.loads(json.dumps(check_key(result, row["label"]).to_dict()))
        assert (line.pop("shown"), line.pop("excluded")) == (result.shown, list(result.excluded))
        assert line.pop("finding_place") == f"line {line['id'] + 1}"
        assert line == {"id": line["id"], **result.to_dict(), **finding, "gold": row["label"]}
    assert [(line["label"], line["basis"]) for line in lines] == [(0, "proved"), (1, "proved"), (None, None)]
    assert {CONTEXT[start:end] for start, end in lines[0]["proof"]} == PROOF


def test_prove_writes_a_table_that_says_why_a_question_is_open(command, questions, tmp_path):
    assert command("prove", questions, *NONE, "--output", tmp_path / "answers.csv") == ""
    first, _, left_open = table(tmp_path / "answers.csv")
    assert (first["predicted_letter"], first["is_right"], first["basis"], first["note"]) == ("A", "True", "proved", "")
    assert first["proof"] in (" ".join(sorted(PROOF)), " ".join(sorted(PROOF, reverse=True)))
    assert not any(left_open[name] for name in ("predicted_letter", "is_right", "basis", "proof")) and left_open["note"]


def test_a_proved_answer_is_the_answer_and_the_model_keeps_its_own(command, trained, questions, tmp_path):
    alone = read_jsonl(command("predict", trained, questions, "--prove", "false"))
    assert [list(line) for line in alone] == [["id", "label", "answer", "scores", "gold"]] * 3
    joined = read_jsonl(command("predict", trained, questions, *NONE))
    assert [(line["model_label"], line["scores"]) for line in joined] == [(a["label"], a["scores"]) for a in alone]
    expected = [(0, "proved"), (1, "proved"), (alone[2]["label"], "guessed")]
    assert [(line["label"], line["basis"]) for line in joined] == expected
    assert [line["answer"] for line in joined] == [OPTIONS[label] for label, _ in expected]
    blind = read_jsonl(command("predict", trained, questions, *NONE, "--max_seq_length", 8))  # No passage fits.
    assert blind[0]["model_label"] == blind[1]["model_label"] and [line["label"] for line in blind[:2]] == [0, 1]

    command("predict", trained, questions, *NONE, "--output", tmp_path / "answers.csv")
    for row, line in zip(table(tmp_path / "answers.csv"), joined, strict=True):
        assert (row["predicted_letter"], row["model_letter"]) == ("AB"[line["label"]], "AB"[line["model_label"]])
        assert float(row["probability"]) == round(line["scores"][line["label"]], 4)


def test_the_proof_column_holds_no_walk(command, questions, tmp_path):
    command("predict", ROOT / "tests/compatibility/v2/chains", questions, *NONE, "--output", tmp_path / "answers.csv")
    guessed = table(tmp_path / "answers.csv")[2]
    assert (guessed["basis"], guessed["proof"], bool(guessed["chain"])) == ("guessed", "", True)


def test_evaluate_keeps_the_models_accuracy_and_adds_that_with_proofs(command, trained, questions):
    right = [a["label"] == a["gold"] for a in read_jsonl(command("predict", trained, questions, "--prove", "false"))]
    found = json.loads(command("evaluate", trained, questions, *NONE))
    assert (found["accuracy"], found.pop("accuracy_with_proofs")) == pytest.approx((sum(right) / 3, (2 + right[2]) / 3))
    assert found.pop("by_basis") == {
        "proved": {"share": 2 / 3, "accuracy": 1},
        "assumed": {"share": 0, "accuracy": None},
        "guessed": {"share": 1 / 3, "accuracy": right[2]},
    }
    assert found == json.loads(command("evaluate", trained, questions, "--prove", "false"))


def test_an_assumed_answer_is_the_answer_and_shows_its_assumptions(command, trained, questions, monkeypatch):
    class Assuming(focal_logic.Prover):
        def __init__(self, matcher):
            super().__init__(matcher=None)
            self.named = matcher

        def prove_all(self, asked):
            for result in super().prove_all(asked):
                yield replace(result, basis="assumed", assumptions=(self.named,)) if result.basis else result

    monkeypatch.setattr(proving, "Prover", Assuming)
    lines = read_jsonl(command("predict", trained, questions, "--matcher", "org/mine"))[:2]
    assert [(a["label"], a["basis"], a["assumptions"]) for a in lines] == [(n, "assumed", ["org/mine"]) for n in (0, 1)]


@pytest.mark.parametrize(("missing", "basis"), [("matcher", "proved"), ("parser", "guessed")])
def test_predict_goes_on_without_a_part_of_the_prover_unless_it_was_asked_for(
    command, trained, questions, monkeypatch, caplog, missing, basis
):
    class Lacking(focal_logic.Prover):
        def __init__(self, matcher):
            super().__init__(matcher=None)
            self.fails = missing == "parser" or matcher != "none"

        def prove_all(self, asked):
            for result in super().prove_all(list(asked)):
                if self.fails and (missing == "parser" or result.label == 1):
                    raise OSError(f"No {missing}.")
                yield result

    monkeypatch.setattr(proving, "Prover", Lacking)
    assert [line["basis"] for line in read_jsonl(command("predict", trained, questions))] == [basis, basis, "guessed"]
    assert f"No {missing}." in caplog.text
    for argv in (["predict", trained, "--prove", "true"], ["predict", trained, "--matcher", "org/mine"], ["prove"]):
        with pytest.raises(SystemExit, match=f"No {missing}"):
            command(*argv, questions)


def test_a_models_error_is_not_taken_for_the_provers(command, questions, tmp_path, caplog):
    with pytest.raises(SystemExit, match="holds no config.json"):
        command("predict", tmp_path, questions)
    assert "Going on" not in caplog.text


def test_a_users_column_with_the_name_of_a_key_is_kept(command, trained, tmp_path):
    path = write_jsonl(tmp_path / "own.jsonl", [ROWS[0] | {"proof": "mine", "tie": "silk"}])
    (line,) = read_jsonl(command("predict", trained, path, *NONE))
    assert (line["input_proof"], line["input_tie"], "tie" in line) == ("mine", "silk", False)


def test_the_demo_ends_with_a_checked_proof(monkeypatch, capsys):
    script, file = (ROOT / "Makefile").read_text().partition("\ndemo:")[2].partition("\n\n")[0].split()[-2:]
    monkeypatch.setattr("sys.argv", [script, str(ROOT / file)])
    runpy.run_path(str(ROOT / script))
    shown = capsys.readouterr().out.splitlines()
    assert shown[-4:-2] == ["Answer: Rosa is taller than Peter.", "Proof, checked by the solver:"]
    assert {line.partition(". ")[2] for line in shown[-2:]} == PROOF
