"""The settings of a new head: those of `recipes/defaults.yaml`, or those that a resumed run began with."""

import json
import re
from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

from transformers import PreTrainedConfig

from modeling_focal import ReasonerConfig, ReasonerForMultipleChoice
from modeling_focal.architectures.registry import ARCHITECTURES
from modeling_focal.backbones.families import backbone_family

_NOT_KEPT = ("spacy_model", "format_version")  # The first is a place, which may have moved.


def new_config(
    model_class: type[ReasonerForMultipleChoice], backbone: Any, defaults: Mapping[str, Any]
) -> ReasonerConfig:
    """Make the config of a new head on a backbone.

    `defaults` has fields for every architecture, and under an architecture's name those for it and for its subclasses.
    A subclass that declares a field again keeps its own value.
    """
    config_class: Any = model_class.config_class
    values = {name: value for name, value in defaults.items() if not isinstance(value, Mapping)}
    values["option_encoding"] = values.get("option_encoding")
    names = {model.config_class: name for name, model in ARCHITECTURES.items()}
    for ancestor in reversed(config_class.__mro__):
        if ancestor is not ReasonerConfig and issubclass(ancestor, ReasonerConfig):
            values |= {name: value for name, value in vars(ancestor).items() if name in values}
            values |= defaults.get(names.get(ancestor, ""), {})
    if values["option_encoding"] not in (encodings := backbone_family(backbone).encodings):
        values["option_encoding"] = encodings[0]
    return config_class(encoder_config=backbone, **values)


def settings_of_checkpoint(checkpoint: Path) -> dict[str, Any]:
    """Read the switches, numbers and choices of a checkpoint's head, in a form that `--config_overrides` can set.

    One that the checkpoint lacks has its class's default, which is the behaviour from before the field was added.
    """
    if not (path := checkpoint / "config.json").exists():
        return {}
    stored = json.loads(path.read_bytes())
    classes = {model.config_class.model_type: model.config_class for model in ARCHITECTURES.values()}
    left_out = {*_NOT_KEPT, *(field.name for field in fields(PreTrainedConfig))}
    values = {
        field.name: stored.get(field.name, field.default)
        for field in fields(classes.get(stored.get("model_type"), ReasonerConfig))
        if field.name not in left_out and isinstance(field.default, str | int | float)
    }
    return {
        name: value for name, value in values.items() if value is not None and re.fullmatch(r"[\w.+-]+", str(value))
    }
