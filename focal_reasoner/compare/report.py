"""A comparison as Markdown and as a plot."""

import json
from pathlib import Path
from typing import Any

from focal_hub.card import markdown_table
from focal_hub.writing import replacing, write_text
from matplotlib.figure import Figure

_HEADER = ["configuration", "seeds", "accuracy", "95% interval", "R@2", "MRR", "against the baseline", "p"]


def write_report(comparison: dict[str, Any], folder: Path) -> None:
    """Write a comparison into a folder as Markdown, as JSON and as a plot."""
    write_text(folder / "comparison.md", markdown(comparison))
    write_text(folder / "comparison.json", json.dumps(comparison, indent=2) + "\n")
    _plot(comparison, folder / "comparison.png")


def markdown(comparison: dict[str, Any]) -> str:
    """Lay a comparison out as tables."""
    groups = comparison["configurations"]
    trivial = ", ".join(f"{name.replace('_', ' ')} {_points(v)}" for name, v in comparison["trivial_baselines"].items())
    parts = [
        markdown_table(
            _HEADER, [_row(name, figures, name == comparison["baseline"]) for name, figures in groups.items()]
        ),
        f"In percent, on {comparison['questions']} questions. ± is the standard deviation over seeds. Intervals and "
        f"the paired t-test are over questions, for these seeds. Trivial baselines: {trivial}.",
    ]
    if subsets := comparison["subsets"]:
        rows = [
            [name, count, *(_points(g["subsets"][name]) for g in groups.values())] for name, count in subsets.items()
        ]
        parts.append(markdown_table(["accuracy on", "questions", *groups], rows))
    return "\n\n".join(parts) + "\n"


def _row(name: str, figures: dict[str, Any], is_baseline: bool) -> list[Any]:
    spread = "" if figures["seed_deviation"] is None else f" ± {_points(figures['seed_deviation'])}"
    paired, against = figures["against_baseline"], ["baseline" if is_baseline else "", ""]
    if paired:
        low, high = (f"{100 * bound:+.1f}" for bound in paired["interval"])
        against = [
            f"{100 * paired['difference']:+.1f} ({low} to {high})",
            "" if paired["p"] is None else f"{paired['p']:.2g}",
        ]
    interval = " to ".join(map(_points, figures["interval"] or []))
    scores = [_points(figures["accuracy"]) + spread, interval, _points(figures["recall_at_2"]), _points(figures["mrr"])]
    return [name, len(figures["runs"]), *scores, *against]


def _points(share: float) -> str:
    return f"{100 * share:.1f}"


def _plot(comparison: dict[str, Any], path: Path) -> None:
    groups = comparison["configurations"]
    figure = Figure(figsize=(8, 1.5 + 0.4 * len(groups)), layout="constrained")
    axes = figure.subplots()
    for row, figures in enumerate(groups.values()):
        axes.plot(
            [100 * bound for bound in figures["interval"] or []], [row] * len(figures["interval"] or []), color="C0"
        )
        axes.plot(100 * figures["accuracy"], row, "o", color="C0")
    name, best = max(comparison["trivial_baselines"].items(), key=lambda item: item[1])
    axes.axvline(100 * best, color="grey", linestyle="--", label=f"best trivial baseline: {name.replace('_', ' ')}")
    axes.set_yticks(range(len(groups)), list(groups), parse_math=False)
    axes.set(ylim=(len(groups) - 0.5, -0.5), xlabel="accuracy in %, with its 95% interval over questions")
    figure.legend(loc="outside upper right", frameon=False)
    with replacing(path) as draft:
        figure.savefig(draft, dpi=150)
