"""Which of a run's checkpoints are whole. Trainer writes them in place, and would resume from half of one."""

import json
import logging
import re
import zipfile
from pathlib import Path

from safetensors import SafetensorError, safe_open

logger = logging.getLogger(__name__)

# Each entry is met by any of its patterns. The later ones are FSDP's and DeepSpeed's. The state is written last.
_NEEDED = {
    "trainer_state.json": ("trainer_state.json",),
    "weights": ("model*.safetensors", "pytorch_model*", "global_step*"),
    "optimiser state": ("optimizer*", "global_step*"),
    "scheduler state": ("scheduler.pt", "global_step*"),
    "random state": ("rng_state*.pth",),
}


def list_checkpoints(folder: Path) -> list[Path]:
    """List a run's checkpoints, oldest first."""
    found = (path for path in folder.glob("checkpoint-*") if re.fullmatch(r"checkpoint-\d+", path.name))
    return sorted(found, key=lambda path: int(path.name.split("-")[1]))


def last_whole_checkpoint(folder: Path) -> Path | None:
    for checkpoint in reversed(list_checkpoints(folder)):
        if not (fault := find_fault(checkpoint)):
            return checkpoint
        logger.warning("Passing over %s: %s.", checkpoint, fault)
    return None


def find_fault(checkpoint: Path) -> str | None:
    for what, patterns in _NEEDED.items():
        if not any(any(checkpoint.glob(pattern)) for pattern in patterns):
            return f"it has no {what}"
    return next((f"its {path.name} is cut short" for path in sorted(checkpoint.rglob("*.*")) if _is_cut(path)), None)


def _is_cut(path: Path) -> bool:
    """Say whether a file is cut short. Each of these formats says where it ends."""
    try:
        if path.suffix == ".json":
            json.loads(path.read_bytes())
        elif path.suffix == ".safetensors":
            safe_open(path, "pt")
    except (ValueError, SafetensorError):
        return True
    return path.suffix in (".pt", ".pth", ".bin") and not zipfile.is_zipfile(path)
