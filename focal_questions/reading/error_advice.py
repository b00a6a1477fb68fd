"""The flags that would read a file whose options or first row are not where we expect them."""

import re
import shlex
from collections.abc import Iterable
from itertools import islice

from ..columns import ID, LABEL, TEXTS, matching_columns, normalize_name
from ..options import parse_list_cell
from .adapters import LAYOUTS
from .column_names import nested_value
from .files import Row

_VERDICTS = (
    *("true", "yes", "entailment", "entailed"),
    *("false", "no", "not entailment", "not entailed", "contradiction", "neutral", "unknown"),
)
_OPPOSITES = (("true", "false"), ("yes", "no"))
_WRONG = re.compile(r"distractor|incorrect|wrong")
_ROWS_SEARCHED = 2000


def how_to_name_options(cells: dict[str, object], later: Iterable[Row], label_column: str | None) -> str:
    """Write the flags that would find a row's options, or else the layouts that need none."""
    labels = matching_columns(cells, [normalize_name(label_column)] if label_column else LABEL)[:1]
    others = {name: parse_list_cell(v) for name, v in cells.items() if normalize_name(name) not in (*ID, *TEXTS)}
    if labels and (wrong := [name for name in others if _WRONG.search(normalize_name(name))]):
        # Where some names open with the word, the others are drafts or notes, such as "Pre-Revision Incorrect Answer".
        wrong = [name for name in wrong if _WRONG.match(normalize_name(name))] or wrong
        return f"Name them with --option_columns {shlex.join(wrong + labels)}"
    rows = [cells, *(row.cells for row in islice(later, _ROWS_SEARCHED))]
    for name in labels or others:
        if verdicts := _verdicts([row.get(name) for row in rows], may_be_numbers=name in labels and len(others) == 1):
            flags = ["--options", *verdicts, *([] if labels else ["--label_column", name])]
            return f"For statements to judge, give every row the same ones with {shlex.join(flags)}"
    for name, value in list(others.items()):
        inner = value[0] if isinstance(value, list) and value else value
        others |= {f"{name}.{each}": nested_value(value, each) for each in inner} if isinstance(inner, dict) else {}
    if lists := [name for name, v in others.items() if isinstance(v, list) and len(v) > 1 and isinstance(v[0], str)]:
        longest = max(lists, key=lambda name: len(str(others[name])))
        return f"If {longest!r} holds them, pass --option_columns {shlex.quote(longest)}"
    has_room = sum(isinstance(value, str | int | float) for name, value in others.items() if name not in labels) > 1
    return "If each has a column, name those with --option_columns. " * has_room + LAYOUTS


def _verdicts(labels: list[object], *, may_be_numbers: bool) -> list[str]:
    """List the options that these labels call for, if they are verdicts. A "no" calls for a "yes" that no row has."""
    texts = [str(label).strip() for label in labels if label is not None]
    spellings = {text.lower(): text for text in reversed(texts) if text and text != "-1"}
    if may_be_numbers and spellings and spellings.keys() <= {"0", "1"}:
        return ["False", "True"]
    for pair in _OPPOSITES:
        if spellings.keys() == {word[0] for word in pair}:
            return [word.title() for word in pair]
    if len(spellings) > 5 or not spellings.keys() & set(_VERDICTS):
        return []
    for pair in _OPPOSITES:
        if seen := [spellings[word] for word in pair if word in spellings]:
            case = str.upper if seen[0].isupper() else str.title if seen[0].istitle() else str.lower
            spellings = {word: case(word) for word in pair} | spellings
    ordered = sorted(spellings, key=lambda label: ((*_VERDICTS, label).index(label), label))
    return [spellings[label] for label in ordered] if len(ordered) > 1 else []


def how_to_separate_options(text: str) -> str:
    """Write the flag that would split a cell's options, if the cell has a sign that could stand between them."""
    for sign in ("|", "\n", ";", ","):
        if sign in text.strip():
            written = shlex.quote(sign.replace("\n", "\\n"))
            return f"If {written} stands between the options, and in none of them, pass --option_separator {written}"
    return "Give a list of options, or a column for each option"


def how_to_skip(count: int) -> str:
    """Write the flag that leaves out a table's rows down to this one."""
    return f"If it holds a template's instructions, pass --skip_rows {count}."
