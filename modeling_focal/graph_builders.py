"""The graph builders, by the names that configs and saved processors know them under."""

from collections.abc import Callable
from typing import Any

from .graph_dependency import DependencyBuilder
from .graph_discourse import DiscourseBuilder
from .graph_structure import GraphBuilder
from .graph_supergraph import SupergraphBuilder

# A builder whose output changes, be it through the parse's repairs, facts or coreference, is listed again under a new
# version. The old one stays for old checkpoints.
_BUILDERS: dict[tuple[str, int], Callable[..., GraphBuilder]] = {
    ("facts", 1): SupergraphBuilder,
    ("discourse", 1): DiscourseBuilder,
    ("dependency", 1): DependencyBuilder,
}


def graph_builder(settings: dict[str, Any]) -> GraphBuilder:
    """The builder that a config's `graph_settings()` describes."""
    arguments = dict(settings)
    name, version = arguments.pop("builder"), arguments.pop("version")
    if (name, version) not in _BUILDERS:
        raise ValueError(
            f"This model's graphs come from the {name} builder version {version}, which this release does not have. "
            "Upgrade focal-reasoner."
        )
    return _BUILDERS[name, version](**arguments)
