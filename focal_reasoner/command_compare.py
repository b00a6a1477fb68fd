"""`focal-reasoner compare RUN...`: runs side by side, with intervals and paired tests."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from transformers import HfArgumentParser

from data_collators.reading import read_set
from data_collators.reading_options import ReadingOptions
from modeling_focal import FocalReasonerConfig

from .baselines import label_baselines, trivial_baselines
from .compare.report import markdown, plot
from .compare.runs import Predictions, by_configuration, read_run, require_same_questions
from .compare.statistics import score
from .compare.subsets import align, by_column, by_fact_count, by_ids


def run(argv: Sequence[str]) -> None:
    parser = HfArgumentParser(ReadingOptions, prog="focal-reasoner compare", description=__doc__)  # type: ignore[arg-type]
    parser.add_argument("runs", nargs="+", type=Path, metavar="RUN", help="the output folder of `train`")
    parser.add_argument("--baseline", help="a configuration's name, or one of its folders; the default is the first")
    parser.add_argument("--split", choices=["validation", "test"], default="validation")
    parser.add_argument("--data", type=Path, help="the scored questions, for --by, --by_facts and more baselines")
    parser.add_argument("--by", nargs="+", default=[], metavar="COLUMN", help="accuracy by each value of these")
    parser.add_argument("--by_facts", action="store_true", help="accuracy by the number of facts in the passage")
    parser.add_argument("--ids", nargs="+", type=Path, default=[], metavar="FILE", help="accuracy on and off these ids")
    parser.add_argument("--output", type=Path, metavar="DIR", help="also write comparison.md, .json and .png here")
    reading, args = parser.parse_args_into_dataclasses(list(argv), look_for_args_file=False)
    if (args.by or args.by_facts) and not args.data:
        parser.error("--by and --by_facts need --data FILE")

    runs = [read_run(folder, "test" if args.split == "test" else "eval") for folder in args.runs]
    require_same_questions(runs, args.split)
    groups, scored = by_configuration(runs), runs[0].questions
    baseline = _baseline(groups, args.baseline)
    subsets: dict[str, list[int]] = {}
    trivial = label_baselines([gold for _, gold, _ in scored], [count for _, _, count in scored])
    for path in args.ids:
        subsets |= by_ids([name for name, _, _ in scored], path)
    if args.data:
        questions = align(read_set(args.data, reading).questions, scored, args.data)
        trivial = trivial_baselines(questions)
        for column in args.by:
            subsets |= by_column(questions, column)
        if args.by_facts:
            subsets |= by_fact_count(questions, FocalReasonerConfig.spacy_model)
    comparison: dict[str, Any] = {
        "questions": len(scored),
        "baseline": baseline,
        "trivial_baselines": trivial,
        "subsets": {name: len(rows) for name, rows in subsets.items()},
        "configurations": {name: score(members, groups[baseline], subsets) for name, members in groups.items()},
    }
    print(text := markdown(comparison), end="")
    if args.output:
        args.output.mkdir(parents=True, exist_ok=True)
        (args.output / "comparison.md").write_text(text, encoding="utf-8")
        (args.output / "comparison.json").write_text(json.dumps(comparison, indent=2) + "\n", encoding="utf-8")
        plot(comparison, args.output / "comparison.png")


def _baseline(groups: dict[str, list[Predictions]], chosen: str | None) -> str:
    for name, members in groups.items():
        if chosen in (None, name) or any(Path(chosen or "").resolve() == run.folder.resolve() for run in members):
            return name
    raise ValueError(
        f"--baseline {chosen} is none of the configurations {', '.join(groups)}, nor one of their folders."
    )
