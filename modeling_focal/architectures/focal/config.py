"""The config of Focal Reasoner."""

from pathlib import Path
from typing import Any, ClassVar

from torch import nn

from ...base.compatibility import FOCAL_FORMER_DEFAULTS
from ...graphs.config import GraphReasonerConfig
from ...graphs.specs import GraphSpec, versions_of
from ...graphs.v2.supergraph import FACTS_2


class _DefaultVersion(int):
    """A `graph_version` that nobody named. It is that of the built-in graph, which another builder may lack."""


class FocalReasonerConfig(GraphReasonerConfig):
    """Focal Reasoner's sizes, losses and ablation switches. The defaults are the full model.

    A subclass may name another `builder`, and as `graph_layer` the class of a module that replaces equation 1. That is
    built as `graph_layer(config, num_relations)`, and called with `(nodes, edge_index, edge_type, query)`.

    Args:
        num_graph_layers: Layers of equation 1, at each of the two levels.
        option_interaction: `mean` over the rivals, `concat` (equation 2 to the letter) or `none`.
        num_options: The option count that `concat` is built for. The other modes ignore it.
        answer_weight: The paper's alpha.
        regulariser_weight: The paper's beta. Its 0.5 makes a small encoder's states all alike, and 0 is its ablation.
        regulariser_reduction: The `mean` over complete facts, or the paper's `sum`.
        fusion_starts_at_zero: In a new head, the graph adds nothing to the tokens until it has learnt to.
        use_global_node: Keep the question-option node and its aggregate edges.
        use_same_edges: Keep the edges between equal arguments.
        use_coref_edges: Keep the edges between coreferent arguments.
        use_edge_types: False gives all edges of a level one weight matrix.
        graph_units: `facts`, or in their place named `entities` or verbs with their semantic `roles`.
        shuffle_edges: The control: keep each relation's count and draw its endpoints at random.
        reach_hops: Tell each node whether it is within so many edges of the option's subject and object. 0 does not.
        use_chains: Add the chain layer, which follows chains of facts and rules and returns its walk.
        chain_states: The states of its automaton. With 16, some seeds fail to learn contraposition.
        max_chain_steps: The longest chain that it follows. It may be raised after training.
    """

    model_type = "focal_reasoner"
    title = "Focal Reasoner"
    builder = FACTS_2.name
    graph_layer: ClassVar[type[nn.Module] | None] = None
    counts = ("num_graph_layers", "num_options", "chain_states", "max_chain_steps")
    choices: ClassVar[dict[str, tuple[str, ...]]] = {
        **GraphReasonerConfig.choices,
        "option_interaction": ("mean", "concat", "none"),
        "regulariser_reduction": ("mean", "sum"),
        "graph_units": ("facts", "entities", "roles"),
    }
    former_defaults: ClassVar[dict[str, Any]] = FOCAL_FORMER_DEFAULTS

    num_graph_layers: int = 2
    option_interaction: str = "mean"
    num_options: int = 4
    answer_weight: float = 1.0
    regulariser_weight: float = 0.01
    regulariser_reduction: str = "mean"
    fusion_starts_at_zero: bool = False
    use_global_node: bool = True
    use_same_edges: bool = True
    use_coref_edges: bool = True
    use_edge_types: bool = True
    graph_units: str = "facts"
    shuffle_edges: bool = False
    reach_hops: int = 0
    use_chains: bool = False
    chain_states: int = 32
    max_chain_steps: int = 16
    graph_version: int = _DefaultVersion(2)

    def __post_init__(self, **kwargs: Any) -> None:
        if isinstance(self.graph_version, _DefaultVersion):
            usual, known = int(self.graph_version), versions_of(self.builder)
            self.graph_version = usual if usual in known else max(known, default=1)
        super().__post_init__(**kwargs)

    @property
    def graph_spec(self) -> GraphSpec:
        if self.graph_units != "roles":
            return super().graph_spec
        if self.builder != FACTS_2.name:
            raise ValueError(
                f"graph_units=roles would replace the graph builder {self.builder!r}. Use graph_units=facts."
            )
        from ...graphs.semantic_roles.supergraph import roles_spec  # Only a checkpoint with roles carries the labeller.

        return roles_spec(self.graph_version)

    def check_values(self) -> None:
        super().check_values()
        if not isinstance(self.reach_hops, int) or self.reach_hops < 0:
            raise ValueError(f"reach_hops is {self.reach_hops}. Use a whole number, 0 or more.")
        layer: Any = self.graph_layer
        if layer is not None and not (isinstance(layer, type) and issubclass(layer, nn.Module)):
            raise ValueError(f"graph_layer is {layer!r}. Name a subclass of torch.nn.Module, and do not call it.")
        if "graph_layer" in vars(self):  # No checkpoint could store it.
            raise ValueError("graph_layer is not a setting. Name it in the body of a subclass of FocalReasonerConfig.")
        if self.use_chains and not (self.graph_spec.has_walks and self.graph_units == "facts"):
            raise ValueError("use_chains needs graph_units=facts, and graph_version 2 or later of the built-in facts.")

    @property
    def required_option_count(self) -> int | None:
        return self.num_options if self.option_interaction == "concat" else None

    def needed_code(self, folder: Path) -> list[type | str]:
        on_demand = ["graphs.semantic_roles.supergraph"] if self.graph_units == "roles" else []
        return [*on_demand, *super().needed_code(folder)]

    def graph_settings(self) -> dict[str, Any]:
        own = {"builder": self.graph_spec.name, "units": self.graph_units, "shuffle_edges": self.shuffle_edges}
        return super().graph_settings() | own | ({"chains": True} if self.use_chains else {})
