"""The same as `focal-reasoner train`, as a script for `accelerate launch`."""

import sys

from focal_reasoner.cli import main

if __name__ == "__main__":
    main(["train", *sys.argv[1:]])
