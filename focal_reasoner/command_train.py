"""`focal-reasoner train`: train, evaluate and predict."""

from collections.abc import Sequence

from .recipes import parse_settings
from .running import Run


def run(argv: Sequence[str]) -> None:
    Run(parse_settings(argv)).execute()
