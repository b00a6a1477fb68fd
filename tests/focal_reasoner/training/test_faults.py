"""Kills, damaged files, losses that are not finite, and tokens."""

import json
import shutil
import signal

import pytest
import torch
from safetensors.torch import load_file, save_file
from torch.testing import assert_close
from transformers import AutoModel

from focal_reasoner.runs.checkpoints import last_whole_checkpoint
from modeling_focal.text.parsing import load_parser
from tests.processes import python
from tests.samples import read_jsonl

# Each stage is a fork of one process, which saves importing everything again. SIGKILL leaves no chance to clean up.
KILLS = """
import os, signal, sys, torch, focal_reasoner.training.run
from focal_reasoner.cli import main
from focal_reasoner.training.trainer import ReasonerTrainer

def die_in(owner, name, when):
    real = getattr(owner, name)
    def deadly(*args, **kwargs):
        result = real(*args, **kwargs)
        if when(*args):
            os.kill(os.getpid(), signal.SIGKILL)
        return result
    setattr(owner, name, deadly)

def halves(_, path):
    return "checkpoint-4/optimizer" in str(path) and not os.truncate(path, 500)

for stage in [
    (ReasonerTrainer, "training_step", lambda trainer, *_: True),  # Before any checkpoint.
    (torch, "save", halves),  # In the middle of a save.
    (ReasonerTrainer, "training_step", lambda trainer, *_: trainer.state.global_step == 5),
    (ReasonerTrainer, "save_metrics", lambda *_: True),  # After the last step, with the final weights written.
]:
    if not os.fork():
        die_in(*stage)
        main(sys.argv[1:])
        os._exit(0)
    print(os.wait()[1], *sorted(name for name in os.listdir("killed") if "checkpoint-" in name), flush=True)
"""


def weights(folder):
    return load_file(folder / "model.safetensors")


def test_a_run_that_is_killed_again_and_again_ends_with_the_same_weights(command, bert, bank, tmp_path):
    flags = (
        f"train --model_name_or_path {bert} --train_file {bank} --validation_file {bank} --use_cpu --max_steps 7 "
        "--save_steps 2 --save_total_limit 1 --per_device_train_batch_size 1 --eval_strategy epoch "
        "--learning_rate 0.01 --config_overrides encoder_config.hidden_dropout_prob=0.1 --output_dir"
    ).split()
    stages = python("-c", KILLS, *flags, "killed", cwd=tmp_path, env={"TOKENIZERS_PARALLELISM": "false"}).stdout
    killed = signal.SIGKILL.value
    left = ["", " checkpoint-2 checkpoint-4", " checkpoint-4", " checkpoint-7"]
    assert stages.splitlines() == [f"{killed}{checkpoints}" for checkpoints in left]
    resumed, whole = (json.loads(command(*flags, tmp_path / name)) for name in ("killed", "whole"))
    assert_close(weights(tmp_path / "killed"), weights(tmp_path / "whole"), rtol=0, atol=0)
    assert resumed["eval_loss"] == whole["eval_loss"]


def test_another_command_does_not_continue_an_unfinished_run(train, bank, tmp_path, caplog):
    flags, record = ["--train_file", bank, "--save_steps", 1], tmp_path / "run" / "run.json"
    train(*flags)
    record.write_text(json.dumps(json.loads(record.read_text()) | {"finished": False}))
    with pytest.raises(SystemExit, match="unfinished run that differs in --max_steps"):
        train(*flags, "--max_steps", 3)
    train(*flags, "--max_steps", 3, "--resume_from_checkpoint", "last")
    assert f"Resuming from {tmp_path / 'run' / 'checkpoint-2'}" in caplog.text


def test_a_run_that_began_under_another_default_graph_version_resumes_with_its_own(train, bank, tmp_path):
    train("--train_file", bank, "--save_steps", 1, "--config_overrides", "graph_version=1")
    begun = tmp_path / "run" / "checkpoint-1"
    train("--train_file", bank, "--resume_from_checkpoint", begun, "--output_dir", tmp_path / "resumed")
    assert_close(weights(tmp_path / "resumed"), weights(tmp_path / "run"), rtol=0, atol=0)


