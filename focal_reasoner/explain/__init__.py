"""Why a model chose its answers: its graphs, with measured evidence on them."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from tqdm.auto import tqdm

from data_collators import Question
from modeling_focal import FocalProcessor
from modeling_focal.base.model import ReasonerForMultipleChoice
from modeling_focal.processing.belonging import check_processor
from modeling_focal.processing.columns import as_question

from ..loading import load_trained
from .evidence import measure
from .page import Explanations, title_of

__all__ = ["Explanations", "explain"]

_PROGRESS = "{l_bar}{bar}| {n:.1f}/{total} [{elapsed}<{remaining}]"


def explain(
    model: str | os.PathLike[str] | ReasonerForMultipleChoice,
    questions: Question | Mapping[str, Any] | Iterable[Question | Mapping[str, Any]],
    *,
    processor: FocalProcessor | None = None,
    trust_remote_code: bool = False,
) -> Explanations:
    """Explain one question or several, given as the pipeline takes them. A notebook displays the result.

    `model` is a checkpoint's folder or Hub id, or else a loaded model, which needs its `processor` and reads
    as many tokens as that keeps.
    `trust_remote_code` runs the code in a checkpoint whose architecture is from outside this package.
    """
    if isinstance(model, str | os.PathLike):
        model, processor = load_trained(os.fspath(model), trust_remote_code=trust_remote_code)
    if processor is None:
        raise ValueError("A loaded model needs its processor: explain(model, questions, processor=processor).")
    check_processor(processor, model.config)
    rows: Any = [questions] if isinstance(questions, Question | Mapping) else questions
    checked = [_labelled(row, number) for number, row in enumerate(rows)]
    processor.check_option_counts(checked)
    was_training = model.training
    try:
        records: list[dict[str, Any]] = []
        with tqdm(total=len(checked), desc="Explaining", delay=2, bar_format=_PROGRESS) as progress:
            for question in checked:
                for record, share in measure(model.eval(), processor, question):  # noqa: B007  The last one is whole.
                    progress.update(len(records) + share - progress.n)
                records.append(record)
        return Explanations(title_of(model), records)
    finally:
        model.train(was_training)


def _labelled(row: Any, number: int) -> Question:
    question = as_question(row, number)
    label = row.get("label") if isinstance(row, Mapping) else None
    return replace(question, label=label) if isinstance(label, int) and label >= 0 else question
