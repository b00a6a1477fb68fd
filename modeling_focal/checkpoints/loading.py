"""The two ways to load a model: whole from a checkpoint, or as a new head on a pretrained encoder."""

import os
from typing import Any, Self

import torch

from ..base.strict_loading import is_adapter, load_strictly
from ..remote_code.names import is_from_a_checkpoint
from .device_map import keep_head_loaded


class LoadingMixin:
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
            loaded = load_strictly(super().from_pretrained, name, *args, **kwargs)  # type: ignore[misc]
            keep_head_loaded(model := loaded[0] if isinstance(loaded, tuple) else loaded)
            if name is not None and not is_from_a_checkpoint(LoadingMixin):
                from ..cards.lineage import stored_lineage

                model.config.lineage = stored_lineage(model.config, name, kwargs)
            return loaded
        from .adapter import load_placed_adapter

        model = load_placed_adapter(cls, name, **kwargs)
        keep_head_loaded(model)
        report: dict[str, set[str]] = {"missing_keys": set(), "unexpected_keys": set(), "mismatched_keys": set()}
        return (model, report) if kwargs.get("output_loading_info") else model

    @classmethod
    def from_encoder_pretrained(
        cls, name_or_path: str | os.PathLike[str], *, dtype: torch.dtype | str = torch.float32, **kwargs: Any
    ) -> Self:
        """Put a new head on a pretrained backbone, or on the backbone of one of our checkpoints. It is ready to train.

        On a language model, an entailment model, a stock model for multiple choice or a classifier with one label, the
        new model gives that model's own answers until it is trained.

        Keyword arguments set this model's config fields. `encoder_config` replaces the backbone's own config, and
        `tokenizer_name` names a language model's tokenizer if that is elsewhere. `attn_implementation` and the Hub's
        arguments (`revision`, `token`, ...) go to `from_pretrained`.
        """
        from .new_head import with_new_head

        return with_new_head(cls, name_or_path, dtype=dtype, **kwargs)
