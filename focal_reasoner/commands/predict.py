"""Answer the questions in a file, with one JSON line each, in order. The model guesses what is not proved."""

from collections.abc import Sequence

from .answering_flags import add_output_flag, answering_parser, checked_output, take_proving


def run(argv: Sequence[str]) -> None:
    parser = answering_parser("predict", __doc__)
    add_output_flag(parser)
    reading, args = parser.read(argv)
    output, proving = checked_output(parser, args), take_proving(parser, args)
    from ..answering.journal import Answers, Journal
    from ..answering.output import write_answers
    from ..answering.prediction import answer_file
    from ..answering.proving import with_proofs
    from ..answering.submission import submitting

    with submitting(vars(args).pop("submission")) as submit:

        def answers(journal: Journal) -> Answers:
            for pair in with_proofs(answer_file(reading=reading, journal=journal, **vars(args)), proving, journal):
                submit(*pair)
                yield pair

        write_answers(answers, args.file, reading, output)
