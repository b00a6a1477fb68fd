import json
import math
import re
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from focal_reasoner.cli import main
from focal_reasoner.runs.record import RunRecord
from tests.processes import ROOT
from tests.samples import CLERK, FERRY, HEIGHTS, as_row, write_jsonl

STUDIES = Path(__file__).parents[3] / "recipes" / "studies"


@pytest.fixture
def finished(tmp_path):
    """Writes a run on two-option questions from a pattern such as "1101", where 1 is a right answer."""

    def write(name, pattern, *, digest="same", values=None, learned_nothing=False, **flags):
        rows = [
            {"id": n, "scores": [0.4, 0.6] if hit == "1" else [0.6, 0.4], "gold": 1} for n, hit in enumerate(pattern)
        ]
        write_jsonl(tmp_path / name / "eval_predictions.jsonl", rows)
        fields = {"values": values or {}, "learned_nothing": learned_nothing, "finished": True}
        RunRecord(flags=flags, data={"validation": digest}, world_size=1, **fields).write(tmp_path / name)
        return tmp_path / name

    return write


def test_seeds_are_grouped_and_the_note_says_what_the_intervals_cover(command, finished, tmp_path):
    runs = [finished("focal-seed1", "1111", seed=1), finished("focal-seed2", "1100", seed=2)]
    runs.append(finished("plain|$x$", "1000", architecture="plain"))
    text = command("compare", *runs, "--baseline", runs[2], "--output", tmp_path / "out")
    focal = json.loads((tmp_path / "out" / "comparison.json").read_text())["configurations"]["focal"]
    assert (focal["seeds"], focal["accuracy"], focal["mrr"]) == ([1, 2], 0.75, 0.875)
    assert focal["seed_deviation"] == pytest.approx(math.sqrt(0.125))
    assert focal["against_baseline"]["difference"] == 0.5
    assert "| focal | 2 | 75.0 ± 35.4 |" in text and "chance 50.0" in text
    assert len({line.count("|") for line in text.splitlines()[:4]}) == 1
    assert (tmp_path / "out" / "comparison.png").read_bytes().startswith(b"\x89PNG")
    assert "but not the spread between seeds of a configuration that has only one" in text
    assert "cover the questions and the seeds." in command("compare", *runs[:2])
    assert "With one seed" in command("compare", *runs[1:])


@pytest.mark.parametrize(
    ("both", "second", "are_grouped"),
    [
        ({}, {"do_train": True, "do_eval": True, "do_predict": True}, True),
        ({}, {"logging_steps": 5, "save_steps": 7, "eval_strategy": "epoch"}, True),
        ({"load_best_model_at_end": True}, {"logging_steps": 5}, True),
        ({"load_best_model_at_end": True}, {"eval_steps": 7}, False),
        ({"early_stopping_patience": 2}, {"eval_steps": 7}, False),
        ({"early_stopping_patience": 0}, {"eval_steps": 7}, False),
        ({"lr_scheduler_type": "reduce_lr_on_plateau"}, {"eval_steps": 7}, False),
    ],
)
def test_only_flags_that_can_change_a_model_set_seeds_apart(command, finished, both, second, are_grouped):
    runs = [finished("a-seed1", "1111", seed=1, **both), finished("a-seed2", "1100", seed=2, **both, **second)]
    text = command("compare", *runs, finished("plain", "1000", architecture="plain", **both))
    assert ("| a | 2 | 75.0 ± 35.4 |" in text) == are_grouped
    assert [name for name in second if f"| {name} |" in text] == ([] if are_grouped else ["eval_steps"])


def test_p_is_corrected_for_the_tests_in_its_own_table(command, finished, tmp_path):
    patterns = {"base": "0" * 12, "better": "1" * 6 + "0" * 6, "same": "0" * 12}
    (tmp_path / "first.txt").write_text("0\n1\n2\n3\n4\n5")
    runs = [finished(name, pattern, architecture=name) for name, pattern in patterns.items()]
    text = command("compare", *runs, "--ids", tmp_path / "first.txt")
    # Six questions that all agree have a p of 2 / 64. There are two tests in all, and four by group.
    assert re.search(r"\| \+50.0 \(.*\) \| 0.062 \|", text) and "these 2 comparisons" in text
    assert re.search(r"\| in first \| 6 \| better \| 100.0 .* \| 0.12 \|", text) and "these 4 comparisons" in text


@pytest.mark.parametrize("baseline", ["good", "failed"])
def test_no_test_is_made_with_a_configuration_of_which_one_seed_learned_nothing(command, finished, tmp_path, baseline):
    runs = [finished(f"failed-seed{seed}", "1000", seed=seed, learned_nothing=seed == 2) for seed in (1, 2)]
    (tmp_path / "ids.txt").write_text("0")
    flags = ["--baseline", baseline, "--ids", tmp_path / "ids.txt"]
    text = command("compare", *runs, finished("good", "1111", architecture="plain"), *flags)
    assert "| seed 2 learned nothing |" in text and text.count("| no test |") == 3 and "+" not in text


