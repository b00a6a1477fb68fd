"""The values of Trainer's flags that a run cannot honour. Each is refused by name before anything slow begins."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import torch
from transformers import TrainingArguments, get_scheduler

from .arguments import RunArguments

EVALUATION_METRICS = ("accuracy", "recall_at_2", "mrr", "loss")
# Words in the errors of Trainer and its arguments, and the flag that each is about.
_UNNAMED_ERRORS = {
    "AcceleratorConfig": "--accelerator_config is not valid",
    "Callback requires": "--report_to needs another package",
    "Default process group": "--ddp_backend needs a launcher, such as `accelerate launch`",
}


def check_sizes(args: TrainingArguments) -> None:
    for name in ("per_device_train_batch_size", "per_device_eval_batch_size", "gradient_accumulation_steps"):
        if getattr(args, name) < 1:
            raise ValueError(f"--{name} is {getattr(args, name)}. Use 1 or more.")


def check_trainer_flags(args: TrainingArguments, run: RunArguments, question_counts: Mapping[str, int]) -> None:
    """Refuse what would fail or give a wrong result. `question_counts` has the size of each split of the run."""
    faults = _faults_of_any_run(args)
    if "train" in question_counts:
        faults |= _faults_in_training(args, run, question_counts)
    if question_counts.keys() - {"train"}:
        faults |= _faults_in_scoring(args)
    if args.world_size > 1:
        faults |= _faults_on_several_ranks(args)
    if message := next((message for message, applies in faults.items() if applies), None):
        raise ValueError(message)
    _check_scheduler(args)


def _faults_of_any_run(args: TrainingArguments) -> dict[str, bool]:
    return {
        "--batch_eval_metrics is for logits that fill the memory, and a question has few. Leave it out.": (
            args.batch_eval_metrics
        ),
        "--use_liger_kernel has no kernels for these models. Leave it out.": args.use_liger_kernel,
        "--parallelism_config splits layers or sequences, which these models do not support. Use --fsdp.": (
            args.parallelism_config is not None
        ),
    }


def _faults_in_training(args: TrainingArguments, run: RunArguments, counts: Mapping[str, int]) -> dict[str, bool]:
    evaluates, metric = args.eval_strategy != "no", (args.metric_for_best_model or "loss").removeprefix("eval_")
    batch = args.train_batch_size * args.world_size
    batch *= args.gradient_accumulation_steps if args.train_sampling_strategy == "batch_rebalance" else 1
    checkpointing: Any = args.gradient_checkpointing and args.gradient_checkpointing_kwargs
    accelerator: Any = args.accelerator_config
    optimiser: Any = args.optim
    needs_validation = "needs validation questions. Add --validation_file or --validation_fraction."
    return {
        f"--eval_strategy {needs_validation}": evaluates and "validation" not in counts,
        f"--eval_on_start {needs_validation}": args.eval_on_start and "validation" not in counts,
        f"--metric_for_best_model is {metric}. Use one of: {', '.join(EVALUATION_METRICS)}.": (
            evaluates and metric not in EVALUATION_METRICS
        ),
        f"--dataloader_drop_last would drop all {counts['train']} training questions, as a batch has {batch}.": (
            args.dataloader_drop_last and counts["train"] < batch
        ),
        "`offload` in --activation_checkpointing_kwargs needs a GPU.": (
            bool(checkpointing and checkpointing.get("offload")) and args.device.type == "cpu"
        ),
        "`num_steps` in --accelerator_config would change --total_batch_size. Leave one out.": (
            run.total_batch_size is not None and "num_steps" in (accelerator.gradient_accumulation_kwargs or {})
        ),
        f"--optim {optimiser.value} has one rate for all weights. Use --head_learning_rate {args.learning_rate}.": (
            optimiser.value.endswith(("_layerwise", "lomo"))
            and run.head_learning_rate not in (None, args.learning_rate)
        ),
    }


def _faults_in_scoring(args: TrainingArguments) -> dict[str, bool]:
    return {
        "--prediction_loss_only would leave no scores for the predictions. Leave it out.": args.prediction_loss_only,
        "--eval_do_concat_batches has to be true, since a split is scored as a whole.": not args.eval_do_concat_batches,
        "--include_for_metrics takes only `loss`, since no metric reads the inputs.": (
            "inputs" in args.include_for_metrics
        ),
        "--label_names can only be `labels`. Name a file's column with --label_column.": (
            args.label_names not in (None, ["labels"])
        ),
        "--eval_use_gather_object would mix up the scores of several processes. Leave it out.": (
            args.eval_use_gather_object and args.world_size > 1
        ),
    }


def _faults_on_several_ranks(args: TrainingArguments) -> dict[str, bool]:
    accelerator: Any = args.accelerator_config
    return {
        "--auto_find_batch_size needs a single process, since the others would wait for one that starts again. "
        "Use --total_batch_size with a lower --per_device_train_batch_size.": args.auto_find_batch_size,
        "--ddp_static_graph fails in torch when gradients are accumulated. Leave it out, or enlarge the batches.": (
            bool(args.ddp_static_graph) and args.gradient_accumulation_steps > 1
        ),
        "--accelerator_config cannot change split_batches, dispatch_batches or even_batches: each process makes "
        "whole batches of its own. Use --total_batch_size.": (
            bool(accelerator.split_batches or accelerator.dispatch_batches) or not accelerator.even_batches
        ),
    }


def _check_scheduler(args: TrainingArguments) -> None:
    name: Any = args.lr_scheduler_type
    settings: Any = args.lr_scheduler_kwargs
    optimiser = torch.optim.SGD([torch.zeros(1)], lr=args.learning_rate)
    try:
        get_scheduler(name, optimiser, 1, 10**9, dict(settings or {}))
    except (TypeError, ValueError) as error:
        raise ValueError(f"--lr_scheduler_type {name.value} does not fit --lr_scheduler_kwargs: {error}") from error


@contextmanager
def naming_flag_in_errors() -> Iterator[None]:
    """Say which flag is at fault, for the errors that Trainer raises as it is set up and that do not."""
    try:
        yield
    except (TypeError, ValueError, RuntimeError) as error:
        if cause := next((cause for words, cause in _UNNAMED_ERRORS.items() if words in str(error)), None):
            raise ValueError(f"{cause}: {error}") from error
        raise
