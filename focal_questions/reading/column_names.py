"""Finding columns: inner ones by their dotted names, and a table's header."""

from collections.abc import Iterable
from typing import Any

from ..answer_keys import text_and_key_fields
from ..columns import LABEL, OPTIONS, TEXTS, matching_columns, normalize_name, option_runs
from . import clutrr
from .settings import ReadingOptions


def nested_value(cells: Any, name: str) -> Any:
    """Give a column's value, or None. A name such as `question.stem` goes into objects, and into each of a list's."""
    if isinstance(cells, list):
        found = [nested_value(item, name) for item in cells]
        return found if any(item is not None for item in found) else None
    if not isinstance(cells, dict):
        return None
    if name in cells:
        return cells[name]
    outer, dot, inner = name.partition(".")
    return nested_value(cells.get(outer), inner) if dot else None


def header_among(rows: Iterable[list[str]], reading: ReadingOptions) -> int | None:
    """Find the first row that names a text and options or, failing that, a text and a label, or else a text alone."""
    texts = [*map(normalize_name, reading.text_columns), *TEXTS]
    options = [normalize_name(chosen) for chosen in reading.option_columns or []]

    def rank(names: list[str]) -> int:
        has_options: object = (
            matching_columns(names, options) if options else matching_columns(names, OPTIONS) or option_runs(names)
        )
        has_label = matching_columns(names, [normalize_name(reading.label_column or "target"), *LABEL])
        has_options = has_options or all(
            text_and_key_fields([name for name in names if normalize_name(name) not in texts])
        )
        if clutrr.COLUMNS.issubset(names) or (has_options and matching_columns(names, texts)):
            return 4
        return bool(matching_columns(names, texts)) and (3 if has_label else min(len(names), 2) * bool(reading.options))

    ranks = list(map(rank, rows))
    return ranks.index(max(ranks)) if any(ranks) else None
