"""`--save_minutes`: checkpoints by the clock, so that a stop costs as little on a slow machine as on a fast one."""

from time import monotonic
from typing import Any

from accelerate.utils import broadcast_object_list
from transformers import TrainerCallback, TrainerControl, TrainerState, TrainingArguments


class TimedSaving(TrainerCallback):
    """Asks for a checkpoint after the first step that ends `minutes` or more after the last checkpoint."""

    def __init__(self, minutes: float) -> None:
        self.seconds, self.last_saved = 60 * minutes, monotonic()

    def on_save(self, args: TrainingArguments, state: TrainerState, control: TrainerControl, **kwargs: Any) -> None:
        self.last_saved = monotonic()

    on_train_begin = on_save

    def on_step_end(self, args: TrainingArguments, state: TrainerState, control: TrainerControl, **kwargs: Any) -> None:
        # All ranks have to save at the same step, so the first rank's clock decides.
        (is_due,) = broadcast_object_list([monotonic() - self.last_saved >= self.seconds])
        control.should_save |= is_due
