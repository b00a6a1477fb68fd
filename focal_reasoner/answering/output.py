"""Where the answers of `predict` and `prove` go: to standard output, or to a file that appears whole."""

import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from focal_questions.reading.settings import ReadingOptions

from .journal import NAME, Answers, Journal, keeping_answers
from .overwrite_protection import replacing_unedited
from .rows import answer_line
from .tables import write_csv, write_workbook


def write_answers(
    answer: Callable[[Journal], Answers], source: Path, reading: ReadingOptions, output: Path | None
) -> None:
    """Print the answers to the questions in `source`, or write them to `output`, going on from where a run stopped."""
    if output is None:
        for pair in answer(Journal()):
            print(answer_line(*pair))
        return
    kind = output.suffix.lower()
    with resuming(output) as (journal, draft), closing(answer(journal)) as answers:
        if kind == ".jsonl":
            with draft.open("w", encoding="utf-8", newline="") as file:
                file.writelines(f"{answer_line(*pair)}\n" for pair in answers)
        else:
            (write_csv if kind == ".csv" else write_workbook)(answers, source, reading, draft)


@contextmanager
def resuming(output: Path) -> Iterator[tuple[Journal, Path]]:
    """Give the journal of an output, and a draft that replaces the output unless a user has edited that."""
    target = output.resolve()
    kept = target.with_name(f".{target.name}{NAME}")
    with replacing_unedited(output) as draft, keeping_answers(kept) as journal:
        yield journal, draft
    kept.unlink(missing_ok=True)
    print(f"The answers are in {output}.", file=sys.stderr)
