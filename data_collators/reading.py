"""From a file, or a folder with a file per question, to questions."""

import logging
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from modeling_focal.processing_question import Question

from .reading_columns import to_question
from .reading_files import Row, read_text
from .reading_json import json_rows
from .reading_logiqa import logiqa_rows
from .reading_options import ReadingOptions

logger = logging.getLogger(__name__)

SUFFIXES = (".json", ".jsonl", ".txt")


@dataclass(frozen=True)
class QuestionSet:
    questions: list[Question]
    source: str
    dataset: str = "custom"  # The published set that it is, for the model card.
    layout: str | None = None  # `reclor`, `logiqa` or `mutual`, whoever's questions they are


def load_questions(path: str | os.PathLike[str], **reading: Any) -> list[Question]:
    """Read JSON, JSON Lines, LogiQA's text format, or one of MuTual's folders.

    The keyword arguments are the commands' reading flags, such as `label_base=1` or `encoding="cp1252"`.
    """
    return read_set(Path(path), ReadingOptions(**reading)).questions


def read_set(path: Path, reading: ReadingOptions) -> QuestionSet:
    files = _numbered_files(path) if path.is_dir() else [path]
    rows = [row for file in files for row in _rows(file, reading)]
    if not rows:
        raise ValueError(f"{path} holds no questions. Give a file of questions, or one of MuTual's split folders.")
    questions = [to_question(row, reading, default_id=number) for number, row in enumerate(rows)]
    layout = _layout(rows[0])
    names = [path.stem] if layout == "logiqa" else [str(question.id) for question in questions]
    is_published = all(re.fullmatch(r"Train|Eval|Test|(train|val|dev|test)_\d+", name) for name in names)
    return QuestionSet(questions, str(path), layout if layout and is_published else "custom", layout)


def _numbered_files(folder: Path) -> list[Path]:
    """MuTual's files, in numeric order: dev_2 comes before dev_10."""
    files = [file for file in folder.iterdir() if file.suffix.lower() == ".txt" and not file.name.startswith(".")]
    if unnumbered := [file.name for file in files if not re.search(r"\d", file.stem)]:
        raise ValueError(f"{folder} is not a folder of numbered questions: it holds {unnumbered[0]}. Name one file.")
    return sorted(files, key=lambda file: ([int(number) for number in re.findall(r"\d+", file.stem)], file.name))


def _rows(path: Path, reading: ReadingOptions) -> Iterator[Row]:
    if path.exists() and path.suffix.lower() not in SUFFIXES:
        raise ValueError(f"{path}: cannot read this kind of file. Save the questions as {', '.join(SUFFIXES)}.")
    text = read_text(path, reading.encoding)
    if path.suffix.lower() == ".txt" and not text.lstrip().startswith(("{", "[")):
        return logiqa_rows(text, str(path), by_letter=reading.logiqa_option_order == "letter")
    return json_rows(text, str(path))


def _layout(row: Row) -> str | None:
    if row.is_logiqa:
        return "logiqa"
    if {"id_string", "answers"} <= row.cells.keys():
        return "reclor"
    return "mutual" if {"article", "options", "id"} <= row.cells.keys() and "question" not in row.cells else None
