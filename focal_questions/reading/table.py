"""Rows of CSV and TSV. Every cell is text: pandas, and so `datasets`, would turn "NA" and "007" into something else."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, count, islice, product, zip_longest
from string import ascii_uppercase
from typing import TextIO

from ..columns import LABEL, format_names, matching_columns, normalize_name
from .column_names import header_among
from .error_advice import how_to_skip
from .files import Row
from .formula_escaping import answer_columns, without_apostrophe
from .settings import ReadingOptions

_DELIMITERS = ",;\t|"
LINES_SEARCHED = 30
_LONGEST_HEADER = 20_000

Record = tuple[str, int, list[str]]  # Its place, its row's number and its cells.


def find_header(lines: Iterable[str], reading: ReadingOptions) -> tuple[int, str] | None:
    """Find the index of the line that names a question's columns, and the delimiter under which it does."""
    place = header_among(_splittings(lines), reading)
    return None if place is None else (place // len(_DELIMITERS), _DELIMITERS[place % len(_DELIMITERS)])


def no_header_error(source: str, rows: Iterable[list[str]]) -> ValueError:
    widest = max(rows, key=lambda cells: sum(map(bool, cells)))
    return ValueError(
        f"{source}: no header names the questions and their options. The columns found are {format_names(widest)}. "
        "If that is a header, choose from it with --context_column, --question_column and --option_columns. If not, "
        f"name its parts in order, as in --column_names question {' '.join(ascii_uppercase[: len(widest) - 2])} answer."
    )


def table_rows(file: TextIO, source: str, reading: ReadingOptions) -> Iterator[Row]:
    opening = list(islice(file, LINES_SEARCHED))
    if not "".join(opening).strip():
        return
    header, cut = find_header(opening, reading), [line[: _LONGEST_HEADER // 5] for line in opening]
    starts = {mark: list(islice(csv.reader(cut, delimiter=mark), 3)) for mark in _DELIMITERS}  # They may span lines.
    if names := reading.column_names:
        header = 0, max(_DELIMITERS, key=lambda mark: sum(len(cells) == len(names) for cells in starts[mark]))
    if not header:
        raise no_header_error(source, chain.from_iterable(starts.values()))
    skipped, delimiter = header
    # A cell may span lines, and Excel hides a first line that names the delimiter.
    above = len(list(csv.reader(cut[:skipped], delimiter=delimiter))) - bool(re.fullmatch(r"sep=.\n", opening[0]))
    records = _records(chain(opening[skipped:], file), delimiter, source, first_line=skipped + 1, first_row=above + 1)
    records = _without_our_apostrophes(records)
    yield from named_rows(records, reading, remedy=f", and put quotes around any that holds {delimiter!r}")


def named_rows(records: Iterator[Record], reading: ReadingOptions, *, remedy: str = "") -> Iterator[Row]:
    """Name each record's cells after the first record's, or as `column_names` says."""
    place, header, titles = ("--column_names", 0, reading.column_names) if reading.column_names else next(records)
    keys, is_first = list(map(normalize_name, titles)), True
    if repeated := [name for name, times in Counter(keys).items() if name and times > 1]:
        raise ValueError(f"{place}: two columns are named {repeated[0]!r}. Rename one.")
    labels = matching_columns(titles, [normalize_name(reading.label_column)] if reading.label_column else LABEL)
    for place, row_number, cells in records:
        if not any(cells) or list(map(normalize_name, cells)) == keys:
            continue
        if row_number - header > reading.skip_rows:
            if any(cells[len(titles) :]) or (labels and len(cells) <= titles.index(labels[0])):
                raise ValueError(
                    f"{place}: the row has {len(cells)} cells, and the header {len(titles)}. Keep a cell for every "
                    f"column{remedy}." + f" {how_to_skip(row_number - header)}" * is_first
                )
            is_first = False
        named = enumerate(zip_longest(titles, cells, fillvalue=""), start=1)
        by_title = {title or f"column {number}": cell for number, (title, cell) in named if title or cell}
        yield Row(place, by_title, number=row_number, under_header=row_number - header)


def _without_our_apostrophes(records: Iterator[Record]) -> Iterator[Record]:
    """Take out the apostrophes that guard against formulas, if the header is that of a table which we wrote."""
    first = next(records)
    is_ours = bool(answer_columns(first[2]))
    for place, number, cells in chain([first], records):
        yield place, number, list(map(without_apostrophe, cells)) if is_ours else cells


def _splittings(lines: Iterable[str]) -> Iterator[list[str]]:
    for line, mark in product(lines, _DELIMITERS):
        cells = next(csv.reader([line[:_LONGEST_HEADER]], delimiter=mark, skipinitialspace=True), [])
        yield [cell.strip() for cell in cells]


def _records(lines: Iterable[str], delimiter: str, source: str, *, first_line: int, first_row: int) -> Iterator[Record]:
    # Strict, because a quote that is never closed would swallow the rows after it.
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    for number in count(first_row):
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
        yield place, number, [cell.strip() for cell in cells]
