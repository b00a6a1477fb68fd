"""What the commands' parsers share."""

import argparse
from collections.abc import Sequence
from contextlib import redirect_stderr
from io import StringIO
from itertools import takewhile
from pathlib import Path
from typing import Any

from focal_questions.reading.settings import ReadingOptions

from ..settings.repeated_flags import FlagParser

BY_HELP = "also score each value of these columns; question_type is inferred where the file has none"


class CompactHelp(argparse.HelpFormatter):
    """Shows each flag in one spelling, with its default where that says something."""

    def __init__(self, prog: str) -> None:
        super().__init__(prog, max_help_position=32)

    def _format_action_invocation(self, action: argparse.Action) -> str:
        if not action.option_strings or action.nargs == 0:
            return super()._format_action_invocation(action)
        value = "" if action.const is True else self._format_args(action, "VALUE")
        return f"{action.option_strings[0]} {value}".replace("VALUE [VALUE ...]", "VALUE ...").strip()

    def _get_help_string(self, action: argparse.Action) -> str:
        is_empty = action.default is False or action.default in (None, [], argparse.SUPPRESS)
        return (action.help or "") + ("" if is_empty else " (default: %(default)s)")


class CommandParser(FlagParser):
    """A command's parser, which starts with the fields of some dataclasses as its flags."""

    def __init__(self, usage: str, description: str | None, groups: Any = (), **settings: Any) -> None:
        command, _, arguments = usage.partition(" ")
        prog, usage = f"focal-reasoner {command}", f"%(prog)s {arguments} [--flag VALUE ...]"
        super().__init__(
            groups, prog=prog, usage=usage, description=description, formatter_class=CompactHelp, **settings
        )

    def read(self, argv: Sequence[str]) -> tuple[Any, ...]:
        """Parse the flags into one object per dataclass, and then one for all the others."""
        *parsed, unused = self.parse_args_into_dataclasses(
            self._with_the_file_set_apart(list(argv)), return_remaining_strings=True, look_for_args_file=False
        )
        if unused:
            self.error(f"unrecognized arguments: {' '.join(unused)}")
        return tuple(parsed)

    def _with_the_file_set_apart(self, argv: list[str]) -> list[str]:
        """Keep `--context_column NAME FILE` from naming two columns, where no other word can be the file."""
        places = [place for place, word in enumerate(argv) if word.replace("-", "_") == "__context_column"]
        if not places or {"-h", "--help"} & set(argv):
            return argv
        start = places[-1]
        names = list(takewhile(lambda word: not word.startswith("-"), argv[start + 1 :]))
        for end in range(start + 1 + len(names), start + 1, -1):  # With as many columns as leave the command whole.
            if self._takes(words := argv[:start] + argv[end:]):
                return words + argv[start:end]
        return argv

    def _takes(self, argv: list[str]) -> bool:
        try:
            with redirect_stderr(StringIO()):
                self.parse_args(argv)
        except SystemExit:
            return False
        return True

    def add_trust_flag(self) -> None:
        """Add --trust_remote_code."""
        self.add_argument(
            "--trust_remote_code",
            action="store_true",
            help="run the code in a checkpoint whose architecture is from outside this package",
        )

    def add_model(self, *, parses_text: bool = True, takes_several: bool = False) -> None:
        """Add the argument that names a trained model, or several as `models`, and the flags for loading it."""
        kinds = "a folder or Hub id: a checkpoint, an exported folder or a language model"
        if takes_several:
            self.add_argument("models", nargs="+", metavar="model", help=f"{kinds}; several are averaged")
        else:
            self.add_argument("model", help=kinds)
        self.add_trust_flag()
        if parses_text:
            self.add_argument("--spacy_model", help="a spaCy package or folder, if the checkpoint's own has moved")
            self.add_argument("--dtype", choices=["float32", "bfloat16", "float16"], help="of the model's weights")
            self.add_argument(
                "--max_seq_length",
                type=positive,
                help="the most tokens to read; by default, what the backbone takes",
            )
            self.add_argument(
                "--one_pass",
                action="store_true",
                help="a language model reads the options once, in the file's order: faster, but that order sways it",
            )


def loading_flags(args: argparse.Namespace) -> dict[str, Any]:
    """Pick out the flags of `add_model`, as `load_trained` takes them."""
    names = ("trust_remote_code", "spacy_model", "dtype", "max_seq_length", "one_pass")
    return {name: getattr(args, name) for name in names}


def positive(text: str) -> int:
    """Read a flag's value as a whole number from 1 up."""
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("must be 1 or more")
    return int(text)


def _questions_path(text: str) -> Path:
    """Read the path of the questions. A flag after several models would leave the last of them in its place."""
    if Path(text, "config.json").is_file():
        raise argparse.ArgumentTypeError(f"{text} is a model. Name the questions right after the models")
    return Path(text)


def model_and_file_parser(command: str, description: str | None, *, takes_several: bool = False) -> CommandParser:
    """Make the parser of a command that runs a trained model on a file of questions."""
    parser = CommandParser(f"{command} MODEL{'...' * takes_several} FILE", description, ReadingOptions)
    parser.add_model(takes_several=takes_several)
    parser.add_argument("file", type=_questions_path, help="the questions")
    return parser
