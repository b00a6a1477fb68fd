"""Saving the code of a model, config or graph builder that was written outside this package.

transformers would copy such a file as it is, and the copy would need this package and the author's own. Here the
author's files are copied side by side with ours, and their imports are pointed at those copies.
"""

import ast
import os
import shutil
import sys
from collections.abc import Iterable
from importlib.util import decode_source, find_spec, resolve_name
from pathlib import Path
from typing import Any, ClassVar

from transformers import PreTrainedModel
from transformers.dynamic_module_utils import get_relative_import_files, get_relative_imports
from transformers.utils import TRANSFORMERS_DYNAMIC_MODULE_NAME, logging

from .saving_paths import hiding_local_paths

logger = logging.get_logger(f"transformers.{__name__}")

PREFIX = "extension_"  # Of the copies' names, which keeps them apart from this package's files.
_PACKAGE = "modeling_focal"


class SavesCode:
    """Makes `save_pretrained` and `push_to_hub` carry the code from outside this package that an object needs."""

    entry_module: ClassVar[str]  # The file that imports all of that code, and which the Auto classes are sent to.

    def needed_classes(self) -> list[type]:
        """List the classes that this object cannot be loaded without."""
        return [type(self)]

    def refer_to(self, reference: str) -> None:
        """Record for the Auto classes where this object's class is."""
        raise NotImplementedError

    def save_code(self, folder: str | os.PathLike[str]) -> None:
        """Write the code from outside this package into a folder. Without such code, transformers does the saving."""
        classes = self.needed_classes()
        if not (sources := outside_sources(classes)):
            return
        # Or transformers would save plain copies of the files too, and point the config at those.
        vars(self)["_auto_class"] = None
        if isinstance(self, PreTrainedModel):
            vars(self)["is_remote_code"] = _no
        self.refer_to(f"{self.entry_module}.{type(self).__name__}")
        imports = [_import_of(cls) for cls in dict.fromkeys(classes)]
        sources[self.entry_module] = "\n".join(['"""What the Auto classes load."""', "", *imports, ""])
        Path(folder).mkdir(parents=True, exist_ok=True)
        exports = Path(__file__).with_name("exports.py")
        for path in {exports, *map(Path, get_relative_import_files(exports))}:
            shutil.copyfile(path, Path(folder, path.name))
        for name, source in sources.items():
            Path(folder, f"{name}.py").write_text(source, encoding="utf-8")

    def save_pretrained(self, save_directory: Any, *args: Any, **kwargs: Any) -> Any:
        """Save as transformers does, with any code from outside this package."""
        self.save_code(save_directory)
        return super().save_pretrained(save_directory, *args, **kwargs)  # type: ignore[misc]

    def _upload_modified_files(self, working_dir: Any, *args: Any, **kwargs: Any) -> Any:
        """Write the code again before an upload, which takes only the files that changed since transformers looked."""
        self.save_code(working_dir)
        with hiding_local_paths(working_dir):
            return super()._upload_modified_files(working_dir, *args, **kwargs)  # type: ignore[misc]


def _no() -> bool:
    return False


def is_from_a_checkpoint(cls: type) -> bool:
    """Say whether transformers loaded a class from the files of a checkpoint."""
    return cls.__module__.startswith(f"{TRANSFORMERS_DYNAMIC_MODULE_NAME}.")


def outside_sources(classes: Iterable[type]) -> dict[str, str]:
    """Collect the files that define the classes from outside this package, and the author's files that those import.

    Returns each copy's source by its module name. It is empty if a class has no file to copy.
    """
    sources: dict[str, str] = {}
    for cls in filter(_is_outside, classes):
        file = getattr(sys.modules.get(cls.__module__), "__file__", None)
        if file is None or cls.__module__ == "__main__" or cls.__qualname__ != cls.__name__:
            logger.warning_once(f"Checkpoints will lack the code of {cls.__name__}. Define it at the top of a module.")
            return {}
        if is_from_a_checkpoint(cls):
            _add_copy(Path(file), sources)
        else:
            _add_module(cls.__module__, Path(file), sources)
    return sources


