"""Rows of data that is already in memory: a `datasets.Dataset`, a data frame, an Arrow table or a list of dicts."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ..columns import normalize_name
from ..question import Question
from ..rows import as_rows
from .adapters import dream_row
from .class_labels import with_class_names
from .files import Row
from .settings import ReadingOptions

_USAGE = "Give a path, a Dataset, a DatasetDict, a DataFrame or a list of dicts."
_ROWS_PER_BATCH = 500
_PLAIN = (str, int, bool, type(None))


def is_split(data: Mapping[Any, Any]) -> bool:
    """Say whether data maps the names of splits to tables, as a `DatasetDict` does."""
    return bool(data) and all(_is_dataset(each) or _is_frame(each) or _are_questions(each) for each in data.values())


def memory_rows(data: Any, source: str, reading: ReadingOptions) -> Iterator[Row]:
    """Yield each record with the values that JSON would give it. Its place is the index that reaches it."""
    if _is_frame(data):
        yield from _frame_rows(data, source, reading)
        return
    for index, record in enumerate(_records(data)):
        place, cells = f"{source}, index {index}", _plain(record)
        if isinstance(cells, dict):
            yield Row(place, cells, under_header=index + 1)
        elif row := dream_row(place, cells):
            yield row
        else:
            raise ValueError(f"{place} is a {type(record).__name__}, and not a dict. {_USAGE}")


def _are_questions(data: object) -> bool:
    return isinstance(data, list) and bool(data) and isinstance(data[0], Question)


def _is_dataset(data: object) -> bool:
    return hasattr(data, "with_format") and hasattr(data, "iter")


def _is_frame(data: object) -> bool:
    return hasattr(data, "itertuples")


def _records(data: Any) -> Iterable[Any]:
    if _is_dataset(data):
        # Tensors would have to become lists again, but what `with_transform` computes is the user's data.
        if getattr(data, "format", {}).get("type") == "custom":
            return data
        batches = data.with_format(None).iter(_ROWS_PER_BATCH)
        rows = (dict(zip(batch, row, strict=True)) for batch in batches for row in zip(*batch.values(), strict=True))
        return with_class_names(rows, data.features)
    if isinstance(data, Mapping) and all(map(_is_list_of_dicts, data.values())):
        return [data]  # A wrapper, such as {"train": [...], "test": [...]}, and not the columns of a table.
    if isinstance(records := as_rows(data), Mapping):
        return [records]
    if isinstance(records, bytes) or hasattr(records, "read") or not isinstance(records, Iterable):
        raise TypeError(f"Questions cannot be read from a {type(data).__name__}. {_USAGE}")
    return records


def _is_list_of_dicts(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, Mapping) for item in value)


def _frame_rows(frame: Any, source: str, reading: ReadingOptions) -> Iterator[Row]:
    titles = reading.column_names or list(map(str, frame.columns))
    if len(titles) != len(frame.columns):
        raise ValueError(f"{source} has {len(frame.columns)} columns, and --column_names names {len(titles)}.")
    if repeated := [name for name, count in Counter(map(normalize_name, titles)).items() if count > 1]:
        raise ValueError(f"{source}: two columns are named {repeated[0]!r}. Rename one.")
    levels = [name for name in frame.index.names if name is not None and str(name) not in titles]
    columns = {str(name): _column(frame.index.get_level_values(name)) for name in levels}
    columns |= {title: _column(frame.iloc[:, place]) for place, title in enumerate(titles)}
    for number, (index, *cells) in enumerate(zip(frame.index.tolist(), *columns.values(), strict=True), start=1):
        if any(cell not in (None, "") for cell in cells[len(levels) :]):
            yield Row(f"{source}, index {index!r}", dict(zip(columns, cells, strict=True)), under_header=number)


def _column(series: Any) -> list[Any]:
    """List a column's values. pandas makes floats of whole numbers where one is missing, and 4 must not become 4.0."""
    gaps = series.isna().tolist()
    values = [None if is_gap else _plain(value) for value, is_gap in zip(series.tolist(), gaps, strict=True)]
    if any(gaps) and all(value is None or (isinstance(value, float) and value.is_integer()) for value in values):
        return [None if value is None else int(value) for value in values]
    return values


def _plain(value: Any) -> Any:
    """Turn arrays, tensors and tuples into lists, their items into Python's own, and NaN into None."""
    if type(value) in _PLAIN:
        return value
    if isinstance(value, Mapping) or (hasattr(value, "index") and hasattr(value, "to_dict")):  # Or a frame's row.
        return {str(name): _plain(item) for name, item in value.items()}
    if hasattr(value, "_asdict"):  # A row from `itertuples`.
        return _plain(value._asdict())
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    is_gap = math.isnan(value) if isinstance(value, float) else type(value).__name__ in ("NAType", "NaTType")
    return None if is_gap else value
