"""What `train` takes where neither a flag nor a recipe says otherwise. This needs no torch, so `--help` can show it."""

from collections.abc import Mapping
from importlib.resources import files
from typing import Any

import yaml


def train_defaults() -> dict[str, Any]:
    """Read `recipes/defaults.yaml`. A run's record has the same layout, or nothing for a run without defaults."""
    return yaml.safe_load(files("focal_recipes").joinpath("defaults.yaml").read_bytes())


def default_flags(defaults: Mapping[str, Any]) -> dict[str, Any]:
    """Give the flags' values under a set of defaults."""
    return defaults.get("flags", {}) | {"head_learning_rate_factor": _head_rule(defaults).get("times", 1)}


def head_rate(learning_rate: float, factor: float, defaults: Mapping[str, Any]) -> float | None:
    """Give the head's learning rate where none is named. None leaves the head in the backbone's parameter groups."""
    if factor == 1:
        return None
    ceiling = (_head_rule(defaults) or _head_rule(train_defaults()))["ceiling"]
    return max(learning_rate, min(factor * learning_rate, ceiling))


def _head_rule(defaults: Mapping[str, Any]) -> dict[str, float]:
    return defaults.get("head_learning_rate", {})
