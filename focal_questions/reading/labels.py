"""From a label as users write it (a number, a letter or the option's text) to an index."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_lowercase
from typing import Any

from ..answer_keys import as_option_scores, right_option
from ..option_letters import without_letters
from ..options import Choices, as_text, parse_list_cell
from ..question import as_probabilities
from .answer_key_columns import listed_items, one_hot
from .class_labels import ClassCode
from .settings import ReadingOptions

_NUMBER = re.compile(r"([-+]?[0-9]{1,9})(?:[.,]0{1,2})?(?:[eE]\+00?)?")
_LETTER = re.compile(r"\(?([A-Za-z])[.)]?")
# FOLIO's own splits differ in the last.
_SYNONYMS = ({"true", "yes", "t", "y"}, {"false", "no", "f", "n"}, {"unknown", "uncertain"})


@dataclass(frozen=True)
class Label:
    index: int | None  # None for the blanks and the -1 that mark a test set.
    text: str = ""
    is_position: bool = False  # It is a number, and was read as one.
    is_typed: bool = False  # The file tells numbers from text, and has this as a number.
    soft: list[float] | None = None  # A probability for each option. `index` is then the first of the most probable.


class LabelReader:
    """Reads the labels of one file, and remembers enough to tell when they are not all of one kind."""

    def __init__(self, reading: ReadingOptions) -> None:
        self.base, self.format, self.are_given = reading.label_base or 0, reading.label_format, bool(reading.options)
        self.examples: dict[str, str] = {}  # By kind, a number that could only be of that kind.

    def read(self, value: Any, choices: Choices, options: Sequence[str]) -> Label:
        """Find the option that a label names."""
        # Names such as "neutral" may name no option. Then the code is a position.
        if isinstance(value, ClassCode) and any(self.meanings(name, choices, options) for name in value.names):
            value = value.names[value]
        if value not in options and (flags := one_hot(value, len(options))):
            return Label(right_option(flags))
        if isinstance(items := value if value in options else _as_list(value, options), list):
            if len(items) > 1:
                soft = as_probabilities(items, len(options))
                return Label(soft.index(max(soft)), soft=soft)
            value = items[0] if items else None
        text, is_typed = as_text(value, "the label"), isinstance(value, int | float)
        if not text or (text in ("-1", "-1.0") and not (text in options and (self.format == "text" or value == text))):
            return Label(None, text, is_position=text in options, is_typed=is_typed)
        meanings = self.meanings(value, choices, options)
        if len(indices := {index for found in meanings.values() for index in found}) != 1:
            raise ValueError(self._refusal(text, meanings, options))
        index = indices.pop()
        if _NUMBER.fullmatch(text) and len(meanings) == 1:
            self.examples.setdefault(next(iter(meanings)), text)
            if self.examples.keys() >= {"index", "text"}:
                raise ValueError(
                    f"the file's label {self.examples['index']} can only be an option's number, and its label "
                    f"{self.examples['text']} only an option's text. Say which the labels are with --label_format, "
                    "and check --label_base"
                )
        return Label(index, text, is_position="index" in meanings, is_typed=is_typed)

    def meanings(self, value: Any, choices: Choices, options: Sequence[str]) -> dict[str, list[int]]:
        """List by kind of label the options that this one names."""
        text = as_text(value, "the label")
        found: dict[str, list[int]] = {}
        if text in choices.names:  # The file's own names for its options may be digits, or letters in any order.
            found["letter"] = [choices.names.index(text)]
        elif letter := _LETTER.fullmatch(text):
            names = [name.lower() for name in choices.names]
            found["letter"] = [(names if letter[1].lower() in names else ascii_lowercase).index(letter[1].lower())]
        number = _NUMBER.fullmatch(repr(float(value)) if isinstance(value, float) else text)
        if number and (text not in choices.names or self.format == "index"):
            found["index"] = [int(number[1]) - self.base]
        # A file that can tell numbers from text has already said that this is no text.
        if self.format == "text" or not isinstance(value, int | float) or isinstance(value, bool):
            alike = next((words for words in _SYNONYMS if text.lower() in words and self.are_given), set())
            spellings = (options, choices.written, without_letters(choices.written) or [])
            found["text"] = next(filter(None, (options_with_text(text, each) for each in spellings)), [])
            found["text"] = found["text"] or [n for n, option in enumerate(options) if option.lower() in alike]
        return {
            kind: indices
            for kind, indices in found.items()
            if self.format in ("auto", kind) and indices and 0 <= indices[0] < len(options)
        }

    def _refusal(self, text: str, meanings: dict[str, list[int]], options: Sequence[str]) -> str:
        if len(meanings) > 1:
            either = " or ".join(f"{options[found[0]]!r} (--label_format {kind})" for kind, found in meanings.items())
            return f"the label {text!r} could mean {either}. Say which with that flag"
        if meanings:
            return f"the label {text!r:.80} is the text of more than one option. Write its letter, or change an option"
        if self.format == "auto" and options_with_text(text, options):
            return f"label {text} is no option's position, but is one's text. If all are, pass --label_format text"
        if _NUMBER.fullmatch(text) and self.format in ("auto", "index"):
            return (
                f"label {text} is out of range for {len(options)} options. Labels count from {self.base}, so correct "
                f"it, or pass --label_base {1 - self.base} if the labels of this file count from {1 - self.base}"
            )
        return (
            f"the label {text!r:.80} names none of the {len(options)} options. Write a number from {self.base}, a "
            f"letter from A to {ascii_lowercase[len(options) - 1].upper()} or an option's text, and check "
            f"{'--options, ' * self.are_given}--label_column and --label_format"
        )


def _as_list(value: Any, options: Sequence[str]) -> Any:
    """Read a label that is a list. Numbers may also be written as NumPy prints them, or with no brackets."""
    if isinstance(written := parse_list_cell(value), str) and not options_with_text(written.strip(), options):
        items = listed_items(written)
        if isinstance(items, list) and len(items) == len(options) and as_option_scores(items) and "." in written:
            return items
    return written


def options_with_text(text: str, options: Sequence[str]) -> list[int]:
    """Find the options with this text: exactly or, failing that, in any case or as the same whole number."""
    forms: Any = (str, str.casefold, lambda each: int(number[1]) if (number := _NUMBER.fullmatch(each)) else each)
    found = ([index for index, option in enumerate(options) if form(option) == form(text)] for form in forms)
    return next(filter(None, found), [])
