"""Answer the questions in a file, with one JSON line each, in order."""

import sys
from collections.abc import Sequence
from pathlib import Path

from .flags import model_and_file_parser


def run(argv: Sequence[str]) -> None:
    parser = model_and_file_parser("predict", __doc__)
    parser.add_argument("--output", type=Path, help="write your table with its answers as .csv or .xlsx, or a .jsonl")
    parser.add_batch_flags()
    reading, args = parser.read(argv)
    output = vars(args).pop("output")
    if output and output.suffix.lower() not in (".csv", ".xlsx", ".jsonl"):
        parser.error("--output must name a .csv, .xlsx or .jsonl file")
    if output and output.exists() and args.file.exists() and output.samefile(args.file):
        parser.error("--output would replace the questions. Name another file")
    from ..answering.prediction import answer_file, answer_line
    from ..answering.tables import write_answers

    answers = answer_file(reading=reading, **vars(args))
    if output:
        write_answers(answers, args.file, reading, output)
        print(f"The answers are in {output}.", file=sys.stderr)
        return
    for question, answer in answers:
        print(answer_line(question, answer))
