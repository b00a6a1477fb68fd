"""Whether a run may use its output folder, and where in it to go on from."""

import logging
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from focal_hub.atomic_writes import LOCK, locking

from modeling_focal.base.strict_loading import ADAPTER_FOLDER, is_adapter
from modeling_focal.remote_code.flattening import is_a_module
from modeling_focal.remote_code.names import ENTRY_PREFIX, EXTENSION_PREFIX

from .checkpoints import find_fault, last_whole_checkpoint, list_checkpoints
from .predictions import SPLIT_IDS
from .record import RunRecord
from .saving import SAVING, finish_saving

logger = logging.getLogger(__name__)

_FILES_BY_SPLIT = {
    "train": ("train_results.json", "model.safetensors", "model.safetensors.index.json"),
    "validation": ("eval_results.json", "eval_predictions.jsonl"),
    "test": ("test_results.json", "test_predictions.jsonl", "test_submission.npy", "test_submission.txt"),
}
_OR_ELSE = "Choose another --output_dir, or pass --overwrite_output_dir to replace it."
_MODEL_FILES = (
    *("config.json", "processor_config.json", "tokenizer.json", "tokenizer_config.json", "chat_template.jinja"),
    *("training_args.bin", "trainer_state.json", "mlm_head.safetensors", f"{EXTENSION_PREFIX}*.py"),
    *(f"{ENTRY_PREFIX}_{part}.py" for part in ("config", "model", "processor")),
)


@contextmanager
def locking_folder(folder: Path) -> Iterator[None]:
    """Keep other runs out of a folder. The operating system holds the lock, and drops it if this process is killed."""
    folder.mkdir(parents=True, exist_ok=True)
    with locking(folder / LOCK, f"Another run is using {folder}. Wait for it, or choose another --output_dir."):
        shutil.rmtree(folder / SAVING, ignore_errors=True)
        finish_saving(folder)
        yield


def refuse_to_replace_own_files(folder: Path, *, with_adapter: bool, overwrite: bool) -> None:
    """Refuse a folder in which saving a model would replace a file that is not part of one of our models."""
    if with_adapter and (adapter := folder / ADAPTER_FOLDER).exists() and not is_adapter(adapter):
        raise FileExistsError(f"{adapter} is not from a run, and is where LoRA saves. Choose another --output_dir.")
    config = folder / "config.json"
    if overwrite or (config.is_file() and b'"option_encoding"' in config.read_bytes()):
        return
    code = [path for path in folder.glob("[!_]*.py") if is_a_module(path.stem)]
    if found := [path for pattern in _MODEL_FILES for path in folder.glob(pattern)] + code:
        raise FileExistsError(f"{found[0]} is not from a run, and saving a model would replace it. {_OR_ELSE}")


def files_in_the_way(folder: Path, splits: Collection[str]) -> list[Path]:
    """List the files that these stages would overwrite.

    Training also outdates every result and checkpoint beside it.
    """
    stages = _FILES_BY_SPLIT if "train" in splits else splits
    paths = [folder / name for split in stages for name in _FILES_BY_SPLIT[split]]
    if "train" in splits:
        paths += [folder / "all_results.json", folder / SPLIT_IDS]
        paths += [folder / ADAPTER_FOLDER] * is_adapter(folder / ADAPTER_FOLDER) + list_checkpoints(folder)
    return [path for path in paths if path.exists()]


def claim_folder(folder: Path, record: RunRecord, *, resume: str | None, overwrite: bool) -> Path | None:
    """Refuse a folder that holds another run. Returns the checkpoint to resume from, if there is one."""
    stored = RunRecord.read(folder)
    is_unfinished = stored is not None and not stored.finished and ("train" in stored.data) == ("train" in record.data)
    differences = record.differences(stored) if stored and is_unfinished else []
    is_same_run = is_unfinished and not differences and not overwrite
    if resume and resume.lower() in ("false", "no"):
        resume = None
    if not overwrite and not is_same_run:
        paths = files_in_the_way(folder, record.data)
        if not is_unfinished and (results := [path for path in paths if path.is_file()]):
            raise FileExistsError(f"{folder} holds a finished run ({results[0].name}). {_OR_ELSE}")
        if any(path.name != SPLIT_IDS for path in paths) and not resume:
            other = f" that differs in {', '.join(differences)}" if differences else ""
            whole = last_whole_checkpoint(folder)
            remedy = f"Continue it with --resume_from_checkpoint {whole}. " if whole else ""
            raise FileExistsError(f"{folder} holds an unfinished run{other}. {remedy}{_OR_ELSE}")
    if "train" not in record.data or not (resume or is_same_run):
        return None
    if differences:
        logger.warning("The run that is resumed differs in %s.", ", ".join(differences))
    checkpoint = _checkpoint(folder, resume or "last")
    logger.info("Resuming from %s.", checkpoint or "the start, as there is no whole checkpoint")
    return checkpoint


def _checkpoint(folder: Path, resume: str) -> Path | None:
    path = folder if resume.lower() in ("true", "yes", "last", "latest") else Path(resume)
    if path.resolve() == folder.resolve():
        return last_whole_checkpoint(folder)
    if not path.is_dir():
        raise FileNotFoundError(f"--resume_from_checkpoint {path} is not a folder. Name a checkpoint, or say `last`.")
    if whole := last_whole_checkpoint(path):
        return whole
    if fault := find_fault(path):
        raise ValueError(f"Cannot resume from {path}: {fault}. `--resume_from_checkpoint last` takes a whole one.")
    return path


def remove_old_run(folder: Path, splits: Collection[str], *, is_resuming: bool) -> None:
    """Remove old results, so that none can pass for this run's. The old model stays until the new one is whole."""
    paths = files_in_the_way(folder, splits)
    if paths:
        logger.warning("Replacing the run in %s, as --overwrite_output_dir allows.", folder)
    for path in paths:
        if path.is_dir() and path.name != ADAPTER_FOLDER and not is_resuming:
            shutil.rmtree(path)
        elif path.is_file() and not path.name.startswith("model."):
            path.unlink()
