"""The prover on a file of questions, alone or beside a model."""

import logging
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, tee
from pathlib import Path

from tqdm.auto import tqdm

from data_collators.reading.options import ReadingOptions
from data_collators.reading.questions import stream_questions
from focal_logic import DEFAULT_MATCHER, Prover, Result
from modeling_focal.processing.question import Question

from .journal import Answer, Answers, Journal

logger = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class Proving:
    """The prover's flags.

    Args:
        matcher: The entailment model, "none", or None for the default.
        spacy_model: The spaCy pipeline, or None for the default.
        is_required: The user asked for proofs. If not, a machine that cannot load the prover's parts still answers.
    """

    matcher: str | None = None
    spacy_model: str | None = None
    is_required: bool = True

    def prover(self) -> Prover:
        """Make the prover, which loads its parts when a question first needs them."""
        parser = {"spacy_model": self.spacy_model} if self.spacy_model else {}
        return Prover(matcher=self.matcher or DEFAULT_MATCHER, **parser)


def prove_file(file: Path, reading: ReadingOptions, proving: Proving, journal: Journal) -> Answers:
    """Yield each question with the prover's answer, in order."""
    count = sum(1 for _ in stream_questions(file, reading))  # This finds a bad row before any answer is given.
    yield from tqdm(_proofs(stream_questions(file, reading, warn=False), proving, journal), "Proving", count)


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
    proofs = _proofs((question for question, _ in asked), proving, journal)
    for (question, proof), (_, guess) in zip(proofs, guessed, strict=True):
        yield question, _joined(guess, proof)
    if failure:
        raise failure[0]


def _joined(guess: Answer, proof: Answer) -> Answer:
    chosen = proof if proof["basis"] else guess
    own = {"label": chosen["label"], "answer": chosen["answer"], "basis": proof["basis"] or "guessed"}
    others = {"model_label": guess["label"], **guess, **proof}
    return own | {name: value for name, value in others.items() if name not in own}


def _proofs(questions: Iterable[Question], proving: Proving, journal: Journal) -> Answers:
    journal = journal.under("prover", proving.matcher, proving.spacy_model)
    return journal.answers(questions, lambda unanswered: _results(unanswered, proving, journal))


def _results(questions: Iterator[Question], proving: Proving, journal: Journal) -> Iterator[Answer]:
    """Prove some questions. Unless proofs are required, go on without a matcher or a parser that cannot be loaded."""
    waiting = deque[Question]()

    def noted() -> Iterator[Question]:
        for question in questions:
            waiting.append(question)
            yield question

    try:
        for result in proving.prover().prove_all(noted()):
            journal.keep(waiting.popleft(), answer := result.to_dict())
            yield answer
    except OSError as error:
        if proving.is_required or error.errno is not None:  # An error of the system is not about the prover's parts.
            raise
        rest = chain(waiting, questions)
        if proving.matcher is None and "matcher" in str(error):
            logger.warning("Going on without the matcher, so some answers that it would assume are guessed. %s", error)
            yield from _results(rest, replace(proving, matcher="none"), Journal())
        else:
            logger.warning("Going on without the prover, so the answers are the model's. %s", error)
            reason = "The prover could not be loaded."
            yield from (Result(verdicts=tuple("unread" for _ in q.options), reason=reason).to_dict() for q in rest)
