"""From a label as users write it (a number, a letter or the option's text) to an index."""

import re
from collections.abc import Sequence
from string import ascii_lowercase
from typing import Any

from .reading_options import ReadingOptions

_NUMBER = re.compile(r"(-?\d{1,9})(?:\.0+)?")
_LETTER = re.compile(r"\(?([A-Za-z])[.)]?")


def read_label(value: Any, options: Sequence[str], reading: ReadingOptions) -> int | None:
    """The index of the right option, or None for the blanks and the -1 that mark a test set."""
    text = "" if value is None else str(value).strip()
    if not text or (text == "-1" and text not in options):
        return None
    meanings: dict[str, int] = {}
    if number := _NUMBER.fullmatch(text):
        meanings["index"] = int(number[1]) - reading.label_base
    if letter := _LETTER.fullmatch(text):
        meanings["letter"] = ascii_lowercase.index(letter[1].lower())
    # A file that can tell numbers from text has already said that this is no text.
    if (reading.label_format == "text" or not isinstance(value, int | float) or isinstance(value, bool)) and (
        matches := _matching_options(text, options)
    ):
        meanings["text"] = matches[0]
    if reading.label_format != "auto":
        meanings = {kind: index for kind, index in meanings.items() if kind == reading.label_format}

    valid = {kind: index for kind, index in meanings.items() if 0 <= index < len(options)}
    if len(set(valid.values())) > 1:
        either = " or ".join(f"{options[index]!r} (--label_format {kind})" for kind, index in valid.items())
        raise ValueError(f"the label {text!r} could mean {either}. Say which with that flag")
    if valid:
        return next(iter(valid.values()))
    if "index" in meanings:
        base = reading.label_base
        raise ValueError(
            f"label {text} is out of range for {len(options)} options. Labels count from {base}, so correct it, or "
            f"pass --label_base {1 - base} if the labels of this file count from {1 - base}"
        )
    raise ValueError(
        f"the label {text!r} names none of the {len(options)} options. Write a number from {reading.label_base}, "
        f"a letter from A to {ascii_lowercase[len(options) - 1].upper()} or an option's text"
    )


def _matching_options(text: str, options: Sequence[str]) -> list[int]:
    exact = [index for index, option in enumerate(options) if option == text]
    return exact or [index for index, option in enumerate(options) if option.casefold() == text.casefold()]
