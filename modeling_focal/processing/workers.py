"""Making features in other processes, since parsing on one core cannot keep a GPU busy."""

import multiprocessing
import os
import signal
import sys
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from threading import Thread
from typing import Any

import torch

from focal_questions.question import Question

FEWEST_QUESTIONS = 384  # For fewer, loading spaCy in each process costs about as much time as the processes save.
QUESTIONS_PER_WORKER = 32  # They take about a second to parse.
MOST_WORKERS = 16  # So many parse about as fast as an H100 scores.

_processor: Any = None  # In a worker.


def usual_workers(processor: Any, questions: int) -> int:
    """Choose how many processes parse so many questions. 0 leaves the work to this one.

    Only Linux gets any, where they are forked. A spawned process would run the user's script again.
    """
    may_fork = sys.platform == "linux" and not multiprocessing.current_process().daemon
    if not may_fork or processor.graph is None or questions < FEWEST_QUESTIONS:
        return 0
    cores = len(os.sched_getaffinity(0)) // int(os.environ.get("LOCAL_WORLD_SIZE", 1))
    return min(cores, questions // QUESTIONS_PER_WORKER, MOST_WORKERS) if cores > 1 else 0


class FeatureWorkers:
    """Gives a processor's `features`: from other processes once they are started, and until then from this one."""

    def __init__(self, processor: Any, count: int | None) -> None:
        """Plan `count` processes, or with None as many as `usual_workers` gives."""
        if count is not None and count < 0:
            raise ValueError(f"num_workers is {count}. Use 0 or more.")
        self.processor, self.count = processor, count
        self.pool: ProcessPoolExecutor | None = None

    def start(self, questions: int) -> None:
        """Start the processes, if any are wanted. Call it before other threads run, whose locks a fork would copy."""
        count = usual_workers(self.processor, questions) if self.count is None else self.count
        if count and self.pool is None:
            context = multiprocessing.get_context("fork" if self.count is None else None)
            self.count, self.pool = count, ProcessPoolExecutor(count, context, _set_up, (self.processor,))
            self.pool.submit(int).result()

    def features(self, questions: Sequence[Question]) -> list[dict[str, Any]]:
        if self.pool is None:
            return self.processor.features(questions)
        # A row's other columns are not needed, and may not pickle.
        return self.pool.submit(_features, [replace(question, columns={}) for question in questions]).result()

    def close(self) -> None:
        if self.pool is not None:
            self.pool.shutdown(cancel_futures=True)


def _set_up(processor: Any) -> None:
    global _processor
    _processor = processor
    torch.set_num_threads(1)  # A forked process would wait for ever for its parent's threads.
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent gets Ctrl-C too, and closes the pool.
    Thread(target=_end_with, args=(multiprocessing.parent_process(),), daemon=True).start()


def _end_with(parent: Any) -> None:
    parent.join()
    os._exit(1)


def _features(questions: Sequence[Question]) -> list[dict[str, Any]]:
    return _processor.features(questions)
