"""The Hugging Face Trainer, with a learning rate for the head and the parts of the loss in its logs."""

from collections import defaultdict
from typing import Any, cast

import torch
from torch import Tensor, nn
from transformers import Trainer, TrainingArguments

LOSS_PARTS = ("answer_loss", "regulariser_loss")


def set_total_batch_size(args: TrainingArguments, total: int) -> None:
    """Make each optimiser step see `total` questions. The device's batch size is a ceiling."""
    devices = args.world_size * max(args.n_gpu, 1)
    if total < 1 or total % devices:
        raise ValueError(f"--total_batch_size {total} does not divide among {devices} devices. Use a multiple of that.")
    share = total // devices
    args.per_device_train_batch_size = max(n for n in range(1, args.per_device_train_batch_size + 1) if share % n == 0)
    args.gradient_accumulation_steps = share // args.per_device_train_batch_size


class ReasonerTrainer(Trainer):
    def __init__(self, *args: Any, head_learning_rate: float | None = None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.head_learning_rate = head_learning_rate
        self._part_sums: dict[str, Any] = defaultdict(float)
        self._questions_summed: Any = 0

    def create_optimizer(self, model: nn.Module | None = None) -> torch.optim.Optimizer:
        is_new = self.optimizer is None
        optimizer = super().create_optimizer(model)
        if is_new and self.head_learning_rate is not None:
            named = cast(nn.Module, self.model if model is None else model).named_parameters()
            head = {id(parameter) for name, parameter in named if "encoder" not in name.split(".")}
            for group in list(optimizer.param_groups):
                moved = [parameter for parameter in group["params"] if id(parameter) in head]
                group["params"] = [parameter for parameter in group["params"] if id(parameter) not in head]
                optimizer.add_param_group({**group, "params": moved, "lr": self.head_learning_rate})
        return optimizer

    def compute_loss(
        self,
        model: nn.Module,
        inputs: dict[str, Any],
        return_outputs: bool = False,
        num_items_in_batch: Tensor | int | None = None,
    ) -> Any:
        questions = len(inputs["labels"])
        loss, outputs = super().compute_loss(model, inputs, True, num_items_in_batch)
        if model.training:
            divisor = questions if num_items_in_batch is None else num_items_in_batch
            self._questions_summed += questions
            for part in LOSS_PARTS:
                if part in outputs:
                    self._part_sums[part] += outputs[part].detach().sum() * divisor
        return (loss, outputs) if return_outputs else loss

    def log(self, logs: dict[str, float], start_time: float | None = None) -> None:
        if "loss" in logs:
            for part, total in self._part_sums.items():
                mean = self.accelerator.reduce((total / self._questions_summed).reshape(1), "mean")
                logs[part] = mean.item()
            self._part_sums.clear()
            self._questions_summed = 0
        super().log(logs, start_time)
