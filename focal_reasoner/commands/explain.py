"""Write a page with each answer's proof and the model's evidence, and print its figures as JSON lines."""

import json
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from .answering_flags import add_prover_flags, take_proving
from .flags import loading_flags, model_and_file_parser


def run(argv: Sequence[str]) -> None:
    parser = model_and_file_parser("explain", __doc__)
    parser.add_argument("--output", type=Path, required=True, metavar="PAGE.html", help="the page to write (required)")
    parser.add_argument("--max_questions", type=int, help="explain only the first so many")
    add_prover_flags(parser)
    reading, args = parser.read(argv)
    if args.output.suffix.lower() not in (".html", ".htm") or args.output.is_dir():
        parser.error("--output must name an .html file")
    if args.max_questions is not None and args.max_questions < 1:
        parser.error("--max_questions must be 1 or more")
    proving = take_proving(parser, args)
    from focal_questions.reading.questions import stream_questions

    from ..answering.overwrite_protection import replacing_unedited
    from ..answering.question_locations import question_places
    from ..explain.explainer import Explainer
    from ..loading import load_trained

    questions = list(islice(stream_questions(args.file, reading), args.max_questions))
    places = list(islice(question_places(args.file, reading), len(questions)))
    with replacing_unedited(args.output) as draft:  # First, so that a page which cannot be written costs no work.
        model, processor = load_trained(args.model, **loading_flags(args))
        explanations = Explainer(model, processor, proving).explain(questions, places)
        draft.write_text(explanations.to_html(), encoding="utf-8", newline="\n")
    for record in explanations.records:
        print(json.dumps(record, ensure_ascii=False))
