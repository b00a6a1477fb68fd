"""From nested records to a flat row for each question."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ..columns import CONTEXT, ID, LABEL, OPTIONS, QUESTION, TEXTS, matching_columns, normalize_name, option_runs
from ..option_letters import split_at_letters
from ..options import parse_list_cell
from . import adapters
from .clutrr import as_question_row
from .column_names import nested_value
from .files import Row
from .settings import ReadingOptions


def flat_rows(row: Row, reading: ReadingOptions, depth: int = 0) -> Iterator[Row]:
    """Yield the questions in a record: itself, or those of its list of records, which inherit its other columns."""
    row = as_question_row(row)
    try:
        cells = _lifted(adapters.with_usual_names(row.cells), reading)
        name = _list_to_spread(cells, reading, is_outermost=not depth)
    except ValueError as error:
        raise ValueError(f"{row.place}: {error}.") from error
    if name is None:
        is_whole = reading.options or reading.option_columns or has_options(cells, reading)
        row = replace(row, cells=cells)
        yield row if is_whole else adapters.with_options_from_text(row, reading.text_columns)
        return
    outer = {n: v for n, v in cells.items() if n != name.partition(".")[0] and not _is_list_of_records(n, v)}
    for number, inner in enumerate(nested_value(cells, name), start=1):
        own = replace(row, place=f"{row.place}, {name} {number}", cells=_inheriting(outer, inner, number))
        own = replace(own, inherited=frozenset(own.cells.keys() - inner.keys()))
        yield from flat_rows(own, reading, depth + 1)


def has_options(cells: dict[str, Any], reading: ReadingOptions) -> bool:
    """Say whether some of a record's columns hold its options."""
    if reading.option_columns:
        return any(
            matching_columns(cells, [normalize_name(name)]) or nested_value(cells, name) is not None
            for name in reading.option_columns
        )
    for value in (parse_list_cell(cells[name]) for name in matching_columns(cells, OPTIONS)):
        if isinstance(value, list | dict) or (
            isinstance(value, str) and (reading.option_separator or split_at_letters(value))
        ):
            return True
    return bool(option_runs(cells))


def _is_question(cells: dict[str, Any], reading: ReadingOptions) -> bool:
    """Say whether a record is one question, so that any list in it is the user's own column."""
    if reading.options or isinstance(cells.get("questions"), list):
        return bool(matching_columns(cells, (*QUESTION, *LABEL)))
    return has_options(cells, reading)


def _is_list_of_records(name: str, value: Any) -> bool:
    is_list = (
        isinstance(value, list)
        and normalize_name(name) not in (*CONTEXT, *OPTIONS)
        and (bool(value) or name == "questions")
    )
    return is_list and all(isinstance(item, dict) for item in value)


def _is_promising(record: dict[str, Any]) -> bool:
    return bool(matching_columns(record, (*TEXTS, *OPTIONS))) or any(
        _is_list_of_records(*item) for item in record.items()
    )


def _lifted(cells: dict[str, Any], reading: ReadingOptions) -> dict[str, Any]:
    """Put the columns of an inner object, such as ARC's `question`, among the row's, unless a flag reaches into it."""
    names = [
        n for n, v in cells.items() if isinstance(v, dict) and normalize_name(n) not in OPTIONS and _is_promising(v)
    ]
    flags = [reading.field, *reading.text_columns, *(reading.option_columns or [])]
    if len(names) != 1 or any(str(flag).startswith(f"{names[0]}.") for flag in flags):
        return cells
    if _is_question(cells, reading) and normalize_name(names[0]) not in QUESTION:
        return cells
    inner = {
        names[0] if n == "text" and normalize_name(names[0]) in QUESTION else n: v for n, v in cells[names[0]].items()
    }
    return _inheriting({name: value for name, value in cells.items() if name != names[0]}, inner, None)


def _list_to_spread(cells: dict[str, Any], reading: ReadingOptions, *, is_outermost: bool) -> str | None:
    if reading.field and _is_list_of_records("questions", nested_value(cells, reading.field)):
        return reading.field
    is_flat = _is_question(cells, reading) or matching_columns(cells, QUESTION)
    names = [name for name, value in cells.items() if not is_flat and _is_list_of_records(name, value)]
    names = [name for name in names if all(map(_is_promising, cells[name][:1]))] or names
    is_missed = reading.field and is_outermost and not any(nested_value(cells, f"{n}.{reading.field}") for n in names)
    if len(names) > 1 or (names and is_missed):
        raise ValueError(f"the lists of records are {', '.join(map(repr, names))}. Choose one: --field {names[0]}")
    return names[0] if names else None


def _inheriting(outer: dict[str, Any], inner: dict[str, Any], number: int | None) -> dict[str, Any]:
    """Join an outer record's columns to an inner one's. Where both have a part, the outer one's name gets `outer_`."""
    if matching_columns(outer, CONTEXT) and not matching_columns(
        inner, QUESTION
    ):  # The passage is outside, so this is the question.
        inner = {"question" if name == "text" else name: value for name, value in inner.items()}
    if number and not matching_columns(inner, ID) and (ids := matching_columns(outer, ID)):
        inner = inner | {"id": f"{outer[ids[0]]}-{number}"}
    taken = [
        name
        for part in (ID, CONTEXT, QUESTION, LABEL)
        if matching_columns(inner, part)
        for name in matching_columns(outer, part)
    ]
    joined = dict(inner)
    for name, value in outer.items():
        while name in joined or name in taken:
            name = f"outer_{name}"
        joined[name] = value
    return joined
