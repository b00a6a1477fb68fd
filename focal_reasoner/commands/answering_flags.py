"""The flags of the commands that answer questions: the prover's, and those for a file of answers."""

from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from .flags import CommandParser, model_and_file_parser, positive

if TYPE_CHECKING:
    from ..answering.proving import Proving


def answering_parser(command: str, description: str | None) -> CommandParser:
    """Make the parser of a command that answers with a model and the prover."""
    parser = model_and_file_parser(command, description, takes_several=True)
    parser.add_argument("--batch_size", type=positive, help="questions per forward pass; the default is 8")
    parser.add_argument("--num_workers", type=int, help="processes that parse; by default, one a core for a large file")
    parser.add_argument("--max_chain_steps", type=int, help="the longest walk, for a model with chains")
    parser.add_argument(
        "--submission", type=Path, help="also write the answers for a leaderboard: ReClor's .npy or MuTual's .txt"
    )
    add_prover_flags(parser)
    return parser


def add_prover_flags(parser: CommandParser) -> None:
    """Add --prove and --matcher, to a command that has a model."""
    parser.add_argument(
        "--prove",
        type=str.lower,
        choices=["true", "false"],
        help="false leaves every answer to the model; true fails if the prover cannot be loaded",
    )
    add_matcher_flag(parser)


def add_matcher_flag(parser: CommandParser) -> None:
    """Add --matcher."""
    parser.add_argument(
        "--matcher", metavar="NAME", help="the entailment model that proposes the prover's assumptions, or none"
    )


def add_output_flag(parser: CommandParser, others: str = "or a .jsonl") -> None:
    """Add --output, for a file of answers."""
    parser.add_argument("--output", type=Path, help=f"write your table with its answers as .csv or .xlsx, {others}")


def checked_output(parser: CommandParser, args: Namespace, *others: str) -> Path | None:
    """Take --output out of the parsed flags, and refuse a file that cannot hold the answers."""
    output, kinds = vars(args).pop("output"), (".csv", ".xlsx", ".jsonl", *others)
    if output and output.suffix.lower() not in kinds:
        parser.error(f"--output must name a {', '.join(kinds[:-1])} or {kinds[-1]} file")
    if output and output.exists() and args.file.exists() and output.samefile(args.file):
        parser.error("--output would replace the questions. Name another file")
    return output


def take_proving(parser: CommandParser, args: Namespace) -> "Proving | None":
    """Take the prover's flags out of the parsed ones. Gives None under `--prove false`."""
    prove, matcher = vars(args).pop("prove"), vars(args).pop("matcher")
    if prove == "false":
        if matcher:
            parser.error("--matcher is the prover's, and --prove false turns that off. Leave one out")
        return None
    from ..answering.proving import Proving

    return Proving(matcher=matcher, spacy_model=args.spacy_model, is_required=bool(prove or matcher))
