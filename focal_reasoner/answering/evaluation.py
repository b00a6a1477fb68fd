"""`evaluate`: a model's scores on labelled questions."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from data_collators import Question
from data_collators.reading.options import ReadingOptions
from data_collators.reading.questions import read_set

from ..compare.baselines import trivial_baselines
from ..compare.statistics import rank_figures
from ..compare.subsets import by_column
from ..loading import load_trained
from ..metrics import calibration_error, ranking
from ..runs.predictions import write_predictions
from ..runs.record import RunRecord, scoring_flags
from .prediction import answers_with_progress


def evaluate_file(
    model: str,
    file: Path,
    reading: ReadingOptions,
    *,
    by: Sequence[str],
    output: Path | None,
    batch_size: int | None,
    **loading: Any,
) -> dict[str, Any]:
    """Score a model, overall and by each value of some columns. `loading` goes to `load_trained`."""
    found = read_set(file, reading)
    questions = found.questions
    if unlabelled := [question.id for question in questions if question.label is None]:
        raise ValueError(
            f"{file}: {len(unlabelled)} of {len(questions)} questions have no label, the first with id "
            f"{unlabelled[0]!r}. Name their column with --label_column, or use `focal-reasoner predict`."
        )
    subsets = {name: rows for column in by for name, rows in by_column(questions, column).items()}
    if output and output.exists() and any(output.iterdir()):
        raise FileExistsError(f"{output} is not empty. Choose another --output, or delete it.")
    loaded, processor = load_trained(model, **loading)
    processor.check_option_counts(questions)
    answers = answers_with_progress(loaded, processor, questions, count=len(questions), batch_size=batch_size)
    scores = [answer["scores"] for answer in answers]

    results = {"model": model, **_figures(questions, scores)}
    if by:
        results["by"] = {
            name: _figures([questions[r] for r in rows], [scores[r] for r in rows]) for name, rows in subsets.items()
        }
    if output:
        own = {name: value for name, value in loading.items() if value and name != "trust_remote_code"}
        record = RunRecord.of(scoring_flags(model, {"model_name_or_path": model, **own}), {"validation": found}, 1)
        record.write(output)
        write_predictions(output / "eval_predictions.jsonl", found, scores)
        stored = {f"eval_{name}": value for name, value in results.items() if name != "model"}
        (output / "eval_results.json").write_text(json.dumps(stored, indent=2) + "\n", encoding="utf-8")
        replace(record, finished=True).write(output)
    return results


def _figures(questions: Sequence[Question], scores: Sequence[list[float]]) -> dict[str, Any]:
    ranks = np.array([ranking(row).index(q.label or 0) + 1 for q, row in zip(questions, scores, strict=True)])
    return {
        "questions": len(questions),
        **rank_figures(ranks[None]),
        "calibration_error": calibration_error(np.array(list(map(max, scores))), ranks == 1),
        "trivial_baselines": trivial_baselines(questions),
    }
