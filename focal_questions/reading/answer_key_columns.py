"""Answer keys that are a flag for each option: in one cell, in a column each, or in a row each."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from ..answer_keys import as_flags, as_option_scores, text_and_key_fields
from ..columns import ID, TEXTS, matching_columns, normalize_name, option_runs
from ..options import parse_list_cell
from .column_names import nested_value
from .files import Row
from .nesting import has_options
from .settings import ReadingOptions

# These hold other things too, so they are an answer key only where they have a flag for each option.
_FLAG_LISTS = (
    "labels",
    "is_correct",
    "correct_answers",
    "multiple_choice_scores",
    "target_scores",
    "targets",
    "scores",
)
_FLAG_OF_ONE = re.compile(r"(?:is_?)?(?:correct|label)_?(\w+)|(\w+?)_?(?:is_?)?correct")


def listed_items(value: Any) -> Any:
    """Read a cell as a list of flags or numbers, however a table spells that. Any other value stays as it is."""
    if not isinstance(cell := parse_list_cell(value), str):
        return cell
    bare = cell.strip()
    items = re.split(r"[\s,;]+", bare.strip("[]() "))
    return items if len(items) > 2 or bare.startswith(("[", "(")) else cell  # "1,0" is a number in much of the world.


def one_hot(value: Any, count: int) -> list[float] | None:
    """Read a cell such as [0, 1, 0, 0], if it has a flag for each of the options."""
    items = listed_items(value)
    items = list(items.values()) if isinstance(items, dict) else items
    return as_flags(items) if isinstance(items, list) and len(items) == count > 1 else None


def take_flags(cells: dict[str, Any], count: int) -> list[float] | None:
    """Take out of a row its `labels`, or its columns such as `A_correct`, if those hold a flag for each option."""
    for name in matching_columns(cells, _FLAG_LISTS):
        if flags := one_hot(cells[name], count):
            del cells[name]
            return flags
    names = {found[1] or found[2]: name for name in cells if (found := _FLAG_OF_ONE.fullmatch(normalize_name(name)))}
    for run in option_runs(names):
        values = [cells[names[each]] for each in run.values()]
        if list(run) != list(range(len(run))) or len(run) < count or not any(as_flags([value]) for value in values):
            continue
        if (flags := as_flags(values)) is None or any(flags[count:]):
            raise ValueError(f"{count} options are marked {values!r:.60}. Mark each as true or false")
        for each in run.values():
            del cells[names[each]]
        return flags[:count]
    return None


def option_scores_beside(cells: dict[str, Any], name: str) -> list[float] | None:
    """Find the marks of options whose texts a dotted name reaches, as `options.is_correct` beside `options.body`."""
    items = nested_value(cells, name.rpartition(".")[0])
    if not (isinstance(items, list) and all(isinstance(item, dict) for item in items)):
        return None
    _, mark = text_and_key_fields([field for item in items for field in item])
    return as_option_scores([item.get(mark) for item in items]) if mark else None


def with_a_row_per_question(rows: Iterable[Row], reading: ReadingOptions) -> Iterator[Row]:
    """Join neighbouring rows that each hold one option of a question, with its flag. Any other row stays as it is."""
    group: list[Row] = []
    for row in rows:
        is_option = _is_one_option(row.cells, reading)
        if group and not (is_option and _goes_on(group, row, reading)):
            yield _joined(group, reading)
            group = []
        if is_option:
            group.append(row)
        else:
            yield row
    if group:
        yield _joined(group, reading)


def _text_columns(cells: dict[str, Any], reading: ReadingOptions) -> list[str]:
    return matching_columns(cells, [*TEXTS, *map(normalize_name, reading.text_columns)])


def _option_columns(cells: dict[str, Any], reading: ReadingOptions) -> tuple[str | None, str | None]:
    texts = _text_columns(cells, reading)
    return text_and_key_fields(
        [name for name in cells if name not in texts and normalize_name(name) not in ("score", "right")]
    )


def _is_one_option(cells: dict[str, Any], reading: ReadingOptions) -> bool:
    if reading.options or reading.option_columns or has_options(cells, reading):
        return False
    text, mark = _option_columns(cells, reading)
    if text is None or mark is None:
        return False
    return (
        normalize_name(mark).startswith("is") or as_flags([cells[mark]]) is not None
    )  # A plain `correct` may hold a letter.


def _goes_on(group: list[Row], row: Row, reading: ReadingOptions) -> bool:
    """Say whether a row has the group's question, or leaves it blank. A plain `id` may number options or questions."""
    first = group[0].cells
    ids = [
        n
        for n in matching_columns(first, ID)
        if normalize_name(n) != "id" or (group[1:] and group[1].cells.get(n) == first[n])
    ]
    return all(row.cells.get(name) in (first[name], "", None) for name in (*ids, *_text_columns(first, reading)))


def _joined(group: list[Row], reading: ReadingOptions) -> Row:
    """Make one row of a question's. A column that differs among them, such as `feedback`, becomes a list."""
    first = group[0].cells
    text, mark = map(str, _option_columns(first, reading))
    cells = {"options": [{"text": row.cells.get(text), "is_correct": row.cells.get(mark)} for row in group]}
    own: dict[str, Any] = {}
    for name in (name for name in first if name not in (text, mark)):
        values = [row.cells.get(name) for row in group]
        is_shared = all(value in (first[name], "", None) for value in values)
        own |= {name: first[name]} if is_shared else {f"{name} of each option": values}
    return replace(group[0], cells=own | cells)
