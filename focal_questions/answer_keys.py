"""Options that carry their own answer key, as a flag or a score on each."""

import re
from collections.abc import Sequence
from typing import Any

KEY_FIELDS = ("iscorrect", "correct", "isright", "right", "isanswer", "score", "scores", "fraction", "labels")
_TEXT_NAMES = ("text", "option", "choice", "answer", "optiontext", "choicetext", "answertext", "content", "choices")
_WORDS = dict.fromkeys(("true", "t", "yes", "y", "x", "\u2713", "correct"), 1.0)
_WORDS |= dict.fromkeys(("false", "f", "no", "n", "", "none", "incorrect", "wrong"), 0.0)
_NUMBER = re.compile(r"-?\d+\.?\d*(?:e[-+]?\d+)?")


def as_option_scores(values: Sequence[Any]) -> list[float] | None:
    """Give a number for each flag or score, or None if some value is neither."""
    words = [str(value).strip().lower() for value in values]
    if not all(word in _WORDS or _NUMBER.fullmatch(word) for word in words):
        return None
    return [_WORDS[word] if word in _WORDS else float(word) for word in words]


def as_flags(values: Sequence[Any]) -> list[float] | None:
    """Give 1 or 0 for each flag, or None if some value is no flag."""
    return marks if (marks := as_option_scores(values)) and set(marks) <= {0, 1} else None


def right_option(marks: Sequence[float]) -> int | None:
    """Find the option with the best mark. There is none where no mark is above 0, as in a test set."""
    best = [number for number, mark in enumerate(marks) if 0 < mark == max(marks)]
    if len(best) > 1:
        raise ValueError(
            f"options {best[0] + 1} and {best[1] + 1} are both marked right. A question has one right answer"
        )
    return best[0] if best else None


def text_and_key_fields(names: Sequence[str]) -> tuple[str | None, str | None]:
    """Find which of an option's fields hold its text and its mark, in any spelling: `is_correct` or `isCorrect`."""
    plain = {re.sub(r"[\W_]", "", name.lower()): name for name in names}
    text, mark = (next((plain[name] for name in usual if name in plain), None) for usual in (_TEXT_NAMES, KEY_FIELDS))
    return text, mark
