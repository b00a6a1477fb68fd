"""Loading a stock model that already scores an option as a backbone: its encoder, and its classifier's logit.

That is an entailment model, a model for multiple choice, or a classifier with one label.
"""

from typing import Any

from torch import Tensor
from transformers import AutoModelForMultipleChoice, AutoModelForSequenceClassification, PreTrainedModel

from ..base.backbone_families import ClassifierParts, backbone_family
from ..base.strict_loading import load_strictly

# An entailment model is very sure of itself. At its full weight, its wrong answers would swamp the first steps.
START_WEIGHT = 0.3
# ELECTRA's model for multiple choice has the layers of its classifier only with these settings.
_USUAL_SUMMARY = {"summary_type": "first", "summary_use_proj": True, "summary_activation": "gelu"}


def is_choice_model(config: Any) -> bool:
    """Say whether a config is that of a stock `AutoModelForMultipleChoice`."""
    return _is_stock(config, "ForMultipleChoice")


def has_one_score(config: Any) -> bool:
    """Say whether a config is that of a stock model which gives a pair of texts a single score."""
    return is_choice_model(config) or (_is_stock(config, "ForSequenceClassification") and config.num_labels == 1)


def entailment_label(config: Any) -> int | None:
    """Find the output of a stock classifier that means entailment, or None if the backbone has no such classifier."""
    if not (_is_stock(config, "ForSequenceClassification") and _classifier(config)):
        return None
    return next((int(n) for n, name in config.id2label.items() if str(name).lower().startswith("entail")), None)


def default_entailment_weight(config: Any) -> float:
    """Give the `entailment_weight` of a new head on the backbone, or on the checkpoint of ours, with this config."""
    if hasattr(config, "option_encoding"):
        return getattr(config, "entailment_weight", 0.0)
    if entailment_label(config) is not None:
        return START_WEIGHT
    return 1.0 if has_one_score(config) and _classifier(config) else 0.0


def load_entailment_model(name: Any, stored: Any, **loading: Any) -> tuple[PreTrainedModel, dict[str, Tensor]]:
    """Load the encoder that has the `stored` config, and its classifier's weights as `Entailment` names them."""
    auto: Any = AutoModelForMultipleChoice if is_choice_model(stored) else AutoModelForSequenceClassification
    whole = load_strictly(auto.from_pretrained, name, is_foreign=True, **loading)
    parts, label = _classifier(stored), entailment_label(stored) or 0
    assert parts is not None
    weights = {"score.weight": whole.get_submodule(parts.output).weight.detach()[label, None]}
    for own, theirs in (("hidden", parts.hidden), ("norm", parts.norm)):
        weights |= whole.get_submodule(theirs).state_dict(prefix=f"{own}.") if theirs else {}
    return whole.base_model, weights


def _is_stock(config: Any, task: str) -> bool:
    return not hasattr(config, "option_encoding") and any(name.endswith(task) for name in config.architectures or [])


def _classifier(config: Any) -> ClassifierParts | None:
    """Name the layers of a stock model's classifier, or give None if `Entailment` cannot stand in for them."""
    family = backbone_family(config)
    if not is_choice_model(config):
        return family.classifier
    is_usual = all(getattr(config, name, value) == value for name, value in _USUAL_SUMMARY.items())
    return (family.choice_classifier or family.classifier) if is_usual else None
