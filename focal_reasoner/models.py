"""From the model flags to a model and its processor."""

import logging
from collections.abc import Collection
from pathlib import Path
from typing import Any

import torch
from transformers import AutoConfig

from modeling_focal import _ARCHITECTURES, FocalProcessor, PlainEncoderConfig
from modeling_focal.configuration_base import ReasonerConfig
from modeling_focal.modeling_adapter import own_settings
from modeling_focal.modeling_base import ReasonerForMultipleChoice

from .arguments import ModelArguments
from .overrides import apply_overrides

logger = logging.getLogger(__name__)


def load_model(
    args: ModelArguments, *, needs_head: bool = False, optional_fields: Collection[str] = ()
) -> tuple[ReasonerForMultipleChoice, FocalProcessor]:
    """One of our checkpoints as it is, or a new head on an encoder. `needs_head` refuses the latter.

    `optional_fields` are the config overrides that the model may lack.
    """
    if args.architecture not in (None, *_ARCHITECTURES):
        raise ValueError(f"--architecture {args.architecture} is unknown. Use one of: {', '.join(_ARCHITECTURES)}.")
    name = args.model_name_or_path
    hub = hub_arguments(args)
    stored = _stored_config(name, hub)
    own = next((key for key, model in _ARCHITECTURES.items() if type(stored) is model.config_class), None)
    architecture = args.architecture or own or "focal"
    model_class = _ARCHITECTURES[architecture]
    loading = hub | ({"attn_implementation": args.attn_implementation} if args.attn_implementation else {})
    max_seq_length = args.max_seq_length
    if own and max_seq_length is None:
        max_seq_length = FocalProcessor.get_processor_dict(name, **hub)[0]["max_seq_length"]

    if architecture == own:
        config = _configure(stored, args, hub, optional_fields)
        model = _load_whole(model_class, name, config, loading)
    elif needs_head:
        raise ValueError(f"{name} has no trained {architecture} head. Train it, or name a folder that `train` saved.")
    else:
        if own:
            logger.warning(
                "%s is a %s checkpoint. Taking only its encoder, for a new %s head.", name, own, architecture
            )
        config = _configure(
            model_class.config_class(encoder_config=stored.encoder_config if own else stored),
            args,
            hub,
            optional_fields,
        )
        model = model_class.from_encoder_pretrained(name, **own_settings(config), **loading)
    if args.prompt_tokens and args.prompt_tokens != len(model.config.prompt_token_ids or []):
        if needs_head or args.use_lora:
            raise ValueError(
                "New prompt tokens need training, with all weights. Give training data, without --use_lora."
            )
        model.add_prompt_tokens(args.prompt_tokens)
    processor = FocalProcessor.from_encoder_pretrained(
        args.tokenizer_name or name, config=model.config, max_seq_length=max_seq_length, **hub
    )
    return model, processor


def load_trained(name: str, *, spacy_model: str | None = None) -> tuple[ReasonerForMultipleChoice, FocalProcessor]:
    """One of our checkpoints, on the accelerator if there is one."""
    model, processor = load_model(ModelArguments(model_name_or_path=name, spacy_model=spacy_model), needs_head=True)
    torch.nn.Module.to(model, torch.accelerator.current_accelerator(check_available=True) or "cpu")
    return model, processor


def load_tokenising_processor(name: str, max_seq_length: int | None, option_encoding: str | None) -> FocalProcessor:
    """A processor that cuts text as this model's would, and needs neither its weights nor spaCy."""
    stored = _stored_config(name, {})
    config = PlainEncoderConfig(encoder_config=stored)
    if isinstance(stored, ReasonerConfig):
        max_seq_length = max_seq_length or FocalProcessor.get_processor_dict(name)[0]["max_seq_length"]
        shared = ("encoder_config", "option_encoding", "prompt_token_ids")
        config = PlainEncoderConfig(**{field: getattr(stored, field) for field in shared})
    config.option_encoding = option_encoding or config.option_encoding
    return FocalProcessor.from_encoder_pretrained(name, config=config, max_seq_length=max_seq_length)


def hub_arguments(args: ModelArguments) -> dict[str, Any]:
    return {
        "cache_dir": args.cache_dir,
        "revision": args.model_revision,
        "token": args.token,
        "trust_remote_code": args.trust_remote_code,
    }


def _stored_config(name: str, hub: dict[str, Any]) -> Any:
    is_local = name.startswith((".", "/")) or Path(name.split("/")[0]).exists()
    if is_local and not Path(name, "config.json").is_file():
        raise FileNotFoundError(f"{name} holds no config.json. Name a model's folder, or its id on the Hub.")
    return AutoConfig.from_pretrained(name, **hub)


def _configure(
    config: ReasonerConfig, args: ModelArguments, hub: dict[str, Any], optional_fields: Collection[str]
) -> ReasonerConfig:
    trained_with = config.spacy_model if getattr(config, "spacy_model_version", None) else None
    if args.config_name:
        config.encoder_config = AutoConfig.from_pretrained(args.config_name, **hub)
    if args.option_encoding:
        config.option_encoding = args.option_encoding
    if args.spacy_model and config.graph_settings() is not None:
        config.spacy_model = args.spacy_model
    apply_overrides(config, args.config_overrides or "", optional=optional_fields)
    if trained_with not in (None, getattr(config, "spacy_model", None)):
        logger.warning(
            "The model was trained with the spaCy model %s, not %s. The graphs, and so the scores, may differ.",
            *(trained_with, config.spacy_model),
        )
    config.check_values()
    return config


def _load_whole(
    model_class: type[ReasonerForMultipleChoice], name: str, config: ReasonerConfig, hub: dict[str, Any]
) -> ReasonerForMultipleChoice:
    loaded: Any = model_class.from_pretrained(
        name, config=config, output_loading_info=True, ignore_mismatched_sizes=True, **hub
    )
    model, report = loaded
    if unfit := sorted([*report["missing_keys"], *(key for key, *_ in report["mismatched_keys"])]):
        raise ValueError(
            f"{name} has no weights that fit {unfit[0]} and {len(unfit) - 1} more. Either the checkpoint is "
            "incomplete, or --config_overrides changes the head's shape, which needs a new head on an encoder."
        )
    return model
