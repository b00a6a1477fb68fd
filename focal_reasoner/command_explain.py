"""`focal-reasoner explain MODEL FILE --output PAGE.html`: the graph and the evidence behind each answer.

The same figures go to standard output, one JSON line per question.
"""

import json
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from data_collators.reading import stream_questions

from .command_predict import model_and_file_parser
from .explain import explain
from .models import load_trained


def run(argv: Sequence[str]) -> None:
    parser = model_and_file_parser("explain", __doc__)
    parser.add_argument("--output", type=Path, required=True, metavar="PAGE.html", help="the page to write")
    parser.add_argument("--max_questions", type=int, help="explain only the first so many")
    reading, args = parser.parse_args_into_dataclasses(list(argv), look_for_args_file=False)
    if args.output.suffix.lower() not in (".html", ".htm") or args.output.is_dir():
        parser.error("--output must name an .html file")
    if args.max_questions is not None and args.max_questions < 1:
        parser.error("--max_questions must be 1 or more")

    questions = list(islice(stream_questions(args.file, reading), args.max_questions))
    args.output.parent.mkdir(parents=True, exist_ok=True)
    model, processor = load_trained(args.model, spacy_model=args.spacy_model)
    explanations = explain(model, questions, processor=processor)
    explanations.save(args.output)
    for record in explanations.records:
        print(json.dumps(record, ensure_ascii=False))
