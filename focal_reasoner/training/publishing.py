"""A run's card, and its pushes to the Hub."""

import logging
from dataclasses import replace
from pathlib import Path
from typing import Any

from focal_hub.card import CardRecord, SplitRecord, write_card
from focal_hub.publishing import Destination, PushError
from transformers import TrainerCallback, TrainerControl, TrainerState, TrainingArguments

from data_collators.reading.questions import QuestionSet
from modeling_focal.checkpoints.local_paths import cut_local_paths

logger = logging.getLogger(__name__)


def take_destination(args: TrainingArguments) -> Destination | None:
    """Take publishing over from Trainer, whose pushes lack the model's code, and which pickles the token."""
    destination = Destination(
        repo_id=args.hub_model_id or Path(args.output_dir or ".").resolve().name,
        private=args.hub_private_repo,
        revision=args.hub_revision,
        token=args.hub_token,
    )
    is_wanted, args.push_to_hub, args.hub_token = args.push_to_hub, False, None
    return destination if is_wanted else None


class Publisher(TrainerCallback):
    """Gives every checkpoint its card, and pushes as `--hub_strategy` says."""

    def __init__(
        self,
        config: Any,
        values: dict[str, Any],
        train: QuestionSet,
        licence: str | None,
        destination: Destination | None,
    ) -> None:
        trained_on = SplitRecord(train.dataset, len(train.questions))
        self.record = CardRecord(trained_on, cut_local_paths(values), licence=licence)
        self.config, self.destination = config, destination

    def on_save(self, args: TrainingArguments, state: TrainerState, control: TrainerControl, **kwargs: Any) -> None:
        folder = Path(args.output_dir or ".", f"checkpoint-{state.global_step}")
        if not args.should_save or not folder.is_dir():
            return
        write_card(folder, self.config, self.record)
        if self.destination is None or args.hub_strategy == "end" or not state.is_world_process_zero:
            return
        message = f"Training in progress, step {state.global_step}"
        try:
            self.destination.push(folder, message=message)
            if args.hub_strategy != "every_save":
                subfolder = "last-checkpoint" if args.hub_strategy == "checkpoint" else folder.name
                self.destination.push(folder, message=message, whole_into=subfolder)
        except PushError as error:
            logger.warning("Training goes on. %s", error)

    def describe(self, folder: Path, splits: dict[str, QuestionSet], results: dict[str, Any]) -> None:
        """Write the final model's card, with the results that there are."""
        measured = {}
        for split, prefix in (("validation", "eval_"), ("test", "test_")):
            if f"{prefix}accuracy" in results:
                metrics = {name.removeprefix(prefix): v for name, v in results.items() if name.startswith(prefix)}
                measured[split] = SplitRecord(splits[split].dataset, len(splits[split].questions), metrics)
        write_card(folder, self.config, replace(self.record, results=measured))
