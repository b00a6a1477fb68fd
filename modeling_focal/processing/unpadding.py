"""From a question's row in a padded batch back to its features. `Dataset.map` stores the processor's batches so."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from ..base.inputs import FIRST
from ..base.processor_checks import REMEDY, graph_checksum

_BY_TOKEN = ("input_ids", "attention_mask", "segment_ids")


def remove_padding(row: Mapping[str, Any], names: Iterable[str], graph: Mapping[str, Any] | None) -> Mapping[str, Any]:
    """Take the padding off a row's tokens and its features of these `names`. A row that has none stays as it is.

    `graph` is the settings that its graphs must have been built with.
    """
    if missing := [name for name in ("input_ids", "segment_ids") if name not in row]:
        raise ValueError(f"A row has no {missing[0]}, only {list(row)}. Make the rows with featurize or the processor.")
    has_batch_axis = np.ndim(row["input_ids"][0][:1]) > 1  # A call on one question gives a batch of one.
    if not (has_batch_axis or "attention_mask" in row or any(map(_ends_in_padding, row["segment_ids"]))):
        return row
    found = {name: row[name] for name in (*_BY_TOKEN, "option_mask", *names) if name in row}
    if has_batch_axis:
        if (count := len(row["input_ids"])) != 1:
            raise ValueError(f"A row holds {count} questions. Give one row for each, as map(..., batched=True) does.")
        found = {name: values[0] for name, values in found.items()}
    found = {name: list(map(np.asarray, values)) for name, values in found.items()}
    if graph is not None and "node_edges" in found:
        _check_checksum(found["node_edges"][0], graph)

    ends = [_end(tokens != 0) for tokens in found.get("attention_mask", found["segment_ids"])]
    count = _end(np.array(ends) > 0)
    mask = {"option_mask": found.pop("option_mask")[:count]} if "option_mask" in found else {}
    options = [_trimmed({name: values[n] for name, values in found.items()}, ends[n]) for n in range(count)]
    return {**row, **mask, **{name: [option[name] for option in options] for name in found}}


def _trimmed(option: dict[str, np.ndarray], tokens: int) -> dict[str, np.ndarray]:
    """Cut each of an option's features after its last real item. The graph's checksum goes with the padding."""
    sizes: dict[str, int | None] = {**dict.fromkeys(_BY_TOKEN, tokens), "option_places": None}
    if "node_spans" in option:
        sizes["node_spans"] = sizes["node_types"] = _end(option["node_spans"] != 0)
    return {name: values[: sizes[name] if name in sizes else _end(values >= 0)] for name, values in option.items()}


def _end(is_real: np.ndarray) -> int:
    """Give the place after the last item, along the first axis, that has anything real."""
    return int(is_real.nonzero()[0].max(initial=-1)) + 1


def _ends_in_padding(segment_ids: Any) -> bool:
    return len(segment_ids) > 0 and segment_ids[-1] == FIRST  # That is also the value that pads them.


def _check_checksum(edges: np.ndarray, graph: Mapping[str, Any]) -> None:
    if set(edges[edges < -1].tolist()) - {graph_checksum(graph)}:
        raise ValueError(f"A row's graphs come from another processor than the one that pads it. {REMEDY}")
