"""Making the pipeline's features in other processes, since parsing on one core cannot keep a GPU busy."""

from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from typing import Any

from .question import Question

_processor: Any = None  # In a worker.


class FeatureWorkers:
    """Gives a processor's `features`: from `count` processes once they are started, and until then from this one."""

    def __init__(self, processor: Any, count: int) -> None:
        if count < 0:
            raise ValueError(f"num_workers is {count}. Use 0 or more.")
        self.processor, self.count = processor, count
        self.pool: ProcessPoolExecutor | None = None

    def start(self) -> None:
        """Start the processes, if any are wanted. Call it before other threads run, whose locks a fork would copy."""
        if self.count and self.pool is None:
            self.pool = ProcessPoolExecutor(self.count, initializer=_keep, initargs=(self.processor,))
            self.pool.submit(int).result()

    def features(self, questions: Sequence[Question]) -> list[dict[str, Any]]:
        if self.pool is None:
            return self.processor.features(questions)
        # A row's other columns are not needed, and may not pickle.
        return self.pool.submit(_features, [replace(question, columns={}) for question in questions]).result()

    def close(self) -> None:
        if self.pool is not None:
            self.pool.shutdown(cancel_futures=True)


def _keep(processor: Any) -> None:
    global _processor
    _processor = processor


def _features(questions: Sequence[Question]) -> list[dict[str, Any]]:
    return _processor.features(questions)
