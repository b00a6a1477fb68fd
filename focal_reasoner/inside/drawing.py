"""A picture of a graph with its gates."""

import math
import textwrap
from collections.abc import Collection
from typing import TYPE_CHECKING, Any

import networkx

from ..graphs import ROLES

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_INCHES_PER_UNIT = 0.9
_BEND = 0.18  # Of an arrow's length. It keeps an edge apart from the one that leads back.
_LABEL_AT = 0.4  # Of the way, so that the numbers of those two edges do not meet.
_FILLS = {"question": "#fdf3d8", "option": "#e2effb"}


def draw_graph(
    graph: networkx.MultiDiGraph, *, layer: int = -1, relations: Collection[str] | None = None, ax: "Axes | None" = None
) -> "Axes":
    """Draw the `nodes` or the `supernodes` that `look_inside` gave. An arrow's number and width are its gate.

    Args:
        graph: The graph. Edges from a node to itself are not drawn.
        layer: The graph layer whose gates are shown.
        relations: The relations to draw, if not all.
        ax: Where to draw. The default is a new figure.
    """
    from matplotlib import pyplot
    from matplotlib.lines import Line2D

    if not isinstance(graph, networkx.MultiDiGraph):
        raise ValueError(f"draw_graph takes an option's `nodes` or `supernodes`, and got a {type(graph).__name__}.")
    known = graph.graph["relations"]
    if relations is not None and (isinstance(relations, str) or set(relations) - set(known)):
        raise ValueError(f"relations is {relations!r}. Give a list with some of: {', '.join(known)}.")
    shown = known if relations is None else relations
    edges = [
        (a, b, n, edge) for a, b, n, edge in graph.edges(keys=True, data=True) if a != b and edge["relation"] in shown
    ]
    if wrong := [len(edge["gates"]) for *_, edge in edges if edge["gates"] and not _has(edge["gates"], layer)]:
        raise ValueError(f"layer is {layer}, and the model has {wrong[0]} graph layers, which count from 0.")

    places = _layout(graph)
    xs, ys = zip(*places.values(), strict=True) if places else ((0.0,), (0.0,))
    left, right, bottom, top = min(xs) - 1.4, max(xs) + 1.4, min(ys) - 0.8, max(ys) + 0.8
    if ax is None:
        size = (right - left) * _INCHES_PER_UNIT + 1.5, (top - bottom) * _INCHES_PER_UNIT
        _, ax = pyplot.subplots(figsize=size, layout="constrained")
    ax.set(xlim=(left, right), ylim=(bottom, top), aspect="equal")
    ax.set_axis_off()
    boxes = {number: _draw_node(ax, places[number], node) for number, node in graph.nodes(data=True)}
    drawn = [name for name in known if any(edge["relation"] == name for *_, edge in edges)]
    colours = {name: f"C{number % 10}" for number, name in enumerate(drawn)}
    for source, target, parallel, edge in edges:
        gate = edge["gates"][layer] if edge["gates"] else None
        _draw_edge(
            ax, boxes[source], boxes[target], gate, colour=colours[edge["relation"]], bend=_BEND * (1 + parallel)
        )
    if colours:
        lines = [Line2D([], [], color=colour, label=name) for name, colour in colours.items()]
        ax.legend(handles=lines, loc="center left", bbox_to_anchor=(1, 0.5), frameon=False, fontsize=8)
    return ax


def _has(gates: list[float], layer: int) -> bool:
    return -len(gates) <= layer < len(gates)


def _layout(graph: networkx.MultiDiGraph) -> dict[int, tuple[float, float]]:
    """Give each fact a line, with its subject on the left. Any other graph stands in a circle."""
    nodes = dict(graph.nodes(data=True))
    if all("role" in node for node in nodes.values()):
        return {number: (3.0 * ROLES.index(node["role"]), -1.3 * node["supernode"]) for number, node in nodes.items()}
    radius, step = max(0.4 * len(nodes), 1.6), 2 * math.pi / len(nodes)
    return {number: (radius * math.sin(n * step), radius * math.cos(n * step)) for n, number in enumerate(nodes)}


def _draw_node(ax: "Axes", place: tuple[float, float], node: dict[str, Any]) -> Any:
    box = {"boxstyle": "round,pad=0.35", "facecolor": _FILLS.get(node.get("part", ""), "white"), "edgecolor": "0.4"}
    text = textwrap.fill(node["text"], 18, max_lines=3, placeholder=" ...")
    return ax.text(*place, text, ha="center", va="center", fontsize=9, bbox=box, zorder=2, parse_math=False)


def _draw_edge(ax: "Axes", source: Any, target: Any, gate: float | None, *, colour: str, bend: float) -> None:
    (x0, y0), (x1, y1) = source.get_position(), target.get_position()
    arrow = {"arrowstyle": "-|>", "connectionstyle": f"arc3,rad={bend}", "color": colour}
    arrow |= {"patchA": source.get_bbox_patch(), "patchB": target.get_bbox_patch()}
    # After the nodes, whose boxes get their size when they are drawn, and cut the arrow short.
    ax.annotate("", (x1, y1), (x0, y0), arrowprops={**arrow, "lw": 1 if gate is None else 0.4 + 2.6 * gate}, zorder=3)
    if gate is not None:
        along, aside = _LABEL_AT, 2 * _LABEL_AT * (1 - _LABEL_AT) * bend  # The arrow is a quadratic Bezier curve.
        place = x0 + along * (x1 - x0) + aside * (y1 - y0), y0 + along * (y1 - y0) - aside * (x1 - x0)
        behind = {"boxstyle": "round,pad=0.1", "facecolor": "white", "edgecolor": "none"}
        ax.text(*place, f"{gate:.2f}", ha="center", va="center", fontsize=7, color=colour, bbox=behind, zorder=4)
