"""The card of a model that a stock Trainer trains."""

import math
from pathlib import Path
from typing import Any

from huggingface_hub import EvalResult, ModelCard
from transformers.modelcard import extract_hyperparameters_from_trainer

from ..remote_code.local_paths import cut_local_paths
from .card import markdown_table, model_card
from .data_terms import data_note
from .dataset_names import dataset_names
from .lineage import is_hub_id, record_training

_TIMINGS = ("runtime", "_per_second", "_time")


def card_options(trainer: Any) -> dict[str, Any]:
    """Give what a Trainer's user has said about its card so far, which later saves and pushes keep."""
    return vars(trainer).setdefault("focal_card_options", {})


def take_card_options(trainer: Any, config: Any, given: dict[str, Any]) -> None:
    """Keep the arguments of `create_model_card`, and put the data and the licence among them into the lineage."""
    given = {name: value for name, value in given.items() if value}
    if not is_hub_id(source := given.get("finetuned_from")) or Path(str(source)).exists():
        given.pop("finetuned_from", None)
    given = {name: cut_local_paths(value, "path") for name, value in given.items()}
    card_options(trainer).update(given)
    named = _as_list(given.get("dataset_tags") or given.get("dataset"))
    if not (named or "license" in given):
        return
    if not config.lineage:
        record_training(config, [], None)
    *earlier, last = config.lineage
    datasets = dict.fromkeys([name for name in last["datasets"] if name != "custom" or not named] + named)
    config.lineage = [*earlier, last | {"datasets": list(datasets), "licence": given.get("license", last["licence"])}]


def trainer_card(trainer: Any, model: Any) -> ModelCard:
    options, figures = card_options(trainer), _figures(trainer)
    dataset, *_ = dataset_names(trainer.eval_dataset)
    results = [
        EvalResult(
            task_type="multiple-choice",
            dataset_type=dataset,
            dataset_name=data_note(dataset).title,
            metric_type=name,
            metric_value=value,
        )
        for name, value in figures.items()
    ]
    table = markdown_table(["Metric", "Value"], [[name, f"{value:.4g}"] for name, value in figures.items()])
    metadata = {"language": options.get("language"), "base_model": options.get("finetuned_from")}
    return model_card(
        model,
        location=trainer.hub_model_id or ".",
        revision=trainer.hub_model_id and (options.get("revision") or trainer.args.hub_revision),
        results=f"{table}\n\nFrom Trainer's last evaluation." if figures else "These weights have not been evaluated.",
        hyperparameters=cut_local_paths(extract_hyperparameters_from_trainer(trainer))
        if trainer.state.global_step
        else None,
        model_name=options.get("model_name", model.config.title),
        eval_results=results or None,
        tags=[*(model.model_tags or []), *_as_list(options.get("tags")), "generated_from_trainer"],
        **{name: value for name, value in metadata.items() if value},
    )


def _figures(trainer: Any) -> dict[str, float]:
    """Find the last evaluation of the weights that the model has now."""
    state, history = trainer.state, trainer.state.log_history
    end = max((number for number, logs in enumerate(history) if "train_runtime" in logs), default=None)
    has_best = trainer.args.load_best_model_at_end and state.best_global_step and not trainer.is_in_train
    figures: dict[str, float] = {}
    for number, logs in enumerate(history):
        is_after_training = end is not None and number > end
        if logs.get("step") == (state.best_global_step if has_best and not is_after_training else state.global_step):
            figures |= {name.removeprefix("eval_"): value for name, value in logs.items() if name.startswith("eval_")}
    return {
        name: float(value)
        for name, value in figures.items()
        if isinstance(value, int | float) and math.isfinite(value) and not name.endswith(_TIMINGS)
    }


def _as_list(value: str | list[str] | None) -> list[str]:
    return [value] if isinstance(value, str) else list(value or [])
