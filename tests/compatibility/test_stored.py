"""What a release stored still opens, with the same scores. The files of a version are never made again."""

import json
from pathlib import Path

import pytest

from tests.samples import read_jsonl

V1 = Path(__file__).parent / "v1"
SCORES = json.loads((V1 / "scores.json").read_text())


@pytest.fixture(autouse=True)
def _beside_the_encoder(monkeypatch):
    monkeypatch.chdir(V1)


@pytest.mark.parametrize("name", SCORES)
def test_a_checkpoint_or_adapter_gives_its_scores(command, name):
    rows = read_jsonl(command("predict", name, "questions.jsonl"))
    assert [row["scores"] for row in rows] == [pytest.approx(scores, abs=1e-4) for scores in SCORES[name]]


def test_a_recipe_gives_a_run_that_groups_with_its_stored_results(command, tmp_path):
    # The recipe names no warm-up, and there was none when its run was made.
    command("train", "recipe.yaml", "--output_dir", tmp_path / "run-seed1", "--seed", 1, "--warmup_steps", 0)
    command("train", "recipe.yaml", "--output_dir", tmp_path / "warm-seed2", "--seed", 2)
    assert "| warm | 1 |" in command("compare", "run", tmp_path / "warm-seed2")
    assert "| run | 2 |" in command("compare", "run", tmp_path / "run-seed1")
    accuracy = json.loads(Path("run/eval_results.json").read_text())["eval_accuracy"]
    assert f"| run | 1 | {100 * accuracy:.1f} |" in command("compare", "run")
