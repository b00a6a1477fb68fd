"""The Hugging Face Trainer, with more learning rates and logged parts of the loss."""

import math
import warnings
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, cast

import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader
from typing_extensions import override

from focal_questions.question import MAX_OPTIONS
from modeling_focal.checkpoints.stock_trainer import find_reasoner
from modeling_focal.checkpoints.trainer_compilation import compile_if_requested

from ..settings.arguments import SCORE_WATCHING_SCHEDULERS, RunArguments
from ..settings.defaults import default_flags, head_rate, train_defaults
from .loss_monitoring import LogsInTime, mean_loss
from .private_methods import CheckpointingTrainer, when_not_finite
from .sampling import whole_and_in_order

LOSS_PARTS = ("answer_loss", "regulariser_loss", "chain_loss", "mlm_loss")


class ReasonerTrainer(CheckpointingTrainer):
    """The Trainer of `focal-reasoner train`. It takes a stock Trainer's arguments, and these with the flags' defaults.

    Args:
        head_learning_rate: The head's learning rate, in place of the factor's.
        head_learning_rate_factor: The head learns at so many times the backbone's rate, up to 5e-4.
        chain_learning_rate: The chain layer's learning rate.
    """

    def __init__(
        self,
        *args: Any,
        head_learning_rate: float | None = None,
        head_learning_rate_factor: float = default_flags(train_defaults())["head_learning_rate_factor"],
        chain_learning_rate: float = RunArguments.chain_learning_rate,
        **kwargs: Any,
    ) -> None:
        super().__init__(*args, **kwargs)
        if head_learning_rate is None:
            head_learning_rate = head_rate(self.args.learning_rate, head_learning_rate_factor, train_defaults())
        self.head_learning_rate, self.chain_learning_rate = head_learning_rate, chain_learning_rate
        self._part_sums: dict[str, Any] = defaultdict(float)
        self._questions_summed: Any = 0
        self.add_callback(LogsInTime())
        self.args.logging_nan_inf_filter = False  # It would wait for the device in every batch, and hide the fault.
        if (ours := find_reasoner(self)) is not None:
            compile_if_requested(self, ours)
        # It is about changing a head's output in place, which nothing here does.
        warnings.filterwarnings("ignore", "FSDP2-wrapped module .* returned a view tensor")

    @override
    def create_optimizer(self, model: nn.Module | None = None) -> torch.optim.Optimizer:
        is_new = self.optimizer is None
        optimizer = super().create_optimizer(model)
        named = list(cast(nn.Module, self.model if model is None else model).named_parameters())
        for rate, belongs in ((self.head_learning_rate, _is_head), (self.chain_learning_rate, _is_chain_layer)):
            chosen = {id(parameter) for name, parameter in named if belongs(name.split("."))}
            for group in list(optimizer.param_groups) if is_new and rate is not None and chosen else []:
                moved = [parameter for parameter in group["params"] if id(parameter) in chosen]
                group["params"] = [parameter for parameter in group["params"] if id(parameter) not in chosen]
                optimizer.add_param_group({**group, "params": moved, "lr": rate})
        if self.is_fsdp_enabled:  # It cannot load an empty group. Other runs' checkpoints count on theirs.
            optimizer.param_groups[:] = [group for group in optimizer.param_groups if group["params"]]
        return optimizer

    @override
    def create_scheduler(self, *args: Any, **kwargs: Any) -> Any:
        if self.args.lr_scheduler_type in SCORE_WATCHING_SCHEDULERS:
            # They would take a rising accuracy for a run that gets worse.
            asked: Any = self.args.lr_scheduler_kwargs or {}
            self.args.lr_scheduler_kwargs = {"mode": "max" if self.args.greater_is_better else "min"} | asked
        return super().create_scheduler(*args, **kwargs)

    @override
    def get_eval_dataloader(self, *args: Any, **kwargs: Any) -> DataLoader:
        with whole_and_in_order(self):
            return super().get_eval_dataloader(*args, **kwargs)

    @override
    def get_test_dataloader(self, *args: Any, **kwargs: Any) -> DataLoader:
        with whole_and_in_order(self):
            return super().get_test_dataloader(*args, **kwargs)

    @override
    def get_batch_samples(self, epoch_iterator: Iterator[Any], *args: Any, **kwargs: Any) -> Any:
        return super().get_batch_samples(map(_with_labels_of_one_width, epoch_iterator), *args, **kwargs)

    @override
    def compute_loss(
        self,
        model: nn.Module,
        inputs: dict[str, Any],
        return_outputs: bool = False,
        num_items_in_batch: Tensor | int | None = None,
    ) -> Any:
        questions, entries_each = len(inputs["labels"]), inputs["labels"][0].numel()  # A soft label has several.
        loss, outputs = super().compute_loss(model, inputs, True, num_items_in_batch)
        if model.training:
            # Under nn.DataParallel, the count and each part come once for each replica.
            divisor: Any = questions / loss.numel()
            if num_items_in_batch is not None:
                divisor = torch.as_tensor(num_items_in_batch).max() / entries_each
            self._questions_summed += questions
            for part in LOSS_PARTS:
                if part in outputs:
                    self._part_sums[part] += outputs[part].detach().sum() * divisor
        return (loss, outputs) if return_outputs else loss

    @override
    def log(self, logs: dict[str, float], start_time: float | None = None) -> None:
        if "loss" in logs:
            if not math.isfinite(logs["loss"]):  # Each checkpoint comes after a log.
                step = self.state.global_step
                raise ValueError(f"The loss is {logs['loss']} by step {step}. {when_not_finite(self.args)}")
            for part, total in self._part_sums.items():
                mean = self.accelerator.reduce((total / self._questions_summed).reshape(1), "mean")
                logs[part] = mean.item()
            self._part_sums.clear()
            self._questions_summed = 0
        if "train_loss" in logs:  # Trainer's own is one rank's, and only since the run last resumed.
            logs["train_loss"] = mean_loss(self.state, "loss") or logs["train_loss"]
        super().log(logs, start_time)


def _with_labels_of_one_width(batch: Any) -> Any:
    """Pad soft labels alike in all batches. Trainer counts their entries, which would favour more options."""
    if (labels := batch.get("labels")) is not None and labels.dim() > 1:
        batch["labels"] = nn.functional.pad(labels, (0, MAX_OPTIONS - labels.shape[1]))
    return batch


def _is_head(path: list[str]) -> bool:
    return "head" in path or "encoder" not in path  # A head may have a part that is named encoder.


def _is_chain_layer(path: list[str]) -> bool:
    return "head" in path and "chains" in path
