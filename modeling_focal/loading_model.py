"""The two ways to load a model: whole from a checkpoint, or as a new head on a pretrained encoder."""

import os
from dataclasses import fields
from pathlib import Path
from typing import Any, Self

import torch
from transformers import AutoConfig, AutoModel
from transformers.utils import logging

from .loading_adapter import is_adapter, load_adapter
from .loading_weights import HUB_ARGUMENTS, load_whole
from .table_backbones import backbone_family

logger = logging.get_logger(f"transformers.{__name__}")


class LoadsWhole:
    """Gives a model `from_encoder_pretrained`, and a `from_pretrained` that leaves no weight random or unused."""

    config_class: Any

    @classmethod
    def from_pretrained(cls, pretrained_model_name_or_path: Any, *args: Any, **kwargs: Any) -> Any:
        """Load a checkpoint, or a LoRA run's `adapter/` folder merged into the encoder that it names.

        Weights that are missing, or that the config leaves unused, are an error. With `output_loading_info`, their
        names are returned in its place.
        """
        name = pretrained_model_name_or_path
        if not is_adapter(name):
            return load_whole(super().from_pretrained, name, *args, **kwargs)  # type: ignore[misc]
        loading = {key: kwargs[key] for key in (*HUB_ARGUMENTS, "attn_implementation", "dtype") if key in kwargs}
        config = kwargs.get("config") or cls.config_class.from_pretrained(name, **kwargs)
        model = load_adapter(cls, name, config, **loading)
        report: dict[str, set[str]] = {"missing_keys": set(), "unexpected_keys": set(), "mismatched_keys": set()}
        return (model, report) if kwargs.get("output_loading_info") else model

    @classmethod
    def from_encoder_pretrained(
        cls, name_or_path: str | os.PathLike[str], *, dtype: torch.dtype | str = torch.float32, **kwargs: Any
    ) -> Self:
        """Put a new head on a pretrained encoder, or on the encoder of one of our checkpoints. It is ready to train.

        Keyword arguments set this model's config fields. `encoder_config` replaces the encoder's own config, and
        `attn_implementation` and the Hub's arguments (`revision`, `token`, ...) go to `from_pretrained`.
        """
        hub = {name: kwargs.pop(name) for name in HUB_ARGUMENTS if name in kwargs}
        loading = {name: kwargs.pop(name) for name in ["attn_implementation"] if name in kwargs}
        if unknown := kwargs.keys() - {field.name for field in fields(cls.config_class)}:
            raise TypeError(f"{cls.config_class.__name__} has no field {', '.join(sorted(unknown))}.")
        stored = AutoConfig.from_pretrained(name_or_path, **hub)
        is_ours = hasattr(stored, "option_encoding")
        encoder_config = kwargs.pop("encoder_config", None) or (stored.encoder_config if is_ours else stored)
        config = cls.config_class(encoder_config=encoder_config, **kwargs)
        if backbone_family(encoder_config).is_causal:
            logger.warning_once(
                f"{name_or_path} reads from left to right, so its first token and the passage see nothing of an "
                "option. A head that scores those gives every option the same score. Use an encoder such as RoBERTa."
            )
        if is_ours:
            stored.encoder_config = encoder_config
        loading |= {"config": stored if is_ours else encoder_config, "dtype": dtype}
        source = load_whole(AutoModel.from_pretrained, name_or_path, for_encoder=True, **loading, **hub)
        encoder = source.encoder if is_ours else source
        config.encoder_config = encoder.config
        if is_ours or not Path(name_or_path).exists():
            config.base_model = stored.base_model if is_ours else os.fspath(name_or_path)
        return cls(config, encoder).train()  # type: ignore[call-arg, attr-defined]
