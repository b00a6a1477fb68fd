"""Pre-train an encoder on raw text, as MERIt does."""

from collections.abc import Sequence

from ..settings.arguments import CorpusArguments
from .run_help import exit_with_help_if_asked


def run(argv: Sequence[str]) -> None:
    exit_with_help_if_asked("pretrain", __doc__, CorpusArguments, argv)
    from ..merit.run import Pretraining
    from ..settings.recipes import parse_settings

    Pretraining(parse_settings(argv, command="pretrain", data_arguments=CorpusArguments)).execute()
