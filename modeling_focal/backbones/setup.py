"""Fitting a pretrained backbone to its place under a head. Only that one model is changed, and no class or setting."""

import inspect
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel
from transformers.utils import logging

from ..base.backbone_families import backbone_family
from .dropout import use_cheap_dropout

logger = logging.get_logger(f"transformers.{__name__}")


def prepare_backbone(backbone: Any, config: Any) -> nn.Module | None:
    """Change the backbone as our `config` needs it. For a language model, give the layer that scores the letters."""
    family, is_listed = backbone_family(config.encoder_config), config.option_encoding == "listed"
    if "add_pooling_layer" in inspect.signature(type(backbone).__init__).parameters:
        backbone.pooler = None  # No head reads it, and a weight without a gradient stops DDP.
    _mend_deberta_for_autocast(backbone)
    use_cheap_dropout(backbone)
    if family.can_pack:
        _use_attention_with_masks(backbone)
    if family.is_disentangled:
        from .deberta import use_rowwise_attention

        use_rowwise_attention(backbone)
    if family.is_language_model or config.fp32_layers:
        from .precision import guard_against_overflow, keep_in_fp32

        guard_against_overflow(backbone)
        keep_in_fp32(backbone, config.fp32_layers or [])
    backbone.entailment = None
    if config.entailment_weight:
        from .entailment import Entailment

        # It is pretrained, so it goes with the encoder: on its device, at its learning rate, and frozen under LoRA.
        backbone.entailment = Entailment(config.encoder_config).to(backbone.dtype)
    if not is_listed:
        return None
    from .language_model import prepare_language_model

    return prepare_language_model(backbone, config.encoder_config)


def backbone_modules(config: Any) -> list[str]:
    """Name the modules that a backbone imports on demand, which its checkpoints therefore carry."""
    family = backbone_family(config.encoder_config)
    is_needed = {
        "backbones.deberta": family.is_disentangled,
        "backbones.precision": family.is_language_model or config.fp32_layers,
        "backbones.entailment": config.entailment_weight,
        "backbones.language_model": config.option_encoding == "listed",
    }
    return [module for module, is_it in is_needed.items() if is_it]


def _use_attention_with_masks(encoder: PreTrainedModel) -> None:
    """Put SDPA in place of flash attention, which takes no mask per pair of tokens, as shared and packed rows have."""
    if "flash" in (encoder.config._attn_implementation or ""):
        logger.warning_once("Flash attention cannot take this model's masks, so the encoder uses SDPA.")
        encoder.set_attn_implementation("sdpa")


def _mend_deberta_for_autocast(encoder: PreTrainedModel) -> None:
    """Make DeBERTa's query bias follow autocast. In fp32 it promotes the query, and the mask's constant overflows."""
    for module in encoder.modules():
        if hasattr(module, "q_bias") and hasattr(module, "transpose_for_scores"):
            vars(module)["transpose_for_scores"] = partial(_by_head, module.num_attention_heads)


def _by_head(heads: Any, states: Tensor) -> Tensor:
    if torch.is_autocast_enabled(states.device.type):
        states = states.to(torch.get_autocast_dtype(states.device.type))
    return states.unflatten(-1, (heads, -1)).transpose(1, 2)
