"""From the model flags to a model and its processor."""

import logging
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from focal_hub.onnx_model import OnnxModel, is_exported
from transformers import AutoConfig
from transformers.dynamic_module_utils import get_class_from_dynamic_module

from modeling_focal import (
    FocalProcessor,
    GraphReasonerConfig,
    PlainEncoderConfig,
    ReasonerConfig,
    ReasonerForMultipleChoice,
)
from modeling_focal.architectures.registry import ARCHITECTURES
from modeling_focal.base.backbone_families import backbone_family
from modeling_focal.base.config import PROMPT_FIELDS
from modeling_focal.base.strict_loading import refuse_missing, refuse_unused
from modeling_focal.checkpoints.adapter import config_settings
from modeling_focal.checkpoints.entailment_models import default_entailment_weight, is_choice_model
from modeling_focal.checkpoints.language_models import describe_prompt
from modeling_focal.checkpoints.new_head import backbone_defaults
from modeling_focal.processing.max_length import with_max_length

from .answering.stock import load_stock_model
from .runs.saving import SAVED
from .settings.architecture import find_architecture
from .settings.arguments import ModelArguments
from .settings.defaults import train_defaults
from .settings.overrides import apply_overrides
from .settings.precision import suggest_bf16

logger = logging.getLogger(__name__)


def load_model(
    args: ModelArguments,
    *,
    needs_head: bool = False,
    optional_fields: Collection[str] = (),
) -> tuple[ReasonerForMultipleChoice, FocalProcessor]:
    """Load one of our checkpoints as it is, or put a new head on a backbone.

    `needs_head` refuses a new head on an encoder, which would answer at random. `optional_fields` are the config
    overrides that the model may lack.
    """
    asked = find_architecture(args.architecture) if args.architecture else None
    name, hub = args.model_name_or_path, hub_arguments(args)
    stored = stored_config(name, hub)
    if isinstance(stored, ReasonerConfig) and is_exported(name):
        raise ValueError(f"{name} is an ONNX export, which can only answer. Name the checkpoint that it was made from.")
    own = _own_class(stored, name, hub)
    answers_untrained = not own and (backbone_family(stored).is_language_model or default_entailment_weight(stored) > 0)
    architecture = args.architecture or ("plain" if needs_head and answers_untrained else "focal")
    model_class = asked or own or ARCHITECTURES[architecture]
    loading = hub | {name: value for name in ("attn_implementation", "dtype") if (value := getattr(args, name))}
    max_seq_length = args.max_seq_length
    if own and max_seq_length is None:
        max_seq_length = FocalProcessor.get_processor_dict(name, **hub)[0]["max_seq_length"]

    if model_class is own:
        config = _configure(stored, args, hub, optional_fields)
        model = _load_whole(model_class, name, config, loading)
    elif needs_head and not answers_untrained:
        raise _cannot_answer(name, architecture)
    else:
        if own:
            logger.warning(
                "%s is a checkpoint of %s. Taking only its encoder, for a new %s head.",
                name,
                stored.title,
                architecture,
            )
        config_class, backbone = model_class.config_class, stored.encoder_config if own else stored
        config = config_class(encoder_config=backbone, **backbone_defaults(config_class, stored, backbone))
        if needs_head:  # Without training, the backbone reads as it was trained to.
            config.option_encoding = backbone_family(config.encoder_config).encodings[0]
        config = _configure(config, args, hub, optional_fields)
        if needs_head and not (config.entailment_weight or config.option_encoding == "listed"):
            raise _cannot_answer(name, architecture)
        model = model_class.from_encoder_pretrained(
            name, **config_settings(config), **loading, tokenizer_name=args.tokenizer_name
        )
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


def load_trained(
    name: str,
    *,
    spacy_model: str | None = None,
    trust_remote_code: bool = False,
    max_chain_steps: int | None = None,
    dtype: Any = None,
    max_seq_length: int | None = None,
    one_pass: bool = False,
) -> tuple[ReasonerForMultipleChoice, FocalProcessor]:
    """Load a model that can answer, onto the accelerator if there is one.

    That is one of our checkpoints, an exported folder, a language model, an entailment model, or a stock
    `AutoModelForMultipleChoice` with its own head. Its processor keeps as many tokens as the backbone takes, unless
    `max_seq_length` is given. `one_pass` has a language model read the options once, in the order given.
    """
    flags = ModelArguments(
        model_name_or_path=name, spacy_model=spacy_model, trust_remote_code=trust_remote_code, dtype=dtype
    )
    stored = stored_config(name, hub := hub_arguments(flags))
    if isinstance(stored, ReasonerConfig) and is_exported(name):
        if dtype or one_pass or max_chain_steps is not None:
            raise ValueError(f"{name} is an ONNX export, so its --dtype, --one_pass and --max_chain_steps are fixed.")
        config = _configure(stored, flags, hub, ())
        length = FocalProcessor.get_processor_dict(name, **hub)[0]["max_seq_length"]
        exported: Any = OnnxModel(Path(name), config)
        processor = FocalProcessor.from_encoder_pretrained(name, config=config, max_seq_length=length, **hub)
        return exported.eval(), with_max_length(processor, config, max_seq_length)
    if max_chain_steps is not None:
        if not getattr(stored, "use_chains", False):
            raise ValueError(f"--max_chain_steps is for a model with chains, and {name} has none.")
        flags = replace(flags, config_overrides=f"max_chain_steps={max_chain_steps}")
    model, processor = (
        load_stock_model(name, dtype, hub) if is_choice_model(stored) else load_model(flags, needs_head=True)
    )
    torch.nn.Module.to(model, torch.accelerator.current_accelerator(check_available=True) or "cpu")
    if model.dtype == torch.float32 and not dtype:
        suggest_bf16(model.device, "--dtype bfloat16")
    if one_pass:
        model.config.rotate_options = False
    return model.eval(), with_max_length(processor, model.config, max_seq_length)


