"""This package's modules as a checkpoint holds them: side by side, since transformers follows no other imports.

`layers/rgcn.py` becomes `layers__rgcn.py`. A module comes with all that it imports at the top. An import inside a
function is made on demand: the copy looks that module up only when the line runs, so other checkpoints can lack it.
"""

import ast
from collections.abc import Iterable
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

PACKAGE = "modeling_focal"
_ROOT = Path(__file__).parents[1]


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


def _path(name: str) -> Path:
    return _ROOT / f"{name.replace('__', '/')}.py"


@cache
def _flattened(name: str) -> tuple[str, list[str]]:
    """Rewrite a module's relative imports, and list the modules of those at the top."""
    text = _path(name).read_text(encoding="utf-8")
    lines, imported, package = text.split("\n"), [], ".".join([PACKAGE, *name.split("__")[:-1]])
    imports = [node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.ImportFrom) and node.level]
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
