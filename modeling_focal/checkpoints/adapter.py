"""Loading a LoRA run's `adapter/` folder: LoRA weights and a head, for an encoder that is stored elsewhere."""

import os
from dataclasses import fields
from pathlib import Path
from typing import Any

import torch
from transformers import PreTrainedConfig

from ..backbones.precision import keep_in_fp32
from ..base.strict_loading import HUB_ARGUMENTS, refuse_unused, reporting_damaged_weights
from ..cards.lineage import stored_lineage
from .new_head import with_new_head


def config_settings(config: PreTrainedConfig) -> dict[str, Any]:
    """Give a config's fields without those that every transformers config has: what `from_encoder_pretrained` takes."""
    inherited = {field.name for field in fields(PreTrainedConfig)}
    return {field.name: getattr(config, field.name) for field in fields(config) if field.name not in inherited}


def load_placed_adapter(cls: Any, name: str | os.PathLike[str], **kwargs: Any) -> Any:
    """Load an adapter with the keyword arguments of `from_pretrained`."""
    loading = {key: kwargs[key] for key in (*HUB_ARGUMENTS, "attn_implementation", "dtype") if key in kwargs}
    config = kwargs.get("config") or cls.config_class.from_pretrained(name, **kwargs)
    config.lineage = stored_lineage(config, name, kwargs)
    placing = {key: kwargs[key] for key in ("device_map", "max_memory", "offload_folder") if key in kwargs}
    return _placed(_load_adapter(cls, name, config, **loading), **placing)


def _placed(model: Any, device_map: Any = None, max_memory: Any = None, offload_folder: Any = None) -> Any:
    """Spread a model over devices as `from_pretrained` would. An adapter is merged first, on the CPU."""
    if device_map is None:
        return model
    try:
        from accelerate import dispatch_model, infer_auto_device_map
    except ImportError as error:
        raise ImportError("A device_map needs Accelerate. Install it with `pip install accelerate`.") from error
    if device_map in ("auto", "balanced", "balanced_low_0", "sequential"):
        device_map = infer_auto_device_map(model, max_memory, no_split_module_classes=list(model._no_split_modules))
    return dispatch_model(
        model, device_map if isinstance(device_map, dict) else {"": device_map}, offload_dir=offload_folder
    )


def _load_adapter(model_class: Any, folder: str | os.PathLike[str], config: PreTrainedConfig, **loading: Any) -> Any:
    """Load an adapter as an ordinary model in eval mode, with the LoRA weights merged into its encoder."""
    try:
        from peft import LoraConfig, get_peft_model
    except ImportError as error:
        raise ImportError(f"{folder} is an adapter, which needs PEFT. Install it with `pip install peft`.") from error
    try:
        lora = LoraConfig.from_pretrained(os.fspath(folder))
        if not (lora.base_model_name_or_path and lora.target_modules):
            raise ValueError("it names no base model, or no layers")
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        path = Path(folder, "adapter_config.json")
        raise OSError(f"{path} is damaged ({error}). Copy it again, or load the merged model beside it.") from error
    loading = {"dtype": config.encoder_config.dtype or "float32", **loading, "revision": lora.revision}
    try:
        model = with_new_head(model_class, lora.base_model_name_or_path, **config_settings(config), **loading)
    except OSError as error:
        raise OSError(
            f"The adapter {folder} needs the encoder {lora.base_model_name_or_path}, which did not load ({error}). "
            "If it has moved, correct base_model_name_or_path in adapter_config.json."
        ) from error
    lora.base_model_name_or_path = None  # PEFT would drop the name too, with a warning.
    wrapped = get_peft_model(model, lora)
    load_adapter_weights(wrapped, folder)
    return merge_adapter(wrapped).requires_grad_().eval()


def merge_adapter(wrapped: Any) -> Any:
    """Merge a PEFT model's LoRA weights into its encoder, and give the ordinary model.

    Half precision would round most of the update away, so the layers that have one then stay in fp32.
    """
    model = wrapped.get_base_model()
    adapted = {name: layer.base_layer for name, layer in model.encoder.named_modules() if hasattr(layer, "base_layer")}
    coarse = [name for name, layer in adapted.items() if layer.weight.dtype != torch.float32]
    for name in coarse:
        adapted[name].float()
    model = wrapped.merge_and_unload()
    keep_in_fp32(model.encoder, coarse)
    model.config.fp32_layers = [*(model.config.fp32_layers or []), *coarse] or None
    return model


def load_adapter_weights(wrapped: Any, folder: str | os.PathLike[str]) -> None:
    """Load an adapter's weights, and refuse any that are missing or left over, of which PEFT would only warn."""
    try:
        from peft import get_peft_model_state_dict, load_peft_weights, set_peft_model_state_dict
    except ImportError as error:
        raise ImportError("An adapter needs PEFT. Install it with `pip install peft`.") from error
    with reporting_damaged_weights(folder):
        weights = load_peft_weights(os.fspath(folder), device="cpu")
    places = get_peft_model_state_dict(wrapped, save_embedding_layers=False).keys()
    if missing := places - weights.keys():
        raise ValueError(f"The adapter {folder} lacks {min(missing)} and {len(missing) - 1} more weights.")
    refuse_unused(folder, weights.keys() - places)
    set_peft_model_state_dict(wrapped, weights)
