"""A recipe, followed by flags that override it, to the arguments of `train`."""

import json
import re
from argparse import Namespace
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

import focal_recipes
import yaml
from transformers import TrainingArguments

from focal_questions.reading.files import read_text
from focal_questions.reading.settings import ReadingOptions

from ..runs.record import RunRecord
from .arguments import DataArguments, ModelArguments, RunArguments
from .defaults import default_flags, head_rate, train_defaults
from .renamed_flags import installed_name, refuse_renamed
from .repeated_flags import FlagParser
from .trainer_flags import check_sizes, naming_flag_in_errors

_SHIPPED = Path(focal_recipes.__file__).parent
# A run's record has a digest of the questions in place of where they lie.
_NO_EFFECT = re.compile(
    r".*token|(push_to_)?hub(_.*)?|overwrite_.*|(output|cache|logging)_dir|resume_from_checkpoint|local_rank|run_name"
    r"|preprocessing_num_workers|disable_tqdm|report_to|log_level.*|model_license|data_dir|save_minutes"
    r"|(train|teacher|validation|test|label)_file"
)


@dataclass(frozen=True)
class Settings:
    model: ModelArguments
    data: Any  # The command's own `SourceArguments`.
    reading: ReadingOptions
    run: RunArguments
    training: TrainingArguments
    optional_fields: frozenset[str]  # The recipe's config overrides, if the flags chose another model than its own.
    given: dict[str, Any]  # The flags that are not at their defaults and can change the result. It holds no token.
    begun_with: dict[str, Any]  # The values in force of the run that this one goes on with, if there is one.

    @property
    def data_seed(self) -> int:
        return self.training.seed if self.training.data_seed is None else self.training.data_seed


def parse_settings(argv: Sequence[str], *, command: str = "train", data_arguments: type = DataArguments) -> Settings:
    argv = list(map(installed_name, argv))
    groups: Any = (ModelArguments, data_arguments, ReadingOptions, RunArguments, TrainingArguments)
    path = find_recipe(argv.pop(0)) if argv and not argv[0].startswith("-") else None
    recipe = {installed_name(str(name)): value for name, value in read_recipe(path).items()} if path else {}
    if unknown := recipe.keys() - {field.name for group in groups for field in fields(group)}:
        refuse_renamed(sorted(unknown))
        raise ValueError(f"{path} sets {', '.join(sorted(unknown))}, which `{command} --help_all` does not list.")
    overrides = overrides_text(recipe.pop("config_overrides", None))

    def read(defaults: dict[str, Any]) -> tuple[FlagParser, Namespace, dict[str, Any]]:
        """Read the flags on top of the recipe, and that on top of some defaults. The last result is `given`."""
        parser, usual = _parser(command, groups, defaults, recipe)
        flags, unused = parser.parse_known_args(argv)
        if unused:
            refuse_renamed(flag for flag in unused if flag.startswith("--"))
            raise ValueError(f"No flag takes {' '.join(unused)}. `{command} --help_all` lists the flags.")
        # The flag's fields go on top of the recipe's, so that an ablation keeps the rest of the recipe.
        flags.config_overrides = ",".join(filter(None, [overrides, flags.config_overrides])) or None
        given = {name: v for name, v in vars(flags).items() if v != usual[name] and not _NO_EFFECT.fullmatch(name)}
        return parser, flags, given | ({"defaults": defaults} if defaults else {})

    defaults = train_defaults() if command == "train" else {}
    if begun := _begun_run(read(defaults)[1], lambda its_defaults: read(its_defaults)[2]):
        defaults = begun.flags.get("defaults", {})
    parser, flags, given = read(defaults)
    with naming_flag_in_errors():
        model, data, reading, run, training = parser.parse_args_into_dataclasses(argv, look_for_args_file=False)
    check_sizes(training)
    if recipe.get("data_dir", "") is None and not data.is_given:
        raise ValueError(
            "The recipe needs its data. Add --data_dir FOLDER. The README says where each set is published."
        )
    if run.head_learning_rate is None:
        rate = head_rate(training.learning_rate, run.head_learning_rate_factor, defaults)
        run = replace(run, head_learning_rate=rate)
    is_its_own = all(
        getattr(model, name) == parser.get_default(name) for name in ("architecture", "model_name_or_path")
    )
    optional = [] if is_its_own else [item.partition("=")[0].strip() for item in overrides.split(",")]
    model = replace(model, config_overrides=flags.config_overrides)
    return Settings(model, data, reading, run, training, frozenset(optional), given, begun.values if begun else {})


