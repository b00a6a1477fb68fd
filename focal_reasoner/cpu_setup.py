"""How a command's process uses the CPU's cores, kernels and memory. This needs no torch, so it can run first."""

import ctypes
import os
import platform

_KERNEL_CACHES = ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY")
_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4  # From glibc's malloc.h.


def use_every_core() -> None:
    """Undo the limit of one thread that `accelerate launch` puts on a single process, unless the user asked for it."""
    is_launched_alone = "ACCELERATE_USE_CPU" in os.environ and "WORLD_SIZE" not in os.environ
    if is_launched_alone and os.environ.get("OMP_NUM_THREADS") == "1":
        import psutil

        launcher = psutil.Process().parent()
        if launcher and "OMP_NUM_THREADS" not in launcher.environ():
            flags = [flag.replace("-", "_") for flag in launcher.cmdline()]
            if not any(flag.startswith("__num_cpu_threads_per_process") for flag in flags):
                del os.environ["OMP_NUM_THREADS"]


def size_kernel_caches(*, trains: bool) -> None:
    """Say how many oneDNN kernels torch keeps, unless the user has. `modeling_focal/processing/memory.py` says why.

    In bf16, a training step uses some hundred shapes again in every layer. A smaller cache would rebuild each kernel.
    """
    for cache in _KERNEL_CACHES:
        os.environ.setdefault(cache, "512" if trains else "32")


def let_idle_threads_sleep() -> None:
    """Keep torch's threads from spinning for long between operations, on the cores that the parsing workers need."""
    if "OMP_WAIT_POLICY" not in os.environ:
        os.environ.setdefault("GOMP_SPINCOUNT", "1000")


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
