"""The settings in which configurations differ."""

from collections.abc import Mapping
from typing import Any

import yaml

from ..runs.record import RunRecord

_LEFT_OUT = ("seed", "defaults", "config_overrides", "trained_on", "head_learning_rate_factor")


def differing_settings(records: Mapping[str, RunRecord]) -> dict[str, dict[str, Any]]:
    """Give each setting that differs, with its value by configuration. That is None where the run did not set it.

    A field that only one architecture has is no difference by itself, since the architecture says as much.
    """
    asked = {name: _asked(record) for name, record in records.items()}
    in_force = {name: asked[name] | record.values for name, record in records.items()}
    differing = {}
    for setting in dict.fromkeys(setting for settings in in_force.values() for setting in settings):
        values = {name: settings.get(setting) for name, settings in in_force.items()}
        is_asked = any(setting in settings for settings in asked.values())
        known = [value for value in values.values() if is_asked or value is not None]
        if setting not in _LEFT_OUT and any(value != known[0] for value in known):
            differing[setting] = values
    return differing


def _asked(record: RunRecord) -> dict[str, Any]:
    """Give what a run's flags set. Of its config's fields, that is only those which it records no value for."""
    flags = record.flags.get("defaults", {}).get("flags", {}) | record.flags
    for item in (flags.get("config_overrides") or "").split(","):
        name, _, text = (part.strip() for part in item.partition("="))
        if name and ("." in name or not record.values):
            flags[name] = _value(text)
    trained_on = record.data.get("train") or flags.get("trained_on")
    return flags | {"digest of the training questions": trained_on and trained_on[:8]}


def _value(text: str) -> Any:
    """Read a number or a truth value as a config would hold it, and leave any other text as it is."""
    return yaml.safe_load(text) if text.replace(".", "", 1).isalnum() else text
