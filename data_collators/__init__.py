"""From files to questions, from questions to cached features, and from features to batches."""

from focal_questions.loading import load_questions
from focal_questions.passages import fold_numbers
from focal_questions.question import Question
from focal_questions.soft_labels import with_soft_labels

from .collator import DataCollatorForFocal
from .features import featurize

__all__ = ["DataCollatorForFocal", "Question", "featurize", "fold_numbers", "load_questions", "with_soft_labels"]
