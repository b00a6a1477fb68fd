"""The user's own table, written back with the answers as CSV or as an Excel workbook."""

import csv
import json
import math
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from string import ascii_uppercase
from typing import Any

from focal_hub.writing import replacing

from data_collators import Question
from data_collators.reading.options import ReadingOptions
from data_collators.reading.questions import file_rows, question_rows

from .prediction import answer_line

Answers = Iterable[tuple[Question, dict[str, Any]]]

_LONGEST_EXCEL_CELL = 32_767


def write_answers(answers: Answers, source: Path, reading: ReadingOptions, output: Path) -> None:
    """Write the answers to the questions in `source`. The file appears whole, or not at all."""
    kind = output.suffix.lower()
    output.parent.mkdir(parents=True, exist_ok=True)
    with replacing(output) as draft:
        if kind == ".xlsx":
            _write_workbook(_table(answers, source, reading, longest=_LONGEST_EXCEL_CELL), draft)
            return
        # Excel reads a CSV as UTF-8 only after a byte-order mark.
        with draft.open("w", encoding="utf-8-sig" if kind == ".csv" else "utf-8", newline="") as file:
            if kind == ".csv":
                csv.writer(file).writerows(map(_guarded, row) for row in _table(answers, source, reading))
            else:
                file.writelines(f"{answer_line(*pair)}\n" for pair in answers)


def _table(
    answers: Answers, source: Path, reading: ReadingOptions, *, longest: float = math.inf
) -> Iterator[list[Any]]:
    """Yield the header, and then each of the user's rows with its answer."""
    theirs: dict[str, None] = {}
    for row in question_rows(file_rows(source, reading), reading, source):
        theirs |= dict.fromkeys(row.cells)
        if long := [name for name, value in row.cells.items() if len(str(_cell(value))) > longest]:
            raise ValueError(f"{row.place}: {long[0]!r} is too long for a cell of Excel. Write a .csv file.")
    added = (_added(*pair) for pair in answers)
    first = next(added)
    header = list(theirs)
    for name in first:
        while name in header:
            name = f"new_{name}"
        header.append(name)
    yield list(header)
    for row, own in zip(question_rows(file_rows(source, reading), reading, source), chain([first], added), strict=True):
        yield [*(_cell(row.cells.get(name)) for name in theirs), *own.values()]


def _added(question: Question, answer: dict[str, Any]) -> dict[str, Any]:
    cells = {
        "predicted_letter": ascii_uppercase[answer["label"]],
        "predicted_answer": answer["answer"],
        "probability": round(max(answer["scores"]), 4),
        "is_right": None if question.label is None else answer["label"] == question.label,
    }
    if "chain" in answer:
        cells["proof"] = " ".join(question.context[start:end] for start, end in answer["chain"])
    return cells


def _cell(value: Any) -> Any:
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    if isinstance(value, float):  # "3.10" stays text, since as a number it would lose its zero.
        return None if not math.isfinite(value) else value if str(value) == repr(value) else str(value)
    return value if value is None or (isinstance(value, int) and abs(value) < 10**15) else str(value)


def _guarded(cell: Any) -> Any:
    """Put an apostrophe before a text that a spreadsheet would run as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def _write_workbook(rows: Iterable[list[Any]], path: Path) -> None:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = "Answers", "A2"
    for number, row in enumerate(rows, start=1):
        for column, value in enumerate(row, start=1):
            if isinstance(value, str):  # XML has no control characters, and Excel reads this spelling as those.
                text = ILLEGAL_CHARACTERS_RE.sub(lambda found: f"_x{ord(found[0]):04X}_", value)
                sheet.cell(number, column, text).data_type = "s"
            else:
                sheet.cell(number, column, value)
    book.save(path)
