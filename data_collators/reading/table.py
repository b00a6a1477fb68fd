"""Rows of CSV and TSV. Every cell is text: pandas, and so `datasets`, would turn "NA" and "007" into something else."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice, zip_longest
from typing import TextIO

from .files import Row
from .names import LABEL, is_header, key, listed, matching
from .options import ReadingOptions

_DELIMITERS = ",;\t|"
_LINES_SEARCHED = 30
_LONGEST_HEADER = 20_000


def find_header(lines: Iterable[str], reading: ReadingOptions) -> tuple[int, str] | None:
    """Find the index of the line that names a question's columns, and the delimiter under which it does."""
    return next(((index, mark) for index, mark, cells in _splittings(lines) if is_header(cells, reading)), None)


def table_rows(file: TextIO, source: str, reading: ReadingOptions) -> Iterator[Row]:
    opening = list(islice(file, _LINES_SEARCHED))
    if not (header := find_header(opening, reading)):
        if not "".join(opening).strip():
            return
        widest = max((cells for _, _, cells in _splittings(opening[:3])), key=lambda cells: sum(map(bool, cells)))
        raise ValueError(
            f"{source}: no header names the questions and their options. The columns found are {listed(widest)}. "
            "Add a header row, or name them with --context_column, --question_column and --option_columns."
        )
    skipped, delimiter = header
    records = _records(chain(opening[skipped:], file), delimiter, source, first_line=skipped + 1)
    place, titles = next(records)
    if repeated := [name for name, count in Counter(map(key, titles)).items() if name and count > 1]:
        raise ValueError(f"{place}: two columns are named {repeated[0]!r}. Rename one.")
    labels = matching(titles, [key(reading.label_column)] if reading.label_column else LABEL)
    for place, cells in records:
        if not any(cells) or cells == titles:
            continue
        if any(cells[len(titles) :]) or (labels and len(cells) <= titles.index(labels[0])):
            raise ValueError(
                f"{place}: the row has {len(cells)} cells, and the header {len(titles)}. Keep a cell for every column, "
                f"and put quotes around any that holds {delimiter!r}."
            )
        named = enumerate(zip_longest(titles, cells, fillvalue=""), start=1)
        yield Row(place, {title or f"column {number}": cell for number, (title, cell) in named if title or cell})


def _splittings(lines: Iterable[str]) -> Iterator[tuple[int, str, list[str]]]:
    for index, line in enumerate(lines):
        for mark in _DELIMITERS:
            cells = next(csv.reader([line[:_LONGEST_HEADER]], delimiter=mark, skipinitialspace=True), [])
            yield index, mark, [cell.strip() for cell in cells]


def _records(lines: Iterable[str], delimiter: str, source: str, *, first_line: int) -> Iterator[tuple[str, list[str]]]:
    # Strict, because a quote that is never closed would swallow the rows after it.
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        place = f"{source}, line {first_line + reader.line_num}"
        try:
            cells = next(reader, None)
        except csv.Error as error:
            raise ValueError(
                f"{place}: {error}. Either a cell is far too long, or its quotes are wrong: one that opens with a "
                'quote must close with one, and a quote inside it is written "".'
            ) from error
        if cells is None:
            return
        yield place, [cell.strip() for cell in cells]
