"""What a run's logged losses say of it, whatever `logging_steps` and the number of processes are."""

import logging
import math
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from transformers import TrainerCallback, TrainerControl, TrainerState, TrainingArguments

from focal_questions.question import Question

from ..compare.baselines import trivial_baselines

logger = logging.getLogger(__name__)

_AS_BAD = 0.97  # A loss above this share of that of guessing is no better.
_REMEDY = "Try more questions or steps, another learning rate or seed, or a language model such as google/flan-t5-base."


class LogsInTime(TrainerCallback):
    """Logs before each checkpoint and at the end, so that every step's loss is in a log that survives a kill."""

    def on_step_end(self, args: TrainingArguments, state: TrainerState, control: TrainerControl, **kwargs: Any) -> None:
        is_due = control.should_save or control.should_evaluate or control.should_training_stop
        control.should_log |= is_due or state.global_step == _last_tenth(state.max_steps)

    on_epoch_end = on_step_end


def _last_tenth(steps: int) -> int:
    return int(0.9 * steps)


def mean_loss(state: TrainerState, name: str, *, after: int = 0) -> float | None:
    """Average a logged loss over the steps after one. Each entry of the log is the mean since the entry before."""
    logged = {entry["step"]: entry[name] for entry in state.log_history if name in entry}
    spans = [
        (logged[end], end - max(start, after)) for start, end in zip([0, *logged], logged, strict=False) if end > after
    ]
    return fmean(*zip(*spans, strict=True)) if spans else None


def ended_at_guessing(state: TrainerState, option_counts: Sequence[int], least: float = 0) -> bool:
    """Say whether the answer loss of the last tenth of training is that of guessing among so many options.

    `least` is the loss of a perfect model.
    """
    loss = _final_loss(state)
    return loss is not None and loss - least > _AS_BAD * (_loss_of_guessing(option_counts) - least)


def least_loss(questions: Sequence[Question]) -> float:
    """Give the answer loss that no model gets under: the mean entropy of the soft labels, or 0 without those."""
    return fmean(-sum(share * math.log(share) for share in q.soft_label or () if share) for q in questions)


def beats_guessing(loss: float, accuracy: float, option_counts: Sequence[int]) -> bool:
    """Say whether scores on held-out questions are clearly better than guessing, in accuracy by three standard errors.

    The last tenth of a short run has few questions, and dropout, so its loss can hide what was learned.
    """
    chances = [1 / count for count in option_counts]
    error = math.sqrt(sum(chance * (1 - chance) for chance in chances)) / len(chances)
    return loss < _AS_BAD * _loss_of_guessing(option_counts) and accuracy > fmean(chances) + 3 * error


def warn_of_guessing(state: TrainerState, option_counts: Sequence[int]) -> None:
    """Warn that training has ended at the loss of guessing."""
    message = "Training ended at an answer loss of %.3f, and guessing gives %.3f. %s %s"
    finding = "The model has learned next to nothing."
    logger.warning(message, _final_loss(state), _loss_of_guessing(option_counts), finding, _REMEDY)


def _final_loss(state: TrainerState) -> float | None:
    return mean_loss(state, "answer_loss", after=_last_tenth(state.global_step))


def _loss_of_guessing(option_counts: Sequence[int]) -> float:
    return fmean(map(math.log, option_counts))


def warn_of_a_trivial_score(accuracy: float, questions: Sequence[Question]) -> None:
    """Warn if a rule that does no reasoning scores as well on these questions."""
    name, best = max(trivial_baselines(questions).items(), key=lambda item: item[1])
    if accuracy <= best + 1e-9:
        message = "The validation accuracy of %.1f%% is no better than guessing by %s, which gives %.1f%%. %s"
        logger.warning(message, 100 * accuracy, name.replace("_", " "), 100 * best, _REMEDY)
