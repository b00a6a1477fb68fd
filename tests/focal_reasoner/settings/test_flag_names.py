"""Flags that are given twice, or under a name that transformers no longer has."""

import json
from dataclasses import fields

import pytest
from transformers import TrainingArguments

from focal_reasoner.settings import renamed_flags
from focal_reasoner.settings.arguments import CorpusArguments
from focal_reasoner.settings.recipes import parse_settings


@pytest.mark.parametrize(
    "flag", ["validation_file", "test_file", "data_dir", "dataset_name", "label_file", "label_column"]
)
def test_two_values_for_one_source_of_data_are_refused(flag):
    with pytest.raises(ValueError, match=f"--{flag} takes one value, and is given both a and b"):
        parse_settings([f"--{flag}", "a", f"--{flag.replace('_', '-')}=b"])


def test_the_other_commands_refuse_them_too(command, bank):
    with pytest.raises(SystemExit, match="--label_column takes one value"):
        command("data", bank, "--label_column", "topic", "--label_column", "label")


def test_repeated_lists_and_overrides_add_up_and_of_any_other_flag_the_last_counts():
    argv = "--train_file a --train_file b c --config_overrides x=1 --config_overrides y=2 --seed 1 --seed 2".split()
    settings = parse_settings(argv, command="pretrain", data_arguments=CorpusArguments)
    assert settings.data.train_file == ["a", "b", "c"]
    assert (settings.model.config_overrides, settings.training.seed) == ("x=1,y=2", 2)


def test_repeated_context_columns_add_up():
    assert parse_settings("--context_column a --context_column b c".split()).reading.context_column == ["a", "b", "c"]


def test_a_flag_replaces_a_recipes_data_and_may_be_repeated_unchanged(tmp_path):
    (recipe := tmp_path / "mine.json").write_text(json.dumps({"train_file": "a", "option_columns": ["A", "B"]}))
    settings = parse_settings([str(recipe), *"--train_file b --train_file b --option_columns C D".split()])
    assert (settings.data.train_file, settings.reading.option_columns) == (["b"], ["C", "D"])


def test_a_flag_replaces_a_studys_data(command, bert, bank, tmp_path, monkeypatch):
    started = []
    monkeypatch.setattr(
        "subprocess.run", lambda argv, **_: started.append(argv) or type("Failed", (), {"returncode": 1})
    )
    (study := tmp_path / "study.json").write_text(json.dumps({"train_file": "absent.jsonl", "runs": {"one": {}}}))
    with pytest.raises(SystemExit, match="did not finish"):
        command("study", study, "--output_dir", tmp_path, "--train_file", bank, "--use_cpu")
    assert parse_settings(started[0][started[0].index("train") + 1 :]).data.train_file == [str(bank)]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("warmup_ratio", "no --warmup_ratio. Use --warmup_steps"),
        ("group_by_length", "Use --train_sampling_strategy group_by_length"),
        ("evaluation_strategy", "Use --eval_strategy"),
        ("save_safetensors", "nothing in its place"),
    ],
)
def test_a_flag_of_transformers_4_names_its_successor(tmp_path, name, message):
    (recipe := tmp_path / "mine.json").write_text(json.dumps({name: 1}))
    for argv in ([f"--{name}", "1"], [f"--{name.replace('_', '-')}=1"], [str(recipe)]):
        with pytest.raises(ValueError, match=message):
            parse_settings(argv)


def test_every_old_name_is_gone_and_every_successor_is_taken():
    names = {field.name for field in fields(TrainingArguments)} | {"token"}
    assert not names & {*renamed_flags._SUCCESSORS, *renamed_flags._DROPPED}
    assert {text[2:].split()[0].rstrip(",") for text in renamed_flags._SUCCESSORS.values() if text[0] == "-"} <= names


def test_a_second_file_after_one_flag_is_refused():
    with pytest.raises(ValueError, match="No flag takes b.jsonl"):
        parse_settings(["--test_file", "a.jsonl", "b.jsonl"])
