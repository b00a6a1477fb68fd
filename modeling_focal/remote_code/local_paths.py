"""Taking local paths out of the settings that are uploaded. They name people and projects, and work nowhere else."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

CONFIG_FILES = ("config.json", "processor_config.json", "tokenizer_config.json")
_ABSOLUTE = re.compile(r"(?:/[^/\n]+/|~[\\/]|[A-Za-z]:[\\/]|\\\\\w)[^\n]*")
_RELATIVE = re.compile(r"\.\.?[\\/].*|.*\\.*|.*/.*/.*")  # And so no id on the Hub.
_NAMES_A_PLACE = re.compile(r".*(?:path|_file|_dir|_model|_checkpoint)")
_HOLDS_TOKENS = re.compile(r".*(?:token|tokens|tokens_decoder|template|frame)")
_BASE = "base_model_name_or_path"


def without_local_paths(content: bytes) -> bytes:
    """Give a JSON file without its local paths. One that has none stays as it is."""
    stored = json.loads(content)
    cleaned = cut_local_paths(stored)
    return content if json.dumps(cleaned) == json.dumps(stored) else f"{json.dumps(cleaned, indent=2)}\n".encode()


@contextmanager
def hiding_local_paths(folder: str | os.PathLike[str]) -> Iterator[None]:
    """Keep a folder's configs without their paths while it is uploaded. The model in it may need them afterwards."""
    originals = {path: path.read_bytes() for name in CONFIG_FILES if (path := Path(folder, name)).exists()}
    changed = {path: clean for path, content in originals.items() if (clean := without_local_paths(content)) != content}
    try:
        for path, clean in changed.items():
            path.write_bytes(clean)
        yield
    finally:
        for path in changed:
            path.write_bytes(originals[path])


def cut_local_paths(value: Any, name: str = "") -> Any:
    """Cut each local path among some settings to its last name. `name` is the setting that has this value."""
    if _HOLDS_TOKENS.fullmatch(name):
        return value
    if isinstance(value, dict):
        return {inner: cut_local_paths(item, str(inner)) for inner, item in value.items()}
    if isinstance(value, list):
        return [cut_local_paths(item, name) for item in value]
    if not isinstance(value, str):
        return value
    if name in ("_name_or_path", "name_or_path"):  # Nothing loads by these, and `base_model` has the id on the Hub.
        return ""
    is_relative = _NAMES_A_PLACE.fullmatch(name) and _RELATIVE.fullmatch(value) and "://" not in value
    if not (is_relative or _ABSOLUTE.fullmatch(value)):
        return value
    last = re.split(r"[\\/]", value.rstrip("\\/"))[-1]
    return f"./{last}" if name == _BASE else last  # Without the dot, some other model on the Hub might load.
