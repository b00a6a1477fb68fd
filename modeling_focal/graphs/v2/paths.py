"""Which moves in an undirected graph can be part of a path between two vertices that does not double back."""

from collections.abc import Callable, Hashable, Mapping
from typing import TypeVar

Vertex = TypeVar("Vertex", bound=Hashable)


def onward_moves(
    neighbours: Mapping[Vertex, Mapping[Vertex, object]], start: Vertex, end: Vertex
) -> Callable[[Vertex, Vertex], bool]:
    """Make a test that allows each move of each such path, in time that is linear in the graph.

    It refuses dead ends, and going back through a vertex that all paths pass. In a tree it allows the one path alone.
    Inside a cycle it may allow a move both ways.
    """
    path = _shortest_path(neighbours, start, end)
    on_path = {vertex: number for number, vertex in enumerate(path)}
    place: dict[Vertex, float] = dict(on_path)
    furthest = list(range(len(path)))  # Where the longest detour from each of the path's vertices comes back.
    seen = _dead_ends(neighbours, {start, end}) | set(path)
    for first in (other for vertex in path for other in neighbours[vertex]):
        if first in seen:
            continue
        members, touched = [first], []
        seen.add(first)
        for member in members:
            touched += [on_path[other] for other in neighbours[member] if other in on_path]
            members += (new := [other for other in neighbours[member] if other not in seen])
            seen.update(new)
        low, high = min(touched), max(touched)
        if low < high:
            place |= dict.fromkeys(members, low + 0.5)
            furthest[low] = max(furthest[low], high)
    passed_by_all, reach = set(), 0
    for number, vertex in enumerate(path):
        if reach <= number:
            passed_by_all.add(vertex)
        reach = max(reach, furthest[number])

    def is_onward(source: Vertex, target: Vertex) -> bool:
        if source == target or source not in place or target not in place:
            return False
        return place[source] < place[target] or passed_by_all.isdisjoint((source, target))

    return is_onward


def _shortest_path(neighbours: Mapping[Vertex, Mapping[Vertex, object]], start: Vertex, end: Vertex) -> list[Vertex]:
    """List the vertices from `start` to `end`, or none if no path joins them."""
    towards_end, queue = {end: end}, [end]
    for vertex in queue:
        new = [other for other in neighbours.get(vertex, ()) if other not in towards_end]
        towards_end |= dict.fromkeys(new, vertex)
        queue += new
    path = [start] if start in towards_end and start != end else []
    while path and path[-1] != end:
        path.append(towards_end[path[-1]])
    return path


def _dead_ends(neighbours: Mapping[Vertex, Mapping[Vertex, object]], kept: set[Vertex]) -> set[Vertex]:
    """Collect the vertices that are left with one neighbour as such vertices are taken away."""
    degree = {vertex: len(others.keys() - {vertex}) for vertex, others in neighbours.items()}
    dead = [vertex for vertex, count in degree.items() if count <= 1 and vertex not in kept]
    for vertex in dead:
        for other in neighbours[vertex]:
            degree[other] -= other != vertex
            if other != vertex and degree[other] == 1 and other not in kept:
                dead.append(other)
    return set(dead)
