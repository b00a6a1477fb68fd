"""Keeping memory flat over a long file on a CPU.

torch keeps a oneDNN kernel for each of the last 1,024 tensor shapes. Nearly every batch has new ones, and the kept
kernels pin the freed memory between them. The caches' sizes are read once, from the environment.
"""

import os
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch
from transformers.utils import logging

logger = logging.get_logger(f"transformers.{__name__}")

CACHES = ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY")
LONG = 1000  # Questions.


class _GeluWithoutOneDNN(torch.overrides.TorchFunctionMode):
    """In fp32 only GELU goes to oneDNN, and only if it is contiguous. Unlike torch's switch, a mode is one thread's."""

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func is torch.nn.functional.gelu and args and args[0].dim() > 1:
            return func(args[0].mT, *args[1:], **kwargs or {}).mT
        return func(*args, **kwargs or {})


class MemoryTrimmer:
    """Answers without oneDNN in full precision, which hardly needs it. Half precision does, and gets a warning."""

    def __init__(self, model: Any) -> None:
        self.model, self.answered = model, 0

    def answering(self, count: int) -> AbstractContextManager[Any]:
        """Give the context for the work on `count` more questions."""
        self.answered += count
        if self.model.device.type == "cpu" and not all(name in os.environ for name in CACHES):
            if self.model.dtype == torch.float32 and not torch.is_autocast_enabled("cpu"):
                return _GeluWithoutOneDNN()
            if self.answered - count < LONG <= self.answered:
                logger.warning(
                    "In half precision on a CPU, torch's kernel caches can grow by gigabytes over many questions. To "
                    f"bound them, set {'=32 and '.join(CACHES)}=32 before Python starts."
                )
        return nullcontext()
