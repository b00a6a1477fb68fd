"""Rows of JSON: one array, or one object after another."""

import json
import re
from collections.abc import Iterator
from typing import Any

from .reading_files import Row

_SPACE = re.compile(r"\s*")


def json_rows(text: str, source: str) -> Iterator[Row]:
    for line, value in _values(text, source):
        items = enumerate(value, start=1) if isinstance(value, list) else [(None, value)]
        for number, item in items:
            place = f"{source}, line {line}" if number is None else f"{source}, item {number}"
            if not isinstance(item, dict):
                raise ValueError(f"{place}: expected a JSON object with a question's columns, but found {item!r:.60}.")
            yield Row(place, item)


def _values(text: str, source: str) -> Iterator[tuple[int, Any]]:
    decoder, line, counted, position = json.JSONDecoder(), 1, 0, 0
    while (space := _SPACE.match(text, position)) and space.end() < len(text):
        line, counted = line + text.count("\n", counted, space.end()), space.end()
        try:
            value, position = decoder.raw_decode(text, space.end())
        except json.JSONDecodeError as error:
            raise ValueError(
                f"{source}, line {error.lineno}: not valid JSON ({error.msg}, column {error.colno})."
            ) from error
        yield line, value
