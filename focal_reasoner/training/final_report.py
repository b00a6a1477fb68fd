"""What a person reads at the end of a run: its main figures, and the command to try next."""

import json
import shlex
import sys
from pathlib import Path
from typing import Any

from focal_questions.reading.settings import ReadingOptions

from ..settings.recipes import Settings, as_flags

_COLUMNS = {"accuracy": "accuracy", "recall_at_2": "R@2", "mrr": "MRR"}
_SPLITS = {"train": "train", "validation": "eval", "test": "test"}
_CALIBRATED = (
    "\nA temperature of {eval_temperature:.2f} takes the calibration error from {eval_uncalibrated_error:.3f} to "
    "{eval_calibration_error:.3f}, on questions that its fit did not use."
)


def print_results(results: dict[str, Any], folder: Path, next_command: str) -> None:
    """Print the results as JSON, and the summary for a person on standard error."""
    print(json.dumps(results, indent=2), flush=True)
    print(f"\n{results_table(results)}\n\nThe run is in {folder}. Next, try:\n  {next_command}", file=sys.stderr)


def results_table(results: dict[str, Any]) -> str:
    """Lay out a line per split, with its shares in percent and a dash for what was not measured."""
    rows = [["split", "questions", "loss", *_COLUMNS.values()]]
    for split, prefix in _SPLITS.items():
        if f"{prefix}_samples" in results:
            loss, shares = results.get(f"{prefix}_loss"), [results.get(f"{prefix}_{name}") for name in _COLUMNS]
            figures = ["-" if share is None else f"{share:.1%}" for share in shares]
            rows.append([split, f"{results[f'{prefix}_samples']:,}", "-" if loss is None else f"{loss:.3f}", *figures])
    lines = [f"{name:<10}" + "".join(f"{cell:>11}" for cell in cells) for name, *cells in rows]
    return "\n".join([*lines, *([_CALIBRATED.format_map(results)] if "eval_temperature" in results else [])])


def predict_command(settings: Settings, model: str | Path, *, needs_trust: bool) -> str:
    """Write the command that answers the run's own file of questions, or a placeholder, with a model."""
    data = settings.data
    file = data.test_file or data.validation_file or next(iter(data.train_file or []), None)
    reading = {name: value for name, value in vars(settings.reading).items() if value != getattr(ReadingOptions, name)}
    flags = (as_flags(reading) if file else []) + ["--trust_remote_code"] * needs_trust
    return shlex.join(["focal-reasoner", "predict", str(model), file or "YOUR_QUESTIONS.jsonl", *flags])
