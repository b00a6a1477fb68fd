"""`--submission`: answers as ReClor's or MuTual's leaderboard takes them."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from focal_questions.question import Question

from ..metrics import ranking
from ..runs.predictions import save_rankings
from .journal import Answer
from .overwrite_protection import replacing_unedited


def write_submission(path: str | os.PathLike[str], questions: Iterable[Question], answers: Iterable[Answer]) -> None:
    """Write a pipeline's answers for ReClor's leaderboard, if `path` ends in .npy, or for MuTual's, in .txt."""
    with submitting(Path(path)) as submit:
        for question, answer in zip(questions, answers, strict=True):
            submit(question, answer)


@contextmanager
def submitting(path: Path | None) -> Iterator[Callable[[Question, Answer], None]]:
    """Give a function to call with each answer. The file is checked first, and written once the block has ended."""
    if path is None:
        yield lambda question, answer: None
        return
    if path.suffix.lower() not in (".npy", ".txt"):
        raise ValueError(f"{path} cannot be a submission. Name a .npy file for ReClor, or a .txt file for MuTual.")
    rankings: list[tuple[str | int, list[int]]] = []
    with replacing_unedited(path) as draft:
        yield lambda question, answer: rankings.append((question.id, _ranked_options(answer)))
        save_rankings(draft, rankings)


def _ranked_options(answer: Answer) -> list[int]:
    """Rank the answer first, and the other options by their scores, with those that a proof rules out last."""
    excluded = answer.get("excluded", ())
    return sorted(ranking(answer["scores"]), key=lambda option: (option != answer["label"], option in excluded))