@pytest.mark.parametrize("name", ["model.safetensors", "optimizer.pt", "rng_state.pth", "trainer_state.json"])
@pytest.mark.parametrize("is_lost", [False, True])
def test_a_damaged_checkpoint_is_passed_over_or_refused(train, trained, bank, tmp_path, name, is_lost):
    copy = shutil.copytree(trained, tmp_path / "copy")
    assert last_whole_checkpoint(copy) == copy / "checkpoint-40"
    path = copy / "checkpoint-40" / name
    path.unlink() if is_lost else path.write_bytes(path.read_bytes()[:-10])
    assert last_whole_checkpoint(copy) == copy / "checkpoint-20"
    with pytest.raises(SystemExit, match="Cannot resume from .*checkpoint-40"):
        train("--train_file", bank, "--resume_from_checkpoint", path.parent)


@pytest.mark.parametrize("name", ["model.safetensors", "config.json", "processor_config.json", "tokenizer.json"])
@pytest.mark.parametrize("is_lost", [False, True])
def test_an_incomplete_model_answers_nothing(command, trained, bank, tmp_path, name, is_lost):
    path = shutil.copytree(trained, tmp_path / "copy") / name
    path.unlink() if is_lost else path.write_bytes(path.read_bytes()[:-10])
    with pytest.raises(SystemExit, match="copy"):
        command("predict", path.parent, bank)


def test_missing_weights_are_an_error_for_the_auto_classes_and_for_a_new_head(train, trained, bert, bank, tmp_path):
    for source, prefix in ((trained, "head.score"), (bert, "embeddings.word")):
        copy = shutil.copytree(source, tmp_path / prefix)
        kept = {name: weight for name, weight in weights(copy).items() if not name.startswith(prefix)}
        save_file(kept, copy / "model.safetensors", {"format": "pt"})
    with pytest.raises(OSError, match="no weights for head.score.weight"):
        AutoModel.from_pretrained(tmp_path / "head.score")
    with pytest.raises(SystemExit, match="no weights for embeddings.word"):
        train("--train_file", bank, "--model_name_or_path", tmp_path / "embeddings.word")


def test_another_spacy_model_is_a_warning(command, trained, bank, caplog):
    folder = load_parser("en_core_web_sm", entities=False).nlp.path
    assert len(read_jsonl(command("predict", trained, bank, "--spacy_model", folder))) == 4
    assert "trained with the spaCy model en_core_web_sm, not" in caplog.text


def test_a_loss_that_is_not_finite_stops_the_run_at_the_next_log_or_save(train, bank, tmp_path):
    diverging = ["--train_file", bank, "--learning_rate", 1e30, "--warmup_steps", 0, "--max_steps", 5]
    for flags, step in ((["--logging_steps", 1], 2), ([], 4)):  # The first epoch ends with step 4.
        with pytest.raises(SystemExit, match=f"loss is nan by step {step}.*Lower the learning rate"):
            train(*diverging, *flags)
    with pytest.raises(SystemExit, match="not finite after step 1"):
        train("--train_file", bank, "--learning_rate", "inf", "--max_steps", 1)
    with pytest.raises(SystemExit, match="too large for --fp16. Use --bf16"):
        train("--train_file", bank, "--learning_rate", "inf", "--max_steps", 1, "--fp16", "--overwrite_output_dir")
    assert not list((tmp_path / "run").rglob("*.safetensors"))


def test_no_token_reaches_a_log_or_a_file(train, bank, tmp_path, caplog, capsys):
    token = "hf_" + "secret" * 6
    train("--train_file", bank, "--token", token, "--hub_token", token, "--report_to", "tensorboard")
    files = [path for path in (tmp_path / "run").rglob("*") if path.is_file()]
    assert {"training_args.bin", "run.json", "README.md"} <= {path.name for path in files}
    assert [path for path in files if b"secret" in path.read_bytes()] == []
    assert torch.load(tmp_path / "run" / "training_args.bin", weights_only=False).hub_token is None
    with pytest.raises(SystemExit, match="--hf_token") as stop:
        train("--hf_token", token)
    assert "secret" not in caplog.text + str(stop.value) + "".join(capsys.readouterr())
