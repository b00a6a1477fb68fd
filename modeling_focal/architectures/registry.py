"""The table of architectures, by the names that `--architecture` takes.

A row is a model class. It names its config class, and that names its title, its papers and its graph.
"""

from transformers import CONFIG_MAPPING, AutoConfig, AutoModel, AutoModelForMultipleChoice, AutoProcessor

from ..base.config import ReasonerConfig
from ..processing.processor import FocalProcessor
from ..remote_code.names import is_from_a_checkpoint
from .base_model import ReasonerForMultipleChoice
from .dagn.model import DagnForMultipleChoice
from .dependency.model import DepReasonerForMultipleChoice
from .focal.model import FocalReasonerForMultipleChoice
from .plain.model import PlainEncoderForMultipleChoice

ARCHITECTURES: dict[str, type[ReasonerForMultipleChoice]] = {
    "focal": FocalReasonerForMultipleChoice,
    "dagn": DagnForMultipleChoice,
    "dependency": DepReasonerForMultipleChoice,
    "plain": PlainEncoderForMultipleChoice,
}
_BUILT_IN = dict(ARCHITECTURES)


def register_architecture(name: str, model_class: type[ReasonerForMultipleChoice]) -> None:
    """Make a model known to the Auto classes, and to `--architecture` under `name`, in this process."""
    if is_from_a_checkpoint(model_class):
        return  # The Auto classes would run this checkpoint's code for every later one of the same type.
    if _BUILT_IN.get(name) is not model_class:
        _check(name, model_class)
    config_class = model_class.config_class
    AutoConfig.register(config_class.model_type, config_class, exist_ok=True)
    AutoModel.register(config_class, model_class, exist_ok=True)
    AutoModelForMultipleChoice.register(config_class, model_class, exist_ok=True)
    AutoProcessor.register(config_class, FocalProcessor, exist_ok=True)
    ARCHITECTURES[name] = model_class


def _check(name: str, model_class: type[ReasonerForMultipleChoice]) -> None:
    if name in _BUILT_IN:
        raise ValueError(f"The architecture {name!r} is built in. Choose another name.")
    if not (isinstance(model_class, type) and issubclass(model_class, ReasonerForMultipleChoice)):
        raise ValueError(f"{name} is not a subclass of modeling_focal.ReasonerForMultipleChoice.")
    config_class = model_class.config_class
    has_config = isinstance(config_class, type) and issubclass(config_class, ReasonerConfig)
    if not (has_config and hasattr(model_class, "head_class")):
        raise ValueError(f"{name} needs a head_class, and a config_class that subclasses ReasonerConfig.")
    kind = config_class.model_type
    holder = CONFIG_MAPPING[kind] if kind in CONFIG_MAPPING else config_class  # noqa: SIM401  Its `get` is not lazy.
    is_built_in = any(model.config_class is config_class for model in _BUILT_IN.values())
    if (
        not kind
        or is_built_in
        or (holder.__module__, holder.__name__) != (config_class.__module__, config_class.__name__)
    ):
        raise ValueError(
            f"{name} needs a config class with a model_type of its own, and has {kind!r}. Its checkpoints would load "
            "as another model."
        )
