"""The processes of a distributed run, outside its Trainer: waiting for each other, and a clean exit."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager

import torch.distributed


@contextmanager
def closing_the_group_at_exit() -> Iterator[None]:
    """Close the process group before Python shuts down, unless the block fails.

    Otherwise a gloo thread that frees the last collective's tensors during the shutdown aborts the process, and the
    launcher kills the first rank while it saves. It waits for the exit because a program may start several runs.
    A rank that failed must leave at once, since NCCL's closing waits for the others.
    """
    atexit.unregister(_close_group)
    yield
    atexit.register(_close_group)


def _close_group() -> None:
    if torch.distributed.is_available() and torch.distributed.is_initialized():
        gc.collect()  # The threads end with the last reference to the group, and a discarded DDP model holds one.
        torch.distributed.destroy_process_group()


def wait_for_all_ranks() -> None:
    """Wait until every process has come here, between two runs."""
    if torch.distributed.is_available() and torch.distributed.is_initialized():
        torch.distributed.barrier()
