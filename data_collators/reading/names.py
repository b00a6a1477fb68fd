"""Finding columns: inner ones by their dotted names, and a table's header."""

from collections.abc import Iterable
from typing import Any

from modeling_focal.processing.columns import LABEL, OPTIONS, TEXTS, key, matching, option_runs
from modeling_focal.processing.marks import text_and_mark_names

from . import clutrr
from .options import ReadingOptions


def reach(cells: Any, name: str) -> Any:
    """Give a column's value, or None. A name such as `question.stem` goes into objects, and into each of a list's."""
    if isinstance(cells, list):
        found = [reach(item, name) for item in cells]
        return found if any(item is not None for item in found) else None
    if not isinstance(cells, dict):
        return None
    if name in cells:
        return cells[name]
    outer, dot, inner = name.partition(".")
    return reach(cells.get(outer), inner) if dot else None


def header_among(rows: Iterable[list[str]], reading: ReadingOptions) -> int | None:
    """Find the first row that names a text and options or, failing that, a text and a label, or else a text alone."""
    texts = [*map(key, reading.text_columns), *TEXTS]
    options = [key(chosen) for chosen in reading.option_columns or []]

    def rank(names: list[str]) -> int:
        has_options: object = matching(names, options) if options else matching(names, OPTIONS) or option_runs(names)
        has_label = matching(names, [key(reading.label_column or "target"), *LABEL])
        has_options = has_options or all(text_and_mark_names([name for name in names if key(name) not in texts]))
        if clutrr.COLUMNS.issubset(names) or (has_options and matching(names, texts)):
            return 4
        return bool(matching(names, texts)) and (3 if has_label else min(len(names), 2) * bool(reading.options))

    ranks = list(map(rank, rows))
    return ranks.index(max(ranks)) if any(ranks) else None
