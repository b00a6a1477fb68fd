"""`focal-reasoner study STUDY`: each run of a study file with each seed. Run it again to go on where it stopped.

Flags that it does not know, such as --data_dir or --bf16, go to every run.
"""

import argparse
import logging
import shlex
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from . import command_compare
from .recipes import as_flags, find_recipe, overrides_text, parse_settings, read_recipe
from .run_record import RunRecord

logger = logging.getLogger(__name__)


def run(argv: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(prog="focal-reasoner study", description=__doc__, allow_abbrev=False)
    parser.add_argument("study", help="a YAML or JSON file, or the name of one in recipes/studies")
    parser.add_argument("--output_dir", type=Path, help="the default is outputs/STUDY")
    parser.add_argument("--seeds", type=int, nargs="+", help="in place of the file's")
    parser.add_argument("--only", nargs="+", metavar="RUN", help="some of the file's runs")
    parser.add_argument("--launcher", help='what starts each run in place of Python, such as "accelerate launch"')
    parser.add_argument("--config_overrides", help="added to each run's own")
    args, shared_flags = parser.parse_known_args(argv)
    if any(flag.partition("=")[0] == "--seed" for flag in shared_flags):
        parser.error("a study takes --seeds, not --seed")
    path = find_recipe(args.study, shipped_in="studies")
    seeds, runs = _read_study(path)
    if unknown := set(args.only or []) - runs.keys():
        raise ValueError(f"{path} has no run {min(unknown)}, only {', '.join(runs)}.")

    commands = {}
    for seed in args.seeds or seeds:  # Seed by seed, so that a study that is cut short has whole comparisons.
        for name in args.only or runs:
            folder = (args.output_dir or Path("outputs", path.stem)) / f"{name}-seed{seed}"
            own = _flags(runs[name], path, args.config_overrides)
            commands[folder] = [*own, *shared_flags, f"--seed={seed}", f"--output_dir={folder}"]
    waiting = [folder for folder, flags in commands.items() if not _is_finished(folder, flags)]
    logger.info("%d of %d runs are finished.", len(commands) - len(waiting), len(commands))
    launcher = shlex.split(args.launcher) if args.launcher else [sys.executable]
    for folder in waiting:
        logger.info("Running %s.", folder)
        if subprocess.run([*launcher, "-m", "focal_reasoner", "train", *commands[folder]], stdout=2).returncode:
            raise ChildProcessError(f"{folder} did not finish. Run the same command again to go on from there.")
    command_compare.run([*map(str, commands), "--output", str(next(iter(commands)).parent)])


def _read_study(path: Path) -> tuple[list[int], dict[str, dict[str, Any]]]:
    """The seeds, and each run's flags on top of those that the file gives to all."""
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


def _flags(settings: dict[str, Any], study: Path, more_overrides: str | None) -> list[str]:
    settings = dict(settings)
    recipe = settings.pop("recipe", None)
    if recipe and (study.parent / recipe).is_file():
        recipe = str(study.parent / recipe)
    overrides = ",".join(filter(None, map(overrides_text, [*settings.pop("config_overrides"), more_overrides])))
    return [*filter(None, [recipe]), *as_flags(settings | {"config_overrides": overrides or None})]


def _is_finished(folder: Path, flags: list[str]) -> bool:
    """This also checks every run's flags before the first one starts."""
    given, stored = parse_settings(flags).given, RunRecord.read(folder)
    if stored and stored.finished and (changed := stored.differences(replace(stored, flags=given))):
        raise FileExistsError(
            f"{folder} holds a finished run that differs in {changed[0]}. Choose another --output_dir."
        )
    return bool(stored and stored.finished)
