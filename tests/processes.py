"""Fresh processes, for what a test cannot show inside its own."""

import os
import re
import socket
import subprocess
import sys
from pathlib import Path

from tests.fake_hub import the_hub
from tests.forking import run_forked

ROOT = Path(__file__).parents[1]

WITHOUT_THE_PACKAGE = """
import sys
ours = ["modeling_focal", "data_collators", "focal_questions", "focal_reasoner", "focal_hub"]
sys.modules.update(dict.fromkeys([*ours, "peft"]))
"""


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def environment(changes=None):
    """The variables of a process that starts quickly, takes one thread, and knows no Hub but the stand-in."""
    env = os.environ | {"OMP_NUM_THREADS": "1"} | the_hub().variables | (changes or {})
    paths = filter(None, [env.get("PYTHONPATH"), str(ROOT / "tests" / "startup")])
    return env | {"PYTHONPATH": os.pathsep.join(paths)}


def python(*argv, cwd, env=None, check=True, forked=True):
    """Runs Python with no standard input, so that a prompt fails instead of waiting.

    Pass `forked=False` where the start or the exit matters, or PYTHONPATH does.
    """
    argv, options = list(map(str, argv)), {"cwd": cwd, "env": environment(env), "timeout": 400}
    if forked:
        done = run_forked(argv, **options)
    else:
        argv = [sys.executable, *argv]
        done = subprocess.run(argv, stdin=subprocess.DEVNULL, capture_output=True, text=True, **options)
    assert done.returncode == 0 or not check, done.stderr[-12000:]
    return done


def snippets(markdown):
    return re.findall(r"^```python\n(.*?)^```", markdown, flags=re.DOTALL | re.MULTILINE)
