"""Which published sets a `datasets.Dataset` holds, for the card of a model that a stock Trainer trains on it.

They are named in its description, which selecting, mapping and concatenating keep.
"""

import re
from collections.abc import Iterable
from typing import Any

from .data_terms import published_name


def describe_sources(names: Iterable[str]) -> str:
    """Write the description of a dataset whose questions are from these sets."""
    return "\n".join(f"Questions from: {name}" for name in dict.fromkeys(names))


def dataset_names(data: Any) -> list[str]:
    """Name the published sets in a dataset, with `custom` for any other questions.

    A name that is not known is left out, since it may be that of a file format or of the user's folder.
    """
    info = getattr(data, "info", None)
    described = re.findall(r"(?m)^Questions from: (.+)$", getattr(info, "description", None) or "")
    names = described or [getattr(info, "dataset_name", None) or ""]
    return list(dict.fromkeys(published_name(name) or "custom" for name in names))
