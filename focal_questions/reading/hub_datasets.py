"""Rows of Parquet files and of datasets on the Hub."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from .class_labels import with_class_names
from .files import Row, open_text
from .settings import ReadingOptions
from .table import table_rows

logger = logging.getLogger(__name__)

CONVERSION = "refs/convert/parquet"  # The Hub's own copy of a dataset, as SUBSET/SPLIT/0000.parquet.


def parquet_rows(path: Path) -> Iterator[Row]:
    from pyarrow import ArrowException, parquet

    try:
        with parquet.ParquetFile(path, pre_buffer=False) as file:
            rows = (row for batch in file.iter_batches(500) for row in batch.to_pylist())
            yield from _numbered(with_class_names(rows, _features(file.schema_arrow)), str(path))
    except ArrowException as error:
        raise ValueError(f"{path} is not a whole Parquet file: {error}") from error


def _features(schema: Any) -> Any:
    """Give the columns' types, if `datasets` wrote the file and it has a `ClassLabel`. Importing that takes seconds."""
    if b"ClassLabel" not in (schema.metadata or {}).get(b"huggingface", b""):
        return None
    from datasets import Features

    return Features.from_arrow_schema(schema)


def dataset_rows(name: str, config: str | None, reading: ReadingOptions, **hub: Any) -> dict[str, Iterator[Row]]:
    """Read the rows of each split, by the dataset's own names for them. `hub` is the Hub's arguments."""
    import datasets

    with _naming_the_dataset(name):
        builder = _builder(name, config, hub.pop("revision", None), hub)
        if builder.name == "csv":  # Its cells must stay text.
            manager = datasets.DownloadManager(download_config=datasets.DownloadConfig(**hub))
            files = manager.download_and_extract(builder.config.data_files)
            return {str(split): _tables(paths, f"{name}, {split}", reading) for split, paths in files.items()}
        builder.download_and_prepare()
    return {str(split): _numbered(rows, f"{name}, {split}") for split, rows in builder.as_dataset().items()}


def _builder(name: str, config: str | None, revision: str | None, hub: dict[str, Any]) -> Any:
    from datasets import load_dataset_builder
    from huggingface_hub import hf_hub_download

    # Asked here, because `datasets` hides its refusal of a script behind whatever it has cached.
    with suppress(OSError, ValueError):
        if revision in (None, "main") and not Path(name).exists():
            hf_hub_download(name, f"{name.rpartition('/')[2]}.py", repo_type="dataset", token=hub.get("token"))
            logger.info("%s is a script, which `datasets` does not run. Reading the Hub's Parquet copy of it.", name)
            revision = CONVERSION
    if revision != CONVERSION:
        return load_dataset_builder(name, config, revision=revision, **hub)
    try:
        return load_dataset_builder(name, revision=CONVERSION, data_dir=config or "default", **hub)
    except (FileNotFoundError, ValueError) as error:
        raise ValueError(f"{name} has no subset {config or 'default'}. Name one with --dataset_config_name.") from error


def streamed_rows(name: str, config: str | None, **hub: Any) -> Iterator[Row]:
    """Yield the rows of the train split, or else the first, downloaded only as far as it is read."""
    import datasets

    with _naming_the_dataset(name):
        splits = datasets.load_dataset(name, config, streaming=True, **hub)
        yield from _numbered(splits["train"] if "train" in splits else next(iter(splits.values())), name)


@contextmanager
def _naming_the_dataset(name: str) -> Iterator[None]:
    from datasets.exceptions import DatasetsError

    try:
        yield
    except (RuntimeError, DatasetsError) as error:
        raise ValueError(f"The dataset {name} did not load: {error.__cause__ or error}") from error


def _tables(paths: Iterable[str], source: str, reading: ReadingOptions) -> Iterator[Row]:
    for path in paths:
        with open_text(Path(path), reading.encoding) as file:
            yield from table_rows(file, source, reading)


def _numbered(rows: Iterable[dict[str, Any]], source: str) -> Iterator[Row]:
    named = with_class_names(rows, getattr(rows, "features", None))
    return (Row(f"{source}, row {number}", cells) for number, cells in enumerate(named, start=1))
