"""A checkpoint with semantic roles keeps its scores. The files in roles/ are never made again."""

import json
from pathlib import Path

import pytest

from tests.samples import read_jsonl

FOLDER = Path(__file__).parent


def test_a_checkpoint_with_roles_gives_its_scores(command):
    rows = read_jsonl(command("predict", FOLDER / "roles" / "focal", FOLDER / "v2" / "questions.jsonl"))
    stored = json.loads((FOLDER / "roles" / "scores.json").read_text())
    assert [row["scores"] for row in rows] == [pytest.approx(scores, abs=1e-4) for scores in stored]