def _is_outside(cls: type) -> bool:
    package, _, module = cls.__module__.rpartition(".")
    return module.startswith(PREFIX) or not (package == __package__ or is_from_a_checkpoint(cls))


def _copy_name(module: str) -> str:
    return PREFIX + module.replace(".", "__")


def _import_of(cls: type) -> str:
    if not _is_outside(cls):
        return _from_this_package(f"{_PACKAGE}.{cls.__module__.rpartition('.')[2]}", cls.__name__, "")
    name = cls.__module__.rpartition(".")[2] if is_from_a_checkpoint(cls) else _copy_name(cls.__module__)
    return f"from .{name} import {cls.__name__}"


def _from_this_package(module: str, names: str, indent: str) -> str:
    """Write an import that prefers the installed package, so that a process has one set of our classes."""
    copy = module.partition(".")[2] or "exports"
    lines = ["try:", f"    from {module} import {names}", "except ImportError:", f"    from .{copy} import {names}"]
    return "\n".join(indent + line for line in lines)


def _add_copy(path: Path, sources: dict[str, str]) -> None:
    """Add a file that an earlier save has already prepared."""
    sources[path.stem] = path.read_text(encoding="utf-8")
    for name in get_relative_imports(path):
        if name.startswith(PREFIX) and name not in sources:
            _add_copy(path.with_name(f"{name}.py"), sources)


def _add_module(name: str, path: Path, sources: dict[str, str]) -> None:
    """Add one of the author's files with its imports rewritten, and then the files that it imports."""
    if _copy_name(name) in sources:
        return
    sources[_copy_name(name)] = text = decode_source(path.read_bytes())
    lines, package = text.split("\n"), name if path.stem == "__init__" else name.rpartition(".")[0]
    imports = [node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Import | ast.ImportFrom)]
    for node in sorted(imports, key=lambda node: -node.lineno):
        if isinstance(node, ast.Import):
            for alias in node.names:
                if alias.name.partition(".")[0] == _PACKAGE or _authors_file(alias.name, name, path):
                    _warn_of(name, alias.name)
            continue
        target = resolve_name("." * node.level + (node.module or ""), package)
        first, last = node.lineno - 1, (node.end_lineno or node.lineno) - 1
        names, indent = ", ".join(map(ast.unparse, node.names)), lines[first][: node.col_offset]
        file, is_ours = _authors_file(target, name, path), target.partition(".")[0] == _PACKAGE
        if not (file or is_ours or node.level):
            continue
        if indent.strip() or lines[last][node.end_col_offset :].strip().startswith(";"):
            _warn_of(name, target)  # It shares its line with another statement.
            continue
        if not (file or is_ours) or any(f"{target}.{alias.name}" in sys.modules for alias in node.names):
            _warn_of(name, target)  # It imports a whole module.
            rewritten = f"{indent}from {target} import {names}"
        elif file and not is_ours:
            _add_module(target, file, sources)
            rewritten = f"{indent}from .{_copy_name(target)} import {names}"
        else:
            rewritten = _from_this_package(target, names, indent)
        lines[first : last + 1] = [rewritten]
    sources[_copy_name(name)] = "\n".join(lines)


def _authors_file(module: str, importer: str, importers_file: Path) -> Path | None:
    """Find a module's file, if it is in the importer's own package or lies beside the importer."""
    top = module.partition(".")[0]
    if top != importer.partition(".")[0] and ("." in importer or not importers_file.with_name(f"{top}.py").exists()):
        return None
    spec = find_spec(module)
    return Path(spec.origin) if spec and spec.origin else None


def _warn_of(importer: str, module: str) -> None:
    logger.warning_once(
        f"Checkpoints will load only where {module} is installed. For them to carry its code, write each import in "
        f"{importer} as `from module import name`, on a line of its own."
    )
