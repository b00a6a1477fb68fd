"""Flags that are given twice. argparse keeps the last, which would drop a file, a column or a config field."""

import argparse
import re
from typing import Any

from transformers import HfArgumentParser

_NAMES_DATA = re.compile(r".*_(file|columns?)|data|data_dir|dataset_.*|column_names|options|field|by")


class FlagParser(HfArgumentParser):
    """Adds up a repeated list of data and repeated `--config_overrides`, and refuses two values for one source."""

    def register(self, registry_name: str, value: Any, object: Any) -> None:
        is_default_action = (registry_name, value) == ("action", None)
        super().register(registry_name, value, _Store if is_default_action else object)


class _Store(argparse.Action):
    stored_in: argparse.Namespace | None = None  # It tells a flag that was given from a default.

    def __call__(self, parser: Any, namespace: argparse.Namespace, values: Any, option_string: Any = None) -> None:
        earlier = getattr(namespace, self.dest, None)
        if namespace is self.stored_in and earlier != values:
            values = self._together(earlier, values)
        self.stored_in = namespace
        setattr(namespace, self.dest, values)

    def _together(self, earlier: Any, later: Any) -> Any:
        if self.dest == "config_overrides":
            return f"{earlier},{later}"
        if not _NAMES_DATA.fullmatch(self.dest):
            return later
        if isinstance(later, list):
            return earlier + [value for value in later if value not in earlier]
        remedy = "Join the files, or leave one out." if self.dest.endswith("_file") else "Leave one out."
        raise ValueError(f"--{self.dest} takes one value, and is given both {earlier} and {later}. {remedy}")
