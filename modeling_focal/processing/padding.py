"""From the features of several questions to one padded batch."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..base.inputs import CLAIM_COLUMNS, STEP_COLUMNS
from ..base.processor_checks import graph_checksum
from .labels import batch_labels
from .unpadding import remove_padding

# Each feature holds one list per option: the shape of that list's items, and the value that pads it.
GRAPH_FEATURES: dict[str, tuple[tuple[int, ...], int]] = {
    "node_spans": ((2,), 0),
    "node_types": ((), 0),
    "node_edges": ((3,), -1),
    "supernodes": ((3,), -1),
    "supernode_edges": ((3,), -1),
}
CHAIN_FEATURES = {"chain_steps": ((len(STEP_COLUMNS),), -1), "chain_claims": ((len(CLAIM_COLUMNS),), -1)}
PROMPT_FEATURES = {"option_places": ((), -1)}
_LAYOUTS = GRAPH_FEATURES | CHAIN_FEATURES | PROMPT_FEATURES


def token_count(feature: Mapping[str, Any]) -> int:
    """Give the `length` by which Trainer can group questions: that of the longest view, to which a batch is padded."""
    return max(map(len, feature["input_ids"]))


def pad_features(
    features: Sequence[Mapping[str, Any]],
    *,
    pad_token_id: int,
    length: int | None = None,
    graph: Mapping[str, Any] | None = None,
) -> dict[str, np.ndarray]:
    """Pad every dimension to the batch's largest, or the tokens to `length`.

    A question's features may also be its row of another batch, whose padding is then taken off first.
    `graph` is the settings that the graphs were built with, and their checksum goes into one more edge of padding.
    """
    features = [remove_padding(feature, _LAYOUTS, graph) for feature in features]
    counts = np.array([len(feature["input_ids"]) for feature in features])
    option_mask = np.arange(counts.max()) < counts[:, None]

    def pad(rows: list[Any], item: tuple[int, ...], fill: int, size: int | None = None) -> np.ndarray:
        padded = np.full((*option_mask.shape, max(size or 1, *map(len, rows)), *item), fill, dtype=np.int64)
        for (question, option), row in zip(np.argwhere(option_mask), rows, strict=True):
            if len(row):
                padded[question, option, : len(row)] = row
        return padded

    def rows_of(name: str) -> list[Any]:
        return [row for feature in features for row in feature[name]]

    masks = [row for each in features for row in each.get("attention_mask") or map(_all_real, each["input_ids"])]
    batch = {
        "input_ids": pad(rows_of("input_ids"), (), pad_token_id, length),
        "attention_mask": pad(masks, (), 0, length),
        "segment_ids": pad(rows_of("segment_ids"), (), 0, length),
        "option_mask": option_mask.astype(np.int64),
    }
    for mask, feature, count in zip(batch["option_mask"], features, counts, strict=True):
        mask[:count] = feature.get("option_mask", 1)
    batch |= {name: pad(rows_of(name), *layout) for name, layout in _LAYOUTS.items() if name in features[0]}
    if graph is not None and "node_edges" in batch:
        checksum = np.broadcast_to([-1, graph_checksum(graph), -1], (*option_mask.shape, 1, 3))
        batch["node_edges"] = np.concatenate([batch["node_edges"], checksum], axis=2)
    if (labels := batch_labels(features, counts.tolist())) is not None:
        batch["labels"] = labels
    return batch


def _all_real(tokens: Sequence[int]) -> list[int]:
    return [1] * len(tokens)
