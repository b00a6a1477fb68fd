"""Published layouts that `nesting` cannot express, each rewritten in a few lines as one that it can."""

import re
from dataclasses import replace
from itertools import product, zip_longest
from string import ascii_lowercase, ascii_uppercase
from typing import Any

from ..columns import LABEL, QUESTION, SCORED_OPTIONS, TEXTS, matching_columns
from .files import Row

LAYOUTS = (
    'These layouts work: {"context": "...", "question": "...", "options": ["...", "..."], "label": 0}; a column for '
    'each option, such as A, B and C; a passage with a list of such "questions"; and options on lines that end the '
    'text, such as "(A) ..."'
)
_CUE = re.compile(r"\b(?:Options|OPTIONS|(?:Answer )?Choices):\s*\Z")
_CLOSING = re.compile(r"\n\s*(?:Answer|A):\Z")
_DASHES = re.compile(r"\n(?:Options|OPTIONS|Choices):((?:\n- .*)+)\Z")
# Marks that open a line come first, since an option's own words may hold a "(B)".
_MARKS = (r"\n *\(?{}[.:)] ", r"\n *\(?{}\)", r"(?<=[?:._]) +\(?{}\)")


def dream_row(place: str, value: Any) -> Row | None:
    """Name the parts of DREAM's record, which is a list: the turns, the questions and an id."""
    match value:
        case [[str(), *_] as turns, [dict(), *_] as questions, str(name)]:
            return Row(place, {"id": name, "context": "\n".join(map(str, turns)), "questions": questions}, "dream")
    return None


def with_usual_names(cells: dict[str, Any]) -> dict[str, Any]:
    """Zip RACE's parallel lists into one list of questions, and call BIG-Bench Hard's `target` the label."""
    padded: Any = {"answers": []} | cells
    match padded:
        case {"questions": list(asked), "options": [list(), *_] | [] as options, "answers": list(answers), **others}:
            if len(options) != len(asked) or len(answers) not in (0, len(asked)):
                raise ValueError(f"{len(asked)} questions have {len(options)} option lists and {len(answers)} answers")
            rows = zip_longest(asked, options, answers)
            questions = [{"question": q, "options": o, "answer": a} for q, o, a in rows]
            return {str(name): value for name, value in others.items()} | {"questions": questions}
        case {"input": _, "target": _} if not matching_columns(cells, (*LABEL, *SCORED_OPTIONS)):
            return {"label" if name == "target" else name: value for name, value in cells.items()}
    return cells


def with_options_from_text(row: Row, named: list[str]) -> Row:
    """Move options that end the question's or the context's text into a column of their own."""
    for name in [*named, *matching_columns(row.cells, (*QUESTION, *TEXTS))]:
        text = row.cells.get(name)
        if isinstance(text, str) and (found := _cut_options(_CLOSING.sub("", text.strip()))):
            if _are_clauses(found[1], row.cells):
                return row
            cells = row.cells | {name: _CUE.sub("", found[0]).strip(), "options": found[1]}
            return replace(row, cells=cells, has_bare_options=not _DASHES.search(text))
    return row


def _are_clauses(options: list[str], cells: dict[str, Any]) -> bool:
    """Say whether the "(a) ... and (b) ..." belong to a question that is answered with yes or no."""
    verdicts = {str(cells[name]).strip().lower() for name in matching_columns(cells, LABEL)[:1]} & {
        "yes",
        "no",
        "true",
        "false",
    }
    return options[-2].endswith(" and") or bool(verdicts - {option.lower() for option in options})


def _cut_options(text: str) -> tuple[str, list[str]] | None:
    if dashes := _DASHES.search(text):
        return text[: dashes.start()], dashes[1].split("\n- ")[1:]
    for letters, mark in product((ascii_uppercase, ascii_lowercase), _MARKS):
        head, *rest = re.split(mark.format(letters[0]), text, maxsplit=1)
        options, later = list[str](), mark.removeprefix("(?<=[?:._])")
        while rest and len(options) < len(letters) - 1:
            option, *rest = re.split(later.format(letters[len(options) + 1]), rest[0], maxsplit=1)
            options.append(option.strip())
        if len(options) > 1 and not any("\n" in option for option in options):
            return head, options + rest
    return None
