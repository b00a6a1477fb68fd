"""What a question is."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

MIN_OPTIONS, MAX_OPTIONS = 2, 26


@dataclass(frozen=True, kw_only=True)
class Question:
    """A multiple-choice question. `label` counts from 0, and `columns` holds whatever else its row had."""

    id: str | int = ""
    context: str
    question: str = ""
    options: Sequence[str]
    label: int | None = None
    columns: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if isinstance(self.options, str):
            raise ValueError("the options are one text. Give a list with one text per option")
        if not all(isinstance(text, str) for text in (self.context, self.question, *self.options)):
            raise ValueError("the context, the question and every option must be text")
        if not MIN_OPTIONS <= len(self.options) <= MAX_OPTIONS:
            raise ValueError(
                f"the option count is {len(self.options)}. Give a question {MIN_OPTIONS} to {MAX_OPTIONS} options"
            )
        if self.label is not None and not 0 <= self.label < len(self.options):
            raise ValueError(f"label {self.label} is out of range for {len(self.options)} options. Labels count from 0")
