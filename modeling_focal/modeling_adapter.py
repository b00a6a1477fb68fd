"""Loading a LoRA run's `adapter/` folder: LoRA weights and a head, for an encoder that is stored elsewhere."""

import os
from dataclasses import fields
from pathlib import Path
from typing import Any

from transformers import PreTrainedConfig

from .modeling_loading import refusing_damage

ADAPTER_FOLDER = "adapter"


def is_adapter(name_or_path: str | os.PathLike[str] | None) -> bool:
    return name_or_path is not None and Path(name_or_path, "adapter_config.json").is_file()


def own_settings(config: PreTrainedConfig) -> dict[str, Any]:
    """A config's fields without those that every transformers config has: what `from_encoder_pretrained` takes."""
    inherited = {field.name for field in fields(PreTrainedConfig)}
    return {field.name: getattr(config, field.name) for field in fields(config) if field.name not in inherited}


def load_adapter(model_class: Any, folder: str | os.PathLike[str], config: PreTrainedConfig, **loading: Any) -> Any:
    """An ordinary model, in eval mode, with the adapter merged into its encoder."""
    try:
        from peft import LoraConfig, get_peft_model
    except ImportError as error:
        raise ImportError(f"{folder} is an adapter, which needs PEFT. Install it with `pip install peft`.") from error
    lora = LoraConfig.from_pretrained(os.fspath(folder))
    try:
        model = model_class.from_encoder_pretrained(
            lora.base_model_name_or_path, **own_settings(config), **loading | {"revision": lora.revision}
        )
    except OSError as error:
        raise OSError(
            f"The adapter {folder} needs the encoder {lora.base_model_name_or_path}, which did not load ({error}). "
            "If it has moved, correct base_model_name_or_path in adapter_config.json."
        ) from error
    wrapped = get_peft_model(model, lora)
    load_adapter_weights(wrapped, folder)
    return wrapped.merge_and_unload().requires_grad_().eval()


def load_adapter_weights(wrapped: Any, folder: str | os.PathLike[str]) -> None:
    """PEFT alone would warn of missing weights and go on with random ones."""
    try:
        from peft import get_peft_model_state_dict, load_peft_weights, set_peft_model_state_dict
    except ImportError as error:
        raise ImportError("An adapter needs PEFT. Install it with `pip install peft`.") from error
    with refusing_damage(folder):
        weights = load_peft_weights(os.fspath(folder), device="cpu")
    if missing := get_peft_model_state_dict(wrapped, save_embedding_layers=False).keys() - weights.keys():
        raise ValueError(f"The adapter {folder} lacks {min(missing)} and {len(missing) - 1} more weights.")
    set_peft_model_state_dict(wrapped, weights)
