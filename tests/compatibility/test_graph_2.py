"""Checkpoints with graph version 2 keep their scores and their chains. The files in v2/ are never made again."""

import json
from pathlib import Path

import pytest

from tests.samples import read_jsonl

V2 = Path(__file__).parent / "v2"
ANSWERS = json.loads((V2 / "answers.json").read_text())


@pytest.mark.parametrize("name", ANSWERS)
def test_a_checkpoint_gives_its_scores_and_chains(command, name):
    rows = read_jsonl(command("predict", V2 / name, V2 / "questions.jsonl"))
    assert [row["scores"] for row in rows] == [pytest.approx(row["scores"], abs=1e-4) for row in ANSWERS[name]]
    assert [row.get("chain") for row in rows] == [row.get("chain") for row in ANSWERS[name]]
