"""Python imports this first in each process that a test starts.

Importing torch and transformers, and ending, would spend a third of the time on collecting garbage.
"""

import atexit
import gc
import sys

gc.set_threshold(200_000)
atexit.register(gc.freeze)
sys.dont_write_bytecode = False  # Or, where that is set, each process would compile our packages again.
