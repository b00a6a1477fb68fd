"""The order of a run's questions, where Trainer's flags would lose some or mix them up."""

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from transformers import Trainer, TrainerCallback, TrainerControl, TrainerState, TrainingArguments


@contextmanager
def whole_and_in_order(trainer: Trainer) -> Iterator[None]:
    """Have the loaders that are made in this block give every question, in order.

    Trainer applies these flags of training to scoring too, where a row of predictions would then be another question's.
    """
    asked, args = trainer.args, copy.copy(trainer.args)
    args.dataloader_drop_last, args.dataloader_in_order, args.train_sampling_strategy = False, True, "sequential"
    trainer.args = args
    try:
        yield
    finally:
        trainer.args = asked


class EpochSeed(TrainerCallback):
    """Seeds a sampler's `generator` for each epoch, so that all ranks and a resumed run draw the same order."""

    def __init__(self) -> None:
        self.generator = torch.Generator()

    def on_epoch_begin(
        self, args: TrainingArguments, state: TrainerState, control: TrainerControl, **kwargs: Any
    ) -> None:
        self.generator.manual_seed((args.seed if args.data_seed is None else args.data_seed) + int(state.epoch or 0))
