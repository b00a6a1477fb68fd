"""Prove the answers to the questions in a file, with one JSON line each, in order. It needs no trained model."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from data_collators.reading.options import ReadingOptions

from .answering_flags import add_matcher_flag, add_output_flag, checked_output
from .deferring import defer_the_models
from .flags import CommandParser


def run(argv: Sequence[str]) -> None:
    parser = CommandParser("prove FILE", __doc__, ReadingOptions)
    parser.add_argument("file", type=Path, help="the questions")
    add_output_flag(parser)
    add_matcher_flag(parser)
    parser.add_argument("--spacy_model", help="a spaCy package or folder; the default is en_core_web_sm")
    reading, args = parser.read(argv)
    output = checked_output(parser, args)
    defer_the_models()
    from ..answering.output import give_answers
    from ..answering.proving import Proving, prove_file

    proving = Proving(matcher=args.matcher, spacy_model=args.spacy_model)
    give_answers(partial(prove_file, args.file, reading, proving), args.file, reading, output)
