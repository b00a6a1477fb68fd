"""What `train` takes when it is given no recipe. This needs no torch, so that `--help` can show it."""

from importlib.resources import files
from typing import Any

import yaml


def train_defaults() -> dict[str, Any]:
    """Read `recipes/defaults.yaml`."""
    return yaml.safe_load(files("focal_recipes").joinpath("defaults.yaml").read_bytes())
