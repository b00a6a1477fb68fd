"""What only a whole file can tell of labels that are numbers: whether they are positions, and from where they count."""

import logging
import shlex

from .columns import ReadRow
from .labels import options_with_text
from .settings import ReadingOptions

logger = logging.getLogger(__name__)

_FROM_ZERO = ("label", "gold", "gold_label", "correct_option")  # Published sets count from 0 under these names.
_TOO_RARE = 0.05  # Under those, a file is refused where positions from 0 would miss 0 this seldom.
_ROWS_UNDER_OTHER_NAMES = 2  # Elsewhere, so few of JSON's numbers are taken on trust, and none that a person typed.
_ROWS_THAT_SHOW_TEXTS = 5


class Numbering:
    """Watches the labels that were read as positions, and refuses a file in which they may well mean something else.

    A few questions that follow the convention of published sets are taken at their word: their labels often miss 0, or
    match an option's text, by chance.
    """

    def __init__(self, reading: ReadingOptions) -> None:
        self.reading, self.is_base_known = reading, reading.label_base is not None
        self.seen: set[int] = set()  # The first few questions, since a repeated one is no further evidence.
        self.chance_of_no_zero, self.is_conventional, self.is_own_layout = 1.0, True, True
        self.could_be_texts, self.text_example = reading.label_format == "auto", ""
        self.numbers: set[int] = set()

    def note(self, read: ReadRow) -> None:
        """Take in a row's label."""
        label, question, column = read.label, read.question, read.label_column
        if not label.is_position:
            return
        self.is_base_known |= read.is_confirmed or read.first_column == "0" or label.index == 0
        if label.index is not None:
            self.numbers.add(label.index)
            name = hash((question.context, question.question, *question.options))
            if name not in self.seen and self.chance_of_no_zero >= _TOO_RARE:
                self.chance_of_no_zero *= 1 - 1 / len(question.options)
                self.seen.add(name)
            self.is_conventional &= column in _FROM_ZERO or (
                label.is_typed and len(self.seen) <= _ROWS_UNDER_OTHER_NAMES
            )
            self.is_conventional &= label.is_typed or read.first_column != "1"  # A 1 under "Option 1" and "Option 2".
        same = options_with_text(label.text, question.options)
        self.could_be_texts &= bool(same)
        self.is_own_layout &= column == "label" and label.index is not None
        if same and label.index not in same and not self.text_example:
            taken = "no label" if label.index is None else f"the option {question.options[label.index]!r}"
            self.text_example = f"as a position, {label.text} means {taken}"

    def check(self, source: str, *, warn: bool) -> None:
        """Raise an error that names the flag, or else warn of what was taken on trust."""
        doubts = [self._texts_or_positions(), self._true_or_first(), self._from_zero_or_one()]
        for message, is_refused in sorted(filter(None, doubts), key=lambda doubt: not doubt[1]):
            if is_refused:
                raise ValueError(f"{source}: {message}")
            if warn:
                logger.warning("%s: %s", source, message)

    def _texts_or_positions(self) -> tuple[str, bool] | None:
        if not (self.could_be_texts and self.text_example) or self.reading.label_base is not None:
            return None
        message = (
            f"the labels could be positions or texts: {self.text_example}, but it is also an option's text. If they "
            "are texts, pass --label_format text. If they are positions, pass --label_format index."
        )
        return message, not self.is_own_layout or len(self.seen) >= _ROWS_THAT_SHOW_TEXTS

    def _true_or_first(self) -> tuple[str, bool] | None:
        options = self.reading.options or []
        if self.reading.label_format != "auto" or self.reading.label_base or not self.numbers or not options:
            return None
        if [option.lower() for option in options[:2]] in (["true", "false"], ["yes", "no"]) and max(self.numbers) < 2:
            swapped = shlex.join([options[1], options[0], *options[2:]])
            return (
                f"as a position, the label 1 means {options[1]!r}. If it means {options[0]!r}, pass "
                f"--options {swapped}. If not, pass --label_format index."
            ), True
        if options[0].lower() in ("false", "no") or self.could_be_texts:
            return None
        return f"the labels are numbers, and 0 was taken as {options[0]!r}. If that is wrong, reorder --options.", False

    def _from_zero_or_one(self) -> tuple[str, bool] | None:
        if self.is_base_known or not self.numbers:
            return None
        if self.is_conventional and self.chance_of_no_zero >= _TOO_RARE:
            return "no label is 0, and labels count from 0. If these count from 1, pass --label_base 1.", False
        return (
            "no label is 0, so the file does not show where they count from. If 1 is the first option, pass "
            "--label_base 1. If it is the second, pass --label_base 0."
        ), True
