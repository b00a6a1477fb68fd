"""Every use of Trainer's private methods, for which it has no public hook. Checked against transformers 5.27.1.

They give merged saves, whole checkpoints and exact resuming. A test fails by name when Trainer drops or changes one.
"""

from pathlib import Path
from typing import Any, cast

import torch
from focal_hub.atomic_writes import reporting_a_full_disk
from peft import PeftModel
from torch import Tensor, nn
from transformers import EarlyStoppingCallback, PreTrainedModel, Trainer, TrainingArguments
from transformers.trainer_pt_utils import LengthGroupedSampler
from typing_extensions import override

from modeling_focal import FocalProcessor
from modeling_focal.base.strict_loading import ADAPTER_FOLDER, is_adapter
from modeling_focal.checkpoints.adapter import load_adapter_weights

from .lora import save_merged
from .sampling import EpochSeed

HOW_TO_GO_ON = "run the same command again, without --overwrite_output_dir, to go on from the last whole checkpoint"


class CheckpointingTrainer(Trainer):
    """A subclass whose model has another wrapper than PEFT's overrides `save_wrapped` and `load_wrapped`."""

    processing_class: FocalProcessor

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
            raise ValueError(f"Some weights are not finite after step {step}. {when_not_finite(self.args)}")
        if isinstance(self.model, PreTrainedModel):
            super()._save(output_dir, state_dict)
        elif self.args.should_save:
            self.save_wrapped(Path(output_dir or self.args.output_dir or "."), state_dict)

    def save_wrapped(self, folder: Path, state_dict: dict[str, Tensor] | None) -> None:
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
        if has_ended(self):
            self.control.should_training_stop = True
        else:
            super()._run_epoch(*args, **kwargs)

    @override
    def _get_train_sampler(self, *args: Any, **kwargs: Any) -> Any:
        sampler = super()._get_train_sampler(*args, **kwargs)
        if isinstance(sampler, LengthGroupedSampler):  # It would draw from the global generator, as dropout does.
            self.pop_callback(EpochSeed)
            self.add_callback(seeding := EpochSeed())
            sampler.generator = seeding.generator
        return sampler

    @override
    def _evaluate(self, *args: Any, **kwargs: Any) -> dict[str, float]:
        with torch.random.fork_rng(devices=[]):  # Its loader draws a seed, which a resumed run may not draw again.
            return super()._evaluate(*args, **kwargs)

    @override
    def _load_from_checkpoint(self, resume_from_checkpoint: str, model: nn.Module | None = None) -> None:
        if not self.load_wrapped(Path(resume_from_checkpoint)):
            super()._load_from_checkpoint(resume_from_checkpoint, model)

    def load_wrapped(self, folder: Path) -> bool:
        """Load a checkpoint into a model in a wrapper. Give False to leave the loading to Trainer."""
        adapter = folder / ADAPTER_FOLDER
        if is_adapter(adapter) != isinstance(self.model, PeftModel):
            raise ValueError(f"{folder} is from a run with another --use_lora. Resume with its flags.")
        if is_ours_to_load := is_adapter(adapter) and not self.is_fsdp_enabled:
            load_adapter_weights(self.model, adapter)
        return is_ours_to_load

    @override
    def _load_best_model(self) -> None:
        if not isinstance(self.model, PreTrainedModel) and self.state.best_model_checkpoint:
            self._load_from_checkpoint(self.state.best_model_checkpoint)
        else:
            super()._load_best_model()


def has_ended(trainer: Trainer) -> bool:
    """Say whether training is at its last step, or has stopped early for want of progress."""
    stoppers = [each for each in trainer.callback_handler.callbacks if isinstance(each, EarlyStoppingCallback)]
    has_stopped = any(0 < each.early_stopping_patience_counter >= each.early_stopping_patience for each in stoppers)
    return has_stopped or trainer.state.global_step >= trainer.state.max_steps


def when_not_finite(args: TrainingArguments) -> str:
    """Say what to do about a loss or a weight that is not finite."""
    too_large = "This model's values may be too large for --fp16. Use --bf16, or drop the flag."
    return f"Earlier checkpoints are kept. {too_large if args.fp16 else 'Lower the learning rate.'}"
