"""Graph reasoners for multiple-choice reading comprehension. Importing this registers them with the Auto classes."""

import sys

from . import exports
from .architectures import registry
from .exports import *  # noqa: F403
from .graphs.semantic_roles import supergraph as _roles  # noqa: F401  A processor may be loaded without a config.

__all__ = exports.__all__

for _name, _model in registry.ARCHITECTURES.items():
    registry.register_architecture(_name, _model)

# Stored checkpoints of users' own architectures import the processor under this name. With their own copy of it, they
# would not find the graph builders that they have registered here.
sys.modules[f"{__name__}.processing_focal"] = exports
