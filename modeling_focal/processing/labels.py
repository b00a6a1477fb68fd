"""The labels of a batch: each the index of the right option, or a soft label with a number for each option."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

LABEL_NAMES = ("labels", "label", "label_ids")  # The columns that Trainer takes for labels.
IGNORED = -100  # The index that torch's losses skip.


def batch_labels(rows: Sequence[Mapping[str, Any]], option_counts: Sequence[int]) -> np.ndarray | None:
    """Give indices as integers [batch], soft labels as floats [batch, options], or None if no row has a label."""
    given = [next((row[name] for name in LABEL_NAMES if name in row), None) for row in rows]
    if all(label is None for label in given):
        return None
    if any(label is None for label in given):
        raise ValueError("Only some questions of this batch have a label. Label all of them, or drop the column.")
    labels = [_checked(label, count) for label, count in zip(given, option_counts, strict=True)]
    if len({label.ndim for label in labels}) > 1:
        raise ValueError("Some labels of this batch are indices, and some are lists. Give all of them in one form.")
    return by_option(labels) if labels[0].ndim else np.array(labels, dtype=np.int64)


def by_option(rows: Sequence[np.ndarray]) -> np.ndarray:
    """Stack each question's numbers for its options, with zeros for the options that are padding."""
    most = max(map(len, rows))
    return np.stack([np.pad(row, (0, most - len(row))) for row in rows])


def _checked(label: Any, options: int) -> np.ndarray:
    try:
        values = np.asarray(label, dtype=np.float32)
    except (TypeError, ValueError):
        values = np.array(np.nan)
    is_index = values.ndim == 0 and values.item() in (*range(options), IGNORED)
    if not (is_index or (values.shape == (options,) and np.isfinite(values).all())):
        raise ValueError(
            f"A question has {options} options and the label {label!r}. Give the right option's index from 0, or a "
            "list with a probability for each option. For questions without answers, drop the column."
        )
    return values
