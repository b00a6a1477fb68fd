"""Rows of JSON: arrays of objects, or one object after another. One row is in memory at a time.

ijson would name no line in its errors, refuse the NaN that Python writes, and respell an option such as 1e3.
"""

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

from ..options import WrittenNumber
from .adapters import LAYOUTS, dream_row
from .files import Row

MAX_ROW_CHARACTERS = 16_000_000
MAX_DEPTH = 100
_CHUNK = 1 << 16
_SPACE = re.compile(r"[\s\ufeff]*")  # Joining files leaves byte-order marks between their lines.


def json_rows(file: TextIO, source: str) -> Iterator[Row]:
    stream = _Stream(file, source)
    while stream.peek():
        if not stream.take("["):
            yield stream.row(f"{source}, line {stream.line}")
            continue
        number = 0
        while not stream.take("]"):
            if number and not stream.take(","):
                raise ValueError(f"{source}, line {stream.line}: not valid JSON (no comma or ] after item {number}).")
            number += 1
            if stream.peek() != "]":
                yield stream.row(f"{source}, item {number}")


def _check_depth(place: str, value: Any) -> None:
    level = [value]
    for _ in range(MAX_DEPTH + 1):
        if not (nested := [each for each in level if isinstance(each, list | dict)]):
            return
        level = [item for each in nested for item in (each.values() if isinstance(each, dict) else each)]
    raise _too_deep(place)


def _too_deep(place: str) -> ValueError:
    return ValueError(f"{place}: the JSON is nested too deeply. The limit is {MAX_DEPTH} levels of lists and objects.")


class _Stream:
    """The part of the file that is read but not yet decoded. `json` alone takes a whole text."""

    def __init__(self, file: TextIO, source: str) -> None:
        self.file, self.source, self.decoder = file, source, json.JSONDecoder(parse_float=WrittenNumber)
        self.text, self.position, self.line = "", 0, 1

    def peek(self) -> str:
        """Give the next character that is no space, or nothing at the end of the file."""
        while True:
            if space := _SPACE.match(self.text, self.position):
                self._move_to(space.end())
            if self.position < len(self.text) or not self._read_more():
                return self.text[self.position : self.position + 1]

    def take(self, character: str) -> bool:
        is_next = self.peek() == character
        self.position += is_next
        return is_next

    def row(self, place: str) -> Row:
        value = self._value(place)
        if row := Row(place, value) if isinstance(value, dict) else dream_row(place, value):
            return row
        raise ValueError(f"{place}: expected a JSON object with a question's columns, not {value!r:.60}. {LAYOUTS}.")

    def _value(self, place: str) -> Any:
        while True:
            try:
                value, end = self.decoder.raw_decode(self.text, self.position)
            except RecursionError as error:
                raise _too_deep(place) from error
            except json.JSONDecodeError as error:
                if "\n" not in self.text[error.pos :]:
                    self._check_size(place, len(self.text))
                # A fault that has a line end after it is not the buffer's end.
                if "\n" in self.text[error.pos :] or not self._read_more():
                    line = self.line + self.text.count("\n", self.position, error.pos)
                    near = self.text[max(error.pos - 20, self.position) : error.pos + 20]
                    raise ValueError(f"{self.source}, line {line}: not valid JSON ({error.msg}: {near!r}).") from error
            else:
                self._check_size(place, end)
                _check_depth(place, value)
                self._move_to(end)
                return value

    def _check_size(self, place: str, end: int) -> None:
        if end - self.position > MAX_ROW_CHARACTERS:
            raise ValueError(
                f"{place}: no JSON value ends within {MAX_ROW_CHARACTERS:,} characters. If it wraps a list of "
                "questions, save that list alone, which is read a row at a time."
            )

    def _move_to(self, position: int) -> None:
        self.line += self.text.count("\n", self.position, position)
        self.position = position

    def _read_more(self) -> bool:
        more = self.file.read(max(_CHUNK, len(self.text) - self.position))
        if more:
            self.text, self.position = self.text[self.position :] + more, 0
        return bool(more)
