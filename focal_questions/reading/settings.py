"""How a file is to be read. Every command that reads questions takes these fields as flags."""

import argparse
import dataclasses
from dataclasses import dataclass
from typing import Any, Literal

NO_COLUMN = "none"  # For --context_column and --question_column.


def flag(default: Any, help: str, **settings: Any) -> Any:
    """Declare a dataclass field that is also a flag. `settings` are those of argparse's `add_argument`."""
    return dataclasses.field(default=default, metadata={"help": help, **settings})


class _OneOrSeveral(argparse.Action):
    """Stores one name as a text and several as a list, as Python and a recipe give them, so that runs compare equal."""

    stored_in: argparse.Namespace | None = None  # If that comes again, the flag is repeated, and its names add up.
    names: list[str]

    def __call__(self, parser: Any, namespace: argparse.Namespace, values: Any, option_string: Any = None) -> None:
        self.names = list(dict.fromkeys([*self.names, *values])) if namespace is self.stored_in else values
        self.stored_in = namespace
        setattr(namespace, self.dest, self.names[0] if len(self.names) == 1 else self.names)


@dataclass(frozen=True, kw_only=True)
class ReadingOptions:
    """The flags for reading a file of questions."""

    _argument_group_name = "reading files"
    field: str | None = flag(None, "The list of records, or the sheet, to read.")
    column_names: list[str] | None = flag(None, "The columns of a table without a header.")
    skip_rows: int = flag(0, "Rows to skip under the header.")
    context_column: list[str] | str | None = flag(
        None, "The passage's columns, in order, or `none`.", nargs="+", action=_OneOrSeveral
    )
    question_column: str | None = flag(None, "The column that holds the question, or `none`.")
    option_columns: list[str] | None = flag(None, "One column that holds the list of options, or one per option.")
    option_separator: str | None = flag(None, "What stands between options that share a cell, such as | or ;.")
    options: list[str] | None = flag(None, "Every row's options: True False Unknown.")
    label_file: str | None = flag(None, "A file with each row's label on a line.")
    label_column: str | None = flag(None, "The column that holds the right answer.")
    label_base: Literal[0, 1] | None = flag(None, "The number of the first option. It is 0 where the labels show that.")
    label_format: Literal["auto", "index", "letter", "text"] = flag("auto", "What a label is, where it could be two.")
    keep_option_prefixes: bool = flag(False, "Leave an opening A., B., ... in the options, where those are initials.")
    unescape_html: bool = flag(False, "Read entities such as &quot; as characters.")
    encoding: str = flag("utf-8", "The text encoding of the files.")
    logiqa_option_order: Literal["letter", "position"] = flag(
        "letter", "Order LogiQA's options by their letters, or by position as published loaders do."
    )

    def __post_init__(self) -> None:
        if self.skip_rows < 0:
            raise ValueError(f"--skip_rows is {self.skip_rows}. Give the number of rows to leave out, from 0.")
        if NO_COLUMN in self.context_columns and len(self.context_columns) > 1:
            raise ValueError(f"--context_column names columns and also `{NO_COLUMN}`. Give one or the other.")

    @property
    def context_columns(self) -> list[str]:
        """List the names that `context_column` gives."""
        names = self.context_column or []
        return [names] if isinstance(names, str) else list(dict.fromkeys(names))

    @property
    def text_columns(self) -> list[str]:
        """List the names that the flags give for the question and the context."""
        return [*filter(None, [self.question_column]), *self.context_columns]
