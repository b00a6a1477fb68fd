"""The questions in an optimiser step, and how they are split into batches that fit a device."""

import copy
import logging
from collections.abc import Callable
from typing import TypeVar

from accelerate.utils.memory import clear_device_cache, should_reduce_batch_size
from transformers import TrainingArguments

logger = logging.getLogger(__name__)

Result = TypeVar("Result")


def total_batch_size(args: TrainingArguments) -> int:
    return args.train_batch_size * args.gradient_accumulation_steps * args.world_size


def set_total_batch_size(args: TrainingArguments, total: int) -> None:
    """Make each optimiser step see `total` questions. The device's batch size is a ceiling."""
    devices = args.world_size * max(args.n_gpu, 1)
    if total < 1 or total % devices:
        raise ValueError(f"--total_batch_size {total} does not divide among {devices} devices. Use a multiple of that.")
    share = total // devices
    args.per_device_train_batch_size = max(n for n in range(1, args.per_device_train_batch_size + 1) if share % n == 0)
    args.gradient_accumulation_steps = share // args.per_device_train_batch_size


def with_batches_that_fit(
    run: Callable[[TrainingArguments], Result], args: TrainingArguments, *, has_total: bool
) -> Result:
    """Call `run` again, with smaller batches and more accumulation, while memory runs out.

    That is done for `--auto_find_batch_size`, and for a single process that `has_total`, a `--total_batch_size`.
    Trainer's own search would shrink the total batch, and start again at step 0 with the weights as they then are.
    """
    if not (args.auto_find_batch_size or (has_total and args.world_size == 1)):
        return run(args)
    args, total = copy.copy(args), total_batch_size(args)
    args.auto_find_batch_size = False
    while True:
        try:
            return run(copy.copy(args))  # A run changes its arguments.
        except RuntimeError as error:
            is_smallest = args.per_device_train_batch_size == args.per_device_eval_batch_size == 1
            if is_smallest or not should_reduce_batch_size(error):
                raise
        clear_device_cache(garbage_collection=True)
        args.per_device_train_batch_size = max(args.per_device_train_batch_size // 2, 1)
        args.per_device_eval_batch_size = max(args.per_device_eval_batch_size // 2, 1)
        set_total_batch_size(args, total)
        logger.warning(
            "Memory ran out. Going on with %d questions at a time, and still %d in a step.",
            *(args.per_device_train_batch_size, total),
        )
