"""Compiling a backbone's repeated layer, so that one compilation serves all layers and all batches.

The head stays eager. Its tensors are ragged, and compiling it would take minutes.
"""

import inspect
from typing import Any

import torch
from transformers.utils import logging

from ..base.backbone_families import backbone_family

logger = logging.get_logger(f"transformers.{__name__}")


def compile_backbone(backbone: Any, **settings: Any) -> None:
    """Compile the layers in place, with `torch.compile`'s settings. Their weights keep their names."""
    if (path := backbone_family(backbone.config).compiled_layers) is None:
        logger.warning(f"A {backbone.config.model_type} backbone cannot be compiled, so it runs eagerly.")
        return
    if getattr(backbone, "is_compiled", False):
        return
    layers = backbone.get_submodule(path)
    # Only `forward` is compiled, so the hooks of FSDP and activation checkpointing stay outside. It goes in a class,
    # because the replicas of nn.DataParallel would call a method that is bound to the first device's layer.
    stock = type(layers[0])
    forward = torch.compile(inspect.unwrap(stock.forward), **_with_defaults(settings))
    compiled = type(stock.__name__, (stock,), {"forward": forward, "__module__": stock.__module__})
    for layer in layers:
        layer.__class__ = compiled
    backbone.is_compiled = True


def _with_defaults(settings: dict[str, Any]) -> dict[str, Any]:
    """Compile for any size. Inductor also drops its checks of each tensor's size, which dynamo's guards have made."""
    defaults: dict[str, Any] = {"dynamic": True, "backend": "inductor"}
    settings = defaults | {name: value for name, value in settings.items() if value is not None}
    if settings["backend"] == "inductor" and "mode" not in settings:  # It takes a mode or options, and not both.
        settings["options"] = {"size_asserts": False} | settings.get("options", {})
    return settings
