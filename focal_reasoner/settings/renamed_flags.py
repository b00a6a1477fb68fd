"""Trainer's flags that have other names in other releases of transformers."""

from collections.abc import Iterable
from dataclasses import fields

from transformers import TrainingArguments

_SUCCESSORS = {
    "adafactor": "--optim adafactor",
    "dispatch_batches": "--accelerator_config",
    "evaluation_strategy": "--eval_strategy",
    "fsdp_min_num_params": "--fsdp_config",
    "fsdp_transformer_layer_cls_to_wrap": "--fsdp_config",
    "group_by_length": "--train_sampling_strategy group_by_length",
    "include_inputs_for_metrics": "--include_for_metrics",
    "include_tokens_per_second": "--include_num_input_tokens_seen true",
    "logging_dir": "the environment variable TENSORBOARD_LOGGING_DIR",
    "no_cuda": "--use_cpu",
    "per_gpu_eval_batch_size": "--per_device_eval_batch_size",
    "per_gpu_train_batch_size": "--per_device_train_batch_size",
    "push_to_hub_model_id": "--hub_model_id",
    "push_to_hub_organization": "--hub_model_id ORGANISATION/NAME",
    "push_to_hub_token": "--hub_token",
    "split_batches": "--accelerator_config",
    "torchdynamo": "--torch_compile_backend",
    "tpu_metrics_debug": "--debug tpu_metrics_debug",
    "use_auth_token": "--token",
    "warmup_ratio": "--warmup_steps, which takes a share such as 0.1",
}
_DROPPED = (
    *("fp16_backend", "fp16_opt_level", "half_precision_backend", "jit_mode_eval", "mp_parameters", "past_index"),
    *("ray_scope", "save_safetensors", "tpu_num_cores", "use_ipex", "use_legacy_prediction_loop", "use_mps_device"),
)


def refuse_renamed(unknown: Iterable[str]) -> None:
    """Name the successor of a flag of transformers 4. `unknown` is the flags or recipe keys that nothing has taken."""
    for flag in unknown:
        name = flag.removeprefix("--").partition("=")[0].replace("-", "_")
        if name in _SUCCESSORS:
            raise ValueError(f"transformers 5 has no --{name}. Use {_SUCCESSORS[name]}.")
        if name in _DROPPED:
            raise ValueError(f"transformers 5 has no --{name}, and nothing in its place. Leave it out.")


def installed_name(flag: str) -> str:
    """Spell a flag or recipe key as the installed transformers does. Before 5.27 it may lack the newer name."""
    is_newer = flag.removeprefix("--").startswith("activation_checkpointing")
    if is_newer and "activation_checkpointing" not in {field.name for field in fields(TrainingArguments)}:
        return flag.replace("activation", "gradient", 1)
    return flag
