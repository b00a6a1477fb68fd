"""Train each run of a study file with each seed, and compare them. Run it again to go on where it stopped.

Flags that it does not know, such as --data_dir or --bf16, go to every run.
"""

from collections.abc import Sequence
from pathlib import Path

from .flags import CommandParser


def run(argv: Sequence[str]) -> None:
    parser = CommandParser("study STUDY", __doc__, allow_abbrev=False)
    parser.add_argument("study", help="a YAML or JSON file, or the name of one in recipes/studies")
    parser.add_argument("--output_dir", type=Path, help="the default is outputs/STUDY")
    parser.add_argument("--seeds", type=int, nargs="+", help="in place of the file's")
    parser.add_argument("--only", nargs="+", metavar="RUN", help="some of the file's runs")
    parser.add_argument("--launcher", help='what starts each run in place of Python, such as "accelerate launch"')
    parser.add_argument("--config_overrides", help="added to each run's own")
    args, shared_flags = parser.parse_known_args(argv)
    if any(flag.partition("=")[0] == "--seed" for flag in shared_flags):
        parser.error("a study takes --seeds, not --seed")
    from ..compare.comparison import compare_runs
    from ..compare.report import markdown, write_report
    from ..training.study import run_study

    folders = run_study(shared_flags=shared_flags, **vars(args))
    comparison = compare_runs(folders)
    print(markdown(comparison), end="")
    write_report(comparison, folders[0].parent, in_own_folder=True)
