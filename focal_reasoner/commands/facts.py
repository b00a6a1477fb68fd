"""Print the facts, rules and coreference of each line of a text file, as one JSON line each."""

import json
from collections.abc import Sequence
from pathlib import Path

from .flags import CommandParser


def run(argv: Sequence[str]) -> None:
    parser = CommandParser("facts FILE", __doc__)
    parser.add_argument("file", type=Path, help="a text file")
    parser.add_argument("--spacy_model", help="a spaCy package or folder; the default is en_core_web_sm")
    parser.add_argument("--encoding", default="utf-8", help="the file's text encoding")
    parser.add_argument("--graph_version", type=int, help="the default is that of a new model; 1 has no rules")
    args = parser.parse_args(argv)
    from ..facts import describe_file

    for description in describe_file(vars(args).pop("file"), **vars(args)):
        print(json.dumps(description, ensure_ascii=False))
