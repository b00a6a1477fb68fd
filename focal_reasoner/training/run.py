"""One run on the Trainer, from its settings to the files in its output folder."""

import logging
import sys
from contextlib import nullcontext, redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import Any

import datasets
from datasets import Dataset
from focal_hub.atomic_writes import reporting_a_full_disk
from transformers import EarlyStoppingCallback, TrainerCallback, TrainingArguments, set_seed

from data_collators import DataCollatorForFocal, featurize
from focal_questions.reading.questions import QuestionSet
from modeling_focal import FocalProcessor
from modeling_focal.architectures.base_model import ReasonerForMultipleChoice
from modeling_focal.remote_code.names import EXTENSION_PREFIX

from ..cpu_setup import keep_freed_memory
from ..metrics import compute_metrics
from ..runs.folder import claim_folder, locking_folder, refuse_to_replace_own_files, remove_old_run
from ..runs.predictions import write_split_ids
from ..runs.record import RunRecord, scoring_flags
from ..runs.saving import replacing_the_model
from ..settings.recipes import Settings
from ..settings.trainer_flags import check_trainer_flags, naming_flag_in_errors
from .batch_size import set_total_batch_size, with_batches_that_fit
from .distributed import closing_the_group_at_exit
from .effective_settings import effective_settings
from .evaluation import one_width, score_split
from .final_report import predict_command, print_results
from .initial_model import check_flags, initial_model
from .lora import with_lora
from .loss_monitoring import beats_guessing, ended_at_guessing, least_loss, warn_of_a_trivial_score, warn_of_guessing
from .private_methods import HOW_TO_GO_ON, has_ended
from .publishing import Publisher, take_destination
from .splits import load_splits
from .timed_saving import TimedSaving
from .trainer import ReasonerTrainer

logger = logging.getLogger(__name__)