def test_trainings_verdict_reaches_compare_from_the_run_its_scorings_and_its_log(command, bert, tmp_path):
    file, run = ROOT / "tests/cases/chance_not_flagged.jsonl", tmp_path / "run"
    flags = ["--validation_file", file, "--use_cpu", "--model_name_or_path"]
    training = ["--train_file", file, "--learning_rate", 1e-9, "--max_steps", 2, "--architecture", "plain"]
    command("train", *flags, bert, *training, "--output_dir", run)
    command("train", *flags, run, "--output_dir", tmp_path / "scored")
    command("evaluate", run, file, "--prove", "false", "--output", tmp_path / "evaluated")
    record = RunRecord.read(run)
    assert record.learned_nothing and record.values["architecture"] == "plain"
    replace(record, learned_nothing=None, format_version=2).write(run)
    for name in ("run", "scored", "evaluated"):
        assert "| learned nothing |" in command("compare", tmp_path / name)
        assert RunRecord.read(tmp_path / name).values == record.values


def test_the_settings_that_differ_are_those_in_force(command, finished):
    recipe = {"config_overrides": "regulariser_weight=0.01,encoder_config.dropout=0"}
    focal = {"architecture": "focal", "learning_rate": 0.1, "regulariser_weight": 0.01, "use_chains": False}
    runs = [
        finished("old", "10", values=focal | {"graph_version": 1, "seed": 1}, seed=1, **recipe),
        finished("new", "11", values=focal | {"graph_version": 2, "seed": 2}, seed=2, **recipe),
        finished("plain", "01", values={"architecture": "plain", "learning_rate": 0.1}, learning_rate=0.1),
    ]
    assert command("compare", *runs).split("\n\n")[2].splitlines()[2:] == [
        "| encoder_config.dropout | 0 | 0 | not set |",
        "| architecture | focal | focal | plain |",
        "| graph_version | 1 | 2 | not set |",
    ]
    text = command("compare", runs[0], finished("first", "10", config_overrides="use_chains=true,graph_version=1"))
    assert "| use_chains | False | True |" in text and "graph_version" not in text
    assert "Only the flags are recorded for first" in text


def test_latex_shows_users_names_as_text(command, finished, tmp_path):
    runs = [finished("a", "1100"), finished("[b]_50%&\\input{x}--$#~^<", "1000", architecture="c\n\nd")]
    command("compare", *runs, "--output", tmp_path / "out")
    text = (tmp_path / "out" / "comparison.tex").read_text()
    name = r"{[}b{]}\_50\%\&\textbackslash{}input\{x\}-{}-{}\$\#\textasciitilde{}\textasciicircum{}\textless{}"
    assert f"\n{name} & 1 & 25.0 & " in text and text.count(name) == 3  # Its row, its column, and a caption.
    assert "& $-$25.0 (" in text and "architecture & not set & c d \\\\" in text


