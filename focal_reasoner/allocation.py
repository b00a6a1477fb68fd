"""How a command's process keeps kernels and freed memory on a CPU. This needs no torch, so it can run first."""

import ctypes
import os
import platform

_KERNEL_CACHES = ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY")
_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4  # From glibc's malloc.h.


def size_kernel_caches(*, trains: bool) -> None:
    """Say how many oneDNN kernels torch keeps, unless the user has. `modeling_focal/processing/memory.py` says why.

    In bf16, a training step uses some hundred shapes again in every layer. A smaller cache would rebuild each kernel.
    """
    for cache in _KERNEL_CACHES:
        os.environ.setdefault(cache, "512" if trains else "32")


def keep_freed_memory() -> None:
    """Make glibc reuse the memory of large tensors, unless the user has tuned it.

    By default it returns that memory to the system, and every training step pays for the same page faults again.
    """
    is_tuned = "glibc.malloc" in os.environ.get("GLIBC_TUNABLES", "")
    is_tuned |= "MALLOC_MMAP_MAX_" in os.environ or "MALLOC_TRIM_THRESHOLD_" in os.environ
    if platform.libc_ver()[0] == "glibc" and not is_tuned:
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_MAX, 0)
        mallopt(_M_TRIM_THRESHOLD, -1)  # Never.
