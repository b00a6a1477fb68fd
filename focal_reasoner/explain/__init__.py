"""Why each answer was given: the prover's proof, and the model's graphs with measured evidence on them."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from focal_questions.columns import as_question
from focal_questions.question import Question
from modeling_focal import FocalProcessor
from modeling_focal.architectures.base_model import ReasonerForMultipleChoice
from modeling_focal.base.processor_checks import check_processor

from ..answering.proving import Proving
from ..loading import load_trained
from .explainer import Explainer
from .page import Explanations

__all__ = ["Explanations", "explain"]


def explain(
    model: str | os.PathLike[str] | ReasonerForMultipleChoice,
    questions: Question | Mapping[str, Any] | Iterable[Question | Mapping[str, Any]],
    *,
    processor: FocalProcessor | None = None,
    trust_remote_code: bool = False,
    prove: bool = True,
    matcher: str | None = None,
) -> Explanations:
    """Explain one question or several, given as the pipeline takes them. A notebook displays the result.

    `model` is a checkpoint's folder or Hub id, or else a loaded model, which needs its `processor` and reads
    as many tokens as that keeps.
    `trust_remote_code` runs the code in a checkpoint whose architecture is from outside this package.
    `prove=False` leaves the prover out, and `matcher` names its entailment model, or is "none".
    """
    if isinstance(model, str | os.PathLike):
        model, processor = load_trained(os.fspath(model), trust_remote_code=trust_remote_code)
    if processor is None:
        raise ValueError("A loaded model needs its processor: explain(model, questions, processor=processor).")
    check_processor(processor, model.config)
    rows: Any = [questions] if isinstance(questions, Question | Mapping) else questions
    checked = [_labelled(row, number) for number, row in enumerate(rows)]
    proving = Proving(matcher=matcher, is_required=bool(matcher)) if prove else None
    was_training = model.training
    try:
        return Explainer(model.eval(), processor, proving).explain(checked)
    finally:
        model.train(was_training)


def _labelled(row: Any, number: int) -> Question:
    question = as_question(row, number)
    label = row.get("label") if isinstance(row, Mapping) else None
    return replace(question, label=label) if isinstance(label, int) and label >= 0 else question
