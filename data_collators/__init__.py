"""From files to questions, from questions to cached features, and from features to batches."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from modeling_focal.processing.question import Question

    from .collator import DataCollatorForFocal
    from .features import featurize
    from .loading import load_questions
    from .passages import fold_numbers
    from .soft_labels import with_soft_labels

__all__ = ["DataCollatorForFocal", "Question", "featurize", "fold_numbers", "load_questions", "with_soft_labels"]

_MODULES = {
    "DataCollatorForFocal": ".collator",
    "Question": "modeling_focal.processing.question",
    "featurize": ".features",
    "fold_numbers": ".passages",
    "load_questions": ".loading",
    "with_soft_labels": ".soft_labels",
}


def __getattr__(name: str) -> Any:
    """Import a public name when it is first used, so that a command's help gets the reading flags without torch."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULES[name], __name__), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
