"""How a file is to be read. Every command that reads questions takes these fields as flags."""

import dataclasses
from dataclasses import dataclass
from typing import Any, Literal

NO_COLUMN = "none"  # For --context_column and --question_column.


def flag(default: Any, help: str) -> Any:
    """Declare a dataclass field that is also a flag."""
    return dataclasses.field(default=default, metadata={"help": help})


@dataclass(frozen=True, kw_only=True)
class ReadingOptions:
    """The flags for reading a file of questions."""

    _argument_group_name = "reading files"
    field: str | None = flag(None, "The list of records, or the sheet, to read.")
    column_names: list[str] | None = flag(None, "The columns of a table without a header.")
    context_column: str | None = flag(None, "The column that holds the passage, or `none`.")
    question_column: str | None = flag(None, "The column that holds the question, or `none`.")
    option_columns: list[str] | None = flag(None, "One column that holds the list of options, or one per option.")
    option_separator: str | None = flag(None, "What stands between options that share a cell, such as | or ;.")
    options: list[str] | None = flag(None, "Every row's options: True False Unknown.")
    label_file: str | None = flag(None, "A file with each row's label on a line.")
    label_column: str | None = flag(None, "The column that holds the right answer.")
    label_base: Literal[0, 1] | None = flag(None, "The number of the first option. It is 0 where the labels show that.")
    label_format: Literal["auto", "index", "letter", "text"] = flag("auto", "What a label is, where it could be two.")
    keep_option_prefixes: bool = flag(False, "Leave an opening A., B., ... in the options, where those are initials.")
    encoding: str = flag("utf-8", "The text encoding of the files.")
    logiqa_option_order: Literal["letter", "position"] = flag(
        "letter", "Order LogiQA's options by their letters, or by position as published loaders do."
    )
