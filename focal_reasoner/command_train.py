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
from transformers import EarlyStoppingCallback, set_seed

from data_collators import DataCollatorForFocal, featurize
from data_collators.reading import QuestionSet
from modeling_focal import FocalProcessor
from modeling_focal.modeling_base import ReasonerForMultipleChoice
from modeling_focal.processing_question import MAX_OPTIONS

from .lora import with_lora
from .metrics import accuracy_by, compute_metrics
from .models import load_model
from .outputs import files_in_the_way, refuse_overwriting, remove_old_run, write_predictions, write_submission
from .publishing import Publisher, take_destination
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
    _check_flags(settings, splits)
    destination = take_destination(args)
    is_resuming = bool(args.resume_from_checkpoint)
    if not settings.run.overwrite_output_dir:
        refuse_overwriting(folder, splits, is_resuming=is_resuming)

    set_seed(args.seed)
    model, processor = load_model(
        settings.model, needs_head="train" not in splits, optional_fields=settings.optional_fields
    )
    features = _featurize(settings, splits, processor)
    trainer = _trainer(settings, model, processor, features)
    if settings.run.overwrite_output_dir and args.should_save:
        remove_old_run(folder, splits, is_resuming=is_resuming)

    results: dict[str, Any] = {}
    publisher = None
    if "train" in splits:
        publisher = Publisher(settings, model.config, processor.max_seq_length, splits["train"], destination)
        trainer.add_callback(publisher)
        results |= _train(trainer, splits["train"])
    for split, prefix in (("validation", "eval"), ("test", "test")):
        if split in splits:
            results |= _score(trainer, splits[split], features[split], prefix, settings.data.breakdown_columns)
    if publisher and args.should_save:
        publisher.describe(folder, splits, results)
    if destination and args.process_index == 0:
        logger.info("Pushed to %s.", destination.push(folder, message="End of training"))
    return results


def _check_flags(settings: Settings, splits: dict[str, QuestionSet]) -> None:
    args, flags = settings.training, settings.model
    if "train" not in splits and args.push_to_hub:
        raise ValueError("This run trains nothing to push. Upload a saved model with `focal-reasoner push`.")
    if settings.run.early_stopping_patience is not None and args.eval_strategy == "no":
        raise ValueError("--early_stopping_patience needs evaluations during training. Add --eval_strategy epoch.")
    source, folder = Path(flags.model_name_or_path).resolve(), Path(args.output_dir or ".").resolve()
    if flags.use_lora and source.exists() and source in (folder, *files_in_the_way(folder, splits)):
        raise ValueError("The adapter would need the model that this run replaces. Choose another --output_dir.")


def _featurize(settings: Settings, splits: dict[str, QuestionSet], processor: FocalProcessor) -> dict[str, Dataset]:
    for found in splits.values():
        try:
            processor._check(found.questions)
        except ValueError as error:
            raise ValueError(f"{found.source}: {error}") from error
    with settings.training.main_process_first(desc="featurizing"):  # The other ranks then read the cache.
        return {
            split: featurize(
                found.questions,
                processor,
                cache_dir=settings.model.cache_dir,
                overwrite_cache=settings.data.overwrite_cache and settings.training.local_process_index == 0,
                num_proc=settings.data.preprocessing_num_workers,
                name=f"{split} questions",
            )
            for split, found in splits.items()
        }


def _trainer(
    settings: Settings, model: ReasonerForMultipleChoice, processor: FocalProcessor, features: dict[str, Dataset]
) -> ReasonerTrainer:
    args, patience = settings.training, settings.run.early_stopping_patience
    args.dataloader_pin_memory &= args.device.type != "cpu"
    if args.label_smoothing_factor:
        # Trainer's own smoothing would drop the regulariser, and spread over options that are padding.
        model.config.label_smoothing, args.label_smoothing_factor = args.label_smoothing_factor, 0.0
        model.config.check_values()
    return ReasonerTrainer(
        with_lora(model, settings.model) if settings.model.use_lora and "train" in features else model,
        args,
        train_dataset=features.get("train"),
        eval_dataset=features.get("validation"),
        data_collator=DataCollatorForFocal(processor, pad_to_max_length=settings.data.pad_to_max_length),
        processing_class=processor,
        compute_metrics=compute_metrics,
        preprocess_logits_for_metrics=_one_width,
        callbacks=[] if patience is None else [EarlyStoppingCallback(patience)],
        head_learning_rate=settings.run.head_learning_rate,
    )


def _one_width(logits: torch.Tensor, labels: torch.Tensor | None) -> torch.Tensor:
    """Trainer would join batches of unequal option counts with -100, which a real logit could fall below."""
    return torch.nn.functional.pad(logits.float(), (0, MAX_OPTIONS - logits.shape[1]), value=-math.inf)


def _train(trainer: ReasonerTrainer, found: QuestionSet) -> dict[str, Any]:
    metrics = trainer.train(resume_from_checkpoint=trainer.args.resume_from_checkpoint).metrics
    metrics |= {"train_samples": len(found.questions), "world_size": trainer.args.world_size}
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
