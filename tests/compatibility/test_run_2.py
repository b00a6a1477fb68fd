"""A run whose record has version 2 still opens. Its files are never made again."""

from pathlib import Path

from focal_reasoner.runs.record import RunRecord

HERE = Path(__file__).parent


def test_it_keeps_its_values_and_groups_with_the_same_recipes_run_of_version_1(command):
    old, new = HERE / "v1" / "run", HERE / "run-2"
    assert (RunRecord.read(old).values, RunRecord.read(new).values["regulariser_weight"]) == ({}, 0.1)
    assert "| run | 2 |" in command("compare", old, new)
