"""Nothing lost and nothing stale: locks, full disks, kills during the final save, and the user's own files."""

import json
import resource
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

from focal_reasoner.runs.folder import locking_folder
from focal_reasoner.training.trainer import ReasonerTrainer
from tests.samples import QUESTIONS, as_row, write_jsonl


def files(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@contextmanager
def room_for(size):
    """No file can grow past this size, which the libraries meet as they meet a full disk."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_a_folder_that_is_in_use_is_refused_until_it_is_free(train, bank, tmp_path):
    with locking_folder(tmp_path / "run"), pytest.raises(SystemExit, match="Another run is using .*run"):
        train("--train_file", bank, "--overwrite_output_dir")
    train("--train_file", bank)
    assert not list((tmp_path / "run").glob(".*"))


def test_a_run_holds_its_folder_while_it_trains(train, bank, tmp_path, monkeypatch):
    monkeypatch.setattr(ReasonerTrainer, "training_step", lambda *_: locking_folder(tmp_path / "run").__enter__())
    with pytest.raises(SystemExit, match="Another run is using"):
        train("--train_file", bank)


@pytest.mark.parametrize(
    ("flags", "size", "named"),
    [
        (["--save_strategy=no"], 40_000, "model.safetensors"),
        ([], 40_000, "checkpoint-2"),
        ([], 130_000, "checkpoint-2"),
    ],
)
def test_a_full_disk_leaves_the_old_model_whole_and_says_how_to_go_on(
    train, command, bank, tmp_path, flags, size, named
):
    train("--train_file", bank, "--use_lora")
    before, flags = (
        command("predict", tmp_path / "run", bank),
        ["--train_file", bank, *flags, "--config_overrides=use_same_edges=false"],
    )
    with room_for(size), pytest.raises(SystemExit, match=f"disk is full, so .*{named} was not written.*same command"):
        train(*flags, "--overwrite_output_dir")
    assert command("predict", tmp_path / "run", bank) == before and (tmp_path / "run" / "adapter").exists()
    train(*flags)
    assert command("predict", tmp_path / "run", bank) != before and not (tmp_path / "run" / "adapter").exists()


def test_a_full_disk_under_the_cache_names_the_cache(train, bank, tmp_path):
    with room_for(2000), pytest.raises(SystemExit, match="disk is full, so .*features was not written"):
        train("--train_file", bank, "--cache_dir", tmp_path / "features")


@pytest.mark.parametrize("moved", [0, 30])
def test_a_stop_while_the_model_moves_into_place_leaves_no_mixture(train, command, bank, tmp_path, monkeypatch, moved):
    train("--train_file", bank)
    flags, real, count = ["--train_file", bank, "--architecture", "plain"], Path.replace, iter(range(1000))

    def stopping(path, target):
        if path.parent.name == ".saved" and next(count) == moved:
            raise KeyboardInterrupt
        return real(path, target)

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(Path, "replace", stopping)
        train(*flags, "--overwrite_output_dir")
    with pytest.raises(SystemExit, match="stopped in its last step. Run its command again"):
        command("predict", tmp_path / "run", bank)
    train(*flags)
    train(*flags, "--output_dir", tmp_path / "whole")
    assert command("predict", tmp_path / "run", bank) == command("predict", tmp_path / "whole", bank)


def test_ctrl_c_ends_in_one_line_and_the_run_goes_on_to_the_same_loss(train, bank, tmp_path, monkeypatch, capsys):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(SystemExit) as stop:
        patch.setattr(ReasonerTrainer, "save_metrics", interrupt)
        train("--train_file", bank)
    line = capsys.readouterr().err.splitlines()[-1]
    assert stop.value.code == 130 and f"{tmp_path / 'run'} is unfinished: run the same command again" in line
    resumed, whole = train("--train_file", bank), train("--train_file", bank, "--output_dir", tmp_path / "whole")
    assert resumed["train_loss"] == whole["train_loss"] > 0.5


def test_an_empty_card_is_written_again(train, bank, tmp_path):
    (tmp_path / "run").mkdir()
    (tmp_path / "run" / "README.md").touch()
    train("--train_file", bank)
    assert "# Focal Reasoner" in (tmp_path / "run" / "README.md").read_text()


@pytest.mark.parametrize("name", ["config.json", "tokenizer.json", "layers__pooling.py", "adapter/notes.txt"])
def test_the_users_own_files_are_not_replaced(train, bank, tmp_path, name):
    write_jsonl(tmp_path / "run" / name, ["mine"])
    with pytest.raises(SystemExit, match=f"{name.split('/')[0]} is not from a run"):
        train("--train_file", bank, "--use_lora")
    assert files(tmp_path / "run") == {Path(name): b'"mine"\n'}


def test_a_run_never_deletes_the_checkpoint_that_it_starts_from(train, trained, bank, tmp_path):
    before = files(shutil.copytree(trained, tmp_path / "run"))
    with pytest.raises(SystemExit, match="would delete .*checkpoint-20, which it starts from"):
        train("--train_file", bank, "--model_name_or_path", tmp_path / "run/checkpoint-20", "--overwrite_output_dir")
    assert files(tmp_path / "run") == before


def test_a_study_does_not_take_a_run_on_other_data_for_its_own(train, command, bert, tmp_path):
    for name, questions in (("old", QUESTIONS), ("new", QUESTIONS[1:]), ("moved", QUESTIONS)):
        for split in ("train", "val"):
            write_jsonl(tmp_path / name / f"{split}.jsonl", map(as_row, questions))
    train("--data_dir", tmp_path / "old", "--seed", 1, "--output_dir", tmp_path / "a-seed1")
    study = {"seeds": [1], "runs": {"a": {"model_name_or_path": bert, "max_steps": 2, "use_cpu": True}}}
    (tmp_path / "study.json").write_text(json.dumps(study))
    assert "| a | 1 |" in command(
        "study", tmp_path / "study.json", "--output_dir", tmp_path, "--data_dir", tmp_path / "moved"
    )
    with pytest.raises(SystemExit, match="a-seed1 holds a finished run that differs in the train questions"):
        command("study", tmp_path / "study.json", "--output_dir", tmp_path, "--data_dir", tmp_path / "new")


@pytest.mark.parametrize(
    ("name", "content"),
    [("tokenizer_config.json", None), *(("adapter/adapter_config.json", text) for text in ('{"r": 8', "{}", "[]"))],
)
def test_a_missing_or_damaged_file_is_named(train, command, bank, tmp_path, name, content):
    train("--train_file", bank, "--use_lora", "--architecture", "plain")
    path = tmp_path / "run" / name
    path.unlink() if content is None else path.write_text(content)
    with pytest.raises(SystemExit, match=f"{path} is (missing|damaged).* Copy it again"):
        command("predict", path.parent, bank)
