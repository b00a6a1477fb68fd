"""Draw the README's picture: a passage, its facts, their graph, and a trained model's scores."""

import argparse
import textwrap
from pathlib import Path
from typing import Any

import networkx
from matplotlib import pyplot
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from transformers import AutoModel, AutoProcessor

from data_collators import Question
from focal_reasoner.inside import look_inside
from modeling_focal import MultipleChoicePipeline

PICTURE = Path(__file__).parents[1] / "docs/images/overview.png"
QUESTION = Question(
    context="The cafe plays jazz. Jazz attracts students. The students buy coffee, and they ignore the cakes.",
    question="Which is best supported?",
    options=["The cakes attract students.", "Jazz attracts coffee buyers.", "The cafe dislikes students."],
)
OPTION = 1  # The one whose graph is drawn.
FILLS = {"context": "#e2effb", "question": "#fdf3d8", "option": "#e3f4e1"}
TITLES = ("1. A question", "2. Its facts, with option B's", "3. The graph of the facts", "4. The scores")


def box(ax: Axes, x: float, y: float, text: str, fill: str, shape: str = "round") -> None:
    style = {"boxstyle": f"{shape},pad=0.35", "facecolor": fill, "edgecolor": "0.5"}
    ax.text(x, y, text, ha="center", va="center", bbox=style)


def draw_question(ax: Axes) -> None:
    options = "\n".join(f"{letter}. {text}" for letter, text in zip("ABC", QUESTION.options, strict=True))
    ax.text(0, 0.92, f"{textwrap.fill(QUESTION.context, 30)}\n\n{QUESTION.question}\n\n{options}", va="top")


def draw_facts(ax: Axes, nodes: Any, facts: Any) -> None:
    for number, fact in list(facts.nodes(data=True))[1:]:
        y = 1 - (number - 0.3) / (len(facts) - 0.6)
        ax.text(0, y, str(number), va="center", weight="bold")
        places = [0.24, 0.57, 0.87][: len(fact["members"])]
        ax.plot([places[0], places[-1]], [y, y], color="0.5")
        for x, member in zip(places, fact["members"], strict=True):
            box(ax, x, y, nodes.nodes[member]["text"], FILLS[fact["part"]])


def draw_supergraph(ax: Axes, facts: Any) -> None:
    ring = networkx.circular_layout(list(facts)[1:], scale=0.4, center=(0.5, 0.56))
    places = {0: (0.37, 0.5), **ring}
    legend: dict[str, dict[str, Any]] = {}
    for source, target, relation in facts.edges(data="relation"):
        if source != target:
            is_global = 0 in (source, target)
            name = "global" if is_global else relation
            style = legend.setdefault(name, {"color": "0.8" if is_global else f"C{len(legend)}", "linewidth": 2})
            ax.plot(*zip(places[source], places[target], strict=True), **style)
    for number, fact in facts.nodes(data=True):
        x, y = places[number]
        box(ax, x, y, str(number or "Q"), FILLS.get(fact.get("part"), "white"), "circle")
    lines = [Line2D([], [], label=name, **style) for name, style in legend.items()]
    ax.legend(handles=lines, loc="upper center", bbox_to_anchor=(0.5, 0.1), ncols=3, frameon=False, columnspacing=0.8)


def draw_scores(ax: Axes, scores: list[float]) -> None:
    for y, letter, score in zip((0.8, 0.6, 0.4), "ABC", scores, strict=True):
        ax.barh(y, 0.65 * score, 0.12, left=0.12, color="C2" if score == max(scores) else "0.7")
        ax.text(0, y, letter, va="center", weight="bold")
        ax.text(0.15 + 0.65 * score, y, f"{score:.0%}", va="center")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a trained Focal Reasoner")
    name = parser.parse_args().model
    model, processor = AutoModel.from_pretrained(name), AutoProcessor.from_pretrained(name)
    inside = look_inside(model, processor, QUESTION)[OPTION]
    pyplot.rcParams["font.size"] = 11
    figure, axes = pyplot.subplots(1, 4, figsize=(12, 3.3), width_ratios=(3, 4, 3.2, 2), layout="constrained")
    draw_question(axes[0])
    draw_facts(axes[1], inside.nodes, inside.supernodes)
    draw_supergraph(axes[2], inside.supernodes)
    draw_scores(axes[3], MultipleChoicePipeline(model, processor=processor)(QUESTION)["scores"])
    for ax, title in zip(axes, TITLES, strict=True):
        ax.set(xlim=(0, 1), ylim=(0, 1))
        ax.set_axis_off()
        ax.set_title(title, loc="left", weight="bold")
    figure.savefig(PICTURE, dpi=120)


if __name__ == "__main__":
    main()
