"""No finished answer is lost, and the same command goes on from there."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import focal_logic
from focal_reasoner.answering import prediction
from modeling_focal import MultipleChoicePipeline
from modeling_focal.graphs import structure
from modeling_focal.processing import pipeline
from tests.samples import FERRY, as_row, read_jsonl, write_jsonl

ROWS = [as_row(FERRY, id=n, context=f"{FERRY.context} It is {'very ' * (7 * n % 9)}late.") for n in range(9)]
NONE = "--matcher", "none"


class Scored(list):
    """The ids of the questions that the model has scored. Ctrl-C comes once there are `stop_at`."""

    stop_at = None


@pytest.fixture
def scored(monkeypatch):
    ids, real = Scored(), MultipleChoicePipeline.postprocess

    def postprocess(pipe, outputs, **parameters):
        if len(ids) == ids.stop_at:
            ids.stop_at = None
            raise KeyboardInterrupt
        ids.extend(question.id for question in parameters["questions"])
        return real(pipe, outputs, **parameters)

    monkeypatch.setattr(MultipleChoicePipeline, "postprocess", postprocess)
    monkeypatch.setattr(pipeline, "WINDOW", 4)
    monkeypatch.setattr(pipeline, "PART", 1)
    return ids


@pytest.fixture
def questions(tmp_path):
    return write_jsonl(tmp_path / "questions.jsonl", ROWS)


def interrupt(command, scored, *argv):
    scored.stop_at = 6
    with pytest.raises(SystemExit, match="130"):
        command(*argv)


@pytest.mark.parametrize("name", ["answers.jsonl", "answers.csv", "answers.xlsx", "run"])
def test_after_ctrl_c_no_question_is_scored_twice(command, trained, questions, tmp_path, scored, caplog, name):
    argv = "evaluate" if name == "run" else "predict", trained, questions, *NONE, "--batch_size", 1, "--output"
    interrupt(command, scored, *argv, output := tmp_path / "out" / name)
    assert "The same command goes on" in caplog.text and not output.is_file()
    (journal,) = (tmp_path / "out").rglob("*.unfinished")
    assert journal.stat().st_mode & 0o077 == 0
    with journal.open("ab") as file:
        file.write(b'0123 {"label": ')  # As a kill or a full disk leaves it.
    printed = command(*argv, output)
    assert sorted(scored) == list(range(9))
    checksums = [f".{name}.sha256"] if name.endswith((".jsonl", ".csv")) else []
    assert [path.name for path in (tmp_path / "out").rglob(".*")] == checksums
    assert command(*argv, tmp_path / name) == printed
    if name != "answers.xlsx":  # A workbook holds the time of day.
        file = "run/eval_predictions.jsonl" if name == "run" else name
        assert (tmp_path / "out" / file).read_bytes() == (tmp_path / file).read_bytes()


@pytest.mark.parametrize("change", ["flag", "weights", "question"])
def test_a_kept_answer_serves_only_the_same_model_flags_and_question(
    command, trained, questions, tmp_path, scored, change
):
    model = shutil.copytree(trained, tmp_path / "model", ignore=shutil.ignore_patterns("checkpoint-*"))
    argv = ["predict", model, questions, *NONE, "--batch_size", 1, "--output", tmp_path / "answers.jsonl"]
    interrupt(command, scored, *argv)
    if change == "weights":
        shutil.copyfile(trained / "checkpoint-20" / "model.safetensors", model / "model.safetensors")
    if change == "question":
        write_jsonl(questions, [ROWS[0] | {"question": "Why?"}, *ROWS[1:]])
    command(*argv, *["--max_seq_length", 50] * (change == "flag"))
    assert len(scored) == (10 if change == "question" else 15)
    assert [line["id"] for line in read_jsonl((tmp_path / "answers.jsonl").read_text())] == list(range(9))


def test_a_question_that_is_refused_costs_no_other_its_answer(
    command, trained, questions, tmp_path, scored, monkeypatch, capsys
):
    monkeypatch.setattr(pipeline, "PART", 4)
    monkeypatch.setattr(structure, "MAX_GRAPH_SIZE", 2000)
    write_jsonl(questions, [*ROWS[:6], ROWS[6] | {"question": FERRY.context * 40}, *ROWS[7:]])
    with pytest.raises(SystemExit, match="question 6 have more than 2,000"):
        command("predict", trained, questions, *NONE)
    assert [line["id"] for line in read_jsonl(capsys.readouterr().out)] == list(range(6))

    scored.clear()
    argv = "predict", trained, questions, *NONE, "--output", tmp_path / "answers.jsonl"
    with pytest.raises(SystemExit, match="question 6"):
        command(*argv)
    write_jsonl(questions, ROWS)
    command(*argv)
    assert sorted(scored) == list(range(9))


def test_a_very_long_passage_is_answered(command, trained, tmp_path):
    long = replace(FERRY, context=" ".join(f"The ferry passes buoy {n} and the clerk signs it." for n in range(700)))
    assert len(long.context) > 34_000
    path = write_jsonl(tmp_path / "long.jsonl", [as_row(FERRY), as_row(long)])
    assert ["tokens_cut" in line for line in read_jsonl(command("predict", trained, path, "--prove", "false"))] == [
        0,
        1,
    ]


@pytest.mark.parametrize("is_changed", [False, True])
def test_prove_goes_on_too_unless_the_prover_has_changed(command, questions, tmp_path, monkeypatch, is_changed):
    source = shutil.copytree(Path(focal_logic.__file__).parent, tmp_path / "focal_logic")
    monkeypatch.setattr(focal_logic, "__file__", str(source / "__init__.py"))
    proved, real = [], focal_logic.Prover.prove_all

    def stopping_once(prover, asked):
        for result in real(prover, asked):
            proved.append(result)
            if len(proved) == 5:
                raise KeyboardInterrupt
            yield result

    monkeypatch.setattr(focal_logic.Prover, "prove_all", stopping_once)
    argv = "prove", questions, *NONE, "--output", tmp_path / "answers.jsonl"
    with pytest.raises(SystemExit, match="130"):
        command(*argv)
    (source / ("findings.py" if is_changed else "compiled.pyc")).write_text("RULE = 1\n")
    command(*argv)
    assert len(proved) == (14 if is_changed else 10)
    assert (tmp_path / "answers.jsonl").read_text() == command(*argv[:-2])


def test_a_second_command_with_the_same_output_is_refused(command, trained, questions, tmp_path, monkeypatch):
    argv, real = ("predict", trained, questions, *NONE, "--output", tmp_path / "answers.jsonl"), prediction.load_trained

    def meanwhile(*args, **kwargs):
        with pytest.raises(SystemExit, match="Another command is writing"):
            command(*argv)
        return real(*args, **kwargs)

    monkeypatch.setattr(prediction, "load_trained", meanwhile)
    command(*argv)
    assert [json.loads(line)["id"] for line in (tmp_path / "answers.jsonl").read_text().splitlines()] == list(range(9))
