"""Prove the answers to the questions in a file and check its keys, with one JSON line each. It needs no model."""

from collections.abc import Sequence
from pathlib import Path

from focal_questions.reading.settings import ReadingOptions

from .answering_flags import add_matcher_flag, add_output_flag, checked_output
from .flags import CommandParser


def run(argv: Sequence[str]) -> None:
    parser = CommandParser("prove FILE", __doc__, ReadingOptions)
    parser.add_argument("file", type=Path, help="the questions")
    add_output_flag(parser, "a .jsonl, or a page as .html")
    add_matcher_flag(parser)
    parser.add_argument("--spacy_model", help="a spaCy package or folder; the default is en_core_web_sm")
    reading, args = parser.read(argv)
    output = checked_output(parser, args, ".html")
    from ..answering.key_check import FileCheck
    from ..answering.output import write_answers
    from ..answering.proving import Proving

    check = FileCheck(args.file, reading, Proving(matcher=args.matcher, spacy_model=args.spacy_model))
    if output and output.suffix.lower() == ".html":
        from ..explain.report import write_report

        write_report(check, output)
    else:
        write_answers(check.answers, args.file, reading, output)
    check.print_findings()
