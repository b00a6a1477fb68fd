"""From a label as users write it (a number, a letter or the option's text) to an index."""

import logging
import re
from collections.abc import Sequence
from string import ascii_lowercase
from typing import Any

from modeling_focal.processing_choices import Choices, as_text, unwritten

from .options import ReadingOptions

logger = logging.getLogger(__name__)

_NUMBER = re.compile(r"([-+]?[0-9]{1,9})(?:[.,]0{1,2})?(?:[eE]\+00?)?")
_LETTER = re.compile(r"\(?([A-Za-z])[.)]?")
_SYNONYMS = ({"true", "yes"}, {"false", "no"}, {"unknown", "uncertain"})  # FOLIO's own splits differ in the last.


class LabelReader:
    """Reads the labels of one file, and remembers enough to tell when they are not all of one kind."""

    def __init__(self, reading: ReadingOptions) -> None:
        self.base, self.format = reading.label_base, reading.label_format
        self.numbers: set[int] = set()  # The labels that were read as an option's number.
        self.examples: dict[str, str] = {}  # By kind, a number that could only be of that kind.
        self.are_given, self.doubt, self.could_be_texts = bool(reading.options), "", self.format == "auto"

    def read(self, value: Any, choices: Choices, options: Sequence[str]) -> int | None:
        """Give the index of the right option, or None for the blanks and the -1 that mark a test set."""
        if isinstance(items := value if value in options else unwritten(value), list):
            if len(items) > 1:
                raise ValueError(f"the label is the list {items!r:.60}. A question has one right answer, so keep one")
            value = items[0] if items else None
        text = as_text(value, "the label")
        if not text or (text in ("-1", "-1.0") and not (text in options and (self.format == "text" or value == text))):
            return self._noting(text, options, None) if text else None
        meanings = self.meanings(value, choices, options)
        if len(indices := {index for found in meanings.values() for index in found}) != 1:
            raise ValueError(self._refusal(text, meanings, options))
        index = indices.pop()
        if "index" in meanings:
            self.numbers.add(index + self.base)
        if _NUMBER.fullmatch(text) and len(meanings) == 1:
            self.examples.setdefault(next(iter(meanings)), text)
            if self.examples.keys() >= {"index", "text"}:
                raise ValueError(
                    f"the file's label {self.examples['index']} can only be an option's number, and its label "
                    f"{self.examples['text']} only an option's text. Say which the labels are with --label_format, "
                    "and check --label_base"
                )
        return self._noting(text, options, index) if "index" in meanings else index

    def _noting(self, text: str, options: Sequence[str], index: int | None) -> int | None:
        """Remember a number that was read as `index`, if it may have meant something else."""
        taken = "no label" if index is None else f"a position, which is the option {options[index]!r}"
        self.could_be_texts &= bool(same := _matching(text, options)) or self.are_given
        if not self.doubt and (index not in same if same else index is not None):
            remedy = "If they are texts, pass --label_format text" if same else "If not, reorder --options"
            self.doubt = f"the labels could be positions or texts, and {text} was taken as {taken}. {remedy}."
        return index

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
            found["text"] = _matching(text, options) or _matching(text, choices.written)
            found["text"] = found["text"] or [n for n, option in enumerate(options) if option.lower() in alike]
        return {
            kind: indices
            for kind, indices in found.items()
            if self.format in ("auto", kind) and indices and 0 <= indices[0] < len(options)
        }

    def warn(self, source: str) -> None:
        if self.doubt and self.could_be_texts:
            logger.warning("%s: %s If they are positions, --label_format index says so.", source, self.doubt)
        if self.numbers and min(self.numbers) > 0 == self.base:
            logger.warning(
                "%s: no label is 0, and labels count from 0. If these count from 1, pass --label_base 1.", source
            )

    def _refusal(self, text: str, meanings: dict[str, list[int]], options: Sequence[str]) -> str:
        if len(meanings) > 1:
            either = " or ".join(f"{options[found[0]]!r} (--label_format {kind})" for kind, found in meanings.items())
            return f"the label {text!r} could mean {either}. Say which with that flag"
        if meanings:
            return f"the label {text!r:.80} is the text of more than one option. Write its letter, or change an option"
        if self.format == "auto" and _matching(text, options):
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


def _matching(text: str, options: Sequence[str]) -> list[int]:
    """Find the options with this text: exactly or, failing that, in any case or as the same whole number."""
    forms: Any = (str, str.casefold, lambda each: int(number[1]) if (number := _NUMBER.fullmatch(each)) else each)
    found = ([index for index, option in enumerate(options) if form(option) == form(text)] for form in forms)
    return next(filter(None, found), [])
