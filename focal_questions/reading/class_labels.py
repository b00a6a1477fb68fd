"""The codes of a `datasets.ClassLabel` column, which count its names and need not count a question's options."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any


class ClassCode(int):
    """A code that knows the names of its column."""

    names: Sequence[str]


def with_class_names(records: Iterable[Any], features: Mapping[str, Any] | None) -> Iterator[Any]:
    """Make each code of the records a `ClassCode`. -1, which marks a missing label, stays as it is."""
    named = {column: kind.names for column, kind in (features or {}).items() if hasattr(kind, "names")}
    for record in records:
        for column, names in named.items():
            if type(code := record.get(column)) is int and 0 <= code < len(names):
                record[column] = ClassCode(code)
                record[column].names = names
        yield record
