"""From a file, a folder with a file per question, or a dataset on the Hub, to questions."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice, zip_longest
from pathlib import Path

from ..columns import LABEL, matching_columns
from ..question import Question
from .answer_key_columns import with_a_row_per_question
from .checks import to_questions
from .files import Row, open_text, read_lines, require_path
from .hub_datasets import parquet_rows
from .json_stream import json_rows
from .logiqa import logiqa_rows
from .moodle import aiken_rows, gift_rows, is_aiken, is_gift
from .nesting import flat_rows
from .settings import ReadingOptions
from .table import LINES_SEARCHED, find_header, table_rows

SUFFIXES = (".json", ".jsonl", ".ndjson", ".csv", ".tsv", ".xlsx", ".parquet", ".txt", ".gift")
_OPENING = 60_000  # Characters that show a text file's format. They hold its first question, however long.
_RACE_ID = re.compile(r"(middle|high)\d+\.txt")
SPLIT_NAMES = {
    "train": ("train",),
    "validation": ("validation", "valid", "val", "dev", "eval"),
    "test": ("test", "tests"),
}


@dataclass(frozen=True)
class QuestionSet:
    questions: list[Question]
    source: str
    dataset: str = "custom"  # The published set that it is, for the model card.
    layout: str | None = None  # That of a published set, such as `reclor`, whoever's questions they are.

    @property
    def datasets(self) -> list[str]:
        """Name all of the published sets that the questions are from, of which mixed files may have several."""
        return list(dict.fromkeys(self.dataset if q.dataset == "custom" else q.dataset for q in self.questions))

    def require_labels(self, advice: str) -> None:
        """Raise a ValueError, which ends with the advice, if a question has no label."""
        if unlabelled := [question.id for question in self.questions if question.label is None]:
            raise ValueError(
                f"{self.source}: {len(unlabelled)} of {len(self.questions)} questions have no label, the first with id "
                f"{unlabelled[0]!r}. {advice}"
            )


def stream_questions(path: Path, reading: ReadingOptions, *, warn: bool = True) -> Iterator[Question]:
    return to_questions(question_rows(file_rows(path, reading), reading, path), reading, source=str(path), warn=warn)


def read_set(path: Path, reading: ReadingOptions) -> QuestionSet:
    return to_set(file_rows(path, reading), reading, source=str(path), path=path)


def to_set(
    rows: Iterator[Row], reading: ReadingOptions, *, source: str, dataset: str = "custom", path: Path | None = None
) -> QuestionSet:
    rows = question_rows(rows, reading, path)
    first = list(islice(rows, 1))
    questions = list(to_questions(chain(first, rows), reading, source=source))
    layout = _layout(first[0])
    names = [Path(source).stem] if layout == "logiqa" else [str(question.id) for question in questions]
    is_published = all(re.fullmatch(r"Train|Eval|Test|(train|val|dev|test)_\d+", name) for name in names)
    is_published |= layout in ("clutrr", "proofwriter", "race")
    if layout and is_published:
        dataset, questions = layout, [replace(question, dataset=layout) for question in questions]
    return QuestionSet(questions, source, dataset, layout)


def file_rows(path: Path, reading: ReadingOptions) -> Iterator[Row]:
    require_path(path)
    for file in _numbered_files(path) if path.is_dir() else [path]:
        suffix = file.suffix.lower()
        if suffix not in SUFFIXES:
            raise ValueError(f"{file}: cannot read this kind of file. Save the questions as {', '.join(SUFFIXES)}.")
        if suffix == ".xlsx":
            from .workbook import workbook_rows  # Its libraries take a while to import.

            yield from workbook_rows(file, reading)
        else:
            yield from parquet_rows(file) if suffix == ".parquet" else _text_rows(file, reading)


def question_rows(records: Iterable[Row], reading: ReadingOptions, path: Path | None) -> Iterator[Row]:
    """Yield a flat row for each question, with its label if the labels have a file of their own, as PIQA's do."""
    kept = (
        record for place, record in enumerate(records, start=1) if (record.under_header or place) > reading.skip_rows
    )
    rows = with_a_row_per_question((row for record in kept for row in flat_rows(record, reading)), reading)
    beside = path.with_name(f"{path.stem}-labels.lst") if path and path.is_file() else None
    if not (file := Path(reading.label_file) if reading.label_file else beside if beside and beside.exists() else None):
        yield from rows
        return
    labels = [line.strip() for line in read_lines(file, reading.encoding) if line.strip()]
    for row, label in zip_longest(rows, labels):
        if row is None or label is None:
            raise ValueError(f"{file} has {len(labels)} labels. It needs one line for each question, and no more.")
        has_its_own = not reading.label_file and (reading.label_column or matching_columns(row.cells, LABEL))
        yield row if has_its_own else replace(row, cells=row.cells | {reading.label_column or "label": label})


