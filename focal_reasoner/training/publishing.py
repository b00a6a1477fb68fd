"""A run's card, and its pushes to the Hub."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from focal_hub.background_pushes import BackgroundPushes
from focal_hub.card import CardRecord, SplitRecord, write_card
from focal_hub.publishing import Destination
from transformers import TrainerCallback, TrainerControl, TrainerState, TrainingArguments

from focal_questions.reading.questions import QuestionSet
from modeling_focal.cards.lineage import record_training
from modeling_focal.remote_code.local_paths import cut_local_paths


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
    """Records the run in the model's lineage, gives every checkpoint its card, and pushes as `--hub_strategy` says."""

    writes_cards = True  # So the Trainer that has this callback writes none.

    def __init__(
        self,
        model: Any,
        values: dict[str, Any],
        train: QuestionSet,
        licence: str | None,
        destination: Destination | None,
    ) -> None:
        record_training(model.config, train.datasets, len(train.questions), licence)
        self.model, self.record = model, CardRecord(cut_local_paths(values))
        self.pushes = BackgroundPushes(destination) if destination else None

    def on_train_begin(
        self, args: TrainingArguments, state: TrainerState, control: TrainerControl, **kwargs: Any
    ) -> None:
        if state.is_world_process_zero:
            BackgroundPushes.remove_copies(Path(args.output_dir or "."))

    def on_save(self, args: TrainingArguments, state: TrainerState, control: TrainerControl, **kwargs: Any) -> None:
        folder = Path(args.output_dir or ".", f"checkpoint-{state.global_step}")
        if not args.should_save or not folder.is_dir():
            return
        write_card(folder, self.model, self.record)
        if self.pushes is None or args.hub_strategy == "end" or not state.is_world_process_zero:
            return
        subfolder = "last-checkpoint" if args.hub_strategy == "checkpoint" else folder.name
        self.pushes.add(
            folder,
            message=f"Training in progress, step {state.global_step}",
            whole_into=None if args.hub_strategy == "every_save" else subfolder,
            may_skip=args.hub_strategy != "all_checkpoints" and not args.hub_always_push,
        )

    def wait_for_pushes(self) -> None:
        """Wait until the checkpoints are uploaded, so that none takes the final model's place."""
        if self.pushes:
            self.pushes.wait()

    def describe(self, folder: Path, splits: dict[str, QuestionSet], results: dict[str, Any]) -> None:
        """Write the final model's card, with the results that there are."""
        measured = {}
        for split, prefix in (("validation", "eval_"), ("test", "test_")):
            if f"{prefix}accuracy" in results:
                metrics = {name.removeprefix(prefix): v for name, v in results.items() if name.startswith(prefix)}
                measured[split] = SplitRecord(splits[split].dataset, len(splits[split].questions), metrics)
        write_card(folder, self.model, replace(self.record, results=measured))
