"""What a question is."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

MIN_OPTIONS, MAX_OPTIONS = 2, 26
MAX_CHARACTERS = 50_000  # In the context, the question, or one option.
_ROUNDING = 0.025  # What two decimals can cost the sum of five probabilities.
_SURROGATE = re.compile(r"[\ud800-\udfff]")


def check_text(text: object, what: str) -> None:
    if not isinstance(text, str):
        raise ValueError(f"{what} must be text, and is a {type(text).__name__}")
    if len(text) > MAX_CHARACTERS:
        raise ValueError(f"{what} has {len(text):,} characters. Shorten it to {MAX_CHARACTERS:,} or fewer")
    if half := _SURROGATE.search(text):
        raise ValueError(f"{what} holds {half[0]!a}, half of a character that was cut in two. Remove it")


def as_probabilities(values: Sequence[Any], option_count: int) -> list[float]:
    """Check a soft label, and make up for the rounding of its numbers."""
    try:
        numbers = [float(value) for value in values]
    except (TypeError, ValueError):
        numbers = []
    if len(numbers) != option_count or min(numbers) < 0 or not abs((total := sum(numbers)) - 1) <= _ROUNDING:
        raise ValueError(
            f"the label is the list {list(values)!r:.60}. Give the one right answer, or a probability for each of the "
            f"{option_count} options, with a sum of 1"
        )
    return numbers if math.isclose(total, 1) else [number / total for number in numbers]


@dataclass(frozen=True, kw_only=True)
class Question:
    """A multiple-choice question. `label` counts from 0, and `columns` holds whatever else its row had.

    `soft_label` has a probability for each option. Training then learns that, and `label` serves only for scoring.
    """

    id: str | int = ""
    context: str
    question: str = ""
    options: Sequence[str]
    label: int | None = None
    soft_label: Sequence[float] | None = field(default=None, repr=False)
    columns: dict[str, Any] = field(default_factory=dict)
    dataset: str = field(default="custom", compare=False, repr=False)  # Its published set, for the model card.
    file_number: int = field(default=1, compare=False, repr=False)  # Which of several mixed files it is from.

    def __post_init__(self) -> None:
        if isinstance(self.options, str):
            raise ValueError("the options are one text. Give a list with one text per option")
        if not MIN_OPTIONS <= len(self.options) <= MAX_OPTIONS:
            raise ValueError(
                f"the option count is {len(self.options)}. Give a question {MIN_OPTIONS} to {MAX_OPTIONS} options"
            )
        check_text(self.context, "the context")
        check_text(self.question, "the question")
        for number, option in enumerate(self.options, start=1):
            check_text(option, f"option {number}")
        if self.label is not None and not 0 <= self.label < len(self.options):
            raise ValueError(f"label {self.label} is out of range for {len(self.options)} options. Labels count from 0")
        if self.soft_label is not None:
            object.__setattr__(self, "soft_label", as_probabilities(self.soft_label, len(self.options)))
