"""Train, evaluate and predict. A recipe is a YAML file of flags, or the name of one that comes with the package."""

from collections.abc import Sequence

from ..settings.arguments import DataArguments
from .run_help import exit_with_help_if_asked


def run(argv: Sequence[str]) -> None:
    exit_with_help_if_asked("train", __doc__, DataArguments, argv)
    from ..settings.recipes import parse_settings
    from ..training.folds import CrossValidation
    from ..training.run import Run

    settings = parse_settings(argv)
    (CrossValidation(settings, argv) if settings.data.is_all_folds else Run(settings)).execute()
