"""This package's modules as a checkpoint holds them: side by side, since transformers follows no other imports.

`layers/rgcn.py` becomes `layers__rgcn.py`. A module comes with all that it imports at the top. An import inside a
function is made on demand: the copy looks that module up only when the line runs, so other checkpoints can lack it.
The modules of `focal_questions` that this package imports are copied in the same way.
"""

import ast
from collections.abc import Iterable
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

PACKAGE = "modeling_focal"
_QUESTIONS = "focal_questions"  # It is installed beside this package.
_INSTALLED_IN = Path(__file__).parents[2]


def flat_name(module: str) -> str:
    """Name the copy of a module, such as `modeling_focal.layers.rgcn`. That of the package is its list of names."""
    return module.removeprefix(PACKAGE).lstrip(".").replace(".", "__") or "exports"


def flat_sources(modules: Iterable[str]) -> dict[str, str]:
    """Give the source of each copy by its name, for these modules and all that they import at the top."""
    sources, waiting = {}, list(modules)
    while waiting:
        if (name := flat_name(waiting.pop())) not in sources:
            sources[name], imported = _flattened(name)
            waiting += imported
    return sources


def is_a_module(name: str) -> bool:
    """Say whether a name, dotted or flat, is one of this package's modules."""
    return _path(flat_name(name)).is_file()


def _full_name(name: str) -> list[str]:
    """Give the package, the folders and the module that a flat name stands for."""
    parts = name.split("__")
    return parts if parts[0] == _QUESTIONS else [PACKAGE, *parts]


def _path(name: str) -> Path:
    return _INSTALLED_IN.joinpath(*_full_name(name)).with_suffix(".py")


def _is_ours(node: ast.ImportFrom) -> bool:
    return bool(node.level) or (node.module or "").startswith(f"{_QUESTIONS}.")


@cache
def _flattened(name: str) -> tuple[str, list[str]]:
    """Rewrite a module's imports of our other modules, and list the modules of those at the top."""
    text = _path(name).read_text(encoding="utf-8")
    lines, imported, package = text.split("\n"), [], ".".join(_full_name(name)[:-1])
    imports = [node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.ImportFrom) and _is_ours(node)]
    for node in sorted(imports, key=lambda node: -node.lineno):
        target = flat_name(resolve_name("." * node.level + (node.module or ""), package))
        if indent := " " * node.col_offset:
            look_up = f'__import__("{target}", globals(), level=1)'
            rewritten = [f"{indent}{each.asname or each.name} = {look_up}.{each.name}" for each in node.names]
        else:
            imported.append(target)
            rewritten = [f"from .{target} import {', '.join(map(ast.unparse, node.names))}"]
        lines[node.lineno - 1 : node.end_lineno] = rewritten
    return "\n".join(lines), imported
