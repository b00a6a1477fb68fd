"""From a file's rows to its questions, with the checks that no single row can make."""

import logging
import shlex
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

from modeling_focal.processing.choices import Choices
from modeling_focal.processing.columns import CONTEXT, matching
from modeling_focal.processing.leftovers import unread_texts
from modeling_focal.processing.lettering import without_letters
from modeling_focal.processing.question import Question

from .columns import Columns, ReadRow
from .files import Row
from .labels import LabelReader
from .numbering import Numbering
from .options import NO_COLUMN, ReadingOptions

logger = logging.getLogger(__name__)

_ROWS_THAT_SHOW_LETTERS = 20
_ABOUT_THE_SET = ("description", "instruction", "instructions")


def to_questions(rows: Iterable[Row], reading: ReadingOptions, *, source: str, warn: bool = True) -> Iterator[Question]:
    """Yield each row's question. Labels that the whole file leaves in doubt are an error after the last."""
    rows = iter(rows)
    if not (opening := list(islice(rows, _ROWS_THAT_SHOW_LETTERS))):
        raise ValueError(f"{source} holds no questions. Give a file of questions, or a folder with one split's files.")
    has_letters, rows = _most_have_letters(opening, reading), chain(opening, rows)
    labels, numbering, unread = LabelReader(reading), Numbering(reading), _UnreadTexts()
    candidates: list[str] | None = None  # Flags that would find a label in each row so far, while none has one.
    for number, row in enumerate(rows):
        if row.layout == "dream" and labels.format == "auto":  # Its labels are texts, and some of those are "1" or "A".
            labels.format = "text"
        try:
            read = Columns(row, reading, rows).read(labels, default_id=number, file_has_letters=has_letters)
            unread.check(read, row)
        except ValueError as error:
            raise ValueError(f"{row.place}: {error}.") from error
        if not row.layout:  # A published set's own reader knows what its labels are.
            numbering.note(read)
        found = [] if candidates == [] else _label_flags(read.question)
        candidates = [flags for flags in candidates or found if flags in found]
        yield read.question
    numbering.check(source, warn=warn)
    if warn and unread.doubt:
        logger.warning(unread.doubt)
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


class _UnreadTexts:
    """Refuses a file that lacks its passage or question, and has a column of sentences that the model would not get."""

    def __init__(self) -> None:
        self.balance = Counter[str]()  # By column, its sentences less its other texts, so that one long title passes.
        self.doubt, self.last_context = "", ""

    def check(self, read: ReadRow, row: Row) -> None:
        context, last, self.last_context = read.question.context, self.last_context, read.question.context
        if last and not context and not self.doubt and "" in map(row.cells.get, matching(row.cells, CONTEXT)[:1]):
            self.doubt = (
                f"{row.place} has an empty passage, and is read without one. If it shares the one above, copy that "
                "into its row. Merged cells are shared in a workbook, but not in a CSV that is saved from it."
            )
        if not (part := read.absent):
            return
        # What all questions inherit may be their passage, but not their question.
        columns = {
            name: value
            for name, value in read.question.columns.items()
            if name not in row.inherited or (part == "context" and name.lower() not in _ABOUT_THE_SET)
        }
        for name, is_prose in unread_texts(columns, read.question, part).items():
            self.balance[name] += 1 if is_prose else -1
            flag = f"--{part}_column {shlex.quote(name)}"
            if self.balance[name] > 0:
                raise ValueError(
                    f"there is no {part} column, and {name!r} holds a text that the model would not read. If it is "
                    f"the {part}, pass {flag}. If not, pass --{part}_column {NO_COLUMN}"
                )
            if not self.doubt and len(str(columns[name]).split()) > 3:
                self.doubt = f"{row.place}: there is no {part} column. If the model should read {name!r}, pass {flag}."
