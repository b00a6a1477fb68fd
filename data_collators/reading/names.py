"""Which column is which part of a question, and the dotted names of inner columns."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from string import ascii_lowercase
from typing import Any

from . import clutrr
from .options import ReadingOptions

# In order of preference.
ID = ("id", "id_string", "example_id", "question_id", "qid")
CONTEXT = tuple("context passage article text paragraph premise story sent1 ctx premises dialogue theory".split())
QUESTION = ("question", "query", "stem", "question_text", "sent2", "question_stem")
OPTIONS = ("options", "choices", "answers", "endings", "choice")
LABEL = tuple("label answer answers correct_option answerkey answer_key correct_answer correct key gold".split())
LABEL += ("gold_label",)
# These often hold something else, so they count only where the row has no context, or no question, without them.
LONE_CONTEXT, LONE_QUESTION = ("input", "sentence"), ("prompt", "goal", "conclusion", "hypothesis", "statement")
TEXTS = (*CONTEXT, *QUESTION, *LONE_CONTEXT, *LONE_QUESTION)
_ONE_OPTION = re.compile(r"(?:(option|choice|answer|ending|opt|op|sol)_?)?\(?([a-z]|\d{1,2})[.)]?")


def key(name: str) -> str:
    return re.sub(r"[\s-]+", "_", name.strip().lower())


def listed(names: Collection[str]) -> str:
    return ", ".join(f"{name!r:.40}" for name in list(names)[:40])


def matching(names: Collection[str], usual: Sequence[str]) -> list[str]:
    """List the columns that have one of the usual names, the preferred first."""
    return sorted((name for name in names if key(name) in usual), key=lambda name: usual.index(key(name)))


def option_runs(names: Collection[str]) -> list[dict[int, str]]:
    """Find each family of columns such as A, B, C or option_1, option_2, by their places from 0."""
    families: dict[tuple[str | None, bool], dict[int, str]] = defaultdict(dict)
    for name in names:
        if match := _ONE_OPTION.fullmatch(key(name)):
            stem, mark = match.groups()
            place = int(mark) if mark.isdigit() else ascii_lowercase.index(mark)
            families[stem, mark.isdigit()][place] = name
    runs = []
    for (stem, is_numbered), family in families.items():
        first = int(is_numbered and 0 not in family)
        # A bare letter far from the others, such as Q or N, is another column.
        run = {place - first: name for place, name in sorted(family.items()) if stem or place < len(family) + 2}
        if 0 in run and len(run) > 1:
            runs.append(run)
    return runs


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
    texts = [*(key(chosen) for chosen in (reading.context_column, reading.question_column) if chosen), *TEXTS]
    options = [key(chosen) for chosen in reading.option_columns or []]

    def rank(names: list[str]) -> int:
        has_options = matching(names, options) if options else matching(names, OPTIONS) or option_runs(names)
        has_label = matching(names, [key(reading.label_column or "target"), *LABEL])
        if clutrr.COLUMNS.issubset(names) or (has_options and matching(names, texts)):
            return 4
        return bool(matching(names, texts)) and (3 if has_label else min(len(names), 2) * bool(reading.options))

    ranks = list(map(rank, rows))
    return ranks.index(max(ranks)) if any(ranks) else None
