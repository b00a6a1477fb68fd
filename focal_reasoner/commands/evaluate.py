"""Score a model on labelled questions, alone and with the prover, beside the baselines that do no reasoning."""

import json
from collections.abc import Sequence
from pathlib import Path

from .answering_flags import answering_parser, take_proving
from .flags import BY_HELP


def run(argv: Sequence[str]) -> None:
    parser = answering_parser("evaluate", __doc__)
    parser.add_argument("--by", nargs="+", default=[], metavar="COLUMN", help=BY_HELP)
    parser.add_argument("--output", type=Path, metavar="DIR", help="a new folder, which `compare` can then read")
    reading, args = parser.read(argv)
    proving = take_proving(parser, args)
    from ..answering.evaluation import evaluate_file

    print(json.dumps(evaluate_file(reading=reading, proving=proving, **vars(args)), indent=2, ensure_ascii=False))
