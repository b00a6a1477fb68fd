"""`focal-reasoner data FILE`: the check before a long run, or a file's questions as JSON lines."""

import json
import logging
from collections.abc import Sequence
from pathlib import Path

from transformers import HfArgumentParser

from data_collators import Question
from data_collators.reading import read_set
from data_collators.reading_options import ReadingOptions
from data_collators.reading_splits import dataset_splits, find_splits

from .arguments import ModelArguments
from .models import load_tokenising_processor
from .summary import shared_passages, summarise, truncation

logger = logging.getLogger(__name__)


def run(argv: Sequence[str]) -> None:
    parser = HfArgumentParser(ReadingOptions, prog="focal-reasoner data", description=__doc__)  # type: ignore[arg-type]
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("file", nargs="?", type=Path, help="a file of questions, a MuTual split, or a folder of splits")
    source.add_argument("--dataset_name", help="a dataset on the Hub, in place of the file")
    parser.add_argument("--dataset_config_name", help="that dataset's subset")
    parser.add_argument("--jsonl", action="store_true", help="print the questions as they were read")
    parser.add_argument("--against", type=Path, metavar="FILE", help="list the questions whose passage is in this file")
    parser.add_argument("--max_seq_length", type=int, help="count what this length would cut")
    parser.add_argument("--model_name_or_path", help="count what would be cut, with this model's tokenizer")
    parser.add_argument("--option_encoding", choices=["separate", "shared"], help="for that count")
    reading, args = parser.parse_args_into_dataclasses(list(argv), look_for_args_file=False)

    if args.dataset_name:
        readers = dataset_splits(args.dataset_name, args.dataset_config_name, reading)
        sets = {split: read().questions for split, read in readers.items()}
    else:
        paths = (find_splits(args.file) if args.file.is_dir() else {}) or {"": args.file}
        sets = {split: read_set(path, reading).questions for split, path in paths.items()}
    if args.jsonl:
        for questions in sets.values():
            _print_questions(questions)
        return

    processor = None
    if args.model_name_or_path or args.max_seq_length:
        name = args.model_name_or_path or ModelArguments.model_name_or_path
        processor = load_tokenising_processor(name, args.max_seq_length, args.option_encoding)
    else:
        logger.info("Add --max_seq_length or --model_name_or_path to count the tokens and what would be truncated.")
    others = read_set(args.against, reading).questions if args.against else sets.get("train")
    summaries = {split: summarise(questions) for split, questions in sets.items()}
    for split, questions in sets.items():
        if processor:
            summaries[split]["truncation"] = truncation(questions, processor)
        if others and others is not questions:
            summaries[split]["shared_passages"] = {"with": str(args.against or "train")} | shared_passages(
                questions, others
            )
    print(json.dumps(summaries.get("", summaries), indent=2, ensure_ascii=False))


def _print_questions(questions: Sequence[Question]) -> None:
    for q in questions:
        row = {"id": q.id, "context": q.context, "question": q.question, "options": q.options, "label": q.label}
        print(json.dumps(row, ensure_ascii=False))
