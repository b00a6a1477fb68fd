"""`run.json`: what a run was asked to do, on which questions, and whether it got to the end."""

import json
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from focal_hub.atomic_writes import write_text

from data_collators.caching import digest
from focal_questions.question import Question
from focal_questions.reading.questions import QuestionSet

from ..settings.arguments import ModelArguments
from ..settings.defaults import default_flags

FILE_NAME = "run.json"
FORMAT_VERSION = 3
# What a record means where it is silent: one without `defaults`, and one that is too old to have `values`.
_WITHOUT_DEFAULTS = {"model_name_or_path": ModelArguments.model_name_or_path, "warmup_steps": 0}
_HEAD_OF_VERSION_1 = {"option_encoding": "separate", "regulariser_weight": 0.5, "pooling": "first"}


@dataclass(frozen=True, kw_only=True)
class RunRecord:
    flags: dict[str, Any]  # Those that are not at their defaults, and can change the result.
    data: dict[str, str]  # A digest of each split's questions.
    world_size: int
    finished: bool = False
    values: dict[str, Any] = field(default_factory=dict)  # The settings in force. Version 1 has none.
    learned_nothing: bool | None = None  # Whether training ended at the loss of guessing. It is new in version 3.
    format_version: int = FORMAT_VERSION

    @classmethod
    def of(cls, flags: dict[str, Any], splits: dict[str, QuestionSet], world_size: int) -> Self:
        data = {
            split: digest([_content(question, is_learned=split == "train") for question in found.questions])
            for split, found in splits.items()
        }
        return cls(flags=json.loads(json.dumps(flags)), data=data, world_size=world_size)

    @classmethod
    def read(cls, folder: Path) -> Self | None:
        path = folder / FILE_NAME
        if not path.exists():
            return None
        try:
            stored = json.loads(path.read_bytes())
            if stored["format_version"] <= FORMAT_VERSION:
                return cls(**stored)
        except (ValueError, TypeError, KeyError) as error:
            raise ValueError(f"{path} is not the record of a run. Move it, or choose another folder.") from error
        raise ValueError(f"{path} has format version {stored['format_version']}. Upgrade focal-reasoner.")

    def write(self, folder: Path) -> None:
        write_text(folder / FILE_NAME, json.dumps(asdict(self), indent=2, default=str) + "\n")

    def with_training_of(self, model: str) -> Self:
        """Add to the record of scoring a model what the record of its training says, if there is one."""
        trained = self.read(Path(model))
        if trained is None:
            return self
        return replace(self, values=trained.values | self.values, learned_nothing=trained.learned_nothing)

    def differences(self, other: Self) -> list[str]:
        splits = [split for split in self.data | other.data if self.data.get(split) != other.data.get(split)]
        return [
            *(f"--{name}" for name in self.differing_flags(other)),
            *(f"the {split} questions" for split in splits),
            *["the number of processes"] * (self.world_size != other.world_size),
        ]

    def differing_flags(self, other: Self) -> list[str]:
        """Name the flags in which two runs differ. One run may state a value that the other had by default."""
        ours, theirs = self._stated(), other._stated()
        return [
            name for name in ours | theirs if ours.get(name, self._value(name)) != theirs.get(name, other._value(name))
        ]

    def _stated(self) -> dict[str, Any]:
        """Give the flags with the run's defaults, and each config field as `config_overrides NAME`."""
        flags: dict[str, Any] = _WITHOUT_DEFAULTS | default_flags(self.flags.get("defaults", {})) | self.flags
        flags.pop("defaults", None)
        if "total_batch_size" in flags:  # The device's batch is then only a ceiling, and changes no step's questions.
            flags.pop("per_device_train_batch_size", None)
        if "head_learning_rate" in flags:
            del flags["head_learning_rate_factor"]
        for item in filter(None, (flags.pop("config_overrides", None) or "").split(",")):
            name, _, text = (part.strip() for part in item.partition("="))
            flags[f"config_overrides {name}"] = _number_or_text(text)
        return flags

    def _value(self, name: str) -> Any:
        """Give the value in force of a flag or config field that the run did not state, if that is known."""
        is_implied = self.format_version == 1 and "defaults" not in self.flags
        return (_HEAD_OF_VERSION_1 if is_implied else self.values).get(name.removeprefix("config_overrides "))


def _content(question: Question, *, is_learned: bool) -> list[Any]:
    soft = [question.soft_label] if is_learned and question.soft_label else []
    return [question.context, question.question, list(question.options), question.label, *soft]


def _number_or_text(text: str) -> float | str:
    try:
        return float({"true": "1", "false": "0"}.get(text.lower(), text))
    except ValueError:
        return text


def scoring_flags(model: str, flags: dict[str, Any]) -> dict[str, Any]:
    """Give the flags to record for scoring a model. They take over its training's, so that `compare` groups seeds."""
    flags = {name: value for name, value in flags.items() if name != "defaults"}
    if not (trained := RunRecord.read(Path(model))):
        return flags
    own = {name: value for name, value in flags.items() if name != "model_name_or_path"}
    return trained.flags | own | {"trained_on": trained.data.get("train")}
