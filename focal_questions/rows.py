"""The forms in which the pipeline takes several questions."""

from collections.abc import Mapping
from typing import Any

from .columns import as_question


def as_rows(inputs: Any) -> Any:
    """Turn a data frame, an Arrow table or a dict of columns into a list of rows. Anything else stays as it is."""
    if hasattr(inputs, "itertuples"):
        return inputs.to_dict("records")
    if hasattr(inputs, "to_pylist"):
        return inputs.to_pylist()
    if not isinstance(inputs, Mapping):
        return inputs
    columns = {name: values.tolist() if hasattr(values, "tolist") else values for name, values in inputs.items()}
    are_lists = all(isinstance(values, list | tuple) for values in columns.values())
    if not are_lists or len(set(map(len, columns.values()))) != 1:
        return inputs
    rows = [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]
    # One question can be all lists too, if its passage is a list of as many sentences as it has options.
    return inputs if rows and not _is_question(rows[0]) and _is_question(inputs) else rows


def _is_question(row: Mapping[str, Any]) -> bool:
    try:
        as_question(row, 0)
    except ValueError:
        return False
    return True
