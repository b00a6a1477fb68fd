import json

import pytest

from focal_reasoner.cli import main
from tests.samples import QUESTIONS, as_row, write_jsonl


@pytest.fixture
def command(capsys):
    """Runs `focal-reasoner ...` in this process, and returns its standard output."""

    def run(*argv):
        capsys.readouterr()
        main([str(argument) for argument in argv])
        return capsys.readouterr().out

    return run


@pytest.fixture(scope="session")
def bank(tmp_path_factory):
    rows = [as_row(question, topic=f"topic {number % 2}") for number, question in enumerate(QUESTIONS)]
    return write_jsonl(tmp_path_factory.mktemp("bank") / "bank.jsonl", rows)


@pytest.fixture
def train(command, bert, tmp_path):
    """Runs `train` for two steps into tmp_path/run, and returns the results that it prints."""

    def run(*argv, recipe=None):
        usual = ["--model_name_or_path", bert, "--output_dir", tmp_path / "run", "--max_steps", 2, "--use_cpu"]
        return json.loads(command("train", *filter(None, [recipe]), *usual, *argv))

    return run


@pytest.fixture(scope="session")
def trained(bert, bank, tmp_path_factory):
    """A finished run that has learned the bank by heart."""
    folder = tmp_path_factory.mktemp("trained")
    flags = (
        "--max_steps 40 --learning_rate 5e-3 --logging_steps 10 --per_device_eval_batch_size 2 --use_cpu "
        "--option_encoding shared --max_seq_length 100 --breakdown_columns topic"
    )
    paths = ["--model_name_or_path", bert, "--train_file", bank, "--validation_file", bank, "--output_dir", folder]
    main(["train", *flags.split(), *map(str, paths)])
    return folder
