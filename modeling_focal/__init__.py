"""Graph reasoners for multiple-choice reading comprehension. Importing this registers them with the Auto classes."""

from . import exports, table_architectures
from .exports import *  # noqa: F403

__all__ = exports.__all__

for _name, _model in table_architectures.ARCHITECTURES.items():
    table_architectures.register_architecture(_name, _model)
