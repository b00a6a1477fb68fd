"""Put runs side by side, with intervals and paired tests."""

from collections.abc import Sequence
from pathlib import Path

from focal_questions.reading.settings import ReadingOptions

from .flags import BY_HELP, CommandParser


def run(argv: Sequence[str]) -> None:
    parser = CommandParser("compare RUN...", __doc__, ReadingOptions)
    parser.add_argument("folders", nargs="+", type=Path, metavar="RUN", help="the output folder of `train`")
    parser.add_argument("--baseline", help="a configuration's name, or one of its folders; the default is the first")
    parser.add_argument("--split", choices=["validation", "test"], default="validation", help="the predictions to read")
    parser.add_argument(
        "--data",
        nargs="+",
        type=Path,
        default=[],
        metavar="FILE",
        help="the scored questions, for --by, --by_facts and more baselines",
    )
    parser.add_argument("--by", nargs="+", default=[], metavar="COLUMN", help=BY_HELP)
    parser.add_argument("--by_facts", action="store_true", help="accuracy by the number of facts in the passage")
    parser.add_argument("--ids", nargs="+", type=Path, default=[], metavar="FILE", help="accuracy on and off these ids")
    parser.add_argument("--output", type=Path, metavar="DIR", help="also write comparison.md, .tex, .json and .png")
    parser.add_trust_flag()
    reading, args = parser.read(argv)
    if (args.by or args.by_facts) and not args.data:
        parser.error("--by and --by_facts need --data FILE")
    from ..compare.comparison import compare_runs
    from ..compare.report import markdown, write_report

    output = vars(args).pop("output")
    comparison = compare_runs(reading=reading, **vars(args))
    print(markdown(comparison), end="")
    if output:
        write_report(comparison, output)
