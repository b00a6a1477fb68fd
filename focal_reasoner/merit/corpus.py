"""From files or a dataset of raw text to documents, which are lists of paragraphs."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from focal_questions.columns import format_names
from focal_questions.question import check_text
from focal_questions.reading.files import Row, open_text
from focal_questions.reading.hub_datasets import streamed_rows
from focal_questions.reading.questions import file_rows
from focal_questions.reading.settings import ReadingOptions

from ..settings.arguments import CorpusArguments

_TITLE = re.compile(r"= [^=].* =|# \S.*")
_SUBTITLE = re.compile(r"=.+=|#+ .*")
_WIKITEXT_JOINT = re.compile(r" @([-,.])@ ")


def read_documents(corpus: CorpusArguments, reading: ReadingOptions, **hub: Any) -> list[list[str]]:
    """Read the raw text as documents.

    A title line opens one. Text without titles has a document per row, or per line of a text file.
    """
    if bool(corpus.train_file) == bool(corpus.dataset_name):
        raise ValueError("Give the raw text with either --train_file FILE ... or --dataset_name NAME.")
    if corpus.dataset_name:
        sources = [
            streamed_rows(corpus.dataset_name, corpus.dataset_config_name, revision=corpus.dataset_revision, **hub)
        ]
    else:
        sources = [_rows(Path(name), corpus.text_column, reading) for name in corpus.train_file or []]
    paragraphs = chain.from_iterable(_paragraphs(rows, corpus.text_column) for rows in sources)
    documents: list[list[str]] = []
    for paragraph, is_first in islice(paragraphs, corpus.max_paragraphs):
        documents += [[]] * is_first
        documents[-1].append(paragraph)
    return documents


def _rows(path: Path, column: str, reading: ReadingOptions) -> Iterator[Row]:
    if path.suffix.lower() in (".json", ".jsonl", ".ndjson", ".parquet"):
        yield from file_rows(path, reading)
    elif path.suffix.lower() in (".csv", ".tsv", ".xlsx"):
        raise ValueError(f"{path} is a table. Give the raw text as plain text, JSON Lines or Parquet.")
    else:
        with open_text(path, reading.encoding) as file:
            yield from (Row(f"{path}, line {number}", {column: line}) for number, line in enumerate(file, start=1))


def _paragraphs(rows: Iterable[Row], column: str) -> Iterator[tuple[str, bool]]:
    """Yield each paragraph, and whether it is the first of a document."""
    has_titles, is_first = False, True
    for row in rows:
        if not isinstance(text := row.cells.get(column, row), str | None):
            raise ValueError(
                f"{row.place}: no text in {column!r}. Give --text_column one of {format_names(row.cells)}."
            )
        lines = [line.strip() for line in (text or "").split("\n") if line.strip()]
        is_first |= not has_titles or len(lines) > 1
        for line in lines:
            if _TITLE.fullmatch(line):
                has_titles = is_first = True
            elif not _SUBTITLE.fullmatch(line):
                try:
                    check_text(line, "a paragraph")
                except ValueError as error:
                    raise ValueError(f"{row.place}: {error}.") from error
                yield _WIKITEXT_JOINT.sub(r"\1", line), is_first
                is_first = False


def hold_out(documents: list[list[str]], fraction: float) -> dict[str, list[list[str]]]:
    """Hold out the last documents, with about `fraction` of the text, for validation. One alone is for training."""
    if not 0 <= fraction < 1:
        raise ValueError(f"--validation_fraction is {fraction}. Use a share from 0 up to 1, such as 0.1.")
    sizes = [sum(map(len, document)) for document in documents]
    cut, left = len(documents), fraction * sum(sizes)
    while cut > 1 and left > 0:
        cut -= 1
        left -= sizes[cut]
    return {"train": documents[:cut], "validation": documents[cut:]}
