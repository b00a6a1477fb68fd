import json
import math
import subprocess
from pathlib import Path

import pytest

from focal_reasoner.cli import main
from focal_reasoner.runs.record import RunRecord
from tests.samples import CLERK, FERRY, HEIGHTS, as_row, write_jsonl

STUDIES = Path(__file__).parents[3] / "recipes" / "studies"


@pytest.fixture
def finished(tmp_path):
    """Writes a run on two-option questions from a pattern such as "1101", where 1 is a right answer."""

    def write(name, pattern, *, digest="same", **flags):
        rows = [
            {"id": n, "scores": [0.4, 0.6] if hit == "1" else [0.6, 0.4], "gold": 1} for n, hit in enumerate(pattern)
        ]
        write_jsonl(tmp_path / name / "eval_predictions.jsonl", rows)
        RunRecord(flags=flags, data={"validation": digest}, world_size=1, finished=True).write(tmp_path / name)
        return tmp_path / name

    return write


def test_seeds_are_grouped_and_the_statistics_equal_those_worked_out_by_hand(command, finished, tmp_path):
    runs = [finished("focal-seed1", "1111", seed=1), finished("focal-seed2", "1100", seed=2)]
    runs.append(finished("plain|$x$", "1000", architecture="plain"))
    text = command("compare", *runs, "--baseline", runs[2], "--output", tmp_path / "out")
    focal = json.loads((tmp_path / "out" / "comparison.json").read_text())["configurations"]["focal"]
    assert (focal["seeds"], focal["accuracy"], focal["mrr"]) == ([1, 2], 0.75, 0.875)
    assert focal["seed_deviation"] == pytest.approx(math.sqrt(0.125))
    # The differences are 0, 1, 0.5 and 0.5, and Student's t for 3 degrees of freedom is 3.1824.
    half = 3.1824 * math.sqrt(0.5 / 3 / 4)
    assert focal["against_baseline"]["interval"] == pytest.approx([0.5 - half, 0.5 + half], abs=1e-4)
    assert focal["against_baseline"]["p"] == pytest.approx(0.0917, abs=1e-4)
    assert "| focal | 2 | 75.0 ± 35.4 | 29.1 to 100.0 |" in text and "chance 50.0" in text
    assert len({line.count("|") for line in text.splitlines()[:4]}) == 1
    assert (tmp_path / "out" / "comparison.png").read_bytes().startswith(b"\x89PNG")


def test_accuracy_by_column_by_ids_and_by_facts(command, finished, tmp_path):
    contexts = [HEIGHTS.context, "Hello.", HEIGHTS.context, FERRY.context[:42]]
    rows = [as_row(CLERK, id=n, context=context, kind="ab"[n // 2]) for n, context in enumerate(contexts)]
    (tmp_path / "seen.txt").write_text("0\r\n")
    flags = ["--data", write_jsonl(tmp_path / "val.jsonl", rows), "--by", "kind", "--by_facts"]
    text = command("compare", finished("run", "1011"), *flags, "--ids", tmp_path / "seen.txt")
    expected = ["in seen | 1 | 100.0", "not in seen | 3 | 66.7", "kind = a | 2 | 50.0", "kind = b | 2 | 100.0"]
    expected += ["0 to 2 facts | 2 | 50.0", "3 to 5 facts | 2 | 100.0"]
    assert text.splitlines()[-6:] == [f"| {row} |" for row in expected]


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
    rows = [line for line in command("study", study.stem, *flags.split(), *data, *only).splitlines() if "| 1 |" in line]
    assert len(rows) == len(started) - 3 >= 2
