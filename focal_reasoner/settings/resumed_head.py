"""The settings of a head that a run began with. The release that began it may have had other defaults."""

import json
import re
from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

from transformers import PreTrainedConfig

from modeling_focal import ReasonerConfig
from modeling_focal.architectures.registry import ARCHITECTURES

_NOT_KEPT = ("spacy_model", "format_version")  # The first is a place, which may have moved.


def settings_of_checkpoint(checkpoint: Path) -> dict[str, Any]:
    """Read the settings of a checkpoint's head. One that it lacks has the behaviour from before it was added."""
    if not (path := checkpoint / "config.json").exists():
        return {}
    stored = json.loads(path.read_bytes())
    classes = {model.config_class.model_type: model.config_class for model in ARCHITECTURES.values()}
    config_class = classes.get(stored.get("model_type"), ReasonerConfig)
    usual = {field.name: field.default for field in fields(config_class)}
    return _as_overrides(config_class, usual | config_class.former_defaults | stored)


def settings_of_record(values: Mapping[str, Any]) -> dict[str, Any]:
    """Pick the head's settings from the `values` of a run that has no checkpoint yet."""
    model_class = ARCHITECTURES.get(values.get("architecture", ""))
    return _as_overrides(model_class.config_class if model_class else ReasonerConfig, values)


def _as_overrides(config_class: Any, values: Mapping[str, Any]) -> dict[str, Any]:
    """Keep a config's switches, numbers and choices, which `--config_overrides` can set."""
    left_out = {*_NOT_KEPT, *(field.name for field in fields(PreTrainedConfig))}
    kept = {
        field.name: values.get(field.name)
        for field in fields(config_class)
        if field.name not in left_out and isinstance(field.default, str | int | float)
    }
    return {name: value for name, value in kept.items() if value is not None and re.fullmatch(r"[\w.+-]+", str(value))}