class Run:
    """Trains, evaluates and predicts, on whichever of the three splits there are."""

    trainer_class = ReasonerTrainer

    def __init__(self, settings: Settings) -> None:
        self.settings, self.args = settings, settings.training
        self.folder = Path(self.args.output_dir or ".")
        self.splits: dict[str, QuestionSet] = {}

    def execute(self) -> None:
        """Do the run, and print its results."""
        results = self.complete()
        if self.args.process_index == 0:
            print_results(results, self.folder, self.next_command())

    @closing_the_group_at_exit()
    def complete(self) -> dict[str, Any]:
        """Do the run, and give its results."""
        if self.args.process_index:
            logging.disable(logging.WARNING)
        with redirect_stdout(sys.stderr):  # Trainer prints its logs, and standard output is for results.
            self._set_total_batch_size()
            self.splits = self.load_splits()
            check_flags(self.settings, self.splits)
            counts = {split: len(found.questions) for split, found in self.splits.items()}
            check_trainer_flags(self.args, self.settings.run, counts)
            has_total = self.settings.run.total_batch_size is not None
            try:
                lock = locking_folder(self.folder) if self.args.should_save else nullcontext()
                with reporting_a_full_disk(self.folder, HOW_TO_GO_ON), lock:
                    return with_batches_that_fit(self._results, self.args, has_total=has_total)
            except KeyboardInterrupt:
                raise KeyboardInterrupt(f"The run in {self.folder} is unfinished: {HOW_TO_GO_ON}.") from None

    def next_command(self) -> str:
        """Write the command that a user would want after this run."""
        flags = self.settings.model
        model = self.folder if "train" in self.splits else flags.model_name_or_path
        needs_trust = flags.trust_remote_code or any(self.folder.glob(f"{EXTENSION_PREFIX}*.py"))
        return predict_command(self.settings, model, needs_trust=needs_trust)

    def _set_total_batch_size(self) -> None:
        args, total = self.args, self.settings.run.total_batch_size
        if total is None:
            return
        asked = args.gradient_accumulation_steps
        set_total_batch_size(args, total)
        if asked not in (1, args.gradient_accumulation_steps):
            message = "--total_batch_size %d sets --gradient_accumulation_steps to %d, in place of %d."
            logger.warning(message, total, args.gradient_accumulation_steps, asked)

    def _results(self, args: TrainingArguments) -> dict[str, Any]:
        self.settings, self.args = replace(self.settings, training=args), args
        settings, folder, splits = self.settings, self.folder, self.splits
        destination = take_destination(args)
        record, overwrite = self._record(), settings.run.overwrite_output_dir
        checkpoint = claim_folder(folder, record, resume=args.resume_from_checkpoint, overwrite=overwrite)
        if "train" in splits and args.should_save:
            refuse_to_replace_own_files(folder, with_adapter=settings.model.use_lora, overwrite=overwrite)
        if destination and args.process_index == 0:
            destination.check(settings.run.model_license)
        # Scoring a model in its own folder leaves the record of its training alone.
        keeps_record = args.should_save and ("train" in splits or not (folder / "train_results.json").exists())

        set_seed(args.seed)
        model, processor = initial_model(settings, checkpoint, trains="train" in splits)
        cache = Path(settings.model.cache_dir or datasets.config.HF_DATASETS_CACHE)
        # The other ranks then read the cache.
        with args.main_process_first(desc="featurizing"), reporting_a_full_disk(cache, "run the command again"):
            features = self.featurize(processor)
        with naming_flag_in_errors():
            trainer = self._trainer(model, processor, features)
        trainer.accelerator.wait_for_everyone()  # Every rank has seen the folder as it was.
        if overwrite and args.should_save:
            remove_old_run(folder, splits, is_resuming=checkpoint is not None)
        values = effective_settings(settings, model.config, processor.max_seq_length, trains="train" in splits)
        record = replace(record, values=values)
        if "train" not in splits:
            record = record.with_training_of(settings.model.model_name_or_path)
        if keeps_record:
            record.write(folder)
            if settings.data.holds_out:
                write_split_ids(folder, splits)

        results: dict[str, Any] = {}
        publisher = None
        if "train" in splits:
            publisher = Publisher(model, values, splits["train"], settings.run.model_license, destination)
            trainer.add_callback(publisher)
            results |= self._train(trainer, checkpoint, publisher)
        for split, prefix in (("validation", "eval"), ("test", "test")):
            if split in splits:
                scored = (splits[split], features[split], prefix, settings.data.breakdown_columns)
                calibrates = "train" in splits and split == "validation"
                results |= score_split(trainer, *scored, config_to_calibrate=model.config if calibrates else None)
        if publisher:
            record = replace(record, learned_nothing=self._learned_nothing(trainer, results))
        if publisher and "eval_accuracy" in results:
            warn_of_a_trivial_score(results["eval_accuracy"], splits["validation"].questions)
        if publisher and args.should_save:
            publisher.describe(folder, splits, results)
        if keeps_record:
            replace(record, finished=True).write(folder)
        if publisher and destination and args.process_index == 0:
            publisher.wait_for_pushes()
            logger.info("Pushed to %s.", destination.push(folder, message="End of training"))
        return results

    def load_splits(self) -> dict[str, QuestionSet]:
        return load_splits(self.settings)

    def featurize(self, processor: FocalProcessor) -> dict[str, Dataset]:
        data, features = self.settings.data, {}
        try:
            for found in self.splits.values():  # All of them, before anything slow.
                processor.check_option_counts(found.questions)
            for split, found in self.splits.items():
                features[split] = featurize(
                    found.questions,
                    processor,
                    cache_dir=self.settings.model.cache_dir,
                    overwrite_cache=data.overwrite_cache and self.args.local_process_index == 0,
                    num_proc=data.preprocessing_num_workers,
                    name=f"{split} questions",
                )
        except ValueError as error:
            raise ValueError(f"{found.source}: {error}") from error
        return features

    def model_and_collator(self, model: ReasonerForMultipleChoice, processor: FocalProcessor) -> tuple[Any, Any]:
        """Give the model and the collator that the Trainer gets."""
        flags = self.settings.model
        collator = DataCollatorForFocal(processor, self.settings.data.pad_to_max_length, with_sizes=True)
        return with_lora(model, flags) if flags.use_lora and "train" in self.splits else model, collator

    def figures_before_training(self, trainer: ReasonerTrainer) -> dict[str, Any]:
        return {}

    def _learned_nothing(self, trainer: ReasonerTrainer, results: dict[str, Any]) -> bool:
        """Say, and warn, that training ended at the loss of guessing, unless the validation scores show otherwise."""
        counts = {split: [len(q.options) for q in found.questions] for split, found in self.splits.items()}
        if not ended_at_guessing(trainer.state, counts["train"], least_loss(self.splits["train"].questions)):
            return False
        if "validation" in counts and beats_guessing(
            results["eval_loss"], results["eval_accuracy"], counts["validation"]
        ):
            return False
        warn_of_guessing(trainer.state, counts["train"])
        return True

    def _record(self) -> RunRecord:
        flags, model = self.settings.given, self.settings.model.model_name_or_path
        flags = flags if "train" in self.splits else scoring_flags(model, flags)
        return RunRecord.of(flags, self.splits, self.args.world_size)

    def _trainer(
        self, model: ReasonerForMultipleChoice, processor: FocalProcessor, features: dict[str, Dataset]
    ) -> ReasonerTrainer:
        args, patience = self.args, self.settings.run.early_stopping_patience
        args.dataloader_pin_memory &= args.device.type != "cpu"
        if args.dataloader_pin_memory:  # A blocking copy of the next batch would wait for the last step to end.
            args.accelerator_config.non_blocking = True  # type: ignore[union-attr]
        args.restore_callback_states_from_checkpoint |= patience is not None
        if args.label_smoothing_factor:
            # Trainer's own smoothing would drop the regulariser, and spread over options that are padding.
            model.config.label_smoothing, args.label_smoothing_factor = args.label_smoothing_factor, 0.0
            model.config.check_values()
        callbacks: list[TrainerCallback] = [] if patience is None else [EarlyStoppingCallback(patience)]
        if minutes := self.settings.run.save_minutes:
            callbacks.append(TimedSaving(minutes))
        trained, collator = self.model_and_collator(model, processor)
        return self.trainer_class(
            trained,
            args,
            train_dataset=features.get("train"),
            eval_dataset=features.get("validation"),
            data_collator=collator,
            processing_class=processor,
            compute_metrics=compute_metrics,
            preprocess_logits_for_metrics=one_width,
            callbacks=callbacks,
            head_learning_rate=self.settings.run.head_learning_rate,
            head_learning_rate_factor=self.settings.run.head_learning_rate_factor,
            chain_learning_rate=self.settings.run.chain_learning_rate,
        )

    def _train(self, trainer: ReasonerTrainer, checkpoint: Path | None, publisher: Publisher) -> dict[str, Any]:
        questions, before = self.splits["train"].questions, self.figures_before_training(trainer)
        if self.args.device.type == "cpu":
            keep_freed_memory()
        metrics = trainer.train(resume_from_checkpoint=str(checkpoint) if checkpoint else None).metrics
        if self.args.enable_jit_checkpoint and not has_ended(trainer):  # After SIGTERM, Trainer returns as if done.
            raise KeyboardInterrupt
        metrics |= {"train_samples": len(questions), "world_size": self.args.world_size, **before}
        saving = replacing_the_model(self.folder) if self.args.should_save else nullcontext(self.folder)
        with reporting_a_full_disk(self.folder / "model.safetensors", HOW_TO_GO_ON), saving as draft:
            trainer.save_model(str(draft))
            lacks_weights = self.args.should_save and not any(draft.glob("model*.safetensors"))
            if self.args.should_save and not lacks_weights:
                publisher.describe(draft, self.splits, {})
        if lacks_weights:  # Raised only now, so that whatever was saved in their place is kept.
            raise OSError(
                f"Trainer saved no whole model in {self.folder}, so the run is unfinished. Under DeepSpeed's stage 3, "
                f"set stage3_gather_16bit_weights_on_model_save, and {HOW_TO_GO_ON}."
            )
        trainer.save_state()
        if self.args.should_save:  # Trainer adds to this file, which a kill may have left half written.
            (self.folder / "all_results.json").unlink(missing_ok=True)
        trainer.save_metrics("train", metrics)
        return metrics
