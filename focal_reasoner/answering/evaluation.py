"""`evaluate`: a model's scores on labelled questions, alone and with the prover."""

import json
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
from focal_hub.atomic_writes import filling

from focal_questions.question import Question
from focal_questions.reading.questions import QuestionSet, read_set
from focal_questions.reading.settings import ReadingOptions
from modeling_focal.processing.ties import best_options

from ..compare.baselines import trivial_baselines
from ..compare.statistics import rank_figures
from ..compare.subsets import by_column, inference_note
from ..metrics import calibration_error_of, credit
from ..runs.predictions import write_predictions
from ..runs.record import RunRecord, scoring_flags
from .journal import NAME, Answer, Journal, keeping_answers
from .prediction import model_answers
from .proving import Proving, with_proofs
from .rows import chosen_options
from .submission import submitting

_RESULTS = "eval_results.json"
_COUNTS = {"questions_cut": "tokens_cut", "chains_cut": "chain_cut"}


def evaluate_file(
    models: Sequence[str],
    file: Path,
    reading: ReadingOptions,
    proving: Proving | None,
    *,
    by: Sequence[str],
    output: Path | None,
    submission: Path | None = None,
    **flags: Any,
) -> dict[str, Any]:
    """Score a model or the mean of several, also by each value of some columns. `flags` go to `model_answers`."""
    found = read_set(file, reading)
    found.require_labels("Name their column with --label_column, or use `focal-reasoner predict`.")
    questions = found.questions
    subsets = {name: rows for column in by for name, rows in by_column(questions, column).items()}
    with ExitStack() as stack:
        draft = stack.enter_context(filling(output, last=_RESULTS, ignoring=[NAME])) if output else None
        journal = stack.enter_context(keeping_answers(output / NAME)) if output else Journal()
        submit = stack.enter_context(submitting(submission))
        guesses = model_answers(models, questions, lambda: questions, journal, **flags)
        answered = list(with_proofs(guesses, proving, journal))
        for pair in answered:
            submit(*pair)
        results = {"model": models[0] if len(models) == 1 else list(models), **_figures(answered)}
        if by:
            results["by"] = {name: _figures([answered[row] for row in rows]) for name, rows in subsets.items()}
        if note := inference_note(subsets):
            results["note"] = note
        if draft:
            _write(draft, results, found, [answer["scores"] for _, answer in answered], flags)
    if output:
        (output / NAME).unlink(missing_ok=True)
    return results


def _figures(answered: Sequence[tuple[Question, Answer]]) -> dict[str, Any]:
    credits = np.array([credit(answer["scores"], question.label) for question, answer in answered])
    questions, scores = [question for question, _ in answered], [answer["scores"] for _, answer in answered]
    counts = {"ties": sum(len(best_options(answer["scores"])) > 1 for _, answer in answered)}
    counts |= {name: sum(bool(answer.get(mark)) for _, answer in answered) for name, mark in _COUNTS.items()}
    return {
        "questions": len(answered),
        **rank_figures(credits[None]),
        "calibration_error": calibration_error_of(questions, scores),
        **{name: count for name, count in counts.items() if count},
        **(_with_proofs(answered) if "basis" in answered[0][1] else {}),
        "trivial_baselines": trivial_baselines(questions),
    }


def _with_proofs(answered: Sequence[tuple[Question, Answer]]) -> dict[str, Any]:
    shares: dict[str, list[float]] = {"proved": [], "assumed": [], "guessed": []}
    for question, answer in answered:
        if chosen := chosen_options(answer):
            shares[answer["basis"]].append((question.label in chosen) / len(chosen))
    unanswered = len(answered) - sum(map(len, shares.values()))
    return {
        "accuracy_with_proofs": sum(map(sum, shares.values())) / len(answered),
        "by_basis": {
            basis: {"share": len(right) / len(answered), "accuracy": fmean(right) if right else None}
            for basis, right in shares.items()
        },
        **({"all_ruled_out": unanswered} if unanswered else {}),
    }


def _write(
    folder: Path, results: dict[str, Any], found: QuestionSet, scores: list[list[float]], flags: dict[str, Any]
) -> None:
    """Write what `compare` reads of a run."""
    model = results["model"]
    without_effect = ("trust_remote_code", "batch_size", "num_workers")
    own = {name: value for name, value in flags.items() if value and name not in without_effect}
    record = RunRecord.of({"model_name_or_path": model, **own}, {"validation": found}, 1)
    record = replace(record, finished=True, values=own)
    if isinstance(model, str):  # The mean of several models has no one training.
        record = replace(record, flags=scoring_flags(model, record.flags)).with_training_of(model)
    record.write(folder)
    write_predictions(folder / "eval_predictions.jsonl", found, scores)
    stored = {f"eval_{name}": value for name, value in results.items() if name != "model"}
    (folder / _RESULTS).write_text(json.dumps(stored, indent=2) + "\n", encoding="utf-8")
