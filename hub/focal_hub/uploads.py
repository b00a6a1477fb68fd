"""Which of a folder's files are a model, and what is uploaded for each.

They go by exact names, because an output folder also holds predictions, logs, pickles and the user's own files.
"""

import json
import re
from pathlib import Path

from transformers.dynamic_module_utils import get_relative_import_files

from modeling_focal.base.strict_loading import ADAPTER_FOLDER, is_adapter
from modeling_focal.remote_code.local_paths import CONFIG_FILES, without_local_paths

Uploads = dict[str, Path | bytes]  # By the name in the repository.

CARD = "README.md"
_WEIGHTS, _INDEX = "model.safetensors", "model.safetensors.index.json"
_SETTINGS = (*CONFIG_FILES, "adapter_config.json", "trainer_state.json")
_BESIDE_WEIGHTS = (*CONFIG_FILES, "tokenizer.json", "special_tokens_map.json", "chat_template.jinja")
_ADAPTER = (*_BESIDE_WEIGHTS, "adapter_config.json", "adapter_model.safetensors")
_RESULTS = tuple(f"{stage}_results.json" for stage in ("train", "eval", "test", "all"))
_SHARD = re.compile(r"model-\d+-of-\d+\.safetensors")
# What Trainer resumes from, also under FSDP and DeepSpeed. It never reads training_args.bin, which holds local paths.
_STATE = re.compile(
    r"trainer_state\.json|mlm_head\.safetensors|(optimizer|scheduler|scaler)\.pt|rng_state(_\d+)?\.pth|latest"
    r"|(optimizer|pytorch_model_fsdp)(\.bin|_\d+/(\.metadata|\w+\.distcp))|global_step\d+/[^/]+\.pt"
)


def model_uploads(folder: Path, *, with_state: bool = False) -> Uploads:
    """List a model's files, without local paths or the data's values. `with_state` adds those for resuming."""
    weights = _weights(folder)
    if missing := [
        name for name in ("config.json", *weights, "processor_config.json") if not (folder / name).is_file()
    ]:
        raise FileNotFoundError(
            f"{folder} holds no model that is whole: it lacks {missing[0]}. Name the --output_dir of a run, or a "
            "checkpoint in it."
        )
    names = [CARD, *_BESIDE_WEIGHTS, *weights, *code_files(folder), *_RESULTS]
    if is_adapter(adapter := folder / ADAPTER_FOLDER):
        names += [f"{ADAPTER_FOLDER}/{name}" for name in (*_ADAPTER, *code_files(adapter))]
    if with_state:
        names += filter(_STATE.fullmatch, (path.relative_to(folder).as_posix() for path in folder.rglob("*")))
    return {name: _content(path) for name in sorted(names) if (path := folder / name).is_file()}


def has_our_name(name: str, *, with_state: bool) -> bool:
    """Say whether a file in a repository is named as a part of a model or its results, code and cards aside."""
    folder, _, file = name.rpartition("/")
    if folder == ADAPTER_FOLDER:
        return file in _ADAPTER
    is_state = with_state and _STATE.fullmatch(name)
    return name in (_WEIGHTS, _INDEX, *_BESIDE_WEIGHTS, *_RESULTS) or bool(_SHARD.fullmatch(name) or is_state)


def code_files(folder: Path) -> set[str]:
    """Name the Python files that a checkpoint's configs point to, and those that these import.

    They are read off the checkpoint, because the release that wrote it may have had other files than this one.
    """
    references: list[str] = []
    for path in (folder / "config.json", folder / "processor_config.json"):
        stored = json.loads(path.read_bytes()) if path.exists() else {}
        references += stored.get("auto_map", {}).values()
        references += [pipeline["impl"] for pipeline in stored.get("custom_pipelines", {}).values()]
    modules = [name.partition(".")[0] for name in references if isinstance(name, str)]
    entries = [path for module in modules if module.isidentifier() and (path := folder / f"{module}.py").exists()]
    return {Path(file).name for entry in entries for file in [str(entry), *get_relative_import_files(entry)]}


def _weights(folder: Path) -> list[str]:
    """Name the files that `from_pretrained` would load."""
    if (folder / _WEIGHTS).exists() or not (folder / _INDEX).exists():
        return [_WEIGHTS]
    return [_INDEX, *filter(_SHARD.fullmatch, set(json.loads((folder / _INDEX).read_bytes())["weight_map"].values()))]


def _content(path: Path) -> Path | bytes:
    if path.name in _RESULTS:  # A name such as `eval_accuracy[client=Acme]` is from --breakdown_columns.
        figures = {name: value for name, value in json.loads(path.read_bytes()).items() if "[" not in name}
        return f"{json.dumps(figures, indent=4)}\n".encode()
    return without_local_paths(path.read_bytes()) if path.name in _SETTINGS else path
