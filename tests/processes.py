"""Fresh processes, for what a test cannot show inside its own."""

import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]

WITHOUT_THE_PACKAGE = """
import sys
sys.modules.update(dict.fromkeys(["modeling_focal", "data_collators", "focal_reasoner", "focal_hub", "peft"]))
"""


def python(*argv, cwd, env=None, check=True):
    """Runs Python with no standard input, so that a prompt fails instead of waiting."""
    done = subprocess.run(
        [sys.executable, *map(str, argv)],
        cwd=cwd,
        env=os.environ | {"OMP_NUM_THREADS": "1"} | (env or {}),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=400,
    )
    assert done.returncode == 0 or not check, done.stderr[-12000:]
    return done


def snippets(markdown):
    return re.findall(r"^```python\n(.*?)^```", markdown, flags=re.DOTALL | re.MULTILINE)
