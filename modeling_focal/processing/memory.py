"""Keeping memory flat over a long file on a CPU.

torch keeps a oneDNN kernel for each of the last 1,024 tensor shapes. Nearly every batch has new ones, and the kept
kernels pin the freed memory between them. The caches' sizes are read once, from the environment.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from transformers.utils import logging

logger = logging.get_logger(f"transformers.{__name__}")

CACHES = ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY")
LONG = 1000  # Questions.


class FlatMemory:
    """Answers without oneDNN in full precision, which hardly needs it. Half precision does, and gets a warning."""

    def __init__(self, model: Any) -> None:
        self.model, self.answered = model, 0

    @contextmanager
    def answering(self, count: int) -> Iterator[None]:
        """Enclose the work on `count` more questions."""
        self.answered += count
        was_enabled = torch.backends.mkldnn.enabled
        if self.model.device.type == "cpu" and not all(name in os.environ for name in CACHES):
            if self.model.dtype == torch.float32 and not torch.is_autocast_enabled("cpu"):
                torch.backends.mkldnn.enabled = False  # type: ignore[assignment]
            elif self.answered - count < LONG <= self.answered:
                logger.warning(
                    "In half precision on a CPU, torch's kernel caches can grow by gigabytes over many questions. To "
                    f"bound them, set {'=32 and '.join(CACHES)}=32 before Python starts."
                )
        try:
            yield
        finally:
            torch.backends.mkldnn.enabled = was_enabled
