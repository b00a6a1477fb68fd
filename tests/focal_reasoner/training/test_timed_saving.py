import json
from itertools import count

import pytest

from focal_reasoner.training import timed_saving


def test_a_checkpoint_comes_when_its_minutes_have_passed_and_holds_the_loss(train, bank, tmp_path, monkeypatch):
    readings = count()
    monkeypatch.setattr(timed_saving, "monotonic", lambda: 60 * next(readings))  # A step then takes a minute.
    train("--train_file", bank, "--max_steps", 7, "--save_strategy", "no", "--save_minutes", 3)
    assert sorted(path.name for path in (tmp_path / "run").glob("checkpoint-*")) == ["checkpoint-3", "checkpoint-6"]
    state = json.loads((tmp_path / "run" / "checkpoint-3" / "trainer_state.json").read_text())
    assert [entry["step"] for entry in state["log_history"] if "loss" in entry] == [3]
    assert "save_minutes" not in json.loads((tmp_path / "run" / "run.json").read_text())["flags"]


def test_negative_minutes_are_refused(train, bank):
    with pytest.raises(SystemExit, match="--save_minutes is -1"):
        train("--train_file", bank, "--save_minutes", -1)
