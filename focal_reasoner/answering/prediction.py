"""Answering a file of questions, in flat memory."""

import json
import math
from collections.abc import Iterable, Iterator
from itertools import tee
from pathlib import Path
from typing import Any

from tqdm.auto import tqdm

from data_collators import Question
from data_collators.reading.options import ReadingOptions
from data_collators.reading.questions import stream_questions
from modeling_focal import FocalProcessor, MultipleChoicePipeline

from ..loading import load_trained


def answer_file(
    model: str, file: Path, reading: ReadingOptions, *, batch_size: int | None, **loading: Any
) -> Iterator[tuple[Question, dict[str, Any]]]:
    """Yield each question with the pipeline's answer, in order. `loading` goes to `load_trained`."""
    # A first pass finds a bad row before any answer is given. Neither pass keeps the questions.
    count, option_counts = 0, dict[int, Question]()
    for question in stream_questions(file, reading):
        count += 1
        option_counts.setdefault(len(question.options), question)
    loaded, processor = load_trained(model, **loading)
    processor.check_option_counts(list(option_counts.values()))
    asked, questions = tee(stream_questions(file, reading, warn=False))
    answers = answers_with_progress(loaded, processor, asked, count=count, batch_size=batch_size)
    for answer, question in zip(answers, questions, strict=True):
        yield question, answer


class _CountingPipeline(MultipleChoicePipeline):
    """Counts questions as they are scored. Their answers come out hundreds at a time, which can be minutes apart."""

    progress: Any

    def postprocess(self, model_outputs: Any, **parameters: Any) -> list[dict[str, Any]]:
        answers = super().postprocess(model_outputs, **parameters)
        self.progress.update(len(answers))
        return answers


def answers_with_progress(
    model: Any, processor: FocalProcessor, questions: Iterable[Question], *, count: int, batch_size: int | None
) -> Iterator[dict[str, Any]]:
    """Yield the pipeline's answers to `count` questions, and show a progress bar."""
    pipe = _CountingPipeline(model, processor=processor)
    # Short questions go first in each window, so the average rate estimates the time left better than the latest.
    with tqdm(total=count, desc="Predicting", smoothing=0) as pipe.progress:
        yield from pipe(iter(questions), batch_size=batch_size)


def answer_line(question: Question, answer: dict[str, Any]) -> str:
    """Write an answer with the user's own columns, as a line of JSON."""
    row = {"id": question.id, **answer}
    own = question.columns | ({} if question.label is None else {"gold": question.label})
    for name, value in own.items():
        while name in row:  # The user's own column of that name is kept too.
            name = f"input_{name}"
        row[name] = _finite(value)
    return json.dumps(row, ensure_ascii=False, default=str)


def _finite(value: Any) -> Any:
    """Put null in place of NaN and infinity, which JSON does not have."""
    if isinstance(value, dict):
        return {name: _finite(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_finite, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value
