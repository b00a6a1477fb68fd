"""The flags that would read a file whose options are not under the names that we know."""

import re
import shlex
from collections.abc import Iterable
from itertools import islice

from modeling_focal.processing_choices import unwritten
from modeling_focal.processing_columns import ID, LABEL, TEXTS, key, matching

from .adapters import LAYOUTS
from .files import Row
from .names import reach

_VERDICTS = ("true", "yes", "entailment", "false", "no", "not entailment", "contradiction", "neutral", "unknown")


def how_to_name_options(cells: dict[str, object], later: Iterable[Row], label_column: str | None) -> str:
    """Write the flags that would find a row's options, or else the layouts that need none."""
    labels = matching(cells, [key(label_column)] if label_column else LABEL)[:1]
    others = {name: unwritten(v) for name, v in cells.items() if key(name) not in (*ID, *TEXTS)}
    if labels and (wrong := [name for name in others if re.search("(?i)distractor|incorrect|wrong", name)]):
        return f"Name them with --option_columns {shlex.join(wrong + labels)}"
    rows = [cells, *(row.cells for row in islice(later, 2000))]
    seen = {str(row.get(name) if row.get(name) is not None else "").strip() for row in rows for name in labels} - {""}
    if len(seen) <= 5 and any(label.lower() in _VERDICTS for label in seen):
        seen |= {"True", "False"} if seen < {"True", "False"} else set()
        ordered = sorted(seen, key=lambda label: ((*_VERDICTS, label.lower()).index(label.lower()), label))
        return f"For statements to judge, give every row the same ones with --options {shlex.join(ordered)}"
    for name, value in list(others.items()):
        inner = value[0] if isinstance(value, list) and value else value
        others |= {f"{name}.{each}": reach(value, each) for each in inner} if isinstance(inner, dict) else {}
    if lists := [name for name, v in others.items() if isinstance(v, list) and len(v) > 1 and isinstance(v[0], str)]:
        longest = max(lists, key=lambda name: len(str(others[name])))
        return f"If {longest!r} holds them, pass --option_columns {shlex.quote(longest)}"
    has_room = sum(isinstance(value, str | int | float) for name, value in others.items() if name not in labels) > 1
    return "If each has a column, name those with --option_columns. " * has_room + LAYOUTS
