"""Loading that leaves no weight random, and none unused. transformers itself would log a table and go on."""

import os
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from transformers import AutoTokenizer

HUB_ARGUMENTS = ("cache_dir", "force_download", "local_files_only", "revision", "token", "trust_remote_code")
ADAPTER_FOLDER = "adapter"


def is_adapter(name_or_path: str | os.PathLike[str] | None) -> bool:
    return name_or_path is not None and Path(name_or_path, "adapter_config.json").is_file()


def load_strictly(
    load: Callable[..., Any], name: Any, *args: Any, for_encoder: bool = False, is_foreign: bool = False, **kwargs: Any
) -> Any:
    """Call a `from_pretrained` and check its report, unless the caller asks for that report.

    A checkpoint that `is_foreign`, and so not one of ours, may have weights left over. With `for_encoder`, only the
    encoder is wanted, so a pooler or a head may also be missing.
    """
    wants_report = kwargs.pop("output_loading_info", False)
    kwargs.setdefault("use_kernels", False)  # On a GPU, transformers would fetch compiled code from the Hub, or fail.
    with reporting_damaged_weights(name):
        model, report = load(name, *args, output_loading_info=True, **kwargs)
    if wants_report:
        return model, report
    unneeded = ("pooler.", "head.") if for_encoder else ()
    refuse_missing(name, [key for key in report["missing_keys"] if not key.startswith(unneeded)])
    refuse_unused(name, () if for_encoder or is_foreign else report["unexpected_keys"])
    return model


def require_tokenizer_config(folder: Any) -> None:
    """Refuse a checkpoint without its tokenizer's settings. transformers would guess them, or fail obscurely."""
    if Path(folder, "processor_config.json").exists() and not (path := Path(folder, "tokenizer_config.json")).exists():
        raise OSError(f"{path} is missing. Copy it again, from the run or from one of its checkpoints.")


def load_tokenizer(name: Any, **kwargs: Any) -> Any:
    """Load a tokenizer, with an error that names the folder if its files are not whole."""
    require_tokenizer_config(name)
    try:
        return AutoTokenizer.from_pretrained(name, **kwargs)
    except ValueError as error:
        raise ValueError(f"The tokenizer of {name} is damaged or incomplete: {error}") from error


def refuse_missing(name: Any, missing: Collection[str]) -> None:
    """Raise an OSError if the model has places for which a checkpoint has no weights, or none of the right shape."""
    if missing:
        raise OSError(
            f"{name} has no weights for {min(missing)} and {len(missing) - 1} more, which would be left random. If it "
            "is incomplete, copy it again. If an override changes the head's shape, drop that, or train a new head."
        )


def refuse_unused(name: Any, unused: Collection[str]) -> None:
    """Raise a ValueError if a checkpoint has weights that the model has no place for."""
    if unused:
        raise ValueError(
            f"{name} has trained weights that this config would leave unused: {min(unused)} and {len(unused) - 1} "
            "more. Its scores would mean nothing. Drop the override, or train a new head with it."
        )


@contextmanager
def reporting_damaged_weights(name: Any) -> Iterator[None]:
    """Turn the error from a damaged weights file into one that names the checkpoint."""
    try:
        yield
    except SafetensorError as error:
        raise OSError(f"The weights in {name} are cut short or damaged ({error}). Copy them again.") from error
