"""Help, the version, and what a run says to the person who started it."""

import json
import shlex
from dataclasses import fields
from importlib.metadata import version

import pytest
from transformers import TrainingArguments

from focal_reasoner.cli import COMMANDS
from focal_reasoner.commands.run_help import COMMON_TRAINER_FLAGS
from tests.processes import python
from tests.samples import FERRY, HEIGHTS, as_row, read_jsonl, save_encoder, write_jsonl

HELP_WITHOUT_TORCH = """
import contextlib, io, json, sys
from focal_reasoner.cli import main

texts = {}
for argv in sys.argv[1:]:
    with contextlib.redirect_stdout(io.StringIO()) as text:
        try:
            main(argv.split())
        except SystemExit as stop:
            assert stop.code == 0, stop
    texts[argv] = text.getvalue()
assert "torch" not in sys.modules
print(json.dumps(texts))
"""


def test_no_help_imports_torch_and_that_of_train_is_short(tmp_path):
    asked = ["--help", "--version", "train demo -h", *(f"{name} --help" for name in COMMANDS)]
    done = python("-c", HELP_WITHOUT_TORCH, *asked, cwd=tmp_path, env={"COLUMNS": "80"}, forked=False)
    texts = json.loads(done.stdout)
    assert texts["--version"] == f"focal-reasoner {version('focal-reasoner')}\n"
    for name in COMMANDS:
        assert name in texts["--help"]
        assert texts[f"{name} --help"].startswith(f"usage: focal-reasoner {name}")
    assert texts["train demo -h"] == texts["train --help"]
    assert len(texts["train --help"].splitlines()) <= 160
    assert all(f"--{flag}" in texts["train --help"] for flag in ("use_lora", "learning_rate", "help_all"))


def test_the_full_help_has_every_flag_of_the_trainer(command, capsys):
    with pytest.raises(SystemExit) as stop:
        command("train", "--help_all")
    text, names = capsys.readouterr().out, {field.name for field in fields(TrainingArguments) if field.init}
    assert stop.value.code == 0
    assert [name for name in names if f"--{name}" not in text] == []
    assert COMMON_TRAINER_FLAGS.keys() <= names


def test_a_run_ends_with_a_table_and_a_command_that_works_and_no_stray_notice(command, tmp_path):
    bank = write_jsonl(tmp_path / "my bank.jsonl", [as_row(q, label=q.label + 1) for q in (HEIGHTS, FERRY)])
    flags = ["--train_file", bank, "--validation_file", bank, "--label_base", 1, "--max_steps", 1, "--use_cpu"]
    encoder = save_encoder("roberta", tmp_path / "encoder", num_hidden_layers=1)  # Tracing is slow.
    paths = ["--model_name_or_path", encoder, "--output_dir", tmp_path / "run"]
    script = "import sys; from focal_reasoner.cli import main; main(sys.argv[3:]); main(['export', *sys.argv[1:3]])"
    export = [tmp_path / "run", f"--output={tmp_path / 'onnx'}"]
    training = ["train", *flags, *paths, "--architecture=plain", "--use_lora"]
    done = python("-c", script, *export, *training, cwd=tmp_path, forked=False)

    results, _ = json.JSONDecoder().raw_decode(done.stdout)
    before, _, after = done.stderr.partition("Next, try:\n")
    shares = [f"{results[f'eval_{name}']:.1%}" for name in ("accuracy", "recall_at_2", "mrr")]
    assert before.splitlines()[-3].split() == ["validation", "2", f"{results['eval_loss']:.3f}", *shares]
    assert not [word for word in ("PAD/BOS/EOS", "torchvision", "Warning:") if word in done.stderr]
    _, *argv = shlex.split(after.splitlines()[0])
    assert [row["gold"] for row in read_jsonl(command(*argv))] == [HEIGHTS.label, FERRY.label]
