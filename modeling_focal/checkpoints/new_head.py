"""Putting a new head on a pretrained backbone."""

import os
from dataclasses import fields
from pathlib import Path
from typing import Any

import torch
from transformers import AutoConfig, AutoModel
from transformers.utils import logging

from ..base.backbone_families import backbone_family, families_with, text_part
from ..base.config import PROMPT_FIELDS, PROMPT_VERSION, ReasonerConfig
from ..base.strict_loading import HUB_ARGUMENTS, load_strictly
from ..cards.lineage import join_lineages, stored_lineage
from .entailment_models import default_entailment_weight, has_one_score, load_entailment_model
from .language_models import load_language_model

logger = logging.get_logger(f"transformers.{__name__}")


def backbone_defaults(config_class: Any, stored: Any, encoder_config: Any) -> dict[str, Any]:
    """Give the defaults of a new head that depend on its backbone. All others are those of `config_class`.

    `stored` is the config of the model that the backbone comes from. A class that declares `option_encoding` again
    keeps its own value, where the backbone takes that.
    """
    encodings = backbone_family(encoder_config).encodings
    declaring = next(ancestor for ancestor in config_class.__mro__ if "option_encoding" in vars(ancestor))
    has_its_own = declaring is not ReasonerConfig and declaring.option_encoding in encodings
    return {
        "option_encoding": declaring.option_encoding if has_its_own else encodings[0],
        "entailment_weight": default_entailment_weight(stored),
        "prompt_version": PROMPT_VERSION,
    }


def with_new_head(cls: Any, name_or_path: str | os.PathLike[str], *, dtype: torch.dtype | str, **kwargs: Any) -> Any:
    """Make a model of the class `cls`, as its `from_encoder_pretrained` describes."""
    hub = {name: kwargs.pop(name) for name in HUB_ARGUMENTS if name in kwargs}
    loading = {name: kwargs.pop(name) for name in ["attn_implementation"] if name in kwargs}
    tokenizer_name = kwargs.pop("tokenizer_name", None) or name_or_path
    if unknown := kwargs.keys() - {field.name for field in fields(cls.config_class)}:
        raise TypeError(f"{cls.config_class.__name__} has no field {', '.join(sorted(unknown))}.")
    stored = AutoConfig.from_pretrained(name_or_path, **hub)
    is_ours = hasattr(stored, "option_encoding")
    encoder_config = kwargs.pop("encoder_config", None) or (stored.encoder_config if is_ours else stored)
    family = backbone_family(encoder_config)
    usual = backbone_defaults(cls.config_class, stored, encoder_config)
    config = cls.config_class(encoder_config=encoder_config, **usual | kwargs)
    if config.entailment_weight and not usual["entailment_weight"]:
        raise ValueError(f"{name_or_path} has no entailment classifier. Use entailment_weight=0.")
    if has_one_score(stored) and not usual["entailment_weight"]:
        logger.warning(
            f"The head of {name_or_path} has layers that we cannot take over, so only its encoder is used. The new "
            "model does not start from its answers."
        )
    is_listed = config.option_encoding == "listed"
    if family.is_causal and not is_listed:
        logger.warning_once(
            f"{name_or_path} reads from left to right, so its first token and the passage see nothing of an "
            "option. A head that scores those gives every option the same score. Use option_encoding=listed, "
            f"which takes {', '.join(families_with('listed'))}."
        )
    if is_ours:
        stored.encoder_config = encoder_config
        if is_listed and stored.option_encoding != "listed":
            raise ValueError(f"{name_or_path} has no output matrix, which `listed` needs. Start from its backbone.")
        if is_listed:
            config.update({name: getattr(stored, name) for name in PROMPT_FIELDS})
        config.fp32_layers = getattr(stored, "fp32_layers", None)
    elif has_pictures := text_part(stored) is not stored:
        stored.text_config = config.encoder_config
    loading |= {"config": stored if is_ours or has_pictures else encoder_config, "dtype": dtype}
    letters: Any = None
    classifier = None
    if is_listed and not is_ours:
        encoder, letters = load_language_model(name_or_path, config, tokenizer_name, **loading, **hub)
    elif config.entailment_weight and not is_ours:
        encoder, classifier = load_entailment_model(name_or_path, stored, **loading, **hub)
    else:
        source = load_strictly(AutoModel.from_pretrained, name_or_path, for_encoder=True, **loading, **hub)
        encoder, letters = source.encoder if is_ours else source, source.letters.weight if is_listed else None
        classifier = encoder.entailment.state_dict() if config.entailment_weight else None
    config.encoder_config = encoder.config
    if is_ours or not Path(name_or_path).exists():
        config.base_model = stored.base_model if is_ours else os.fspath(name_or_path)
    config.lineage = join_lineages(stored_lineage(stored, name_or_path, hub) if is_ours else [], config.lineage or [])
    model: Any = cls(config, encoder)
    if letters is not None:
        model.letters.weight.data.copy_(letters)
    if classifier is not None:
        model.encoder.entailment.load_state_dict(classifier)
    model.has_new_head = True
    return model.train()
