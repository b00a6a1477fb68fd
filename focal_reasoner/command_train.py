"""`focal-reasoner train`: train, evaluate and predict."""

import json
import logging
import math
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path
from statistics import fmean
from typing import Any

import torch
from datasets import Dataset
from transformers import set_seed

from data_collators import DataCollatorForFocal, featurize
from data_collators.reading import QuestionSet
from modeling_focal.processing_question import MAX_OPTIONS

from .metrics import accuracy_by, compute_metrics
from .models import load_model
from .outputs import refuse_overwriting, remove_old_run, write_predictions, write_submission
from .recipes import Settings, parse_settings
from .splits import load_splits
from .trainer import ReasonerTrainer, set_total_batch_size

logger = logging.getLogger(__name__)


def run(argv: Sequence[str]) -> None:
    settings = parse_settings(argv)
    with redirect_stdout(sys.stderr):  # Trainer prints its logs, and standard output is for results.
        results = _run(settings)
    if settings.training.process_index == 0:
        print(json.dumps(results, indent=2))


def _run(settings: Settings) -> dict[str, Any]:
    args, folder = settings.training, Path(settings.training.output_dir or ".")
    if args.process_index:
        logging.disable(logging.WARNING)
    if settings.run.total_batch_size is not None:
        set_total_batch_size(args, settings.run.total_batch_size)
    splits = load_splits(settings.data, settings.reading, args)
    is_resuming = bool(args.resume_from_checkpoint)
    if not settings.run.overwrite_output_dir:
        refuse_overwriting(folder, splits, is_resuming=is_resuming)

    trainer, features = _prepare(settings, splits)
    if settings.run.overwrite_output_dir and args.should_save:
        remove_old_run(folder, splits, is_resuming=is_resuming)
    results: dict[str, Any] = {}
    if "train" in splits:
        results |= _train(trainer, splits["train"])
    for split, prefix in (("validation", "eval"), ("test", "test")):
        if split in splits:
            results |= _score(trainer, splits[split], features[split], prefix, settings.data.breakdown_columns)
    return results


def _prepare(settings: Settings, splits: dict[str, QuestionSet]) -> tuple[ReasonerTrainer, dict[str, Dataset]]:
    args, data = settings.training, settings.data
    set_seed(args.seed)
    model, processor = load_model(settings.model, needs_head="train" not in splits)
    for found in splits.values():
        try:
            processor._check(found.questions)
        except ValueError as error:
            raise ValueError(f"{found.source}: {error}") from error
    with args.main_process_first(desc="featurizing"):
        features = {
            split: featurize(
                found.questions,
                processor,
                cache_dir=settings.model.cache_dir,
                overwrite_cache=data.overwrite_cache and args.local_process_index == 0,
                num_proc=data.preprocessing_num_workers,
                name=f"{split} questions",
            )
            for split, found in splits.items()
        }
    args.dataloader_pin_memory &= args.device.type != "cpu"
    trainer = ReasonerTrainer(
        model,
        args,
        train_dataset=features.get("train"),
        eval_dataset=features.get("validation"),
        data_collator=DataCollatorForFocal(processor, pad_to_max_length=data.pad_to_max_length),
        processing_class=processor,
        compute_metrics=compute_metrics,
        preprocess_logits_for_metrics=_one_width,
        head_learning_rate=settings.run.head_learning_rate,
    )
    return trainer, features


def _one_width(logits: torch.Tensor, labels: torch.Tensor | None) -> torch.Tensor:
    """Trainer would join batches of unequal option counts with -100, which a real logit could fall below."""
    return torch.nn.functional.pad(logits.float(), (0, MAX_OPTIONS - logits.shape[1]), value=-math.inf)


def _train(trainer: ReasonerTrainer, found: QuestionSet) -> dict[str, Any]:
    metrics = trainer.train(resume_from_checkpoint=trainer.args.resume_from_checkpoint).metrics
    metrics["train_samples"] = len(found.questions)
    trainer.save_model()
    trainer.save_state()
    trainer.save_metrics("train", metrics)
    chance = fmean(math.log(len(question.options)) for question in found.questions)
    losses = [entry["answer_loss"] for entry in trainer.state.log_history if "answer_loss" in entry]
    if losses and losses[-1] > 0.99 * chance:
        logger.warning(
            "Training ended at an answer loss of %.3f, and guessing gives %.3f. The model has learned next to nothing: "
            "try a lower learning rate, more warm-up, more steps or another seed.",
            *(losses[-1], chance),
        )
    return metrics


def _score(
    trainer: ReasonerTrainer, found: QuestionSet, features: Dataset, prefix: str, columns: list[str] | None
) -> dict[str, Any]:
    output = trainer.predict(features, metric_key_prefix=prefix)
    logits = torch.as_tensor(output.predictions, dtype=torch.float64)
    scores = [row[: len(q.options)].softmax(-1).tolist() for row, q in zip(logits, found.questions, strict=True)]
    metrics: dict[str, Any] = {**(output.metrics or {}), f"{prefix}_samples": len(found.questions)}
    if columns and output.label_ids is not None:
        for group, figures in accuracy_by(columns, found.questions, scores).items():
            metrics |= {f"{prefix}_{name}[{group}]": value for name, value in figures.items()}
    trainer.log(dict(metrics))
    trainer.save_metrics(prefix, metrics)
    if trainer.args.should_save:
        folder = Path(trainer.args.output_dir or ".")
        write_predictions(folder / f"{prefix}_predictions.jsonl", found, scores)
        if prefix == "test":
            write_submission(folder, found, scores)
    return metrics
