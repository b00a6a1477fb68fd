"""The graph builders, by the names that configs and saved processors know them under."""

from collections.abc import Callable
from typing import Any

from .graph_structure import GraphBuilder
from .graph_supergraph import SupergraphBuilder

_BUILDERS: dict[str, Callable[..., GraphBuilder]] = {"facts": SupergraphBuilder}


def graph_builder(settings: dict[str, Any]) -> GraphBuilder:
    """The builder that a config's `graph_settings()` describes."""
    arguments = dict(settings)
    name = arguments.pop("builder")
    if name not in _BUILDERS:
        raise ValueError(f"This release has no graph builder {name!r}. Upgrade focal-reasoner.")
    return _BUILDERS[name](**arguments)
