"""The table of graph specs: all that follows from the name and version of a model's graph."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar
from uuid import uuid4

from .graph_connectives import CONNECTIVES
from .graph_dependency import PARTS_OF_SPEECH, DependencyBuilder
from .graph_dependency import RELATIONS as DEPENDENCY_RELATIONS
from .graph_discourse import RELATIONS as DISCOURSE_RELATIONS
from .graph_discourse import DiscourseBuilder
from .graph_structure import GraphBuilder
from .graph_supergraph import RELATIONS as FACT_RELATIONS
from .graph_supergraph import SupergraphBuilder
from .graph_supergraph2 import RELATIONS as FACT_RELATIONS_2
from .graph_supergraph2 import SupergraphBuilder2
from .text_repairs import REPAIRS_1, REPAIRS_2, Repairs

Builder = TypeVar("Builder", bound=type)


@dataclass(frozen=True, kw_only=True)
class GraphSpec:
    """One version of one kind of graph.

    Args:
        builder: The class that builds it. Its arguments are the config's other `graph_settings()`.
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


_FACTS_1 = GraphSpec(
    builder=SupergraphBuilder,
    relations=FACT_RELATIONS,
    node_relations=("default-in", "default-out", "reverse-in", "reverse-out", "self", "same", "coref"),
    supernode_relations=("self", "aggregate", "same", "coref"),
    switches={"aggregate": "use_global_node", "same": "use_same_edges", "coref": "use_coref_edges"},
    node_types=("", "negated"),
    unit_kind="fact",
    other_unit_kinds={"entities": "entity"},
)

# A row never changes once it is released. A builder whose output changes, be it through the repairs, the facts or
# coreference, is listed again under a new version, and the old row stays for old checkpoints.
_SPECS = {
    ("facts", 1): _FACTS_1,
    ("facts", 2): replace(
        _FACTS_1,
        builder=SupergraphBuilder2,
        relations=FACT_RELATIONS_2,
        supernode_relations=(*_FACTS_1.supernode_relations, "implies", "implied-by"),
        has_walks=True,
        repairs=REPAIRS_2,
    ),
    ("discourse", 1): GraphSpec(
        builder=DiscourseBuilder,
        relations=DISCOURSE_RELATIONS,
        node_relations=DISCOURSE_RELATIONS,
        node_types=("", *CONNECTIVES),
    ),
    ("dependency", 1): GraphSpec(
        builder=DependencyBuilder,
        relations=DEPENDENCY_RELATIONS,
        node_relations=DEPENDENCY_RELATIONS,
        node_types=PARTS_OF_SPEECH,
        unit_kind="word",
    ),
}
_OWN_NAMES = frozenset(name for name, _ in _SPECS)


def graph_spec(name: str, version: int) -> GraphSpec:
    """Look up a version of a graph: `facts`, `discourse`, `dependency`, or one that was registered."""
    if (name, version) in _SPECS:
        return _SPECS[name, version]
    remedy = "Upgrade focal-reasoner."
    if name not in _OWN_NAMES:
        remedy = "Import the module that registers it or, if a checkpoint carries it, pass trust_remote_code=True."
    raise ValueError(
        f"This model's graphs come from the {name} builder version {version}, which this release does not have. "
        + remedy
    )


def spec_of(settings: Mapping[str, Any]) -> GraphSpec:
    """Look up the spec that a config's `graph_settings()` name."""
    return graph_spec(settings["builder"], settings["version"])


def is_listed(settings: Mapping[str, Any] | None) -> bool:
    """Say whether a config's `graph_settings()` name a spec in this table, or no graph at all."""
    return settings is None or (settings["builder"], settings["version"]) in _SPECS


def graph_builder(settings: Mapping[str, Any]) -> GraphBuilder:
    """Make the builder that a config's `graph_settings()` describe."""
    return spec_of(settings).builder(**{name: v for name, v in settings.items() if name not in ("builder", "version")})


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
        return inspect.getsource(builder)
    except (OSError, TypeError):  # It was typed at a prompt, so it is taken to differ from every other.
        return uuid4().hex
