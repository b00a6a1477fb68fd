"""From files to questions, from questions to cached features, and from features to batches."""

from modeling_focal.processing_question import Question

from .collator import DataCollatorForFocal
from .features import featurize
from .reading import load_questions

__all__ = ["DataCollatorForFocal", "Question", "featurize", "load_questions"]
