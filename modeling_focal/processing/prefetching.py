"""Preparing the pipeline's questions in the background, while the model scores the ones before."""

from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain, islice
from typing import Any

from focal_questions.question import Question

from .workers import FeatureWorkers

Preprocess = Callable[[list[Question]], dict[str, Any]]
Part = tuple[list[int], dict[str, Any] | ValueError]  # Places in a window, and those questions' batches or their error.
Window = tuple[list[Question], Iterator[Part]]


def prefetched_windows(
    questions: Iterator[Question], preprocess: Preprocess, workers: FeatureWorkers, size: int, part_size: int
) -> Generator[Window, None, None]:
    """Yield windows of `size` questions, each with its parts, which hold questions of like length.

    With worker processes, the next window is begun before one is yielded, so that they never wait for the model.
    """
    if len(window := list(islice(questions, size))) > part_size:  # One part would only wait for the workers to start.
        workers.start(len(window))
    threads = ThreadPoolExecutor(workers.count if workers.pool else 1)

    def begin(window: list[Question]) -> Window:
        order = sorted(range(len(window)), key=lambda n: len(window[n].context) + max(map(len, window[n].options)))
        parts = [order[start : start + part_size] for start in range(0, len(order), part_size)]
        return window, chain.from_iterable(threads.map(partial(_prepare, preprocess, window), parts))

    try:
        current = begin(window)
        while current[0]:
            try:
                following = begin(list(islice(questions, size))) if workers.pool else None
            except Exception:  # A fault further on in the input costs this window no answer.
                yield current
                raise
            yield current
            current = following or begin(list(islice(questions, size)))
    finally:
        threads.shutdown(cancel_futures=True)


def _prepare(preprocess: Preprocess, window: list[Question], numbers: list[int]) -> list[Part]:
    """Preprocess some of a window's questions. If one is refused, the others go on without it."""
    try:
        return [(numbers, preprocess([window[number] for number in numbers]))]
    except ValueError as error:
        if len(numbers) == 1:
            return [(numbers, error)]
        return [part for number in numbers for part in _prepare(preprocess, window, [number])]
