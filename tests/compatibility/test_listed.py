"""Checkpoints on language models keep their scores, and so their prompt.

listed/ has version 1 of the prompt, and listed2/ version 2. Their files are never made again.
"""

import json
from pathlib import Path

import pytest
from safetensors.torch import load_file
from torch.testing import assert_close
from transformers import AutoConfig

from tests.samples import read_jsonl

HERE = Path(__file__).parent


@pytest.mark.parametrize("name", ["llama", "t5"])
@pytest.mark.parametrize(("folder", "questions"), [("listed", "v2"), ("listed2", "listed2")])
def test_a_checkpoint_gives_its_scores(command, folder, questions, name):
    rows = read_jsonl(
        command("predict", HERE / folder / name, HERE / questions / "questions.jsonl", "--prove", "false")
    )
    expected = json.loads((HERE / folder / "scores.json").read_text())[name]
    assert [row["scores"] for row in rows] == [pytest.approx(scores, abs=1e-4) for scores in expected]


def test_a_run_that_began_with_the_first_prompt_goes_on_with_it(train, encoders, bank, tmp_path):
    flags = ["--model_name_or_path", encoders("gpt2"), "--train_file", bank, "--architecture", "plain", "--use_lora"]
    train(*flags, "--save_steps", 1, "--config_overrides", "prompt_version=1")
    path = tmp_path / "run/checkpoint-1/config.json"
    stored = json.loads(path.read_text())
    path.write_text(json.dumps({name: value for name, value in stored.items() if name != "prompt_version"}))
    train(*flags, "--resume_from_checkpoint", path.parent, "--output_dir", tmp_path / "resumed")
    assert AutoConfig.from_pretrained(tmp_path / "resumed").prompt_version == 1
    assert_close(*(load_file(tmp_path / name / "model.safetensors") for name in ("run", "resumed")))
