"""The commands with which a card's reader installs what a checkpoint's code needs."""

import re
import shlex
import sys
from functools import cache
from importlib.metadata import distribution, packages_distributions
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from transformers.dynamic_module_utils import get_imports

from ..remote_code.extensions import outside_sources
from .requirements import REQUIREMENTS


def install_commands(model: Any) -> list[str]:
    """Write the shell commands, and a comment for anything that pip cannot fetch."""
    config, has_graph = model.config, model.config.graph_settings() is not None
    packages = {name: REQUIREMENTS[name] for name in ("transformers", "torch", *["spacy"] * has_graph)}
    comments = []
    for module in _outside_imports(model):
        packages |= (published := _published_packages(module))
        if not published:  # On an index, its name may well be a stranger's package.
            comments.append(f"# Its code also imports {module}, which its author did not install from an index.")
    commands = ["pip install " + " ".join(f'"{name}{versions}"' for name, versions in packages.items())]
    return [*commands, *([_spacy_command(config)] if has_graph else []), *comments]


def _spacy_command(config: Any) -> str:
    if re.fullmatch(r"[a-z]{2}_(core|dep)_\w+", config.spacy_model):
        exact = f"-{config.spacy_model_version} --direct" if config.spacy_model_version else ""
        return f"python -m spacy download {config.spacy_model}{exact}"
    name = " ".join(re.split(r"[\\/]", config.spacy_model.rstrip("\\/"))[-1].replace("`", "").split())
    return f"# It also needs the spaCy pipeline that it was trained with: {shlex.quote(name)}"


def _outside_imports(model: Any) -> list[str]:
    """List the packages that the files of a user's own architecture import, as transformers will look for them."""
    classes = [each for each in (model.own_class(), *model.config.needed_code(Path())) if isinstance(each, type)]
    modules: set[str] = set()
    with TemporaryDirectory() as folder:
        for name, source in outside_sources(classes).items():
            (path := Path(folder, f"{name}.py")).write_text(source, encoding="utf-8")
            modules.update(get_imports(path))
    return sorted(modules - sys.stdlib_module_names - {"torch", "transformers"})


def _published_packages(module: str) -> dict[str, str]:
    """Find the packages that provide a module, with our own floor for each, or else the installed version."""
    found = {}
    for package in map(distribution, _providers().get(module, [])):
        if package.read_text("direct_url.json") is None:  # Or it came from a folder, a file or a repository.
            name = package.name.lower()
            found[name] = REQUIREMENTS.get(name) or f">={package.version.partition('+')[0]}"
    return found


_providers = cache(packages_distributions)
