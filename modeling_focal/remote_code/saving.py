"""Saving the code that a model, config or processor needs beside it, so that it loads without this package."""

import os
import shutil
from pathlib import Path
from typing import Any, ClassVar

from transformers.dynamic_module_utils import get_relative_import_files

from .local_paths import hiding_local_paths
from .names import ENTRY_PREFIX, EXTENSION_PREFIX, is_from_a_checkpoint
from .privacy import PrivatePushMixin


class RemoteCodeMixin(PrivatePushMixin):
    """Makes `save_pretrained` and `push_to_hub` carry the code that an object needs."""

    part: ClassVar[str]  # `config`, `model` or `processor`, which names its entry.

    def needed_code(self, folder: Path) -> list[type | str]:
        """List the classes that this object cannot be loaded without, and the modules that it imports on demand.

        A copy holds only those and what they import at the top. `folder` is where the object is being saved.
        """
        return [type(self)]

    def refer_to(self, entry: str) -> None:
        """Record for the Auto classes that this object's class is in the module `entry`."""
        raise NotImplementedError

    @classmethod
    def register_for_auto_class(cls, auto_class: Any = None) -> None:
        """Do nothing. After the stock method, transformers would copy the files itself, and it follows no folders."""

    def save_code(self, folder: str | os.PathLike[str], *other_entries: str) -> str:
        """Write the code into a folder, point this object's settings at it, and give the name of its entry."""
        Path(folder).mkdir(parents=True, exist_ok=True)
        if is_from_a_checkpoint(RemoteCodeMixin):
            entries = (Path(__file__).with_name(f"{each}_{self.part}.py") for each in (EXTENSION_PREFIX, ENTRY_PREFIX))
            own = next(filter(Path.exists, entries))
            for path in {own, *map(Path, get_relative_import_files(own))}:
                shutil.copyfile(path, Path(folder, path.name))
            entry = own.stem
        else:
            from .entry_module import write_code

            entry = write_code(self.needed_code(Path(folder)), self.part, Path(folder), other_entries)
        self.refer_to(entry)
        return entry

    def save_pretrained(self, save_directory: Any, *args: Any, **kwargs: Any) -> Any:
        """Save as transformers does, with the code."""
        self.save_code(save_directory)
        return super().save_pretrained(save_directory, *args, **kwargs)

    def _upload_modified_files(self, working_dir: Any, *args: Any, **kwargs: Any) -> Any:
        """Write the code again before an upload, which takes only the files that changed since transformers looked."""
        self.save_code(working_dir)
        with hiding_local_paths(working_dir):
            return super()._upload_modified_files(working_dir, *args, **kwargs)  # type: ignore[misc]
