"""The default dataset: generated logic puzzles."""

from .generator import generate_splits

__all__ = ["generate_splits"]
