"""A model's answers to a file of questions, in flat memory."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from huggingface_hub import try_to_load_from_cache
from tqdm.auto import tqdm

from data_collators import Question
from data_collators.reading.options import ReadingOptions
from data_collators.reading.questions import stream_questions
from modeling_focal import MultipleChoicePipeline

from ..loading import load_trained
from .journal import Answers, Journal

_MODEL_FILES = ("*config.json", "*.safetensors", "*.bin", "*.onnx*", "*.py")


def answer_file(model: str, file: Path, reading: ReadingOptions, journal: Journal, **flags: Any) -> Answers:
    """Yield each question with the model's answer, in order. `flags` go to `model_answers`."""
    # A first pass finds a bad row before any answer is given. Neither pass keeps the questions.
    yield from model_answers(
        model, stream_questions(file, reading), stream_questions(file, reading, warn=False), journal, **flags
    )


def model_answers(
    model: str,
    to_check: Iterable[Question],
    questions: Iterable[Question],
    journal: Journal,
    *,
    batch_size: int | None,
    **loading: Any,
) -> Answers:
    """Load a model, and yield each question with its answer under a progress bar.

    `to_check` is the same questions, which are gone through first. `loading` goes to `load_trained`.
    """
    count, option_counts = 0, dict[int, Question]()
    for question in to_check:
        count += 1
        option_counts.setdefault(len(question.options), question)
    loaded, processor = load_trained(model, **loading)
    processor.check_option_counts(list(option_counts.values()))
    pipe = _WatchedPipeline(loaded, processor=processor, max_seq_length=processor.max_seq_length)
    pipe.journal = journal = journal.under("model", _files_of(model), loading)

    def counted() -> Iterator[Question]:
        for question in questions:
            if journal.has(question):
                pipe.progress.total -= 1
            yield question

    # Short questions go first in each window, so the average rate estimates the time left better than the latest.
    with tqdm(total=count, desc="Predicting", smoothing=0) as pipe.progress:
        yield from journal.answers(counted(), lambda unanswered: pipe(unanswered, batch_size=batch_size))


class _WatchedPipeline(MultipleChoicePipeline):
    """Keeps and counts answers as they are scored. They come out hundreds at a time, which can be minutes apart."""

    journal: Journal
    progress: Any

    def postprocess(self, model_outputs: Any, **parameters: Any) -> list[dict[str, Any]]:
        answers = super().postprocess(model_outputs, **parameters)
        for question, answer in zip(parameters["questions"], answers, strict=True):
            self.journal.keep(question, answer)
        self.progress.update(len(answers))
        return answers


def _files_of(model: str) -> list[Any]:
    """List what tells a model from another of the same name, such as one that has been trained again since."""
    if not Path(model).is_dir():
        return [model, try_to_load_from_cache(model, "config.json")]  # That path holds the commit.
    files = sorted(file.resolve() for pattern in _MODEL_FILES for file in Path(model).glob(pattern))
    return [[file, file.stat().st_size, file.stat().st_mtime_ns] for file in files]
