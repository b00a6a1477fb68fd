"""Python's command line in a forked process that already has the libraries of `startup/preloaded.py`."""

import gc
import multiprocessing
import os
import runpy
import subprocess
import sys
import tempfile
import threading
from functools import cache
from pathlib import Path
from unittest.mock import patch

_STARTING = threading.Lock()
_SERVER = multiprocessing.get_context("forkserver")
_SERVER.set_forkserver_preload(["tests.startup.preloaded"])


@cache
def _installed():
    """A fresh Python's path. pytest adds the checkout to its own, which would stand in for code a checkpoint lacks."""
    argv = [sys.executable, "-E", "-P", "-c", "import sys; print(*sys.path, sep='\\n')"]
    return subprocess.check_output(argv, text=True).splitlines()


def run_forked(argv, *, cwd, env, timeout):
    """Runs `-c CODE`, `-m MODULE` or a script, with its arguments, and returns what `subprocess.run` would."""
    with tempfile.TemporaryDirectory() as name:
        process = _SERVER.Process(target=_become, args=(argv, cwd, env, _installed(), Path(name)))
        with _STARTING, patch.dict(os.environ, {name: env[name] for name in env if name.startswith("HF_")}):
            process.start()  # The first one starts the server, whose libraries then read those variables for good.
        process.join(timeout)
        if process.is_alive():
            process.kill()
            raise subprocess.TimeoutExpired(argv, timeout)
        return subprocess.CompletedProcess(argv, process.exitcode, *(Path(name, n).read_text() for n in "12"))


def _become(argv, cwd, env, installed, folder):
    hub = sys.modules["huggingface_hub.constants"]
    assert [env["HF_ENDPOINT"], env["HF_HUB_CACHE"]] == [hub.ENDPOINT, hub.HF_HUB_CACHE]
    hub.HF_HUB_OFFLINE = env["HF_HUB_OFFLINE"] == "1"
    gc.freeze()
    os.environ.clear()
    os.environ.update(env)
    os.chdir(cwd)
    for stream in (1, 2):
        os.dup2(os.open(folder / str(stream), os.O_WRONLY | os.O_CREAT), stream)
    sys.modules["torch"].set_num_threads(1)
    first, *rest = argv
    sys.path[:] = ["" if first in ("-c", "-m") else str(Path(first).parent), *installed]
    if first == "-m":
        sys.argv[:] = rest
        runpy.run_module(rest[0], run_name="__main__", alter_sys=True)
        return
    if first == "-c":
        first = folder / "script.py"
        first.write_text(rest.pop(0))
    sys.argv[:] = [str(first), *rest]
    runpy.run_path(str(first), run_name="__main__")
