import gc
import json
import os
import signal
import sys
from functools import cache
from pathlib import Path

os.environ["HF_HUB_OFFLINE"] = "1"  # Before the libraries read it.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Tests import onnxruntime before a command can set this.
os.environ["HF_HUB_CACHE"] = os.devnull  # Or `predict` would find a real matcher among a developer's downloads.

import tests.startup.sitecustomize  # noqa: F401  Fewer garbage collections here too.

# isort: split
import pytest
import torch

from focal_reasoner.cli import main
from modeling_focal.layers.scatter import resolve_backend
from modeling_focal.text.parsing import load_parser
from modeling_focal.text.repairs import REPAIRS_1
from tests.fake_hub import TOKEN, the_hub
from tests.processes import python
from tests.samples import QUESTIONS, as_row, save_encoder, save_entailment_model, write_jsonl

torch.set_num_threads(1)  # The tensors are tiny, and threads only wait for each other.


@pytest.fixture(scope="module", autouse=True)
def _short_collections():
    """Every Trainer collects garbage, and would walk all of the imported libraries' objects each time."""
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def _own_caches(tmp_path_factory):
    os.environ["HF_MODULES_CACHE"] = str(tmp_path_factory.mktemp("modules"))
    os.environ["HF_DATASETS_CACHE"] = str(tmp_path_factory.mktemp("cache"))
    if datasets := sys.modules.get("datasets"):  # The CUDA tests run without it.
        datasets.config.HF_DATASETS_CACHE = os.environ["HF_DATASETS_CACHE"]


@pytest.fixture
def ctrl_c():
    """Let Ctrl-C reach this process and its children. A script's background job starts with that signal ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.fixture(scope="session")
def encoders(tmp_path_factory):
    """The folder of a tiny random encoder, by model type."""
    return cache(lambda model_type: save_encoder(model_type, tmp_path_factory.mktemp(model_type)))


@pytest.fixture(scope="session")
def bert(encoders):
    return encoders("bert")


@pytest.fixture(scope="session")
def flan(tmp_path_factory):
    """A T5 with the layers that the Flan-T5 recipe names."""
    shape = {"num_layers": 7, "num_decoder_layers": 1, "feed_forward_proj": "gated-gelu"}
    return save_encoder("t5", tmp_path_factory.mktemp("flan"), **shape)


@pytest.fixture(scope="session")
def backbone_for(bert, flan, tmp_path_factory):
    """A tiny stand-in for the backbone of the recipe or study with this name."""
    deberta = cache(lambda: save_entailment_model("deberta-v2", tmp_path_factory.mktemp("nli"), num_hidden_layers=7))
    return lambda name: flan if "flan" in name else deberta() if "deberta-v3" in name else bert


@pytest.fixture(scope="session")
def parse():
    return lambda text: load_parser("en_core_web_sm", entities=False).parse([text], REPAIRS_1)[text]


@pytest.fixture
def torch_scatter():
    if resolve_backend("auto") != "torch_scatter":
        stop = pytest.fail if os.environ.get("FOCAL_REQUIRE_SCATTER") else pytest.skip
        stop("torch-scatter is not installed")


@pytest.fixture(scope="session")
def public_data():
    if not os.environ.get("FOCAL_DATA_DIR"):
        pytest.skip("FOCAL_DATA_DIR does not name a folder with the public datasets")
    return Path(os.environ["FOCAL_DATA_DIR"])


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
        "--max_steps 40 --learning_rate 5e-3 --logging_steps 10 --save_steps 20 --per_device_eval_batch_size 2 "
        "--use_cpu --option_encoding shared --max_seq_length 100 --breakdown_columns topic"
    )
    paths = ["--model_name_or_path", bert, "--train_file", bank, "--validation_file", bank, "--output_dir", folder]
    main(["train", *flags.split(), *map(str, paths)])
    return folder


@pytest.fixture
def hub(tmp_path):
    """A stand-in for the Hub on the loopback address. Its `python` runs a process that talks to it."""
    server, env = the_hub(), {"HF_TOKEN": TOKEN, "HF_HUB_OFFLINE": "0", "HF_DATASETS_OFFLINE": "0"}
    server.python = lambda *argv, **kwargs: python(*argv, cwd=tmp_path, env=env, **kwargs)
    yield server
    server.empty()