def load_tokenising_processor(
    name: str | None, max_seq_length: int | None, option_encoding: str | None, *, trust_remote_code: bool = False
) -> FocalProcessor:
    """Make a processor that cuts text as this model's would, and needs neither its weights nor spaCy."""
    name, hub = name or train_defaults()["flags"]["model_name_or_path"], {"trust_remote_code": trust_remote_code}
    stored = stored_config(name, hub)
    if isinstance(stored, ReasonerConfig):
        max_seq_length = max_seq_length or FocalProcessor.get_processor_dict(name)[0]["max_seq_length"]
        shared = ("encoder_config", "option_encoding", "prompt_token_ids", *PROMPT_FIELDS)
        config = PlainEncoderConfig(**{field: getattr(stored, field) for field in shared})
    else:
        config = PlainEncoderConfig(encoder_config=stored, **backbone_defaults(PlainEncoderConfig, stored, stored))
    config.option_encoding = option_encoding or config.option_encoding
    if config.option_encoding == "listed":
        describe_prompt(config, name, **hub)
    return FocalProcessor.from_encoder_pretrained(name, config=config, max_seq_length=max_seq_length, **hub)


def hub_arguments(args: ModelArguments) -> dict[str, Any]:
    return {
        "cache_dir": args.cache_dir,
        "revision": args.model_revision,
        "token": args.token,
        "trust_remote_code": args.trust_remote_code,
    }


def stored_config(name: str, hub: dict[str, Any]) -> Any:
    """Read the config of a checkpoint or an encoder. `hub` is the Hub's arguments, with `trust_remote_code`."""
    is_local = name.startswith((".", "/")) or Path(name.split("/")[0]).exists()
    if is_local and not Path(name, "config.json").is_file():
        if Path(name, SAVED).is_dir():
            raise FileNotFoundError(f"The run in {name} was stopped in its last step. Run its command again to finish.")
        raise FileNotFoundError(f"{name} holds no config.json. Name a model's folder, or its id on the Hub.")
    try:
        return AutoConfig.from_pretrained(name, **hub)
    except ValueError as error:
        if "trust_remote_code" not in str(error) or hub["trust_remote_code"]:
            raise
        raise ValueError(
            f"{name} comes with code of its own. Read that, then pass --trust_remote_code to run it."
        ) from error


def _cannot_answer(name: str, architecture: str) -> ValueError:
    return ValueError(
        f"{name} has no trained {architecture} head, so it cannot answer yet. Either train one, with "
        f"`focal-reasoner train --model_name_or_path {name} --train_file FILE`, or name a model that needs no "
        "training: an instruction-tuned language model such as google/flan-t5-base, or an entailment model "
        "such as cross-encoder/nli-deberta-v3-base."
    )


def _own_class(stored: Any, name: str, hub: dict[str, Any]) -> type[ReasonerForMultipleChoice] | None:
    """Find the model class of a checkpoint, which may be in its own code. An encoder has none."""
    if not isinstance(stored, ReasonerConfig):
        return None
    listed = next((model for model in ARCHITECTURES.values() if type(stored) is model.config_class), None)
    if listed is None and not hub["trust_remote_code"]:
        raise ValueError(f"{name} holds a model that is not registered. Pass --trust_remote_code to run its own code.")
    return listed or get_class_from_dynamic_module(stored.auto_map["AutoModel"], name, **hub)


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
    if isinstance(config, GraphReasonerConfig) and not config.architectures:
        config.relations = ()  # A new head takes those of the graph version that it has been given.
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
    """Load a checkpoint. A weight whose shape an override has changed counts as missing, and is no traceback."""
    loaded: Any = model_class.from_pretrained(
        name, config=config, output_loading_info=True, ignore_mismatched_sizes=True, **hub
    )
    model, report = loaded
    refuse_missing(name, [*report["missing_keys"], *(key for key, *_ in report["mismatched_keys"])])
    refuse_unused(name, report["unexpected_keys"])
    return model
