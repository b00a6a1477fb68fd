"""Where the answers of `predict` and `prove` go: to standard output, or to a file that appears whole."""

import csv
import json
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from focal_hub.writing import replacing

from data_collators.reading.options import ReadingOptions

from .journal import NAME, Answers, Journal, keeping_answers
from .rows import FIRST_COLUMN, LAST_COLUMN, answer_line
from .tables import write_csv, write_workbook
from .workbooks import is_as_we_wrote_it


def give_answers(
    answer: Callable[[Journal], Answers], source: Path, reading: ReadingOptions, output: Path | None
) -> None:
    """Print the answers to the questions in `source`, or write them to `output`, going on from where a run stopped."""
    if output is None:
        for pair in answer(Journal()):
            print(answer_line(*pair))
        return
    kind = output.suffix.lower()
    with resuming(output, _require_our_own) as (journal, draft), closing(answer(journal)) as answers:
        if kind == ".jsonl":
            with draft.open("w", encoding="utf-8", newline="") as file:
                file.writelines(f"{answer_line(*pair)}\n" for pair in answers)
        else:
            (write_csv if kind == ".csv" else write_workbook)(answers, source, reading, draft)


@contextmanager
def resuming(output: Path, require_our_own: Callable[[Path], None]) -> Iterator[tuple[Journal, Path]]:
    """Give the journal of an output, and a draft that replaces it unless `require_our_own` raises."""
    target = output.resolve()
    kept = target.with_name(f".{target.name}{NAME}")
    with replacing(output) as draft:
        require_our_own(output)
        with keeping_answers(kept) as journal:
            yield journal, draft
            require_our_own(output)  # It may have been edited in the hours since.
    kept.unlink(missing_ok=True)
    print(f"The answers are in {output}.", file=sys.stderr)


def _require_our_own(output: Path) -> None:
    if output.exists() and output.stat().st_size and not _holds_only_our_answers(output):
        raise FileExistsError(
            f"{output} is not from this command, or has been edited since. Choose another --output, or delete it."
        )


def _holds_only_our_answers(path: Path) -> bool:
    if (kind := path.suffix.lower()) == ".xlsx":
        return is_as_we_wrote_it(path)
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            if kind == ".csv":
                header = [name.replace("new_", "") for name in next(csv.reader(file), [])]
                return FIRST_COLUMN in header and header[-1] in (LAST_COLUMN, "is_right", "proof")
            row = json.loads(file.readline())
    except (ValueError, csv.Error):
        return False
    return isinstance(row, dict) and list(row)[:4] in (["id", "label", "answer", last] for last in ("basis", "scores"))
