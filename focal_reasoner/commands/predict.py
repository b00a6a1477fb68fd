"""Answer the questions in a file, with one JSON line each, in order."""

import json
from collections.abc import Sequence

from .flags import model_and_file_parser


def run(argv: Sequence[str]) -> None:
    parser = model_and_file_parser("predict", __doc__)
    parser.add_argument("--batch_size", type=int, help="questions per forward pass; the default is 8")
    parser.add_argument("--max_chain_steps", type=int, help="the longest proof, for a model with chains")
    reading, args = parser.read(argv)
    if args.batch_size is not None and args.batch_size < 1:
        parser.error("--batch_size must be 1 or more")
    from ..prediction import predict_file

    for row in predict_file(reading=reading, **vars(args)):
        print(json.dumps(row, ensure_ascii=False, default=str))
