"""Checkpoints on language models keep their scores, and so their prompt. The files in listed/ are never made again."""

import json
from pathlib import Path

import pytest

from tests.samples import read_jsonl

LISTED = Path(__file__).parent / "listed"
SCORES = json.loads((LISTED / "scores.json").read_text())


@pytest.mark.parametrize("name", SCORES)
def test_a_checkpoint_gives_its_scores(command, name):
    rows = read_jsonl(command("predict", LISTED / name, LISTED.parent / "v2" / "questions.jsonl"))
    assert [row["scores"] for row in rows] == [pytest.approx(scores, abs=1e-4) for scores in SCORES[name]]
