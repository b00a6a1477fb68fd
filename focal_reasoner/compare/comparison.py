"""From the folders of finished runs to the figures that compare them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from focal_questions.mixing import mix_question_sets
from focal_questions.reading.questions import read_set
from focal_questions.reading.settings import ReadingOptions

from .baselines import label_baselines, trivial_baselines
from .runs import Predictions, by_configuration, read_run, require_same_questions
from .settings import differing_settings
from .statistics import accuracy_interval, add_corrected_p, paired_test, rank_figures
from .subsets import align, by_column, by_fact_count, by_ids, fact_reader


def compare_runs(
    folders: Sequence[Path],
    *,
    baseline: str | None = None,
    split: str = "validation",
    data: Sequence[Path] = (),
    reading: ReadingOptions | None = None,
    by: Sequence[str] = (),
    by_facts: bool = False,
    ids: Sequence[Path] = (),
    trust_remote_code: bool = False,
) -> dict[str, Any]:
    """Score each configuration, also against the baseline and on subsets. The arguments are `compare`'s flags."""
    runs = [read_run(folder, "test" if split == "test" else "eval") for folder in folders]
    require_same_questions(runs, split)
    groups, scored = by_configuration(runs), runs[0].questions
    baseline = _baseline(groups, baseline)
    subsets: dict[str, list[int]] = {}
    trivial = label_baselines([gold for _, gold, _ in scored], [count for _, _, count in scored])
    for path in ids:
        subsets |= by_ids([name for name, _, _ in scored], path)
    if data:
        found = mix_question_sets([read_set(path, reading or ReadingOptions()) for path in data])
        questions = align(found.questions, scored, found.source)
        trivial = trivial_baselines(questions)
        for column in by:
            subsets |= by_column(questions, column)
        if by_facts:
            subsets |= by_fact_count(questions, fact_reader(folders, trust_remote_code=trust_remote_code))
    configurations = {name: _score(members, groups[baseline], subsets) for name, members in groups.items()}
    overall = list(configurations.values())
    for table in (overall, [figures for each in overall for figures in each["by"].values()]):
        add_corrected_p([figures["against_baseline"] for figures in table if figures["against_baseline"]])
    return {
        "questions": len(scored),
        "baseline": baseline,
        "trivial_baselines": trivial,
        "subsets": {name: len(rows) for name, rows in subsets.items()},
        "configurations": configurations,
        "settings": differing_settings({name: run.record for name, (run, *_) in groups.items() if run.record}),
    }


def _score(runs: list[Predictions], baseline: list[Predictions], subsets: dict[str, list[int]]) -> dict[str, Any]:
    """Give one configuration's figures. It is not tested if any run on either side has learned nothing."""
    credits = np.stack([run.credits for run in runs])
    own, theirs = credits[..., 0], np.stack([run.credits[:, 0] for run in baseline])
    is_tested = runs is not baseline and not any(run.learned_nothing for run in (*runs, *baseline))
    by = {
        name: {
            "accuracy": float(own[:, rows].mean()),
            "interval": accuracy_interval(own[:, rows]),
            "against_baseline": paired_test(own[:, rows], theirs[:, rows]) if is_tested else None,
        }
        for name, rows in subsets.items()
    }
    record = runs[0].record
    return {
        "runs": [str(run.folder) for run in runs],
        "seeds": [run.seed for run in runs],
        "learned_nothing": [run.seed for run in runs if run.learned_nothing],
        "recorded": record and ("values" if record.values else "flags"),
        **rank_figures(credits),
        "seed_deviation": float(own.mean(1).std(ddof=1)) if len(runs) > 1 else None,
        "against_baseline": paired_test(own, theirs) if is_tested else None,
        "subsets": {name: figures["accuracy"] for name, figures in by.items()},
        "by": by,
    }


def _baseline(groups: dict[str, list[Predictions]], chosen: str | None) -> str:
    for name, members in groups.items():
        if chosen in (None, name) or any(Path(chosen or "").resolve() == run.folder.resolve() for run in members):
            return name
    raise ValueError(
        f"--baseline {chosen} is none of the configurations {', '.join(groups)}, nor one of their folders."
    )
