"""The sets of corrections that a graph version makes before and after the parser."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from .text_cleaning import TEXT_REPAIRS
from .text_reattaching import reattach_relative_clauses, reattach_stranded_subjects, widen_hyphenated
from .text_words import Word


@dataclass(frozen=True, kw_only=True)
class Repairs:
    """Corrections, each kind in the order in which they are made.

    Args:
        text: Patterns in the text that the parser is about to read, with their replacements.
        tree: Functions that change the parsed words in place.
    """

    text: tuple[tuple[re.Pattern[str], str], ...]
    tree: tuple[Callable[[list[Word]], None], ...]


REPAIRS_1 = Repairs(
    text=tuple(TEXT_REPAIRS), tree=(reattach_stranded_subjects, reattach_relative_clauses, widen_hyphenated)
)
