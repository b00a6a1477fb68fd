"""The Hugging Face Trainer, with more learning rates, logged parts of the loss, merged saves and exact resuming."""

import warnings
from collections import defaultdict
from pathlib import Path
from typing import Any, cast

import torch
from focal_hub.writing import reporting_a_full_disk
from peft import PeftModel
from torch import Tensor, nn
from transformers import EarlyStoppingCallback, PreTrainedModel, Trainer, TrainingArguments
from typing_extensions import override

from modeling_focal import FocalProcessor
from modeling_focal.checkpoints.adapter import load_adapter_weights
from modeling_focal.checkpoints.weights import ADAPTER_FOLDER, is_adapter

from .lora import save_merged
from .losses import LogsInTime, mean_loss

LOSS_PARTS = ("answer_loss", "regulariser_loss", "chain_loss", "mlm_loss")
HOW_TO_GO_ON = "run the same command again, without --overwrite_output_dir, to go on from the last whole checkpoint"


def set_total_batch_size(args: TrainingArguments, total: int) -> None:
    """Make each optimiser step see `total` questions. The device's batch size is a ceiling."""
    devices = args.world_size * max(args.n_gpu, 1)
    if total < 1 or total % devices:
        raise ValueError(f"--total_batch_size {total} does not divide among {devices} devices. Use a multiple of that.")
    share = total // devices
    args.per_device_train_batch_size = max(n for n in range(1, args.per_device_train_batch_size + 1) if share % n == 0)
    args.gradient_accumulation_steps = share // args.per_device_train_batch_size


class ReasonerTrainer(Trainer):
    processing_class: FocalProcessor

    def __init__(
        self,
        *args: Any,
        head_learning_rate: float | None = None,
        chain_learning_rate: float | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(*args, **kwargs)
        self.head_learning_rate, self.chain_learning_rate = head_learning_rate, chain_learning_rate
        self._part_sums: dict[str, Any] = defaultdict(float)
        self._questions_summed: Any = 0
        self.add_callback(LogsInTime())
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
    def save_model(self, output_dir: str | None = None, _internal_call: bool = False) -> None:
        """Save the whole model. Under FSDP with a sharded state, Accelerate's default, Trainer would save nothing."""
        if self.is_fsdp_enabled:
            self._save(output_dir, self.accelerator.get_state_dict(self.model))
        else:
            super().save_model(output_dir, _internal_call)

    @override
    def _save(self, output_dir: str | None = None, state_dict: dict[str, Tensor] | None = None) -> None:
        if not self.args.should_save and self.is_fsdp_enabled:  # The gathered weights are on the first rank alone.
            return
        weights = state_dict.values() if state_dict else cast(nn.Module, self.model).parameters()
        if not all(weight.isfinite().all() for weight in weights):
            step = self.state.global_step
            raise ValueError(f"Some weights are not finite after step {step}. {_when_not_finite(self.args)}")
        if isinstance(self.model, PreTrainedModel):
            super()._save(output_dir, state_dict)
        elif self.args.should_save:
            self._save_weights(Path(output_dir or self.args.output_dir or "."), state_dict)

    def _save_weights(self, folder: Path, state_dict: dict[str, Tensor] | None) -> None:
        """Save a model in a wrapper as an ordinary checkpoint."""
        save_merged(self.model, self.processing_class, folder, state_dict)

    @override
    def _save_checkpoint(self, *args: Any, **kwargs: Any) -> None:
        with reporting_a_full_disk(
            Path(self.args.output_dir or ".", f"checkpoint-{self.state.global_step}"), HOW_TO_GO_ON
        ):
            super()._save_checkpoint(*args, **kwargs)

    @override
    def _save_rng_state(self, output_dir: str) -> None:
        super()._save_rng_state(output_dir)
        self.accelerator.wait_for_everyone()  # So that trainer_state.json is the last file of all ranks.

    @override
    def _issue_warnings_after_load(self, load_result: Any) -> None:
        if unfit := [*load_result.missing_keys, *load_result.unexpected_keys]:
            raise ValueError(f"The checkpoint and this run's model differ in {unfit[0]}. Resume with its own flags.")

    @override
    def _run_epoch(self, *args: Any, **kwargs: Any) -> None:
        """Skip training if the run has already stopped or is at its last step, where Trainer would take more."""
        stoppers = [each for each in self.callback_handler.callbacks if isinstance(each, EarlyStoppingCallback)]
        has_stopped = any(0 < each.early_stopping_patience_counter >= each.early_stopping_patience for each in stoppers)
        if has_stopped or self.state.global_step >= self.state.max_steps:
            self.control.should_training_stop = True
        else:
            super()._run_epoch(*args, **kwargs)

    @override
    def _evaluate(self, *args: Any, **kwargs: Any) -> dict[str, float]:
        with torch.random.fork_rng(devices=[]):  # Its loader draws a seed, which a resumed run may not draw again.
            return super()._evaluate(*args, **kwargs)

    @override
    def _load_from_checkpoint(self, resume_from_checkpoint: str, model: nn.Module | None = None) -> None:
        adapter = Path(resume_from_checkpoint, ADAPTER_FOLDER)
        if is_adapter(adapter) != isinstance(self.model, PeftModel):
            raise ValueError(f"{resume_from_checkpoint} is from a run with another --use_lora. Resume with its flags.")
        if is_adapter(adapter) and not self.is_fsdp_enabled:
            load_adapter_weights(self.model, adapter)
        else:
            super()._load_from_checkpoint(resume_from_checkpoint, model)

    @override
    def _load_best_model(self) -> None:
        if not isinstance(self.model, PreTrainedModel) and self.state.best_model_checkpoint:
            self._load_from_checkpoint(self.state.best_model_checkpoint)
        else:
            super()._load_best_model()

    @override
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
            if not loss.isfinite().all():
                step = self.state.global_step + 1
                raise ValueError(f"The loss is {loss.sum().item()} at step {step}. {_when_not_finite(self.args)}")
            # Under nn.DataParallel, the count and each part come once for each replica.
            divisor = (
                questions / loss.numel() if num_items_in_batch is None else torch.as_tensor(num_items_in_batch).max()
            )
            self._questions_summed += questions
            for part in LOSS_PARTS:
                if part in outputs:
                    self._part_sums[part] += outputs[part].detach().sum() * divisor
        return (loss, outputs) if return_outputs else loss

    @override
    def log(self, logs: dict[str, float], start_time: float | None = None) -> None:
        if "loss" in logs:
            for part, total in self._part_sums.items():
                mean = self.accelerator.reduce((total / self._questions_summed).reshape(1), "mean")
                logs[part] = mean.item()
            self._part_sums.clear()
            self._questions_summed = 0
        if "train_loss" in logs:  # Trainer's own is one rank's, and only since the run last resumed.
            logs["train_loss"] = mean_loss(self.state, "loss") or logs["train_loss"]
        super().log(logs, start_time)


def _when_not_finite(args: TrainingArguments) -> str:
    too_large = "This model's values may be too large for --fp16. Use --bf16, or drop the flag."
    return f"Earlier checkpoints are kept. {too_large if args.fp16 else 'Lower the learning rate.'}"


def _is_head(path: list[str]) -> bool:
    return "head" in path or "encoder" not in path  # A head may have a part that is named encoder.


def _is_chain_layer(path: list[str]) -> bool:
    return "head" in path and "chains" in path
