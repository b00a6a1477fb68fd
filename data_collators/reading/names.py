"""Which column is which part of a question."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from string import ascii_lowercase

from . import clutrr
from .options import ReadingOptions

# In order of preference.
ID = ("id", "id_string", "example_id", "question_id", "qid")
CONTEXT = ("context", "passage", "article", "text", "paragraph", "premise", "story", "sent1")
QUESTION = ("question", "query", "stem", "question_text", "sent2")
OPTIONS = ("options", "choices", "answers", "endings")
LABEL = tuple("label answer answers correct_option answerkey answer_key correct_answer correct key gold".split())
_ONE_OPTION = re.compile(r"(?:(option|choice|answer|ending|opt|op)_?)?\(?([a-z]|\d{1,2})[.)]?")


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


def is_header(names: Collection[str], reading: ReadingOptions) -> bool:
    """Say whether these cells name a question's text and its options."""
    if clutrr.COLUMNS.issubset(names):
        return True
    texts = [key(chosen) for chosen in (reading.context_column, reading.question_column) if chosen]
    options = [key(chosen) for chosen in reading.option_columns or []]
    has_options = matching(names, options) if options else matching(names, OPTIONS) or option_runs(names)
    return bool(has_options and matching(names, [*texts, *CONTEXT, *QUESTION]))
