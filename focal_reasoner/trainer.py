"""The Hugging Face Trainer, with a learning rate for the head, the loss's parts in its logs, and merged LoRA saves."""

from collections import defaultdict
from pathlib import Path
from typing import Any, cast

import torch
from peft import PeftModel
from torch import Tensor, nn
from transformers import Trainer, TrainingArguments

from modeling_focal import FocalProcessor
from modeling_focal.modeling_adapter import ADAPTER_FOLDER, is_adapter, load_adapter_weights

from .lora import save_merged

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

    def _save(self, output_dir: str | None = None, state_dict: dict[str, Tensor] | None = None) -> None:
        if not isinstance(self.model, PeftModel):
            super()._save(output_dir, state_dict)
        elif self.args.should_save:
            folder = Path(output_dir or self.args.output_dir or ".")
            save_merged(self.model, cast(FocalProcessor, self.processing_class), folder, state_dict)

    def _load_from_checkpoint(self, resume_from_checkpoint: str, model: nn.Module | None = None) -> None:
        adapter = Path(resume_from_checkpoint, ADAPTER_FOLDER)
        if is_adapter(adapter) != isinstance(self.model, PeftModel):
            raise ValueError(f"{resume_from_checkpoint} is from a run with another --use_lora. Resume with its flags.")
        if is_adapter(adapter) and not self.is_fsdp_enabled:
            load_adapter_weights(self.model, adapter)
        else:
            super()._load_from_checkpoint(resume_from_checkpoint, model)

    def _load_best_model(self) -> None:
        if isinstance(self.model, PeftModel) and self.state.best_model_checkpoint:
            self._load_from_checkpoint(self.state.best_model_checkpoint)
        else:
            super()._load_best_model()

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
