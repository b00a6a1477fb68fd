"""`--architecture`: a name in the table of architectures, or a class from outside the package."""

import importlib
import os
import sys

from modeling_focal import ReasonerForMultipleChoice, register_architecture
from modeling_focal.architectures.registry import ARCHITECTURES
from modeling_focal.remote_code.extensions import outside_sources


def find_architecture(name: str) -> type[ReasonerForMultipleChoice]:
    """Give the model class that the flag names. `package.module:Class` is imported and registered."""
    if name in ARCHITECTURES:
        return ARCHITECTURES[name]
    module_name, _, class_name = name.partition(":")
    if not all(part.isidentifier() for part in (*module_name.split("."), class_name)) or module_name.endswith(".py"):
        raise ValueError(
            f"--architecture {name} is unknown. Use one of: {', '.join(ARCHITECTURES)}. For a model of your own in "
            "package/module.py, write package.module:Class."
        )
    if (here := os.getcwd()) not in sys.path:  # noqa: PTH109  `python` looks there, and a console script does not.
        sys.path.append(here)
    try:
        module = importlib.import_module(module_name)
    except ImportError as error:
        raise ImportError(f"--architecture {name}: {module_name} does not import from {here}: {error}.") from error
    if not hasattr(module, class_name):
        raise ValueError(f"--architecture {name}: {module.__file__} defines no {class_name}.")
    model_class = getattr(module, class_name)
    register_architecture(name, model_class)
    outside_sources([model_class])  # What a checkpoint could not carry is said now, and not after the training.
    return model_class
