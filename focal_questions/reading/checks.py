"""From a file's rows to its questions, with the checks that no single row can make."""

import logging
import shlex
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

from ..option_letters import without_letters
from ..options import Choices
from ..question import Question
from .columns import Columns
from .files import Row
from .html_entities import entity_warning, unescaped_row
from .instructions import instructions_warning, skipping_advice
from .label_numbering import Numbering
from .labels import LabelReader
from .settings import ReadingOptions
from .unused_columns import UnreadTexts

logger = logging.getLogger(__name__)

_ROWS_THAT_SHOW_LETTERS = 20


def to_questions(rows: Iterable[Row], reading: ReadingOptions, *, source: str, warn: bool = True) -> Iterator[Question]:
    """Yield each row's question. Labels that the whole file leaves in doubt are an error after the last."""
    rows = map(unescaped_row, rows) if reading.unescape_html else iter(rows)
    if not (opening := list(islice(rows, _ROWS_THAT_SHOW_LETTERS))):
        if reading.skip_rows:
            raise ValueError(
                f"{source} holds no questions after the rows that --skip_rows {reading.skip_rows} leaves out."
            )
        raise ValueError(f"{source} holds no questions. Give a file of questions, or a folder with one split's files.")
    has_letters, rows = _most_have_letters(opening, reading), chain(opening, rows)
    labels, numbering, unread = LabelReader(reading), Numbering(reading), UnreadTexts()
    candidates: list[str] | None = None  # Flags that would find a label in each row so far, while none has one.
    entities, instructions = "", ""
    for number, row in enumerate(rows):
        if row.layout == "dream" and labels.format == "auto":  # Its labels are texts, and some of those are "1" or "A".
            labels.format = "text"
        try:
            read = Columns(row, reading, rows).read(labels, default_id=number, file_has_letters=has_letters)
            unread.check(read, row)
        except ValueError as error:
            raise ValueError(f"{row.place}: {error}.{skipping_advice(opening, row, reading)}") from error
        if row is opening[0]:
            instructions = instructions_warning(row, read.question)
        if not (entities or reading.unescape_html):
            entities = entity_warning(read.question, row.place)
        if not row.layout:  # A published set's own reader knows what its labels are.
            numbering.note(read)
        found = [] if candidates == [] else _label_flags(read.question)
        candidates = [flags for flags in candidates or found if flags in found]
        yield read.question
    numbering.check(source, warn=warn)
    for warning in filter(None, [instructions, entities, *unread.warnings(source)] if warn else []):
        logger.warning(warning)
    if warn and candidates:
        logger.warning("%s: no label was found. A column could be one. If so, pass %s.", source, candidates[0])


def _most_have_letters(rows: list[Row], reading: ReadingOptions) -> bool | None:
    """Say whether the options of most rows open with their letters. One row alone cannot tell."""
    counts = Counter[bool]()
    for row in rows:
        with suppress(ValueError):  # It comes again when the row is read.
            counts[bool(without_letters(Columns(row, reading).choices().written))] += 1
    return counts[True] > counts[False] if counts.total() > 1 else None


def _label_flags(question: Question) -> list[str]:
    """List the flags under which one of an unlabelled question's other columns would name an option."""
    options, plain = question.options, {n: v for n, v in question.columns.items() if isinstance(v, str | int | float)}
    return [
        f"--label_column {shlex.quote(name)}" + " --label_base 1" * (reading.label_base or 0)
        for name, value in plain.items()
        for reading in (ReadingOptions(), ReadingOptions(label_base=1))
        if question.label is None and LabelReader(reading).meanings(value, Choices(list(options)), options)
    ]
