"""A comparison's tables as plain text, each with the note that says how to read it."""

from dataclasses import dataclass
from typing import Any

from .subsets import inference_note

_AGAINST = ["against the baseline", "p"]


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: list[list[Any]]
    note: str


class Figures(str):
    """A cell that holds numbers, so that a hyphen in it is a minus sign."""

    __slots__ = ()


def tables(comparison: dict[str, Any]) -> list[Table]:
    """Lay out the scores, the settings that differ, and the scores by group. A table without rows is left out."""
    return [table for table in (_scores(comparison), _settings(comparison), _groups(comparison)) if table.rows]


def _scores(comparison: dict[str, Any]) -> Table:
    configurations, rows = comparison["configurations"], []
    for name, figures in configurations.items():
        spread = "" if figures["seed_deviation"] is None else f" ± {_points(figures['seed_deviation'])}"
        ranks = [_points(figures["recall_at_2"]), _points(figures["mrr"])]
        scores = [Figures(_points(figures["accuracy"]) + spread), _interval(figures), *ranks]
        rows.append([name, len(figures["runs"]), *scores, *_against(comparison, name, figures), _caution(figures)])
    header = ["configuration", "seeds", "accuracy", "95% interval", "R@2", "MRR", *_AGAINST, "caution"]
    width = len(header) if any(row[-1] for row in rows) else -1
    trivial = ", ".join(f"{name.replace('_', ' ')} {_points(v)}" for name, v in comparison["trivial_baselines"].items())
    notes = [
        f"In percent, on {comparison['questions']} questions.",
        *_coverage([len(figures["runs"]) for figures in configurations.values()]),
        *_correction(list(configurations.values())),
    ]
    if any(figures["learned_nothing"] for figures in configurations.values()):
        notes.append(
            "A run learned nothing if its training ended at the loss of guessing, and no test is made with it."
        )
    return Table(header[:width], [row[:width] for row in rows], " ".join([*notes, f"Trivial baselines: {trivial}."]))


def _settings(comparison: dict[str, Any]) -> Table:
    settings = comparison["settings"]
    names = list(next(iter(settings.values()), []))
    rows = [
        [setting, *("not set" if value is None else value for value in values.values())]
        for setting, values in settings.items()
    ]
    notes = ["The settings in which the configurations differ."]
    for recorded, remark in (("flags", "Only the flags are recorded for"), (None, "Nothing is recorded for")):
        if partial := [name for name, each in comparison["configurations"].items() if each["recorded"] == recorded]:
            notes.append(f"{remark} {', '.join(partial)}, so there may be more.")
    return Table(["setting", *names], rows, " ".join(notes))


def _groups(comparison: dict[str, Any]) -> Table:
    rows, shown = [], []
    for group, count in comparison["subsets"].items():
        for name, configuration in comparison["configurations"].items():
            shown.append(figures := configuration["by"][group])
            scores = [_points(figures["accuracy"]), _interval(figures)]
            rows.append([group, count, name, *scores, *_against(comparison, name, figures)])
    header = ["group", "questions", "configuration", "accuracy", "95% interval", *_AGAINST]
    width = len(header) if len(comparison["configurations"]) > 1 else -len(_AGAINST)
    notes = ["Accuracy by group, in percent.", *_correction(shown), inference_note(comparison["subsets"])]
    return Table(header[:width], [row[:width] for row in rows], " ".join(filter(None, notes)))


def _against(comparison: dict[str, Any], name: str, figures: dict[str, Any]) -> list[str]:
    if not (test := figures["against_baseline"]):
        return ["baseline" if name == comparison["baseline"] else "no test", ""]
    difference, low, high = (f"{round(100 * share, 1) + 0:+.1f}" for share in (test["difference"], *test["interval"]))
    return [Figures(f"{difference} ({low} to {high})"), f"{test['p']:.2g}"]


def _caution(figures: dict[str, Any]) -> str:
    failed = figures["learned_nothing"]
    if not failed or len(figures["runs"]) == 1:
        return "learned nothing" if failed else ""
    return f"seed{'s' * (len(failed) > 1)} {', '.join(map(str, failed))} learned nothing"


def _coverage(seed_counts: list[int]) -> list[str]:
    if max(seed_counts) == 1:
        return ["With one seed, intervals and tests cover the choice of questions, and not the spread between seeds."]
    covered = "± is the standard deviation over seeds. Intervals and tests cover the questions and the seeds"
    if min(seed_counts) == 1:
        return [f"{covered}, but not the spread between seeds of a configuration that has only one."]
    return [f"{covered}."]


def _correction(shown: list[dict[str, Any]]) -> list[str]:
    count = sum(bool(figures["against_baseline"]) for figures in shown)
    return [f"p is corrected for these {count} comparisons (Benjamini-Hochberg), and intervals are not."] * (count > 1)


def _interval(figures: dict[str, Any]) -> str:
    return " to ".join(map(_points, figures["interval"]))


def _points(share: float) -> str:
    return f"{100 * share:.1f}"
