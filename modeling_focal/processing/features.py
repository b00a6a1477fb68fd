"""The model's inputs for one question, before they are padded."""

from typing import TYPE_CHECKING, Any

from .tokenization import View

if TYPE_CHECKING:
    from ..graphs.structure import Graph


def view_features(views: list[View], graphs: list["Graph"]) -> dict[str, Any]:
    """Give a question's model inputs, as a list per option. Nodes without tokens are dropped. `graphs` may be empty."""
    tokens: dict[str, Any] = {
        "input_ids": [view.input_ids for view in views],
        "segment_ids": [view.segment_ids for view in views],
    }
    if views[0].place:
        tokens["option_places"] = [view.place for view in views]
    if not graphs:
        return tokens
    from .graph_features import graph_features

    return tokens | graph_features(views, graphs)
