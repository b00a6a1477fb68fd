"""Between two logs, a training step reads no value back from the device."""

import pytest
import torch
from torch.overrides import TorchFunctionMode
from transformers import Trainer, TrainerCallback, TrainingArguments

from data_collators import DataCollatorForFocal
from focal_reasoner.training.trainer import ReasonerTrainer
from tests.samples import QUESTIONS, build

T = torch.Tensor
READS = {T.item, T.tolist, T.numpy, T.cpu, T.nonzero, T.__bool__, T.__int__, T.__float__, T.__index__}


class Reads(TorchFunctionMode, TrainerCallback):
    """Counts them within the second step, whose batches are collated by then."""

    count = 0

    def __torch_function__(self, func, types, args=(), kwargs=None):
        self.count += func in READS
        return func(*args, **kwargs or {})

    def on_step_begin(self, args, state, control, **kwargs):
        if state.global_step == 1:
            self.__enter__()

    def on_step_end(self, args, state, control, **kwargs):
        if state.global_step == 2:
            self.__exit__(None, None, None)


@pytest.mark.parametrize(
    ("trainer_class", "flags", "waits"),
    [(ReasonerTrainer, {}, False), (Trainer, {"logging_nan_inf_filter": False}, False), (Trainer, {}, True)],
)
def test_a_step_waits_only_for_a_stock_trainers_own_filter(bert, tmp_path, trainer_class, flags, waits):
    model, processor = build(bert, row_layout="packed")
    rows = [row | {"labels": q.label} for row, q in zip(processor.features(QUESTIONS), QUESTIONS, strict=True)]
    usual = {"use_cpu": True, "max_steps": 3, "save_strategy": "no", "gradient_accumulation_steps": 2}
    arguments = TrainingArguments(tmp_path, per_device_train_batch_size=2, **usual, **flags)
    collator, reads = DataCollatorForFocal(processor, with_sizes=True), Reads()
    trainer_class(model, arguments, train_dataset=rows * 4, data_collator=collator, callbacks=[reads]).train()
    assert bool(reads.count) == waits
