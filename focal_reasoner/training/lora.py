"""LoRA on the encoder, through PEFT. The head trains in full."""

import copy
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import try_to_load_from_cache
from peft import LoraConfig, PeftModel, get_peft_model
from torch import Tensor, nn
from transformers.pytorch_utils import Conv1D

from modeling_focal import FocalProcessor
from modeling_focal.architectures.base_model import ReasonerForMultipleChoice
from modeling_focal.base.backbone_families import backbone_family
from modeling_focal.base.strict_loading import ADAPTER_FOLDER
from modeling_focal.checkpoints.adapter import merge_adapter

from ..settings.arguments import ModelArguments
from .freezing import lower_weights


def with_lora(model: ReasonerForMultipleChoice, args: ModelArguments) -> PeftModel:
    linear = {name: layer for name, layer in model.encoder.named_modules() if isinstance(layer, nn.Linear | Conv1D)}
    layers = {name.rpartition(".")[2] for name in linear}
    targets = set(
        args.lora_target_modules or layers & set(backbone_family(model.encoder.config).lora_targets) or layers
    )
    if unknown := targets - layers:
        raise ValueError(f"--lora_target_modules names {sorted(unknown)}, but the encoder has {sorted(layers)}.")
    frozen = lower_weights(model.encoder, args.frozen_layers)
    config = LoraConfig(
        r=args.lora_rank,
        lora_alpha=args.lora_alpha or 2 * args.lora_rank,
        # A pattern, because the head has layers named query and value too.
        target_modules=rf"encoder\.(.*\.)?({'|'.join(map(re.escape, sorted(targets)))})",
        exclude_modules=[f"encoder.{name}" for name in linear if f"{name}.weight" in frozen] or None,
        modules_to_save=["head"],
        fan_in_fan_out=any(isinstance(layer, Conv1D) for layer in linear.values()),
    )
    model.head.float()  # Small steps would be lost on weights in half precision.
    wrapped: Any = get_peft_model(model, config)
    source = Path(args.model_name_or_path)
    stored = wrapped.peft_config["default"]
    stored.base_model_name_or_path = str(source.resolve()) if source.exists() else args.model_name_or_path
    if not source.exists():  # The encoder has just been loaded, from a folder that is named after its commit.
        cached = try_to_load_from_cache(args.model_name_or_path, "config.json", args.cache_dir, args.model_revision)
        stored.revision = Path(cached).parent.name if isinstance(cached, str) else args.model_revision
    return wrapped


def save_merged(model: Any, processor: FocalProcessor, folder: Path, state: dict[str, Tensor] | None) -> None:
    """Save a LoRA model as an ordinary checkpoint, and the adapter in a subfolder.

    The model in training is left as it is, and only the weights that merging changes are copied.
    """
    state = {name: w.clone() if ".base_layer." in name else w for name, w in (state or model.state_dict()).items()}
    lora, adapter = model.peft_config["default"], folder / ADAPTER_FOLDER
    unnamed = replace(lora, base_model_name_or_path=None)  # PEFT would drop the name too, with a warning.
    base = model.get_base_model().empty_copy()
    with torch.device("meta"):
        gathered: Any = get_peft_model(base, copy.deepcopy(unnamed))
    gathered.load_state_dict(state, assign=True)
    gathered.peft_config["default"] = copy.deepcopy(lora)

    gathered.save_pretrained(str(adapter), save_embedding_layers=False)
    (adapter / "README.md").unlink(missing_ok=True)  # PEFT's empty template.
    base.save_code(adapter)
    base.config.to_json_file(adapter / "config.json")
    processor.save_pretrained(str(adapter))
    merge_adapter(gathered).save_pretrained(folder)
    processor.save_pretrained(str(folder))
