"""A quick start for the commands that read questions and may never need a model."""

import sys
from importlib.util import find_spec, module_from_spec
from typing import Any

_PACKAGE = "modeling_focal"


def defer_the_models() -> None:
    """Let the modules of `modeling_focal` be imported one by one, until one of its public names is asked for.

    The package's `__init__` registers the models with the Auto classes, as programs rely on, and that takes seconds of
    importing torch. The readers need only its modules on questions and columns. The standard library's `LazyLoader`
    would not do, since it runs a package as soon as one of its modules is looked for.
    """
    if _PACKAGE in sys.modules or not (spec := find_spec(_PACKAGE)) or not (loader := spec.loader):
        return
    package = sys.modules[_PACKAGE] = module_from_spec(spec)

    def run_the_package(name: str) -> Any:
        if name.startswith("_") and name != "__all__":  # Libraries probe every loaded module for such names.
            raise AttributeError(f"module {_PACKAGE!r} has no attribute {name!r}")
        del vars(package)["__getattr__"]
        loader.exec_module(package)
        return getattr(package, name)

    vars(package)["__getattr__"] = run_the_package