def test_accuracy_by_column_by_ids_and_by_facts(command, finished, tmp_path):
    contexts = [HEIGHTS.context, "Hello.", HEIGHTS.context, FERRY.context[:42]]
    rows = [as_row(CLERK, id=n, context=context, kind="ab"[n // 2]) for n, context in enumerate(contexts)]
    (tmp_path / "seen.txt").write_text("0\r\n")
    flags = ["--data", write_jsonl(tmp_path / "val.jsonl", rows), "--by", "kind", "--by_facts"]
    text = command("compare", finished("run", "1011"), *flags, "--ids", tmp_path / "seen.txt")
    assert text.split("\n\n")[2].splitlines()[2:] == [
        "| in seen | 1 | run | 100.0 | 14.7 to 100.0 |",
        "| not in seen | 3 | run | 66.7 | 17.7 to 96.1 |",
        "| kind = a | 2 | run | 50.0 | 6.1 to 93.9 |",
        "| kind = b | 2 | run | 100.0 | 33.3 to 100.0 |",
        "| 0 to 2 facts | 2 | run | 50.0 | 6.1 to 93.9 |",
        "| 3 to 5 facts | 2 | run | 100.0 | 33.3 to 100.0 |",
    ]


def test_the_scored_questions_may_come_from_several_files(command, finished, tmp_path):
    files = [write_jsonl(tmp_path / f"{k}.jsonl", [as_row(CLERK, id=n, kind=k)]) for n, k in enumerate("ab")]
    text = command("compare", finished("run", "10"), "--data", *files, "--by", "kind")
    assert "| kind = a | 1 | run | 100.0 |" in text and "| kind = b | 1 | run | 0.0 |" in text


def test_question_types_are_inferred_only_where_the_file_gives_none(command, finished, trained, tmp_path):
    stems = ["What weakens the claim?", "Which must be true?", "What weakens the claim?"]
    rows = [as_row(CLERK, id=n, question=stem) for n, stem in enumerate(stems)]
    run, file = finished("run", "101"), write_jsonl(tmp_path / "val.jsonl", rows)
    text = command("compare", run, "--data", file, "--by", "question_type")
    assert "| question_type = Weaken (inferred) | 2 | run | 100.0 |" in text and "inferred from the stem" in text

    write_jsonl(file, [row | {"Question type": own} for row, own in zip(rows, ["mine", " ", 0], strict=True)])
    found = json.loads(command("evaluate", trained, file, "--by", "question_type", "--prove", "false"))
    assert list(found["by"]) == [f"question_type = {name}" for name in (0, "Implication (inferred)", "mine")]
    assert "inferred from the stem" in found["note"]

    write_jsonl(file, [row | {"question_type": "mine"} for row in rows])
    assert "inferred" not in command("compare", run, "--data", file, "--by", "question_type")


@pytest.mark.parametrize(
    ("pattern", "settings", "message"),
    [
        ("111", {"seed": 2}, "different questions"),
        ("1111", {"digest": "other"}, "different questions"),
        ("1111", {}, "same settings and seed"),
    ],
)
def test_runs_that_cannot_be_compared_are_refused(command, finished, pattern, settings, message):
    with pytest.raises(SystemExit, match=message):
        command("compare", finished("a", "1100"), finished("b", pattern, **settings))


@pytest.fixture
def started(monkeypatch):
    """Runs a study's commands in this process, and lists them. The third is cut off."""
    folders = []

    def run(argv, **_):
        folders.append(Path(argv[-1]).name)
        if len(folders) != 3:
            main(argv[3:])
        return subprocess.CompletedProcess(argv, len(folders) == 3)

    monkeypatch.setattr("focal_reasoner.training.study.subprocess", type("Stub", (), {"run": run}))
    return folders


def test_a_study_goes_on_where_it_stopped_and_its_models_compare_on_other_data(command, started, bert, bank, tmp_path):
    runs = {"plain": {"architecture": "plain"}, "no-coref": {"config_overrides": {"use_coref_edges": False}}}
    study = {"seeds": [1, 2], "recipe": "mutual-small", "config_overrides": {"head_dropout": 0}, "runs": runs}
    (tmp_path / "study.json").write_text(json.dumps(study))
    argv = f"study {tmp_path}/study.json --output_dir {tmp_path} --model_name_or_path {bert} --use_cpu --max_steps 1"
    argv = [*argv.split(), "--train_file", bank, "--validation_file", bank]
    with pytest.raises(SystemExit, match="plain-seed2 did not finish"):
        command(*argv)
    assert "| no-coref | 2 |" in command(*argv)
    assert started == ["plain-seed1", "no-coref-seed1", "plain-seed2", "plain-seed2", "no-coref-seed2"]
    config = json.loads((tmp_path / "no-coref-seed2" / "config.json").read_text())
    assert (config["use_coref_edges"], config["head_dropout"], config["regulariser_weight"]) == (False, 0, 0.01)
    with pytest.raises(SystemExit, match="finished run that differs in --max_steps"):
        command(*argv, "--max_steps", 2)

    for seed in (1, 2):
        folders = ["--model_name_or_path", tmp_path / f"plain-seed{seed}", "--output_dir", tmp_path / f"moved-{seed}"]
        command("train", *folders, "--validation_file", bank, "--use_cpu")
    assert "| moved | 2 |" in command("compare", tmp_path / "moved-1", tmp_path / "moved-2")


@pytest.mark.parametrize("study", sorted(STUDIES.glob("*.yaml")), ids=lambda path: path.stem)
def test_every_shipped_study_runs(command, started, backbone_for, tmp_path, study):
    started += ["Past the one that is cut off."] * 3
    bank = write_jsonl(tmp_path / "bank.jsonl", [as_row(HEIGHTS), as_row(FERRY)])
    model = backbone_for(study.stem)
    flags = f"--seeds 1 --max_steps 1 --use_cpu --max_seq_length 64 --save_strategy no --model_name_or_path {model}"
    data = ["--train_file", bank, "--validation_file", bank, "--output_dir", tmp_path]
    if "puzzles" in study.name or study.stem == "demo":
        data[:4] = ["--puzzle_train_size", 3, "--puzzle_eval_size", 3]
    only = ["--only", "roberta", "roberta-dagn", "deberta-focal"] if "table-2" in study.name else []  # Other encoders.
    only += ["--only", "minilm-300", "deberta-2000"] * (study.stem == "default-backbone")
    scores = command("study", study.stem, *flags.split(), *data, *only).split("\n\n")[0]
    rows = [line for line in scores.splitlines() if "| 1 |" in line]
    assert len(rows) == len(started) - 3 >= 2
