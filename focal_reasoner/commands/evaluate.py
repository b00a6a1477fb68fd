"""Score a model on a file of labelled questions, beside the baselines that do no reasoning."""

import json
from collections.abc import Sequence
from pathlib import Path

from .flags import model_and_file_parser


def run(argv: Sequence[str]) -> None:
    parser = model_and_file_parser("evaluate", __doc__)
    parser.add_argument("--by", nargs="+", default=[], metavar="COLUMN", help="also score each value of these columns")
    parser.add_argument("--output", type=Path, metavar="DIR", help="a new folder, which `compare` can then read")
    parser.add_batch_flags()
    reading, args = parser.read(argv)
    from ..answering.evaluation import evaluate_file

    print(json.dumps(evaluate_file(reading=reading, **vars(args)), indent=2, ensure_ascii=False))
