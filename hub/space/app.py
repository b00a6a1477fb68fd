"""The Space's entry point. The variable MODEL, in the Space's settings, names the model."""

import os

from focal_reasoner.cli import main

if not os.environ.get("MODEL"):
    raise SystemExit("Set the variable MODEL, in the Space's settings, to the Hub id of a trained model.")
main(["demo", os.environ["MODEL"], "--host", os.environ.get("GRADIO_SERVER_NAME", "127.0.0.1")])
