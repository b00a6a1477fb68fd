"""The config of a model that reads graphs."""

from pathlib import Path
from typing import Any, ClassVar

from ..base.config import ReasonerConfig
from .specs import GraphSpec, graph_spec


class GraphReasonerConfig(ReasonerConfig):
    """The config of a model that reads graphs. A subclass names their `builder`.

    Args:
        spacy_model: The name or folder of the spaCy pipeline that parses the text.
        spacy_model_version: That pipeline's version. `FocalProcessor.from_encoder_pretrained` fills it in.
        coref_source: `rules` or `spacy`, filled in likewise.
        scatter_backend: `auto` (torch-scatter if it imports), `torch_scatter` or `native`.
        graph_version: The version of the graph builder.
        relations: The relation names, in the order of their ids. They follow from the builder and its version.
    """

    builder: ClassVar[str]
    choices: ClassVar[dict[str, tuple[str, ...]]] = {
        **ReasonerConfig.choices,
        "scatter_backend": ("auto", "torch_scatter", "native"),
    }

    spacy_model: str = "en_core_web_sm"
    spacy_model_version: str | None = None
    coref_source: str | None = None
    scatter_backend: str = "auto"
    graph_version: int = 1
    relations: tuple[str, ...] | list[str] = ()

    @property
    def graph_spec(self) -> GraphSpec:
        """The spec of the builder and version that this model was made with."""
        return graph_spec(self.builder, self.graph_version)

    def check_values(self) -> None:
        super().check_values()
        self.relations = self.relations or self.graph_spec.relations
        if list(self.relations) != (written := list(self.graph_spec.relations)):
            raise ValueError(
                f"relations is {list(self.relations)}, but version {self.graph_version} of the graph builder "
                f"writes {written}."
            )

    def needed_code(self, folder: Path) -> list[type | str]:
        return [self.graph_spec.builder, type(self)]

    def graph_settings(self) -> dict[str, Any]:
        return {"builder": self.builder, "version": self.graph_version}
