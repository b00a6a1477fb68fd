"""Checkpoints with semantic roles, and on DeBERTa with an entailment classifier, keep their scores.

The files in roles/ and entailment/ are never made again.
"""

import json
from pathlib import Path

import pytest

from tests.samples import read_jsonl

HERE = Path(__file__).parent


@pytest.mark.parametrize("name", ["roles", "entailment"])
def test_a_checkpoint_gives_its_scores(command, name):
    rows = read_jsonl(command("predict", HERE / name / "focal", HERE / "v2" / "questions.jsonl", "--prove", "false"))
    stored = json.loads((HERE / name / "scores.json").read_text())
    assert [row["scores"] for row in rows] == [pytest.approx(scores, abs=1e-4) for scores in stored]
