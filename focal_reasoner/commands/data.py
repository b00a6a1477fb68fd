"""Summarise a set of questions before a long run, or print it as JSON lines."""

import json
from collections.abc import Sequence
from pathlib import Path

from focal_questions.reading.settings import ReadingOptions

from .flags import CommandParser


def run(argv: Sequence[str]) -> None:
    parser = CommandParser("data FILE", __doc__, ReadingOptions)
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument(
        "file", nargs="?", type=Path, help="a file of questions, a folder of them, or a folder of splits"
    )
    source.add_argument("--dataset_name", help="a dataset on the Hub, in place of the file")
    parser.add_argument("--dataset_config_name", help="that dataset's subset")
    parser.add_argument("--dataset_revision", help="its branch, tag or commit")
    parser.add_argument("--jsonl", action="store_true", help="print the questions as they were read")
    parser.add_argument("--against", type=Path, metavar="FILE", help="list the questions whose passage is in this file")
    parser.add_argument("--max_seq_length", type=int, help="count what this length would cut")
    parser.add_argument("--model_name_or_path", help="count what would be cut, with this model's tokenizer")
    parser.add_argument("--option_encoding", choices=["separate", "shared", "listed"], help="for that count")
    parser.add_trust_flag()
    reading, args = parser.read(argv)
    from ..summary import question_rows, read_sets, summarise_sets

    sets = read_sets(args.file, args.dataset_name, args.dataset_config_name, args.dataset_revision, reading)
    if args.jsonl:
        for row in question_rows(sets):
            print(json.dumps(row, ensure_ascii=False))
        return
    processor = None
    if args.model_name_or_path or args.max_seq_length:
        from ..loading import load_tokenising_processor

        processor = load_tokenising_processor(
            args.model_name_or_path, args.max_seq_length, args.option_encoding, trust_remote_code=args.trust_remote_code
        )
    print(json.dumps(summarise_sets(sets, processor, args.against, reading), indent=2, ensure_ascii=False))
