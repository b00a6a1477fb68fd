"""Loading an entailment model as a backbone: its encoder, and its classifier's logit of entailment."""

from typing import Any

from torch import Tensor
from transformers import AutoModelForSequenceClassification, PreTrainedModel

from ..backbones.families import backbone_family
from .weights import load_whole

# An entailment model is very sure of itself. At its full weight, its wrong answers would swamp the first steps.
START_WEIGHT = 0.3


def entailment_label(config: Any) -> int | None:
    """Find the output of a stock classifier that means entailment, or None if the backbone has no such classifier."""
    is_classifier = any(name.endswith("ForSequenceClassification") for name in config.architectures or [])
    if not (is_classifier and backbone_family(config).classifier):
        return None
    return next((int(n) for n, name in config.id2label.items() if str(name).lower().startswith("entail")), None)


def default_entailment_weight(config: Any) -> float:
    """Give the `entailment_weight` of a new head on the backbone, or on the checkpoint of ours, with this config."""
    if hasattr(config, "option_encoding"):
        return getattr(config, "entailment_weight", 0.0)
    return 0.0 if entailment_label(config) is None else START_WEIGHT


def load_entailment_model(name: Any, stored: Any, **loading: Any) -> tuple[PreTrainedModel, dict[str, Tensor]]:
    """Load the encoder that has the `stored` config, and its classifier's weights as `Entailment` names them."""
    whole = load_whole(AutoModelForSequenceClassification.from_pretrained, name, is_foreign=True, **loading)
    parts, label = backbone_family(stored).classifier, entailment_label(stored)
    assert parts is not None and label is not None
    weights = {"score.weight": whole.get_submodule(parts.output).weight.detach()[label, None]}
    for own, theirs in (("hidden", parts.hidden), ("norm", parts.norm)):
        weights |= whole.get_submodule(theirs).state_dict(prefix=f"{own}.") if theirs else {}
    return whole.base_model, weights
