"""The settings in which configurations differ."""

from collections.abc import Mapping
from typing import Any

import yaml

from ..runs.record import RunRecord
from ..settings.arguments import SCORE_WATCHING_SCHEDULERS

_LEFT_OUT = ("seed", "defaults", "config_overrides", "trained_on", "head_learning_rate_factor")
_STAGES_AND_LOGS = ("do_train", "do_eval", "do_predict", "logging_steps", "logging_strategy", "logging_first_step")
_CHECKPOINTING = ("save_strategy", "save_steps", "save_total_limit", "eval_strategy", "eval_steps", "eval_delay")


def bookkeeping_flags(*records: RunRecord) -> set[str]:
    """Name the flags that cannot have changed these runs' models.

    The digest of the training questions says whether a run trained. How often it saves and validates matters only if
    it chooses a checkpoint, or a learning rate, by the validation score.
    """
    watches_scores = any(
        record.flags.get("load_best_model_at_end")
        or record.flags.get("early_stopping_patience") is not None
        or record.flags.get("lr_scheduler_type") in SCORE_WATCHING_SCHEDULERS
        for record in records
    )
    return {*_STAGES_AND_LOGS, *(() if watches_scores else _CHECKPOINTING)}


def differing_settings(records: Mapping[str, RunRecord]) -> dict[str, dict[str, Any]]:
    """Give each setting that differs, with its value by configuration. That is None where the run did not set it.

    A field that only one architecture has is no difference by itself, since the architecture says as much.
    """
    asked = {name: _asked(record) for name, record in records.items()}
    in_force = {name: asked[name] | record.values for name, record in records.items()}
    differing, left_out = {}, {*_LEFT_OUT, *bookkeeping_flags(*records.values())}
    for setting in dict.fromkeys(setting for settings in in_force.values() for setting in settings):
        values = {name: settings.get(setting) for name, settings in in_force.items()}
        is_asked = any(setting in settings for settings in asked.values())
        known = [value for value in values.values() if is_asked or value is not None]
        if setting not in left_out and any(value != known[0] for value in known):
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
