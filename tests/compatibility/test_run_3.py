"""A run whose record has version 3 still opens. Its files are never made again."""

from pathlib import Path

HERE = Path(__file__).parent


def test_it_keeps_its_settings_and_that_it_learned_nothing(command):
    text = command("compare", HERE / "run-2", HERE / "run-3")
    assert "| no test |  | learned nothing |" in text and "| learning_rate | 0.02 | 1e-09 |" in text
