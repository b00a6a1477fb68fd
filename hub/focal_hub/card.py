"""The model card of a training run."""

import logging
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

from huggingface_hub import EvalResult, ModelCard

from modeling_focal.base.papers import MERIT, bibtex
from modeling_focal.checkpoints.card import as_text, model_card

from .card_notes import replace_card

logger = logging.getLogger(__name__)

_METRICS = {"accuracy": "Accuracy (R@1)", "recall_at_2": "R@2", "mrr": "MRR"}
_LIBRARIES = ("focal-reasoner", "transformers", "torch", "accelerate", "datasets", "peft", "spacy")


@dataclass(frozen=True)
class DataNote:
    title: str
    terms: str
    citation: str = ""
    licence: dict[str, str] = field(default_factory=dict)


def _bibtex(key: str, title: str, authors: str, venue: str, year: str = "2020") -> str:
    return bibtex(key, title, authors, booktitle=venue, year=year)


_DATA = {
    "reclor": DataNote(
        "ReClor",
        "ReClor is for non-commercial research only, and its terms cover what is derived from it.",
        _bibtex(
            "yu2020reclor",
            "ReClor: A Reading Comprehension Dataset Requiring Logical Reasoning",
            "Yu, W. and Jiang, Z. and Dong, Y. and Feng, J.",
            "ICLR",
        ),
        {"license": "other", "license_name": "non-commercial-research", "license_link": "https://whyu.me/reclor/"},
    ),
    "logiqa": DataNote(
        "LogiQA",
        "LogiQA is published without a licence.",
        _bibtex(
            "liu2020logiqa",
            "LogiQA: A Challenge Dataset for Machine Reading Comprehension with Logical Reasoning",
            "Liu, J. and Cui, L. and Liu, H. and Huang, D. and Wang, Y. and Zhang, Y.",
            "IJCAI",
        ),
    ),
    "mutual": DataNote(
        "MuTual",
        "MuTual is published without a licence.",
        _bibtex(
            "cui2020mutual",
            "MuTual: A Dataset for Multi-Turn Dialogue Reasoning",
            "Cui, L. and Wu, Y. and Liu, S. and Zhang, Y. and Zhou, M.",
            "ACL",
        ),
    ),
    "proofwriter": DataNote(
        "ProofWriter",
        "See its publishers for its terms.",
        _bibtex(
            "tafjord2021proofwriter",
            "ProofWriter: Generating Implications, Proofs, and Abductive Statements over Natural Language",
            "Tafjord, O. and Dalvi, B. and Clark, P.",
            "Findings of ACL-IJCNLP",
            "2021",
        ),
    ),
    "clutrr": DataNote(
        "CLUTRR",
        "CLUTRR is under CC BY-NC 4.0, which allows no commercial use.",
        _bibtex(
            "sinha2019clutrr",
            "CLUTRR: A Diagnostic Benchmark for Inductive Reasoning from Text",
            "Sinha, K. and Sodhani, S. and Dong, J. and Pineau, J. and Hamilton, W. L.",
            "EMNLP-IJCNLP",
            "2019",
        ),
        {"license": "cc-by-nc-4.0"},
    ),
    "focal-reasoner-puzzles": DataNote("generated logic puzzles", "The puzzles come from focal-reasoner (Apache 2.0)."),
    "merit-instances": DataNote(
        "MERIt instances from the publisher's own text", "The terms of that text are not recorded here.", MERIT
    ),
    "custom": DataNote("the publisher's own questions", "The terms of the training data are not recorded here."),
}


def _note(dataset: str) -> DataNote:
    return _DATA.get(dataset) or DataNote(dataset, "Its terms are on its own card.")


@dataclass(frozen=True)
class SplitRecord:
    dataset: str  # A key of `_DATA`, or an id on the Hub.
    questions: int
    metrics: dict[str, float] = field(default_factory=dict)  # By their names without a prefix.


@dataclass(frozen=True)
class CardRecord:
    """What a card says of a run. It holds no path, no token and no text of the data."""

    train: SplitRecord
    hyperparameters: dict[str, Any]
    results: dict[str, SplitRecord] = field(default_factory=dict)
    licence: str | None = None


def run_card(config: Any, run: CardRecord) -> ModelCard:
    data = _note(run.train.dataset)
    used = dict.fromkeys(split.dataset for split in (run.train, *run.results.values()))
    results = [
        EvalResult(
            task_type="multiple-choice",
            dataset_type=split.dataset,
            dataset_name=_note(split.dataset).title,
            dataset_split=name,
            metric_type=metric,
            metric_name=title,
            metric_value=split.metrics[metric],
        )
        for name, split in run.results.items()
        for metric, title in _METRICS.items()
    ]
    return model_card(
        config,
        run="".join(f"\n## {title}\n\n{text}\n" for title, text in _sections(run).items()),
        citations=[_note(name).citation for name in used],
        datasets=[run.train.dataset],
        model_name=config.title,
        eval_results=results or None,
        **({"license": run.licence} if run.licence else data.licence),
    )


def _sections(run: CardRecord) -> dict[str, str]:
    data = _note(run.train.dataset)
    rows = [
        [f"{_note(split.dataset).title}, {name}", split.questions, *(f"{100 * split.metrics[m]:.1f}" for m in _METRICS)]
        for name, split in run.results.items()
    ]
    measured = (
        markdown_table(["Data", "Questions", *_METRICS.values()], rows) + "\n\nIn percent, from one run with one seed."
    )
    return {
        "Results": measured if rows else "These weights have not been evaluated.",
        "Data and terms": (
            f"Trained on {data.title} ({run.train.questions} questions). {data.terms} The terms of the model that the "
            "run started from apply too. The code beside the weights is under Apache 2.0."
        ),
        "Hyperparameters": markdown_table(["Setting", "Value"], [list(item) for item in run.hyperparameters.items()]),
        "Versions": _versions(),
    }


@cache
def _versions() -> str:
    """List the libraries that are installed. A clone of this one runs without that."""
    found = {library: next(iter(distributions(name=library)), None) for library in _LIBRARIES}
    return ", ".join(f"{library} {each.version}" for library, each in found.items() if each) + "."


def markdown_table(header: list[str], rows: list[list[Any]]) -> str:
    lines = [list(map(as_text, header)), ["---"] * len(header), *([as_text(cell) for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def write_card(folder: Path, config: Any, run: CardRecord) -> None:
    """Write README.md, unless someone has put their own there. A card is never worth a run, so this only warns."""
    try:
        replace_card(folder / "README.md", run_card(config, run).content)
    except Exception:
        logger.exception("The model card was not written. The checkpoint in %s is whole.", folder)
