"""The table of graph specs: all that follows from the name and version of a model's graph."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar
from uuid import uuid4

from ..text.repairs import REPAIRS_1, Repairs
from .structure import GraphBuilder

Builder = TypeVar("Builder", bound=type)


@dataclass(frozen=True, kw_only=True)
class GraphSpec:
    """One version of one kind of graph.

    Args:
        builder: The class that builds it. Its arguments are the config's other `graph_settings()`.
        name: What a config calls it.
        relations: The names of the edge types. An edge holds its relation's place in this list.
        node_relations: Those that join nodes, in the order of their weight matrices.
        supernode_relations: Those that join supernodes, which are groups of nodes such as facts, likewise.
        switches: For a relation that an ablation can turn off, the config field that does so.
        node_types: What each value of a node's `type` means, as an explanation shows it.
        unit_kind: What an explanation calls the graph's units.
        other_unit_kinds: What it calls them under each other value of the setting `units`.
        has_walks: Its builder takes `chains=True`, and then gives the chain layer its steps.
        repairs: The corrections that are made to the text and to its parse.
        source: The code of a builder from outside this package, which tells one edit of it from another.
    """

    builder: Any
    name: str = ""
    relations: tuple[str, ...] = ()
    node_relations: tuple[str, ...] = ()
    supernode_relations: tuple[str, ...] = ()
    switches: Mapping[str, str] = field(default_factory=dict)
    node_types: tuple[str, ...] = ()
    unit_kind: str = "unit"
    other_unit_kinds: Mapping[str, str] = field(default_factory=dict)
    has_walks: bool = False
    repairs: Repairs = REPAIRS_1
    source: str | None = field(default=None, repr=False)

    def is_used(self, relation: str, config: Any) -> bool:
        """Say whether the model with this config reads the edges of a relation."""
        return relation not in self.switches or getattr(config, self.switches[relation], True)


_SPECS: dict[tuple[str, int], GraphSpec] = {}
_OWN_NAMES: set[str] = set()


def register_built_in(name: str, version: int, spec: GraphSpec) -> GraphSpec:
    """Enter one of this package's graphs in the table. The builder's own module calls this.

    A row never changes once it is released. A builder whose output changes, be it through the repairs, the facts or
    coreference, is entered again under a new version, and the old row stays for old checkpoints.
    """
    _SPECS[name, version] = replace(spec, name=name)
    _OWN_NAMES.add(name)
    return _SPECS[name, version]


def graph_spec(name: str, version: int) -> GraphSpec:
    """Look up a version of a graph: `facts`, `roles`, `discourse`, `dependency`, or one that was registered."""
    if (name, version) in _SPECS:
        return _SPECS[name, version]
    if name in _OWN_NAMES:
        problem = "which this release does not have. Upgrade focal-reasoner."
    elif known := versions_of(name):
        problem = (
            f"and it is registered only as version {' and '.join(map(str, known))}. For a new model, set graph_version="
            f"{known[-1]}. A trained one needs its own version, which trust_remote_code=True loads from its checkpoint."
        )
    else:
        problem = (
            "which is not registered. Import the module that registers it or, if a checkpoint carries it, pass "
            "trust_remote_code=True."
        )
    raise ValueError(f"This model's graphs come from the {name} builder version {version}, {problem}")


def versions_of(name: str) -> list[int]:
    """List the versions that a graph builder has, in rising order."""
    return sorted(version for known, version in _SPECS if known == name)


def spec_of(settings: Mapping[str, Any]) -> GraphSpec:
    """Look up the spec that a config's `graph_settings()` name."""
    return graph_spec(settings["builder"], settings["version"])


def graph_builder(settings: Mapping[str, Any]) -> GraphBuilder:
    """Make the builder that a config's `graph_settings()` describe."""
    builder = spec_of(settings).builder
    arguments = {name: value for name, value in settings.items() if name not in ("builder", "version")}
    try:
        inspect.signature(builder).bind(**arguments)
    except TypeError as error:
        raise TypeError(
            f"The config gives its graph builder the arguments {list(arguments)}, which do not fit {builder.__name__}: "
            f"{error}. Let it subclass the `builder` of the graph_spec that it extends, or take them in its __init__."
        ) from error
    return builder(**arguments)


def unit_kind(settings: Mapping[str, Any]) -> str:
    """Name the units of the graph that a config's `graph_settings()` describe: `fact`, `word` and so on."""
    spec = spec_of(settings)
    return spec.other_unit_kinds.get(settings.get("units", ""), spec.unit_kind)


def register_graph_builder(
    name: str,
    *,
    version: int = 1,
    extends: GraphSpec | None = None,
    node_relations: Sequence[str] = (),
    supernode_relations: Sequence[str] = (),
    unit_kind: str | None = None,
) -> Callable[[Builder], Builder]:
    """Decorate a graph builder's class, so that a config can name it as its `builder`.

    Args:
        name, version: What the config calls it. Raise the version whenever the builder's output changes.
        extends: The `graph_spec` whose graphs it adds to. Its relations, parse repairs and unit kind carry over.
        node_relations, supernode_relations: The names of the new edge types at each level. They are numbered in this
            order, after those of `extends`.
        unit_kind: What an explanation calls the graph's units.
    """
    if name in _OWN_NAMES:
        raise ValueError(
            f"The graph builder {name!r} is built in, and stored checkpoints need it. Choose another name."
        )

    def register(builder: Builder) -> Builder:
        base, known = extends or GraphSpec(builder=builder), _SPECS.get((name, version))
        spec = replace(
            base,
            builder=builder,
            name=name,
            relations=_joined(base.relations, node_relations, supernode_relations),
            node_relations=_joined(base.node_relations, node_relations),
            supernode_relations=_joined(base.supernode_relations, supernode_relations),
            unit_kind=unit_kind or base.unit_kind,
            source=_source(builder),
        )
        # A module may run again, as a notebook's cell does, and a checkpoint's copy of it has the same code.
        if known and known.builder.__module__ != builder.__module__ and known.source != spec.source:
            raise ValueError(
                f"{known.builder.__module__} and {builder.__module__} register different graph builders as {name!r} "
                f"version {version}. Give one a new version, or load their models in separate processes."
            )
        _SPECS[name, version] = spec
        return builder

    return register


def _joined(*lists: Sequence[str]) -> tuple[str, ...]:
    if any(isinstance(names, str) for names in lists):
        raise TypeError('Give the relations as a list of names, such as ["follows"].')
    return tuple(dict.fromkeys(name for names in lists for name in names))


def _source(builder: type) -> str:
    try:
        return inspect.getsource(getattr(builder, "_extractor", builder))  # An extractor's class has no source.
    except (OSError, TypeError):  # It was typed at a prompt, so it is taken to differ from every other.
        return uuid4().hex