def _parser(
    command: str, groups: Any, defaults: dict[str, Any], recipe: dict[str, Any]
) -> tuple[FlagParser, dict[str, Any]]:
    """Make a parser whose defaults are the recipe's values. Also give each flag's value without the recipe."""
    parser = FlagParser(groups, prog=f"focal-reasoner {command}", usage="%(prog)s [RECIPE] [--flag VALUE ...]")
    parser.add_argument("--help_all", "--help-all", action="help", help="the same")
    parser.set_defaults(metric_for_best_model="accuracy")  # Not the loss, which includes the regulariser.
    parser.set_defaults(**default_flags(defaults))
    usual = vars(parser.parse_args([]))
    # As flags, a recipe's values get the same conversions and checks. Mappings have no such form.
    parser.set_defaults(**vars(parser.parse_args(as_flags(recipe))))
    parser.set_defaults(**{name: value for name, value in recipe.items() if isinstance(value, dict) or value == []})
    return parser, usual


def _begun_run(flags: Namespace, given_under: Callable[[dict[str, Any]], dict[str, Any]]) -> RunRecord | None:
    """Find the run that these flags go on with, which keeps the defaults that it began with.

    A folder whose run has other flags and left nothing but its record is as good as empty.
    """
    places = [] if flags.overwrite_output_dir else [Path(flags.output_dir or "trainer_output").expanduser()]
    if flags.resume_from_checkpoint and (checkpoint := Path(flags.resume_from_checkpoint)).is_dir():
        places = [checkpoint, checkpoint.parent, *places]
    for place in places:
        if (record := RunRecord.read(place)) and "train" in record.data:
            asked = RunRecord.of(given_under(record.flags.get("defaults", {})), {}, 1)
            if record.finished or any(place.glob("checkpoint-*")) or not record.differing_flags(asked):
                return record
    return None


def overrides_text(overrides: dict[str, Any] | str | None) -> str:
    if isinstance(overrides, dict):
        return ",".join(f"{name}={value}" for name, value in overrides.items())
    return overrides or ""


def find_recipe(name: str, *, shipped_in: str = "") -> Path:
    shipped = {path.stem: path for path in sorted((_SHIPPED / shipped_in).glob("*.yaml")) if path.stem != "defaults"}
    if Path(name).is_file():
        return Path(name)
    if name not in shipped:
        raise FileNotFoundError(
            f"{name} is neither a file nor one of the {shipped_in or 'recipes'} {', '.join(shipped)}."
        )
    return shipped[name]


def read_recipe(path: Path) -> dict[str, Any]:
    text = read_text(path, "utf-8")
    try:
        recipe = json.loads(text) if path.suffix.lower() == ".json" else yaml.safe_load(text)
    except (yaml.YAMLError, json.JSONDecodeError) as error:
        raise ValueError(f"{path} is not a valid recipe: {error}") from error
    if not isinstance(recipe, dict):
        raise ValueError(f"{path} is not a recipe. Write one `flag: value` per line, or give data with --train_file.")
    return recipe


def as_flags(recipe: dict[str, Any]) -> list[str]:
    flags = []
    for name, value in recipe.items():
        if value is False and name.endswith("_strategy"):
            value = "no"  # YAML reads a bare `no` as false.
        if isinstance(value, list):
            flags += [f"--{name}", *map(str, value)] if value else []
        elif value is not None and not isinstance(value, dict):
            flags.append(f"--{name}={value}")
    return flags
