"""The whole grammar. Each of these modules adds its rules when it is imported."""

from functools import lru_cache
from typing import Any

from ..text.tagging import Words
from . import clauses, noun_phrases, positions, predicates, questions, words  # noqa: F401
from .engine import ENGLISH


@lru_cache(maxsize=1024)  # The questions on one passage share its tagged sentences.
def parse(symbol: str, sentence: Words) -> tuple[Any, ...]:
    """Give the cheapest readings of a whole sentence as one symbol of the grammar, or none."""
    return tuple(ENGLISH.parse(symbol, sentence))
