import os
import platform
import subprocess
import sys

import pytest

from focal_reasoner.cpu_setup import size_kernel_caches
from tests.processes import ROOT

THREADS = """
import os
from focal_reasoner.cpu_setup import use_every_core
use_every_core()
print(os.environ.get("OMP_NUM_THREADS"))
"""
FAULTS = """
import resource
from focal_reasoner.cpu_setup import keep_freed_memory
keep_freed_memory()
for _ in range(2):
    before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
    b"x" * 2**26
print(resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before)
"""


def output_of(*command, **variables):
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("OMP_", "MALLOC_", "GLIBC_"))}
    done = subprocess.run([sys.executable, *command], cwd=ROOT, env=kept | variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


@pytest.mark.parametrize(
    ("flags", "variables", "limit"),
    [([], {}, "None"), ([], {"OMP_NUM_THREADS": "1"}, "1"), (["--num_cpu_threads_per_process=1"], {}, "1")],
)
def test_a_launched_process_has_one_thread_only_if_the_user_asks(tmp_path, flags, variables, limit):
    (script := tmp_path / "threads.py").write_text(THREADS)
    assert output_of("-m", "accelerate.commands.launch", "--num_processes=1", *flags, script, **variables) == limit


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="It sets glibc's allocator.")
def test_freed_memory_is_used_again_unless_the_user_has_tuned_the_allocator():
    assert int(output_of("-c", FAULTS)) < 16 < int(output_of("-c", FAULTS, MALLOC_MMAP_MAX_="65536"))


@pytest.mark.parametrize(("trains", "size"), [(True, "512"), (False, "32")])
def test_training_keeps_more_kernels_than_answering(monkeypatch, trains, size):
    monkeypatch.setattr(os, "environ", {"LRU_CACHE_CAPACITY": "7"})
    size_kernel_caches(trains=trains)
    assert os.environ == {"LRU_CACHE_CAPACITY": "7", "ONEDNN_PRIMITIVE_CACHE_CAPACITY": size}
