"""Where a graph's boxes and links go, by Graphviz, which sees sizes only, never the user's text."""

import math
import textwrap
from typing import Any

import pygraphviz

from .units import GLOBAL

# In pixels. page.css sets the same line height, and clips a line of unusually wide letters.
_LINE, _CHARACTER, _PADDING = 17, 6.7, 16
_WRAP = 26
_MOST_LINES = 3
_ROW, _GAP = 4, 50
_MOST_ROUTED = 150  # Routing more links round the boxes takes seconds.


def box_lines(unit: dict[str, Any]) -> list[tuple[str, str]]:
    """List the role and the text of each line in a unit's box."""
    return [
        (role, line)
        for role, phrase in unit["roles"].items()
        for line in textwrap.wrap(phrase["text"], _WRAP, max_lines=_MOST_LINES, placeholder=" …") or [""]
    ]


def lay_out(record: dict[str, Any], graph: dict[str, Any]) -> dict[str, Any]:
    """Lay out a graph.

    Returns its size, each box as [name, left, top, width, height], and each link as [source, target, relation, path].
    """
    is_tree = record["kind"] == "word"
    spokes = [link for link in graph["links"] if link["relation"] == "aggregate"]
    routed = [link for link in graph["links"] if link["relation"] != "aggregate"]
    sizes: dict[Any, tuple[float, float]] = {}
    for number in graph["units"]:
        lines = box_lines(record["units"][number])
        letters = max(8 if is_tree else 19, *(len(text) for _, text in lines))
        sizes[number] = (_PADDING + _CHARACTER * letters, _LINE * (len(lines) + 1) + 10)
    if not sizes:
        return {"size": [0, 0], "boxes": [], "links": []}
    places = {} if is_tree else _in_rows(sizes)
    if spokes:
        sizes[GLOBAL] = (170, 32)

    splines = "true" if is_tree or len(routed) < _MOST_ROUTED else "line"
    drawing = pygraphviz.AGraph(directed=True, strict=False, splines=splines, nodesep=0.1, ranksep=0.25, esep="+9")
    drawing.node_attr.update(shape="box", fixedsize="true", label="")
    drawing.edge_attr.update(dir="none")
    for name, (width, height) in sizes.items():
        drawing.add_node(name, width=width / 72, height=height / 72, pos=places.get(name, ""))
    for number, link in enumerate(routed):
        drawing.add_edge(link["source"], link["target"], key=str(number))
    drawing.layout("dot" if is_tree else "nop")
    return _read(drawing, list(sizes), routed, spokes)


def _in_rows(sizes: dict[Any, tuple[float, float]]) -> dict[Any, str]:
    """Place the boxes' centres in the order of the text, and the global node's below them.

    Left free, cliques tangle the boxes.
    """
    names, places, top = list(sizes), dict[Any, str](), 0.0
    pitch = max(width for width, _ in sizes.values()) + _GAP
    for start in range(0, len(names), _ROW):
        row = names[start : start + _ROW]
        height = max(sizes[name][1] for name in row)
        places |= {name: f"{column * pitch},{-top - height / 2}" for column, name in enumerate(row)}
        top += height + _GAP
    return places | {GLOBAL: f"{(min(len(names), _ROW) - 1) * pitch / 2},{-top - 16}"}


def _read(drawing: Any, names: list[Any], routed: list[dict[str, Any]], spokes: list[dict[str, Any]]) -> dict[str, Any]:
    left, bottom, right, top = map(float, drawing.graph_attr["bb"].split(","))

    def point(text: str) -> tuple[int, int]:
        x, y = map(float, text.split(","))
        return round(x - left), round(top - y)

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
    return {"size": [math.ceil(right - left), math.ceil(top - bottom)], "boxes": boxes, "links": links}
