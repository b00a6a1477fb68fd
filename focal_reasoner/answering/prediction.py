"""Models' answers to a file of questions. With one model, the memory stays flat."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from accelerate.utils.memory import clear_device_cache
from huggingface_hub import try_to_load_from_cache
from tqdm.auto import tqdm

from focal_questions.question import Question
from focal_questions.reading.questions import stream_questions
from focal_questions.reading.settings import ReadingOptions
from modeling_focal import MultipleChoicePipeline

from ..loading import load_trained, stored_config
from .averaging import averaged
from .journal import Answers, Journal

_MODEL_FILES = ("*config.json", "*.safetensors", "*.bin", "*.onnx*", "*.py")


def answer_file(models: Sequence[str], file: Path, reading: ReadingOptions, journal: Journal, **flags: Any) -> Answers:
    """Yield each question with the models' answer, in order. `flags` go to `model_answers`."""
    # A first pass finds a bad row before any answer is given. No pass keeps the questions.
    read_again = partial(stream_questions, file, reading, warn=False)
    yield from model_answers(models, stream_questions(file, reading), read_again, journal, **flags)


def model_answers(
    models: Sequence[str],
    to_check: Iterable[Question],
    read: Callable[[], Iterable[Question]],
    journal: Journal,
    **flags: Any,
) -> Answers:
    """Yield each question that `read` gives with a model's answer, or with the mean of several models' answers.

    `to_check` is the same questions, which are gone through first. `flags` are `batch_size`, `num_workers`, and
    the arguments of `load_trained`.
    """
    count, option_counts = 0, dict[int, Question]()
    for question in to_check:
        count += 1
        option_counts.setdefault(len(question.options), question)
    for model in models[1:]:  # A wrong name is found before the first model has done its work.
        stored_config(model, {"trust_remote_code": flags.get("trust_remote_code", False)})
    answer_with: Callable[..., Answers] = partial(
        _answers_of, count=count, examples=list(option_counts.values()), journal=journal, **flags
    )
    earlier = []
    for model in models[:-1]:  # One at a time, since answers take far less memory than a model.
        earlier.append([answer for _, answer in answer_with(model, read())])
        clear_device_cache(garbage_collection=True)
    with closing(answer_with(models[-1], read())) as last:
        for (question, answer), *others in zip(last, *earlier, strict=True):
            yield question, averaged(question, [*others, answer]) if others else answer


def _answers_of(
    model: str,
    questions: Iterable[Question],
    *,
    count: int,
    examples: list[Question],
    journal: Journal,
    batch_size: int | None,
    num_workers: int | None = None,
    **loading: Any,
) -> Answers:
    """Load a model, and answer `count` questions under a progress bar. `examples` has one of each option count."""
    loaded, processor = load_trained(model, **loading)
    processor.check_option_counts(examples)
    pipe = _WatchedPipeline(loaded, processor=processor, max_seq_length=processor.max_seq_length)
    pipe.journal = journal = journal.under("model", _files_of(model), loading)

    def counted() -> Iterator[Question]:
        for question in questions:
            if journal.has(question):
                pipe.progress.total -= 1
            yield question

    # Short questions go first in each window, so the average rate estimates the time left better than the latest.
    with tqdm(total=count, desc="Predicting", smoothing=0) as pipe.progress:
        yield from journal.answers(counted(), partial(pipe, batch_size=batch_size, num_workers=num_workers))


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
