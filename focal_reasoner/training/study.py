"""A study: several runs, each with several seeds, which goes on where it stopped."""

import logging
import shlex
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..runs.record import RunRecord, scoring_flags
from ..settings.recipes import as_flags, find_recipe, overrides_text, parse_settings, read_recipe
from .splits import load_splits

logger = logging.getLogger(__name__)


def run_study(
    study: str,
    *,
    shared_flags: Sequence[str],
    output_dir: Path | None,
    seeds: Sequence[int] | None,
    only: Sequence[str] | None,
    launcher: str | None,
    config_overrides: str | None,
) -> list[Path]:
    """Train a study's unfinished runs, and return the folders of all. The arguments are `study`'s flags."""
    path = find_recipe(study, shipped_in="studies")
    own_seeds, runs = _read_study(path)
    if unknown := set(only or []) - runs.keys():
        raise ValueError(f"{path} has no run {min(unknown)}, only {', '.join(runs)}.")

    commands = {}
    for seed in seeds or own_seeds:  # Seed by seed, so that a study that is cut short has whole comparisons.
        for name in only or runs:
            folder = (output_dir or Path("outputs", path.stem)) / f"{name}-seed{seed}"
            own = _flags(_without(runs[name], shared_flags), path, config_overrides)
            commands[folder] = [*own, *shared_flags, f"--seed={seed}", f"--output_dir={folder}"]
    digests: dict[str, dict[str, str]] = {}
    waiting = [folder for folder, flags in commands.items() if not is_finished(folder, flags, digests)]
    logger.info("%d of %d runs are finished.", len(commands) - len(waiting), len(commands))
    start = shlex.split(launcher) if launcher else [sys.executable]
    for folder in waiting:
        logger.info("Running %s.", folder)
        if subprocess.run([*start, "-m", "focal_reasoner", "train", *commands[folder]], stdout=2).returncode:
            raise ChildProcessError(f"{folder} did not finish. Run the same command again to go on from there.")
    return list(commands)


def _read_study(path: Path) -> tuple[list[int], dict[str, dict[str, Any]]]:
    """Read a study's seeds, and each run's flags on top of those that the file gives to all."""
    study = read_recipe(path)
    seeds, runs = study.pop("seeds", [42]), study.pop("runs", None)
    has_runs = runs and isinstance(runs, dict) and all(isinstance(flags, dict | None) for flags in runs.values())
    if not (has_runs and seeds and isinstance(seeds, list)):
        raise ValueError(
            f"{path} is not a study. It needs `seeds`, a list, and `runs`, with the flags of each by name."
        )
    return seeds, {str(name): _merged(study, flags or {}) for name, flags in runs.items()}


def _merged(shared: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    return shared | own | {"config_overrides": [shared.get("config_overrides"), own.get("config_overrides")]}


def _without(settings: dict[str, Any], flags: Sequence[str]) -> dict[str, Any]:
    """Leave out the settings that these flags override, since a flag that names data cannot be given twice."""
    names = {flag[2:].partition("=")[0].replace("-", "_") for flag in flags if flag.startswith("--")}
    return {name: value for name, value in settings.items() if name not in names - {"config_overrides"}}


def _flags(settings: dict[str, Any], study: Path, more_overrides: str | None) -> list[str]:
    settings = dict(settings)
    recipe = settings.pop("recipe", None)
    if recipe and (study.parent / recipe).is_file():
        recipe = str(study.parent / recipe)
    overrides = ",".join(filter(None, map(overrides_text, [*settings.pop("config_overrides"), more_overrides])))
    return [*filter(None, [recipe]), *as_flags(settings | {"config_overrides": overrides or None})]


def is_finished(folder: Path, flags: list[str], digests: dict[str, dict[str, str]]) -> bool:
    """Say whether a folder holds this run, finished. Parsing its flags also checks them before any run starts.

    `digests` keeps those of the data that has been read, by the flags that chose it.
    """
    settings, stored = parse_settings(flags), RunRecord.read(folder)
    if not (stored and stored.finished):
        return False
    args, given = settings.training, settings.given
    seed = settings.data.holds_out and settings.data_seed
    source = repr(
        [settings.data, settings.reading, seed, args.do_train, args.do_eval, args.do_predict, args.eval_strategy]
    )
    if source not in digests:
        digests[source] = RunRecord.of({}, load_splits(settings), 1).data
    given = given if "train" in stored.data else scoring_flags(settings.model.model_name_or_path, given)
    if changed := stored.differences(replace(stored, flags=given, data=digests[source])):
        raise FileExistsError(
            f"{folder} holds a finished run that differs in {changed[0]}. Choose another --output_dir."
        )
    return True
