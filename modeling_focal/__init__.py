"""Graph reasoners for multiple-choice reading comprehension. Importing this registers them with the Auto classes."""

import sys

from . import exports
from .architectures import registry
from .base.compatibility import FORMER_PROCESSOR_MODULE
from .exports import *  # noqa: F403
from .graphs.semantic_roles import supergraph as _roles  # noqa: F401  A processor may be loaded without a config.

__all__ = exports.__all__

for _name, _model in registry.ARCHITECTURES.items():
    registry.register_architecture(_name, _model)

sys.modules[FORMER_PROCESSOR_MODULE] = exports
