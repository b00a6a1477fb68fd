"""The sets of corrections that a graph version makes before and after the parser."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .clauses import reparse_short_clauses
from .cleaning import TEXT_REPAIRS
from .names import reattach_titles, retag_names, show_names_as_known
from .parse_corrections import (
    reattach_joined_objects,
    reattach_relative_clauses,
    reattach_stranded_subjects,
    widen_hyphenated,
)
from .token_corrections import join_hyphenated, mark_sentences
from .words import Word


@dataclass(frozen=True, kw_only=True)
class Repairs:
    """Corrections, each kind in the order in which they are made.

    Args:
        text: Patterns in the text that the parser is about to read, with their replacements.
        tokens: Functions that change a spaCy document in place, before it is tagged.
        tree: Functions that change the parsed words in place.
    """

    text: tuple[tuple[re.Pattern[str], str], ...]
    tokens: tuple[Callable[[Any], None], ...] = ()
    tree: tuple[Callable[[list[Word]], None], ...]


REPAIRS_1 = Repairs(
    text=tuple(TEXT_REPAIRS), tree=(reattach_stranded_subjects, reattach_relative_clauses, widen_hyphenated)
)
REPAIRS_2 = Repairs(
    text=REPAIRS_1.text,
    tree=(retag_names, reparse_short_clauses, reattach_titles, reattach_joined_objects, *REPAIRS_1.tree),
    tokens=(join_hyphenated, mark_sentences, show_names_as_known),
)
