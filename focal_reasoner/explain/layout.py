"""Where a graph's boxes and links go, by Graphviz's dot. It sees sizes only, never the user's text."""

import math
import textwrap
from itertools import pairwise
from typing import Any

import pygraphviz

from .units import GLOBAL

# In pixels. page.css sets the same line height, and clips a line of unusually wide letters.
_LINE, _CHARACTER, _PADDING = 17, 6.7, 16
_WRAP = 26
_MOST_LINES = 3
_ROW = 4  # Boxes that no link orders stand in rows of so many.
_MOST_ROUTED = 150  # Routing more links round the boxes takes seconds.


def box_lines(unit: dict[str, Any]) -> list[tuple[str, str]]:
    """The role and the text of each line in a unit's box."""
    return [
        (role, line)
        for role, phrase in unit["roles"].items()
        for line in textwrap.wrap(phrase["text"], _WRAP, max_lines=_MOST_LINES, placeholder=" …") or [""]
    ]


def lay_out(record: dict[str, Any], graph: dict[str, Any]) -> dict[str, Any]:
    """The size, each box as [name, left, top, width, height], and each link as [source, target, relation, path]."""
    lines: dict[Any, list[tuple[str, str]]] = {number: box_lines(record["units"][number]) for number in graph["units"]}
    routed = [link for link in graph["links"] if link["relation"] != "aggregate"]
    is_tree, spokes = record["kind"] == "word", [link for link in graph["links"] if link["relation"] == "aggregate"]
    drawing = pygraphviz.AGraph(
        directed=True,
        strict=False,
        nodesep=0.25,
        ranksep=0.45,
        splines="true" if len(routed) < _MOST_ROUTED else "line",
    )
    drawing.node_attr.update(shape="box", fixedsize="true", label="")
    drawing.edge_attr.update(dir="none")
    for name, rows in lines.items():
        width = _PADDING + _CHARACTER * max(8 if is_tree else 18, *(len(text) for _, text in rows))
        drawing.add_node(name, width=width / 72, height=(_LINE * (len(rows) + 1) + 8) / 72)
    _arrange(drawing, graph["units"], routed, record["kind"])
    if spokes:
        drawing.add_node(GLOBAL, width=170 / 72, height=32 / 72)
        for link in spokes:
            drawing.add_edge(link["target"], GLOBAL, style="invis", weight=0)
    if not drawing:
        return {"size": [0, 0], "boxes": [], "links": []}
    drawing.layout("dot")
    return _read(drawing, [*lines, *[GLOBAL] * bool(spokes)], routed, spokes)


def _arrange(drawing: Any, units: list[int], links: list[dict[str, Any]], kind: str) -> None:
    """A tree follows its links. Other boxes stand in rows, in the order of the text."""
    for number, link in enumerate(links):
        drawing.add_edge(link["source"], link["target"], key=str(number), constraint=str(kind == "word").lower())
    if kind != "word":
        rows = [units[start : start + _ROW] for start in range(0, len(units), _ROW)]
        for row in rows:
            drawing.add_subgraph(row, rank="same")
            drawing.add_edges_from(pairwise(row), style="invis", weight=10)
        for upper, lower in pairwise(rows):
            drawing.add_edges_from(zip(upper, lower, strict=False), style="invis", weight=100)


def _read(drawing: Any, names: list[Any], routed: list[dict[str, Any]], spokes: list[dict[str, Any]]) -> dict[str, Any]:
    _, _, width, height = map(float, drawing.graph_attr["bb"].split(","))

    def point(text: str) -> tuple[int, int]:
        x, y = map(float, text.split(","))
        return round(x), round(height - y)

    boxes, centres = [], {}
    for name in names:
        node = drawing.get_node(name)
        (x, y), (wide, high) = point(node.attr["pos"]), (round(72 * float(node.attr[a])) for a in ("width", "height"))
        boxes.append([name, x - wide // 2, y - high // 2, wide, high])
        centres[name] = f"{x} {y}"
    paths = [f"M{centres[link['source']]}L{centres[link['target']]}" for link in spokes]
    for number, link in enumerate(routed):
        points = drawing.get_edge(link["source"], link["target"], str(number)).attr["pos"].split()
        start, *rest = ("{} {}".format(*point(text)) for text in points)
        paths.append(f"M{start}C{' '.join(rest)}")
    links = [[k["source"], k["target"], k["relation"], path] for k, path in zip(spokes + routed, paths, strict=True)]
    return {"size": [math.ceil(width), math.ceil(height)], "boxes": boxes, "links": links}
