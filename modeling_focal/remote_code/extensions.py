"""Copying the code of a model, config or graph builder that was written outside this package.

transformers would copy such a file as it is, and the copy would need this package and the author's own. Here the
author's files are copied side by side with ours, and their imports are pointed at those copies.
"""

import ast
import sys
from collections.abc import Iterable
from importlib.util import decode_source, find_spec, resolve_name
from pathlib import Path

from transformers.dynamic_module_utils import get_relative_imports
from transformers.utils import logging

from .flattening import PACKAGE, flat_name, is_a_module
from .names import EXTENSION_PREFIX, is_from_a_checkpoint

logger = logging.get_logger(f"transformers.{__name__}")


def outside_sources(classes: Iterable[type]) -> dict[str, str]:
    """Collect the files that define the classes from outside this package, and the author's files that those import.

    Returns each copy's source by its module name. It is empty if a class has no file to copy.
    """
    sources: dict[str, str] = {}
    for cls in filter(is_outside, classes):
        file = getattr(sys.modules.get(cls.__module__), "__file__", None)
        if file is None or cls.__module__ == "__main__" or cls.__qualname__ != cls.__name__:
            logger.warning_once(f"Checkpoints will lack the code of {cls.__name__}. Define it at the top of a module.")
            return {}
        if is_from_a_checkpoint(cls):
            _add_copy(Path(file), sources)
        else:
            _add_module(cls.__module__, Path(file), sources)
    return sources


def is_outside(cls: type) -> bool:
    """Say whether a class is from outside this package."""
    return cls.__module__.partition(".")[0] != PACKAGE


def _copy_name(module: str) -> str:
    return EXTENSION_PREFIX + module.replace(".", "__")


def import_of(cls: type) -> str:
    """Write the import of a class for an entry. Ours go by their public names, which later releases keep."""
    if not is_outside(cls):
        return _from_this_package(PACKAGE, cls.__name__, "") if hasattr(sys.modules[PACKAGE], cls.__name__) else ""
    name = cls.__module__.rpartition(".")[2] if is_from_a_checkpoint(cls) else _copy_name(cls.__module__)
    return f"from .{name} import {cls.__name__}"


def _from_this_package(module: str, names: str, indent: str) -> str:
    """Write an import that prefers the installed package, so that a process has one set of our classes."""
    copy = flat_name(module)
    lines = ["try:", f"    from {module} import {names}", "except ImportError:", f"    from .{copy} import {names}"]
    return "\n".join(indent + line for line in lines)


def _add_copy(path: Path, sources: dict[str, str]) -> None:
    """Add a file that an earlier save has already prepared, with what it imports that this release does not have."""
    sources[path.stem] = path.read_text(encoding="utf-8")
    for name in get_relative_imports(path):
        if name not in sources and not is_a_module(name):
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
                if alias.name.partition(".")[0] == PACKAGE or _authors_file(alias.name, name, path):
                    _warn_of(name, alias.name)
            continue
        target = resolve_name("." * node.level + (node.module or ""), package)
        first, last = node.lineno - 1, (node.end_lineno or node.lineno) - 1
        names, indent = ", ".join(map(ast.unparse, node.names)), lines[first][: node.col_offset]
        file, is_ours = _authors_file(target, name, path), target.partition(".")[0] == PACKAGE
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
