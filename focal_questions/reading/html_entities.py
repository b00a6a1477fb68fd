"""Rows whose texts hold HTML's entities, such as &quot;, as those from a web service often do."""

from dataclasses import replace
from typing import Any

from ..options import parse_list_cell
from ..question import Question
from .files import Row
from .html_text import first_entity, without_entities


def unescaped_row(row: Row) -> Row:
    """Write the entities in a row's cells as their characters."""
    return replace(row, cells={name: _unescaped(value) for name, value in row.cells.items()})


def _unescaped(value: Any) -> Any:
    if isinstance(value, str) and first_entity(value):
        value = parse_list_cell(value)  # First, since a &quot; would end a text in a list that is written in a cell.
        return without_entities(value) if isinstance(value, str) else _unescaped(value)
    if isinstance(value, dict):  # Options may be its keys.
        return {without_entities(name): _unescaped(item) for name, item in value.items()}
    return list(map(_unescaped, value)) if isinstance(value, list) else value


def entity_warning(question: Question, place: str) -> str:
    """Advise the flag, if the question's texts hold an entity."""
    if not (entity := first_entity("\n".join([question.context, question.question, *question.options]))):
        return ""
    meaning = without_entities(entity)
    return f"{place} holds {entity}, which is read as it is. If it means {meaning!r}, pass --unescape_html."
