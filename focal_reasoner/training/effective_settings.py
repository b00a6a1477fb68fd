"""The values that a run really uses, whether a flag, a recipe, a default or a checkpoint set them."""

from typing import Any

from modeling_focal.architectures.registry import ARCHITECTURES
from modeling_focal.checkpoints.adapter import config_settings

from ..settings.recipes import Settings
from .batch_size import total_batch_size

_TRAINING_FIELDS = (
    *("num_train_epochs", "max_steps", "learning_rate", "lr_scheduler_type", "warmup_steps", "weight_decay", "optim"),
    *("max_grad_norm", "bf16", "fp16", "load_best_model_at_end", "seed"),
)
_UNLISTED_FIELDS = (
    "encoder_config",
    "relations",
    "vocabulary_checksum",
    "answer_token_ids",
    "letter_token_ids",
    "chat_frame",
    "fp32_layers",
    "lineage",
    "score_temperature",  # It is a result, and differs between the seeds of one configuration.
    "spacy_model",  # It may be a path.
)


def effective_settings(settings: Settings, config: Any, max_seq_length: int, *, trains: bool) -> dict[str, Any]:
    """List the model's settings, after those of its training if there is any."""
    values = _training_values(settings, config) if trains else {}
    names = {model.config_class.model_type: name for name, model in ARCHITECTURES.items()}
    values["architecture"] = names.get(config.model_type, config.model_type)
    values["max_seq_length"] = max_seq_length
    values |= {name: value for name, value in config_settings(config).items() if name not in _UNLISTED_FIELDS}
    if config.option_encoding != "listed":
        del values["shuffle_options"], values["rotate_options"], values["prompt_version"]
    return {name: value for name, value in values.items() if value is not None}


def _training_values(settings: Settings, config: Any) -> dict[str, Any]:
    args, flags = settings.training, settings.model
    values = {name: args.to_dict()[name] for name in _TRAINING_FIELDS}
    values |= {
        "head_learning_rate": settings.run.head_learning_rate or args.learning_rate,
        "total_batch_size": total_batch_size(args),
        "frozen_layers": flags.frozen_layers,
        "early_stopping_patience": settings.run.early_stopping_patience,
    }
    if getattr(config, "use_chains", False):
        values["chain_learning_rate"] = settings.run.chain_learning_rate
    if flags.use_lora:
        values |= {"lora_rank": flags.lora_rank, "lora_alpha": flags.lora_alpha or 2 * flags.lora_rank}
    return values
