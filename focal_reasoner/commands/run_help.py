"""The short help of `train` and `pretrain`: our own flags, and the most used ones of the Trainer."""

from collections.abc import Sequence

from focal_questions.reading.settings import ReadingOptions

from ..settings.arguments import ModelArguments, RunArguments
from ..settings.defaults import default_flags, train_defaults
from .flags import CommandParser

# Described here, because Trainer's own descriptions need torch.
COMMON_TRAINER_FLAGS = {
    "output_dir": ("DIR", "Where the model and the results go."),
    "num_train_epochs": ("N", "Passes over the training questions."),
    "max_steps": ("N", "Optimiser steps, in place of a number of epochs."),
    "learning_rate": ("RATE", "The encoder's highest rate."),
    "warmup_steps": ("N", "Steps until that rate is reached, or their share, such as 0.1."),
    "per_device_train_batch_size": ("N", "Questions per forward pass on each device."),
    "eval_strategy": ("WHEN", "Evaluate during training: no, steps or epoch."),
    "save_strategy": ("WHEN", "Save checkpoints: no, steps, epoch or best."),
    "seed": ("N", "The seed of the head's weights, dropout and the questions' order."),
    "bf16": (None, "Train in mixed precision. On a CPU, add --use_cpu."),
    "push_to_hub": (None, "Upload the model, under the name in --hub_model_id."),
    "resume_from_checkpoint": ("PATH", "Go on from this checkpoint, or from the `last`."),
}


def exit_with_help_if_asked(command: str, description: str | None, data_arguments: type, argv: Sequence[str]) -> None:
    """Print the short help and exit, if the flags ask for it."""
    if {"-h", "--help"}.isdisjoint(argv):
        return
    groups = (ModelArguments, data_arguments, ReadingOptions, RunArguments)
    parser = CommandParser(f"{command} [RECIPE]", description, groups)
    parser.add_argument("--help_all", action="store_true", help="show all of the Trainer's flags too")
    common = parser.add_argument_group("common flags of the Hugging Face Trainer")
    for name, (value, text) in COMMON_TRAINER_FLAGS.items():
        common.add_argument(
            f"--{name}", metavar=value, help=text, nargs=None if value else "?", const=not value or None
        )
    if command == "train":
        parser.set_defaults(**default_flags(train_defaults()))
    parser.print_help()
    parser.exit()
