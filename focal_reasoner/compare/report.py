"""A comparison as Markdown, LaTeX, JSON and a plot."""

import json
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from focal_hub.card import markdown_table
from matplotlib.figure import Figure

from modeling_focal.cards.card import as_text

from ..answering.overwrite_protection import replacing_unedited
from .latex import latex
from .tables import tables


def write_report(comparison: dict[str, Any], folder: Path, *, in_own_folder: bool = False) -> None:
    """Write a comparison into a folder as Markdown, as LaTeX, as JSON and as a plot, unless one of those was edited."""
    texts = {"md": markdown(comparison), "tex": latex(tables(comparison))}
    texts["json"] = json.dumps(comparison, indent=2) + "\n"
    with ExitStack() as stack:
        drafts = {
            kind: stack.enter_context(replacing_unedited(folder / f"comparison.{kind}", in_own_folder=in_own_folder))
            for kind in (*texts, "png")
        }
        for kind, text in texts.items():
            drafts[kind].write_text(text, encoding="utf-8", newline="\n")
        _plot(comparison, drafts["png"])


def markdown(comparison: dict[str, Any]) -> str:
    """Write a comparison's tables as Markdown, each above its note."""
    return "\n".join(f"{markdown_table(t.header, t.rows)}\n\n{as_text(t.note)}\n" for t in tables(comparison))


def _plot(comparison: dict[str, Any], path: Path) -> None:
    groups = comparison["configurations"]
    figure = Figure(figsize=(8, 1.5 + 0.4 * len(groups)), layout="constrained")
    axes = figure.subplots()
    for row, figures in enumerate(groups.values()):
        axes.plot([100 * bound for bound in figures["interval"]], [row, row], color="C0")
        axes.plot(100 * figures["accuracy"], row, "o", color="C0")
    name, best = max(comparison["trivial_baselines"].items(), key=lambda item: item[1])
    axes.axvline(100 * best, color="grey", linestyle="--", label=f"best trivial baseline: {name.replace('_', ' ')}")
    labels = [name + " (learned nothing)" * bool(figures["learned_nothing"]) for name, figures in groups.items()]
    axes.set_yticks(range(len(groups)), labels, parse_math=False)
    axes.set(ylim=(len(groups) - 0.5, -0.5), xlabel="accuracy in %, with its 95% interval")
    figure.legend(loc="outside upper right", frameon=False)
    figure.savefig(path, dpi=150)