def _text_rows(path: Path, reading: ReadingOptions) -> Iterable[Row]:
    kind, source = _kind_of_text(path, reading) if path.suffix.lower() == ".txt" else path.suffix.lower()[1:], str(path)
    with open_text(path, reading.encoding) as file:
        if kind == "logiqa":
            yield from logiqa_rows(file, source, by_letter=reading.logiqa_option_order == "letter")
        elif kind in ("csv", "tsv"):
            yield from table_rows(file, source, reading)
        else:
            yield from {"aiken": aiken_rows, "gift": gift_rows}.get(kind, json_rows)(file, source)


def _kind_of_text(path: Path, reading: ReadingOptions) -> str:
    """Tell by its opening which of the formats that are saved as .txt a file has."""
    with open_text(path, reading.encoding) as file:
        opening = file.read(_OPENING).lstrip()
    if re.match(r"""\{\s*["'}]|\[\s*(?:[]["'{]|$)""", opening):
        return "json"
    if reading.column_names or find_header(opening.split("\n")[:LINES_SEARCHED], reading):
        return "tsv"
    if re.match(r"(?i)[a-d]\s*\n|$", opening):
        return "logiqa"
    if is_aiken(opening) or is_gift(opening):
        return "aiken" if is_aiken(opening) and not opening.startswith(("//", "::", "$")) else "gift"
    raise ValueError(
        f"{path} is in none of the formats that a .txt file may have: a table with a header, JSON, LogiQA's blocks of "
        "seven lines, or Moodle's GIFT or Aiken. Aiken is the question, a line for each option from `A. `, and then "
        "`ANSWER: B`."
    )


def _numbered_files(folder: Path) -> list[Path]:
    """List MuTual's files, or those in RACE's subfolders, in numeric order: dev_2 comes before dev_10."""
    files = [f for f in folder.rglob("*.[tT][xX][tT]") if not any(p[0] == "." for p in f.relative_to(folder).parts)]
    if unnumbered := [file.name for file in files if not re.search(r"\d", file.stem)]:
        raise ValueError(f"{folder} is not a folder of numbered questions: it holds {unnumbered[0]}. Name one file.")
    if any(file.relative_to(folder).parts[0].lower() in names for file in files for names in SPLIT_NAMES.values()):
        raise ValueError(f"{folder} holds the folders of several splits. Name one of those.")
    return sorted(files, key=lambda file: (file.parent, [int(n) for n in re.findall(r"\d+", file.stem)], file.name))


def _layout(row: Row) -> str | None:
    if row.layout:
        return row.layout
    if str(row.cells.get("id")).startswith("ProofWriter_"):
        return "proofwriter"
    if "article" in row.cells and any(_RACE_ID.match(str(row.cells.get(name))) for name in ("example_id", "id")):
        return "race"
    if {"id_string", "answers"} <= row.cells.keys():
        return "reclor"
    return "mutual" if {"article", "options", "id"} <= row.cells.keys() and "question" not in row.cells else None
