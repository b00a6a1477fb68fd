"""The prover as the commands run it: with their flags, a journal, and a model's answers beside it."""

import hashlib
import logging
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import chain, tee
from pathlib import Path
from typing import Any

import focal_logic
from focal_logic import DEFAULT_MATCHER, Grounds, Prover, Result
from focal_logic.result import left_open
from focal_questions.question import Question

from .guessing import guessed_options
from .journal import Answer, Answers, Journal

logger = logging.getLogger(__name__)

ALL_RULED_OUT = "A proof rules out every option."


@dataclass(kw_only=True)
class Proving:
    """The prover, by its flags. It loads its parts when a question first needs them.

    Args:
        matcher: The entailment model, "none", or None for the default.
        spacy_model: The spaCy pipeline, or None for the default.
        is_required: The user asked for proofs. If not, a machine that cannot load the prover's parts still answers.
        missing: The part that could not be loaded, and is not tried again.
    """

    matcher: str | None = None
    spacy_model: str | None = None
    is_required: bool = True
    missing: str | None = None

    @cached_property
    def _prover(self) -> Prover:
        parser = {"spacy_model": self.spacy_model} if self.spacy_model else {}
        return Prover(matcher="none" if self.missing else self.matcher or DEFAULT_MATCHER, **parser)

    def results(self, questions: Iterable[Question]) -> Iterator[Result]:
        """Prove some questions, in order."""
        if self.missing == "prover":
            yield from (left_open(question.options, "The prover could not be loaded.") for question in questions)
            return
        waiting, questions = deque[Question](), iter(questions)

        def noted() -> Iterator[Question]:
            for question in questions:
                waiting.append(question)
                yield question

        try:
            for result in self._prover.prove_all(noted()):
                waiting.popleft()
                yield result
        except OSError as error:
            if self.is_required or error.errno is not None:  # An error of the system is not about the prover's parts.
                raise
            self._go_on_after(error)
            yield from self.results(chain(waiting, questions))

    def _go_on_after(self, error: OSError) -> None:
        if not (self.matcher or self.missing) and "matcher" in str(error):
            logger.warning("Going on without the matcher, so some answers that it would assume are guessed. %s", error)
            self.missing = "matcher"
            del self._prover
        else:
            logger.warning("Going on without the prover, so the answers are the model's. %s", error)
            self.missing = "prover"


def printed_keys(result: Result) -> Answer:
    """Give a result as the commands print it."""
    keys = result.to_dict() | {"shown": result.shown, "excluded": list(result.excluded)}
    return keys | ({"reason": ALL_RULED_OUT} if len(result.excluded) == len(result.verdicts) else {})


def with_proofs(guesses: Answers, proving: Proving | None, journal: Journal) -> Answers:
    """Add the prover's keys to a model's answers, and put its answer in place of the model's where it has one."""
    if proving is None:
        yield from guesses
        return
    failure: list[Exception] = []

    def until_a_failure() -> Answers:
        # The prover reads ahead, and must still answer the questions before one at which the model fails.
        try:
            yield from guesses
        except Exception as error:
            failure.append(error)

    asked, guessed = tee(until_a_failure())
    proofs = kept_results((question for question, _ in asked), proving, journal)
    for (question, result), (_, guess) in zip(proofs, guessed, strict=True):
        yield question, _joined(question, guess, result)
    if failure:
        raise failure[0]


def _joined(question: Question, guess: Answer, result: Result) -> Answer:
    others = {"model_label": guess["label"], **guess, **printed_keys(result)}
    own: Answer = {"label": result.label, "answer": result.answer, "basis": result.basis}
    if not result.basis:
        best = guessed_options(guess["scores"], result.excluded)
        others["tie"] = len(best) > 1
        if best:
            own = {"label": best[0], "answer": question.options[best[0]], "basis": "guessed"}
    return own | {name: value for name, value in others.items() if name not in own}


def kept_results(
    questions: Iterable[Question], proving: Proving, journal: Journal
) -> Iterator[tuple[Question, Result]]:
    """Yield each question with its result, and prove only those that the journal does not have."""
    journal = journal.under("prover", _prover_checksum(), proving.matcher, proving.spacy_model)

    def work(unanswered: Iterator[Question]) -> Iterator[Answer]:
        asked, kept = tee(unanswered)
        for result, question in zip(proving.results(asked), kept, strict=True):
            answer = asdict(result)
            if not proving.missing:
                journal.keep(question, answer)
            yield answer

    for question, stored in journal.answers(questions, work):
        grounds = tuple(Grounds(**_with_tuples(each)) for each in stored["grounds"])
        yield question, Result(**_with_tuples(stored) | {"grounds": grounds})


def _prover_checksum() -> str:
    """Sum up the prover's files. Its answers change with them, whether or not the package's version does."""
    folder, checksum = Path(focal_logic.__file__).parent, hashlib.sha256()
    for file in sorted(folder.rglob("*")):
        if file.is_file() and file.suffix != ".pyc":
            checksum.update(file.read_bytes())
    return checksum.hexdigest()


def _with_tuples(value: Any) -> Any:
    """Undo what JSON does to tuples."""
    if isinstance(value, dict):
        return {name: _with_tuples(item) for name, item in value.items()}
    return tuple(map(_with_tuples, value)) if isinstance(value, list) else value
