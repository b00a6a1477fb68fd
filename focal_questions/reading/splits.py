"""Which file of a data folder, or which part of a dataset on the Hub, is which split."""

from collections.abc import Callable, Collection, Sized
from functools import partial
from pathlib import Path
from typing import Any

from .hub_datasets import dataset_rows
from .questions import SPLIT_NAMES, SUFFIXES, QuestionSet, to_set
from .settings import ReadingOptions


def find_splits(folder: Path, *, skip: Collection[str] = ()) -> dict[str, Path]:
    """Find the files or subfolders that are named after a split, as ReClor, LogiQA and MuTual name theirs."""
    if not folder.is_dir():
        raise FileNotFoundError(f"{folder} is not a folder. Give --data_dir the folder that holds the splits.")
    entries = sorted(entry for entry in folder.iterdir() if not entry.name.startswith("."))
    splits = {}
    for split, names in SPLIT_NAMES.items():
        found = [e for e in entries if e.stem.lower() in names and (e.is_dir() or e.suffix.lower() in SUFFIXES)]
        if len(found) > 1 and split not in skip:
            raise ValueError(f"{folder} holds both {found[0].name} and {found[1].name}. Choose with --{split}_file.")
        if found:
            splits[split] = found[0]
    subfolders = [entry for entry in entries if entry.is_dir()]
    if not splits and len(subfolders) == 1:  # What unpacking an archive leaves.
        return find_splits(subfolders[0], skip=skip)
    return splits


def check_label_file(reading: ReadingOptions, files: Sized) -> None:
    if reading.label_file and len(files) > 1:
        raise ValueError("--label_file is for one file. Put the labels of train.jsonl beside it, as train-labels.lst.")


def no_splits_error(folder: Path) -> FileNotFoundError:
    names = sorted(entry.name for entry in folder.iterdir())
    archives = [name for name in names if name.endswith((".zip", ".tar", ".tar.gz", ".tgz"))]
    remedy = f"Unpack {archives[0]} first." if archives else "Name the files with --train_file and its siblings."
    return FileNotFoundError(f"{folder} holds nothing named train, val, dev, eval or test, only {names[:8]}. {remedy}")


def dataset_splits(
    name: str, config: str | None, reading: ReadingOptions, **hub: Any
) -> dict[str, Callable[[], QuestionSet]]:
    """Make a reader for each split that the dataset has. `hub` is `revision`, `cache_dir` and `token`."""
    rows = dataset_rows(name, config, reading, **hub)
    own = {split: next((each for each in v if each in rows), None) for split, v in SPLIT_NAMES.items()}
    if not any(own.values()):
        raise ValueError(f"{name} has no split named train, validation or test, only {list(rows)}. Save one as a file.")
    dataset = "custom" if Path(name).exists() else name
    return {
        split: partial(to_set, rows[found], reading, source=f"{name}, {found}", dataset=dataset)
        for split, found in own.items()
        if found
    }
