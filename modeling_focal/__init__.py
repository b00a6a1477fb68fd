"""Graph reasoners for multiple-choice reading comprehension. Importing this registers them with the Auto classes."""

from transformers import AutoConfig, AutoModel, AutoModelForMultipleChoice, AutoProcessor

from .configuration_dagn import DagnConfig
from .configuration_dependency import DepReasonerConfig
from .configuration_focal import FocalReasonerConfig
from .configuration_plain import PlainEncoderConfig
from .modeling_dagn import DagnForMultipleChoice
from .modeling_dependency import DepReasonerForMultipleChoice
from .modeling_focal_reasoner import FocalReasonerForMultipleChoice
from .modeling_plain import PlainEncoderForMultipleChoice
from .pipeline_multiple_choice import MultipleChoicePipeline
from .processing_focal import FocalProcessor

__all__ = [
    "DagnConfig",
    "DagnForMultipleChoice",
    "DepReasonerConfig",
    "DepReasonerForMultipleChoice",
    "FocalProcessor",
    "FocalReasonerConfig",
    "FocalReasonerForMultipleChoice",
    "MultipleChoicePipeline",
    "PlainEncoderConfig",
    "PlainEncoderForMultipleChoice",
]

# By the names that `--architecture` takes.
_ARCHITECTURES = {
    "focal": FocalReasonerForMultipleChoice,
    "dagn": DagnForMultipleChoice,
    "dependency": DepReasonerForMultipleChoice,
    "plain": PlainEncoderForMultipleChoice,
}

for _model in _ARCHITECTURES.values():
    AutoConfig.register(_model.config_class.model_type, _model.config_class)
    AutoModel.register(_model.config_class, _model)
    AutoModelForMultipleChoice.register(_model.config_class, _model)
    AutoProcessor.register(_model.config_class, FocalProcessor)
