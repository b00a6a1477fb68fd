"""A `Dataset.map` whose cache is named by what the result depends on, and is checked before it is trusted."""

import hashlib
import json
import logging
import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import datasets

logger = logging.getLogger(__name__)


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:32]


def cached_map(
    function: Callable[..., dict[str, list[Any]]],
    columns: dict[str, list[Any]],
    *,
    depends_on: Any,
    cache_dir: str | os.PathLike[str] | None,
    overwrite_cache: bool,
    num_proc: int | None,
    **map_arguments: Any,
) -> "datasets.Dataset":
    """Map a function over columns, or read the result from the cache.

    It takes a batch of each column, and gives one row per row.
    `depends_on` is all that decides the result, as JSON. The hash that `datasets` would take sees no spaCy model.
    """
    import datasets  # Here, so that the collator works without it.
    from pyarrow import ArrowException

    fingerprint, source = digest(depends_on), datasets.Dataset.from_dict(columns)
    folder = Path(cache_dir or datasets.config.HF_DATASETS_CACHE, "focal_reasoner")
    folder.mkdir(parents=True, exist_ok=True)

    def mapped() -> "datasets.Dataset":
        return source.map(
            function,
            input_columns=list(columns),
            remove_columns=list(columns),
            batched=True,
            num_proc=num_proc if num_proc and num_proc > 1 else None,
            cache_file_name=str(folder / f"{fingerprint}.arrow"),
            new_fingerprint=fingerprint,
            **map_arguments,
        )

    if (stored := list(folder.glob(f"{fingerprint}*.arrow"))) and not overwrite_cache:
        # A file that ends between two batches reads without an error, and has too few rows.
        try:
            if len(found := mapped()) == len(source):
                return found
        except (ArrowException, OSError):
            pass
        logger.warning("The cache in %s is incomplete, and is built again.", folder)
    for path in stored:
        path.unlink(missing_ok=True)
    return mapped()
