"""The model card of a training run."""

import logging
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from huggingface_hub import EvalResult, ModelCard

from modeling_focal.cards.card import markdown_table, model_card
from modeling_focal.cards.data_terms import data_note
from modeling_focal.cards.user_notes import card_files

from .atomic_writes import replacing

logger = logging.getLogger(__name__)

_METRICS = {"accuracy": "Accuracy (R@1)", "recall_at_2": "R@2", "mrr": "MRR"}


@dataclass(frozen=True)
class SplitRecord:
    dataset: str  # A key of `DATA_NOTES`, or an id on the Hub.
    questions: int
    metrics: dict[str, float]  # By their names without a prefix.


@dataclass(frozen=True)
class CardRecord:
    """What a card says of a run, beside the lineage in its config. It holds no path, token or text of the data."""

    hyperparameters: dict[str, Any]
    results: dict[str, SplitRecord] = field(default_factory=dict)


def run_card(model: Any, run: CardRecord) -> ModelCard:
    results = [
        EvalResult(
            task_type="multiple-choice",
            dataset_type=split.dataset,
            dataset_name=data_note(split.dataset).title,
            dataset_split=name,
            metric_type=metric,
            metric_name=title,
            metric_value=split.metrics[metric],
        )
        for name, split in run.results.items()
        for metric, title in _METRICS.items()
    ]
    return model_card(
        model,
        results=_results_table(run) if run.results else "These weights have not been evaluated.",
        hyperparameters=run.hyperparameters,
        citations=[data_note(split.dataset).citation for split in run.results.values()],
        model_name=model.config.title,
        eval_results=results or None,
    )


def _results_table(run: CardRecord) -> str:
    rows = [
        [f"{data_note(split.dataset).title}, {name}", split.questions]
        + [f"{100 * split.metrics[metric]:.1f}" for metric in _METRICS]
        for name, split in run.results.items()
    ]
    table = markdown_table(["Data", "Questions", *_METRICS.values()], rows)
    return f"{table}\n\nIn percent, from one run with one seed."


def replace_card(path: Path, card: str) -> None:
    """Write a generated card. The notes in an earlier one move into it, and a README of the user's own stays."""
    for file, content in card_files(path, card).items():
        with replacing(file) as draft:
            draft.write_bytes(content)


def write_card(folder: Path, model: Any, run: CardRecord) -> None:
    """Write README.md, unless someone has put their own there. A card is never worth a run, so this only warns."""
    try:
        replace_card(folder / "README.md", run_card(model, run).content)
    except Exception:
        logger.exception("The model card was not written. The checkpoint in %s is whole.", folder)
