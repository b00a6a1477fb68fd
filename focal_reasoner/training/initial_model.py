"""What a run starts from: flags that go together, and its model."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch

from modeling_focal import FocalProcessor, ReasonerForMultipleChoice

from ..loading import load_model
from ..runs.folder import files_in_the_way
from ..settings.architecture import find_architecture
from ..settings.precision import suggest_bf16
from ..settings.recipes import Settings, overrides_text
from ..settings.resumed_head import settings_of_checkpoint, settings_of_record
from .freezing import lower_weights


def check_flags(settings: Settings, splits: Collection[str]) -> None:
    """Refuse flags that do not go together, or that would cost the model that the run starts from."""
    args, flags = settings.training, settings.model
    if "train" not in splits and args.push_to_hub:
        raise ValueError("This run trains nothing to push. Upload a saved model with `focal-reasoner push`.")
    if settings.run.early_stopping_patience is not None and args.eval_strategy == "no":
        raise ValueError("--early_stopping_patience needs evaluations during training. Add --eval_strategy epoch.")
    source, folder = Path(flags.model_name_or_path).resolve(), Path(args.output_dir or ".").resolve()
    if flags.use_lora and source.exists() and source in (folder, *files_in_the_way(folder, splits)):
        raise ValueError("The adapter would need the model that this run replaces. Choose another --output_dir.")
    if any(source.is_relative_to(path) for path in files_in_the_way(folder, splits)):
        raise ValueError(f"This run would delete {source}, which it starts from. Choose another --output_dir.")
    has_plain_masks = "row_layout=padded" in (flags.config_overrides or "") and flags.attn_implementation == "eager"
    if "underflow_overflow" in args.debug and not has_plain_masks:
        raise ValueError(
            "--debug underflow_overflow cannot inspect the masks of unpadded rows or of fused attention. "
            "Add --config_overrides row_layout=padded --attn_implementation eager."
        )
    if flags.prompt_tokens and flags.frozen_layers is not None:
        raise ValueError("--prompt_tokens are embeddings, which --frozen_layers would leave untrained. Drop one.")
    if "train" in splits and flags.dtype not in (None, "float32") and not flags.use_lora:
        raise ValueError(f"Weights in {flags.dtype} are too coarse to train. Add --use_lora, or use --bf16 alone.")


def initial_model(
    settings: Settings, checkpoint: Path | None, *, trains: bool
) -> tuple[ReasonerForMultipleChoice, FocalProcessor]:
    """Load the run's model, in full precision if all of it is to be trained."""
    args, kept = settings.training, _settings_to_keep(checkpoint, settings) if trains else {}
    flags = replace(settings.model, config_overrides=f"{overrides_text(kept)},{settings.model.config_overrides or ''}")
    model, processor = load_model(
        replace(flags, dtype="float32") if trains and not flags.use_lora else flags,
        needs_head=not trains,
        optional_fields={*settings.optional_fields, *kept},
    )
    if trains and model.dtype != torch.float32 and not (args.bf16 or args.fp16):
        raise ValueError("The backbone's weights are in half precision. Add --bf16, or --dtype float32.")
    if trains and not (args.bf16 or args.fp16):
        suggest_bf16(args.device, "--use_cpu --bf16" if args.device.type == "cpu" else "--bf16")
    for weight in lower_weights(model.encoder, flags.frozen_layers).values():
        weight.requires_grad_(False)
    return model, processor


def _settings_to_keep(checkpoint: Path | None, settings: Settings) -> dict[str, Any]:
    """Find the head's settings in a run that is resumed. The release that began it may have had other defaults."""
    flags = settings.model
    if flags.architecture:
        find_architecture(flags.architecture)  # It registers a class from outside, whose fields then count too.
    kept = settings_of_checkpoint(checkpoint) if checkpoint else settings_of_record(settings.begun_with)
    return {name: value for name, value in kept.items() if getattr(flags, name, None) is None}
