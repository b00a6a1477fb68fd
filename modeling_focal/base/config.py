"""What the configs of all architectures share."""

import copy
import math
from dataclasses import fields
from typing import Any, ClassVar, Self

from transformers import AutoConfig, PreTrainedConfig
from transformers.utils.versions import require_version

from ..remote_code.saving import RemoteCodeMixin
from .backbone_families import backbone_family, families_with, text_part
from .losses import ReasonerOutput
from .papers import FOCAL_REASONER

FORMAT_VERSION = 1
PROMPT_VERSION = 2
PROMPT_FIELDS = (
    "prompt_version",
    "chat_frame",
    "answer_token_ids",
    "letter_token_ids",
)  # A backbone's weights fix them.
OLDEST_TRANSFORMERS = "5.15"
WIDEST_HEAD = 1024  # Under `listed`. At a 7B decoder's 4,096, the graph layers alone would have half a billion weights.

# A checkpoint's code runs under whatever transformers its user has, and every way to load one comes by here.
require_version(f"transformers>={OLDEST_TRANSFORMERS}", "Run `pip install --upgrade transformers` for this model.")


class ReasonerConfig(RemoteCodeMixin, PreTrainedConfig):
    """An encoder's config, and how a question is laid before that encoder.

    A subclass sets `model_type`, its `title` and the BibTeX of its `papers` for the model card, and adds its fields.
    Without a `title`, it goes by its `model_type`.

    Args:
        encoder_config: The config of the backbone: any `AutoModel` encoder, or a language model.
        option_encoding: `separate` (a row per option), `shared` (a row per question), or for a language model
            `listed` (a prompt with the lettered options).
        passage_sees_options: Under `shared`, the context and the question attend to all of the options. If false, they
            attend only to each other, so the backbone reads an option in the same way whatever its rivals are.
        entailment_weight: Each option starts at this times its logit from the backbone's own classifier: of
            entailment, of multiple choice, or with one label. It is 0 for a model without one.
        row_layout: How the rows reach the encoder, which changes speed and not scores: `unpadded` (end to end) or
            `packed` (several in one) where those are proven, `bucketed` (a call per group of like length), `padded`
            (to the longest) or `auto`.
        head_dropout: Dropout on the vector that is scored.
        label_smoothing: In training, this share of the target is spread over the question's own options.
        score_temperature: In eval mode, the logits are divided by this, which calibrates the probabilities and changes
            no answer and no loss. Training sets it back to 1.
        prompt_token_ids: The tokens that `add_prompt_tokens` added, which go before every question.
        shuffle_options: Under `listed`, training deals the options to the letters at random.
        rotate_options: Under `listed`, prediction reads each option at each letter and averages, so that their order
            cannot matter. If false, it reads them once, in the order given.
        prompt_version: Under `listed`, a new model gets the latest. Version 1 reads the options once and in the order
            given, in training too, and writes out no symbols.
        answer_token_ids: Under `listed`, the tokens that the backbone writes before its letter, such as a bracket.
        letter_token_ids: Under `listed`, the token with which the backbone then answers A, B and so on.
        chat_frame: Under `listed`, the texts that the tokenizer's chat template puts before and after a message.
        fp32_layers: The layers of a backbone in half precision that stay in fp32, since LoRA was merged into them.
        base_model: The Hub id of the pretrained encoder, for the model card. None if it came from a folder.
        lineage: The trainings that the weights have had, for the model card. None if they were not recorded.
        vocabulary_checksum: Tells the model's tokenizer from others. The processor's `from_encoder_pretrained` sets it.
        format_version: The version of the checkpoint's layout.
    """

    title: ClassVar[str] = "Reasoner for multiple choice"
    papers: ClassVar[tuple[str, ...]] = (FOCAL_REASONER,)
    part = "config"
    sub_configs: ClassVar[Any] = {"encoder_config": AutoConfig}
    keys_to_ignore_at_inference = [each.name for each in fields(ReasonerOutput) if each.name not in ("loss", "logits")]
    choices: ClassVar[dict[str, tuple[str, ...]]] = {
        "option_encoding": ("separate", "shared", "listed"),
        "row_layout": ("auto", "unpadded", "packed", "bucketed", "padded"),
    }
    counts: ClassVar[tuple[str, ...]] = ()  # The fields that must be 1 or more.
    former_defaults: ClassVar[dict[str, Any]] = {}  # See `compatibility.py`.

    encoder_config: Any = None
    option_encoding: str = "separate"
    passage_sees_options: bool = True
    entailment_weight: float = 0.0
    row_layout: str = "auto"
    head_dropout: float = 0.1
    label_smoothing: float = 0.0
    score_temperature: float = 1.0
    prompt_token_ids: list[int] | None = None
    shuffle_options: bool = True
    rotate_options: bool = True
    prompt_version: int = 1
    answer_token_ids: list[int] | None = None
    letter_token_ids: list[int] | None = None
    chat_frame: list[str] | None = None
    fp32_layers: list[str] | None = None
    base_model: str | None = None
    lineage: list[dict[str, Any]] | None = None
    vocabulary_checksum: int | None = None
    format_version: int = FORMAT_VERSION

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if "model_type" in vars(cls) and "title" not in vars(cls):  # It is another model than the one it extends.
            cls.title = cls.model_type

    def __post_init__(self, **kwargs: Any) -> None:
        # The base class hands its own setting, even None, down to the encoder, which would lose the one it has.
        if isinstance(self.encoder_config, PreTrainedConfig):
            kwargs.setdefault("attn_implementation", {"encoder_config": self.encoder_config._attn_implementation})
        elif self.encoder_config is not None:
            self.encoder_config = AutoConfig.for_model(**{"model_type": "bert"} | copy.deepcopy(self.encoder_config))
        super().__post_init__(**kwargs)
        self.check_values()

    @classmethod
    def from_dict(cls, config_dict: dict[str, Any], **kwargs: Any) -> Any:
        is_stored = "format_version" in config_dict
        return super().from_dict(cls.former_defaults | config_dict if is_stored else config_dict, **kwargs)

    @classmethod
    def from_json_file(cls, json_file: Any) -> Any:
        return cls.from_dict(cls._dict_from_json_file(json_file))

    def check_values(self) -> None:
        """Raise a ValueError for a setting that the model cannot run with."""
        for name, latest in (("format_version", FORMAT_VERSION), ("prompt_version", PROMPT_VERSION)):
            if getattr(self, name) > latest:
                raise ValueError(
                    f"This checkpoint has {name.replace('_', ' ')} {getattr(self, name)}, and this release reads up to "
                    f"{latest}. Upgrade focal-reasoner."
                )
        for name, allowed in self.choices.items():
            if getattr(self, name) not in allowed:
                raise ValueError(f"{name} is {getattr(self, name)!r}. Use one of: {', '.join(allowed)}.")
        for name in ("prompt_version", *self.counts):
            if getattr(self, name) < 1:
                raise ValueError(f"{name} is {getattr(self, name)}. Use 1 or more.")
        if not 0 <= self.label_smoothing < 1:
            raise ValueError(f"label_smoothing is {self.label_smoothing}. Use a value from 0 up to 1.")
        if not 0 < self.score_temperature < math.inf:
            raise ValueError(f"score_temperature is {self.score_temperature}. Use a number above 0, or 1 for none.")
        encoder = self.encoder_config = self.encoder_config and text_part(self.encoder_config)
        if encoder is not None and self.option_encoding not in backbone_family(encoder).encodings:
            raise ValueError(
                f"The {self.option_encoding} option encoding is not proven for {encoder.model_type} backbones, only "
                f"for {', '.join(families_with(self.option_encoding))}. "
                f"Use --option_encoding {backbone_family(encoder).encodings[0]}."
            )
        if encoder is not None and self.entailment_weight and not backbone_family(encoder).classifier:
            raise ValueError(f"{encoder.model_type} backbones have no entailment classifier. Use entailment_weight=0.")

    def for_head(self) -> Self:
        """Give the config as a head reads it: with the width of the states that it gets."""
        if self.option_encoding != "listed" or self.encoder_config.hidden_size <= WIDEST_HEAD:
            return self
        narrow = copy.deepcopy(self)
        narrow.encoder_config.hidden_size = WIDEST_HEAD
        return narrow

    def refer_to(self, entry: str) -> None:
        self.auto_map = (getattr(self, "auto_map", None) or {}) | {"AutoConfig": f"{entry}.{type(self).__name__}"}

    @property
    def required_option_count(self) -> int | None:
        """The only option count that the head takes, or None if it takes any."""
        return None

    def prompt_settings(self) -> dict[str, Any] | None:
        """Give what the processor needs for a `listed` prompt of version 2 or later, or None for any other model."""
        if self.option_encoding != "listed" or self.prompt_version < 2:
            return None
        # An encoder-decoder's reply begins in its decoder, and a decoder's goes on from the prompt.
        closing = [] if self.encoder_config.is_encoder_decoder else list(self.answer_token_ids or [])
        return {"version": self.prompt_version, "closing_token_ids": closing}

    def graph_settings(self) -> dict[str, Any] | None:
        """Give the graph builder's name, version and arguments, or None for a head that reads no graph."""
        return None
