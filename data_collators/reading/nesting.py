"""From nested records to a flat row for each question."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from modeling_focal.processing.choices import unwritten
from modeling_focal.processing.columns import CONTEXT, ID, LABEL, OPTIONS, QUESTION, TEXTS, key, matching, option_runs
from modeling_focal.processing.lettering import split_at_letters

from . import adapters
from .clutrr import as_question_row
from .files import Row
from .names import reach
from .options import ReadingOptions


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
    for number, inner in enumerate(reach(cells, name), start=1):
        own = replace(row, place=f"{row.place}, {name} {number}", cells=_inheriting(outer, inner, number))
        own = replace(own, inherited=frozenset(own.cells.keys() - inner.keys()))
        yield from flat_rows(own, reading, depth + 1)


def has_options(cells: dict[str, Any], reading: ReadingOptions) -> bool:
    """Say whether some of a record's columns hold its options."""
    if reading.option_columns:
        return any(matching(cells, [key(name)]) or reach(cells, name) is not None for name in reading.option_columns)
    for value in (unwritten(cells[name]) for name in matching(cells, OPTIONS)):
        if isinstance(value, list | dict) or (
            isinstance(value, str) and (reading.option_separator or split_at_letters(value))
        ):
            return True
    return bool(option_runs(cells))


def _is_question(cells: dict[str, Any], reading: ReadingOptions) -> bool:
    """Say whether a record is one question, so that any list in it is the user's own column."""
    if reading.options or isinstance(cells.get("questions"), list):
        return bool(matching(cells, (*QUESTION, *LABEL)))
    return has_options(cells, reading)


def _is_list_of_records(name: str, value: Any) -> bool:
    is_list = isinstance(value, list) and key(name) not in (*CONTEXT, *OPTIONS) and (bool(value) or name == "questions")
    return is_list and all(isinstance(item, dict) for item in value)


def _is_promising(record: dict[str, Any]) -> bool:
    return bool(matching(record, (*TEXTS, *OPTIONS))) or any(_is_list_of_records(*item) for item in record.items())


def _lifted(cells: dict[str, Any], reading: ReadingOptions) -> dict[str, Any]:
    """Put the columns of an inner object, such as ARC's `question`, among the row's, unless a flag reaches into it."""
    names = [n for n, v in cells.items() if isinstance(v, dict) and key(n) not in OPTIONS and _is_promising(v)]
    flags = [reading.field, *reading.text_columns, *(reading.option_columns or [])]
    if len(names) != 1 or any(str(flag).startswith(f"{names[0]}.") for flag in flags):
        return cells
    if _is_question(cells, reading) and key(names[0]) not in QUESTION:
        return cells
    inner = {names[0] if n == "text" and key(names[0]) in QUESTION else n: v for n, v in cells[names[0]].items()}
    return _inheriting({name: value for name, value in cells.items() if name != names[0]}, inner, None)


def _list_to_spread(cells: dict[str, Any], reading: ReadingOptions, *, is_outermost: bool) -> str | None:
    if reading.field and _is_list_of_records("questions", reach(cells, reading.field)):
        return reading.field
    is_flat = _is_question(cells, reading) or matching(cells, QUESTION)
    names = [name for name, value in cells.items() if not is_flat and _is_list_of_records(name, value)]
    names = [name for name in names if all(map(_is_promising, cells[name][:1]))] or names
    is_missed = reading.field and is_outermost and not any(reach(cells, f"{n}.{reading.field}") for n in names)
    if len(names) > 1 or (names and is_missed):
        raise ValueError(f"the lists of records are {', '.join(map(repr, names))}. Choose one: --field {names[0]}")
    return names[0] if names else None


def _inheriting(outer: dict[str, Any], inner: dict[str, Any], number: int | None) -> dict[str, Any]:
    """Join an outer record's columns to an inner one's. Where both have a part, the outer one's name gets `outer_`."""
    if matching(outer, CONTEXT) and not matching(inner, QUESTION):  # The passage is outside, so this is the question.
        inner = {"question" if name == "text" else name: value for name, value in inner.items()}
    if number and not matching(inner, ID) and (ids := matching(outer, ID)):
        inner = inner | {"id": f"{outer[ids[0]]}-{number}"}
    taken = [name for part in (ID, CONTEXT, QUESTION, LABEL) if matching(inner, part) for name in matching(outer, part)]
    joined = dict(inner)
    for name, value in outer.items():
        while name in joined or name in taken:
            name = f"outer_{name}"
        joined[name] = value
    return joined
