"""What a page says about the model that it explains."""

from pathlib import Path
from typing import Any

from modeling_focal.checkpoints.entailment_models import has_one_score, is_choice_model
from modeling_focal.graphs.specs import unit_kind

_UNITS = {"fact": "facts", "entity": "entities", "role frame": "role frames", "unit": "clauses", "word": "words"}


def name_of(model: Any) -> str:
    """Name a model by its Hub id or its folder's name. A page gets passed on, so it holds no whole path."""
    config = model.config
    source = (config.base_model if _is_untrained(model) else None) or config.name_or_path
    if not source and hasattr(model, "encoder") and not _has_new_head(model):
        source = model.encoder.name_or_path
    if not source:
        return config.title
    return Path(source).resolve().name if Path(source).exists() else source


def describe_model(model: Any, *, has_prover: bool) -> str:
    """Say what kind of model this is, whether it is trained, and what its evidence can show.

    With `has_prover`, the text stands above proofs, so it says where those come from.
    """
    config = model.config
    if _is_untrained(model) and has_one_score(config.encoder_config):
        what = "It is a classifier that answers with its own head, and may be untrained for this task"
    elif _is_untrained(model):
        kind = "a language model" if config.option_encoding == "listed" else "an entailment model"
        what = f"It is {kind}, untrained for this task"
    elif _has_new_head(model):
        what = f"It is a model that has not been saved, and may be untrained ({config.title})"
    else:
        what = f"It is a trained model ({config.title})"
    settings = config.graph_settings()
    units = _UNITS.get(unit_kind(settings), "parts") if settings else "sentences"
    walk = ", and a walk through the passage" if getattr(config, "use_chains", False) else ""
    proofs = ". Proofs come from a separate prover" if has_prover else ", but not that an answer follows"
    return f"{what}. It can show which {units} its guess depends on{walk}{proofs}."


def _is_untrained(model: Any) -> bool:
    """Say whether the answers are those of a language model or an entailment model, with nothing added."""
    config = model.config
    if config.option_encoding != "listed" and not config.entailment_weight:
        return False
    # An export has no head to look at, but only a config that was saved with weights names their class.
    return not (model.head.score.weight.any() if hasattr(model, "head") else config.architectures)


def _has_new_head(model: Any) -> bool:
    return not (model.config.architectures or is_choice_model(model.config.encoder_config) or _is_untrained(model))
