"""`--folds`: a run for each fold, and their held-out answers joined as those of one run."""

import json
import logging
import shlex
import shutil
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

from accelerate.utils.memory import clear_device_cache
from focal_hub.atomic_writes import write_text

from data_collators import fold_numbers, with_soft_labels
from focal_questions.reading.questions import QuestionSet

from ..metrics import credit, mean_credit
from ..runs.folder import files_in_the_way, locking_folder
from ..runs.predictions import write_predictions
from ..runs.record import FILE_NAME, RunRecord
from ..settings.recipes import Settings, parse_settings
from .distributed import wait_for_all_ranks
from .evaluation import breakdown
from .final_report import print_results
from .run import Run
from .splits import load_splits
from .study import is_finished

logger = logging.getLogger(__name__)

_PREDICTIONS, _RESULTS = "eval_predictions.jsonl", "eval_results.json"


class CrossValidation:
    """Trains the unfinished folds in this process, and so under its launcher. `settings` were parsed from `argv`."""

    def __init__(self, settings: Settings, argv: Sequence[str]) -> None:
        self.argv, self.settings = list(argv), settings
        args = self.settings.training
        self.folder, self.is_first_rank = Path(args.output_dir or "."), args.process_index == 0
        self.overwrites = self.settings.run.overwrite_output_dir
        self.folds = {number: self.folder / f"fold-{number}" for number in range(1, self.settings.data.folds + 1)}

    def execute(self) -> None:
        """Train what is left to train, and print the results over all of the questions."""
        _check_flags(self.settings, self.folder)
        splits = load_splits(self.settings)
        numbers = fold_numbers(splits["validation"].questions, len(self.folds), self.settings.data_seed)
        record = RunRecord.of(self.settings.given, splits, self.settings.training.world_size)
        with locking_folder(self.folder) if self.is_first_rank else nullcontext():
            if self.overwrites or not is_finished(self.folder, self.argv, {}):
                self._train()
                if self.is_first_rank:
                    self._join(record, splits["validation"], numbers)
        if self.is_first_rank:
            results = json.loads((self.folder / _RESULTS).read_bytes())
            print_results(results, self.folder, shlex.join(["focal-reasoner", "compare", str(self.folder)]))

    def _flags(self, number: int) -> list[str]:
        return [*self.argv, f"--fold={number}", f"--output_dir={self.folds[number]}"]

    def _train(self) -> None:
        waiting = [n for n in self.folds if self.overwrites or not is_finished(self.folds[n], self._flags(n), {})]
        logger.info("%d of %d folds are finished.", len(self.folds) - len(waiting), len(self.folds))
        wait_for_all_ranks()  # Every rank has seen the folders as they were.
        if self.is_first_rank:  # They can be joined again for as long as their folds are there.
            for name in (FILE_NAME, _RESULTS, _PREDICTIONS):
                (self.folder / name).unlink(missing_ok=True)
        for number in waiting:
            logger.info("Running %s.", self.folds[number])
            Run(parse_settings(self._flags(number))).complete()
            clear_device_cache(garbage_collection=True)
            if self.overwrites and number == 1 and self.is_first_rank:
                # The command has now been seen to work. After a stop, no old fold may pass for one of the new.
                for old in set(_fold_runs(self.folder)) - {self.folds[1]}:
                    shutil.rmtree(old)
            wait_for_all_ranks()

    def _join(self, record: RunRecord, bank: QuestionSet, numbers: list[int]) -> None:
        """Write each question's scores from the fold that held it out, in the order of the file."""
        answered, by_fold = {}, {}
        for number, place in self.folds.items():
            held_out = [question for question, own in zip(bank.questions, numbers, strict=True) if own == number]
            answered[number] = iter(with_soft_labels(held_out, place / _PREDICTIONS))
            by_fold[f"eval_accuracy[fold={number}]"] = json.loads((place / _RESULTS).read_bytes())["eval_accuracy"]
        scores = [list(next(answered[number]).soft_label or ()) for number in numbers]
        figures = mean_credit([credit(row, q.label) for row, q in zip(scores, bank.questions, strict=True)])
        results: dict[str, Any] = {f"eval_{name}": value for name, value in figures.items()}
        results |= {"eval_samples": len(scores), **by_fold}
        results |= breakdown(self.settings.data.breakdown_columns, bank.questions, scores, "eval")

        runs = [run for run in map(RunRecord.read, self.folds.values()) if run]
        record = replace(record, values=runs[0].values, learned_nothing=any(run.learned_nothing for run in runs))
        record.write(self.folder)
        write_predictions(self.folder / _PREDICTIONS, bank, scores)
        write_text(self.folder / _RESULTS, json.dumps(results, indent=2) + "\n")
        replace(record, finished=True).write(self.folder)


def _fold_runs(folder: Path) -> list[Path]:
    """List the subfolders that hold a fold of some cross-validation."""
    return [place for place in folder.glob("fold-*") if (run := RunRecord.read(place)) and "fold" in run.flags]


def _check_flags(settings: Settings, folder: Path) -> None:
    """Refuse flags that are for a single model, and a folder that holds one."""
    args, stored = settings.training, RunRecord.read(folder)
    if args.push_to_hub:
        raise ValueError(
            "--folds trains several models. Leave out --push_to_hub, and `focal-reasoner push` one of them."
        )
    if args.resume_from_checkpoint and Path(args.resume_from_checkpoint).is_dir():
        raise ValueError(
            "Each fold goes on from its own checkpoint. Leave out --resume_from_checkpoint, or say `last`."
        )
    is_of_folds = stored is not None and "folds" in stored.flags and "fold" not in stored.flags
    if not is_of_folds and files_in_the_way(folder, ["train"]):
        raise FileExistsError(f"{folder} holds a run that is no cross-validation. Choose another --output_dir.")
    source = Path(settings.model.model_name_or_path).resolve()
    if any(source.is_relative_to(place.resolve()) for place in _fold_runs(folder)):
        raise ValueError(f"These folds would replace {source}, which they start from. Choose another --output_dir.")
    if args.load_best_model_at_end or settings.run.early_stopping_patience is not None:
        logger.warning("Each fold chooses its checkpoint by its held-out questions, so the accuracy will be too high.")
