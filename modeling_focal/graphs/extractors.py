"""Focal Reasoner's graph on the facts of a user's own extractor."""

import reprlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, ClassVar, TypeVar

from ..text.repairs import REPAIRS_2
from ..text.words import ParsedText
from .specs import register_graph_builder
from .triples import Triple, facts_of
from .v1.supergraph import FACTS_1, SupergraphBuilder, Unit, units_of
from .v2.coreference import Discourse2

Extractor = TypeVar("Extractor", bound=Callable[[str], Iterable[Triple]])


@dataclass(frozen=True, kw_only=True)
class ExtractorBuilder(SupergraphBuilder):
    """Builds the supergraph of the triples that an extractor finds, with the coreference of graph version 2."""

    _extractor: ClassVar[Any]
    discourse_class = Discourse2

    def __post_init__(self) -> None:
        if self.units != "facts":
            name = self._extractor.__name__
            raise ValueError(f"graph_units={self.units} would replace the extractor {name}. Use graph_units=facts.")

    def _units(self, parsed: ParsedText, part: int, discourse: Any) -> list[Unit]:
        triples = self._extractor(parsed.text) if parsed.text.strip() else []
        where = f"The extractor {self._extractor.__name__}, on {reprlib.repr(parsed.text)}"
        if not isinstance(triples, Iterable):
            raise ValueError(f"{where}, returned {triples!r}. Return or yield the triples, or an empty list.")
        triples = list(triples)  # The extractor's own errors stay as they are.
        try:
            facts = facts_of(parsed, triples)
        except ValueError as error:
            raise ValueError(f"{where}: {error}.") from error
        return units_of(parsed, part, discourse.read(parsed), facts, groups=discourse.members)


def register_fact_extractor(name: str, *, version: int = 1) -> Callable[[Extractor], Extractor]:
    """Decorate a function from a text to its triples, so that a config can name it as its `builder`.

    A triple is (subject, predicate, object), and a fourth item, if true, says that the fact is negated. Each part is a
    piece of the text, or its (start, end) in characters. The object may be None. The graph gets a Levi graph for each
    triple, the `same` and `coref` edges, and the global node.

    Args:
        name, version: What the config calls it. Raise the version whenever the function's output changes.
    """
    if not isinstance(name, str):
        raise TypeError('Give the extractor a name: @register_fact_extractor("my-facts").')
    register = register_graph_builder(name, version=version, extends=replace(FACTS_1, repairs=REPAIRS_2))

    def decorate(extract: Extractor) -> Extractor:
        if isinstance(extract, type) or not getattr(extract, "__name__", "").isidentifier():
            raise TypeError(f"A checkpoint could not carry {extract!r}. Decorate a function that is written with def.")
        # The class takes the function's module and name, by which a checkpoint copies and imports its code.
        names = {"__module__": extract.__module__, "__qualname__": extract.__qualname__}
        register(type(extract.__name__, (ExtractorBuilder,), {"_extractor": staticmethod(extract), **names}))
        return extract

    return decorate
