"""The answers that a command has finished, kept beside its output so that the same command can go on after a stop."""

import hashlib
import json
import logging
import os
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib.metadata import distributions
from itertools import chain, tee
from pathlib import Path
from typing import Any, BinaryIO

from focal_questions.question import Question

logger = logging.getLogger(__name__)

NAME = ".unfinished"

Answer = dict[str, Any]
Answers = Generator[tuple[Question, Answer], None, None]


@dataclass
class Journal:
    """Answers by their question's text and by the `settings` that gave them. Without a file, it keeps nothing."""

    file: BinaryIO | None = None
    earlier: dict[str, int] = field(default_factory=dict)  # Where in the file an earlier run's answers start.
    settings: str = ""

    def under(self, *settings: Any) -> "Journal":
        """Give the part of the journal that these settings write, and that no others will read."""
        versions = [found.version for found in distributions(name="focal-reasoner")]  # A bare clone has none.
        return Journal(self.file, self.earlier, json.dumps([versions[:1], settings], default=str))

    def keep(self, question: Question, answer: Answer) -> None:
        """Write an answer down, so that it outlives this process."""
        if self.file:
            self.file.seek(0, os.SEEK_END)
            self.file.write(f"{self._key(question)} {json.dumps(answer)}\n".encode())
            self.file.flush()

    def has(self, question: Question) -> bool:
        """Say whether an earlier run answered a question."""
        return bool(self.earlier) and self._key(question) in self.earlier

    def answers(self, questions: Iterable[Question], work: Callable[[Iterator[Question]], Iterator[Answer]]) -> Answers:
        """Yield each question with its answer, in order. `work` answers those that no earlier run did."""
        questions = iter(questions)
        # The finished opening goes by first, or `tee` would hold all of it.
        for first in questions:
            if not self.has(first):
                break
            yield first, self._read(first)
        else:
            return
        asked, rest = tee(chain([first], questions))
        fresh = work(question for question in asked if not self.has(question))
        for question in rest:
            yield question, self._read(question) if self.has(question) else next(fresh)
        next(fresh, None)  # The pipeline gives its warnings at its end.

    def _key(self, question: Question) -> str:
        asked = [self.settings, question.context, question.question, list(question.options)]
        return hashlib.sha256(json.dumps(asked).encode()).hexdigest()[:32]

    def _read(self, question: Question) -> Answer:
        assert self.file
        self.file.seek(self.earlier[self._key(question)])
        return json.loads(self.file.readline().partition(b" ")[2])


@contextmanager
def keeping_answers(path: Path) -> Iterator[Journal]:
    """Open a journal, and leave it behind only if it holds answers. The caller holds the output's lock."""
    path.touch(mode=0o600)
    try:
        with path.open("r+b") as file:
            earlier = _index(file)
            if earlier:
                logger.info("Going on from the answers in %s.", path)
            yield Journal(file, earlier)
    except BaseException:
        if path.stat().st_size:
            logger.warning("The finished answers are kept in %s. The same command goes on from there.", path)
        else:
            path.unlink()
        raise


def _index(file: BinaryIO) -> dict[str, int]:
    """Find where each whole line starts, and cut off one that a kill or a full disk left unfinished."""
    starts, end = {}, 0
    for line in file:
        key, _, answer = line.partition(b" ")
        if not (answer.endswith(b"}\n") and key.isalnum()):
            break
        starts[key.decode()] = end
        end += len(line)
    file.truncate(end)
    return starts
