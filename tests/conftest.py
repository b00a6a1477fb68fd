import os
from functools import cache
from pathlib import Path

os.environ["HF_HUB_OFFLINE"] = "1"  # Before the libraries read it.

import datasets
import pytest
import torch

from modeling_focal.layer_scatter import resolve_backend
from modeling_focal.text_parsing import load_parser
from tests.samples import save_encoder

torch.set_num_threads(1)  # The tensors are tiny, and threads only wait for each other.


@pytest.fixture(scope="session", autouse=True)
def _own_feature_cache(tmp_path_factory):
    datasets.config.HF_DATASETS_CACHE = os.environ["HF_DATASETS_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def encoders(tmp_path_factory):
    """The folder of a tiny random encoder, by model type."""
    return cache(lambda model_type: save_encoder(model_type, tmp_path_factory.mktemp(model_type)))


@pytest.fixture(scope="session")
def bert(encoders):
    return encoders("bert")


@pytest.fixture(scope="session")
def parse():
    return lambda text: load_parser("en_core_web_sm", entities=False).parse([text])[text]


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
