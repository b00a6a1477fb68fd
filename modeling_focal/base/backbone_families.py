"""The table of backbone families: what differs between the pretrained models that a head can sit on."""

from dataclasses import dataclass, replace

from transformers import PreTrainedConfig
from transformers.models.auto.modeling_auto import MODEL_FOR_CAUSAL_LM_MAPPING_NAMES, MODEL_FOR_MASKED_LM_MAPPING_NAMES


@dataclass(frozen=True)
class ClassifierParts:
    """The layers of a family's `...ForSequenceClassification` or `...ForMultipleChoice`, by their names in that model.

    `activation` follows the `hidden` layer. It is a function's name, or the config's field that holds one.
    """

    hidden: str
    activation: str
    output: str = "classifier"
    norm: str | None = None


@dataclass(frozen=True, kw_only=True)
class BackboneFamily:
    """What holds for the backbones of one `model_type`. The defaults serve any that the table does not list.

    Args:
        encodings: The option encodings that it takes. A new model gets the first, unless it is given another.
        can_pack: Several sequences may share a row, since it takes explicit positions and a mask per token pair.
        counts_after_padding: Its positions start after the id of the pad token, and not at 0.
        has_window: Some layers attend to nearby tokens only, and take a mask of their own.
        is_disentangled: It has DeBERTa v2's attention, and takes explicit positions only through `run_deberta`.
        is_causal: A token sees only those before it.
        overflows_fp16: The states that pass from layer to layer are too large for fp16.
        classifier: Its classifier of sentence pairs, from which a model can start if that scores an option.
        choice_classifier: The same layers in its model for multiple choice, where they have other names there.
        feeds_the_lowest_layers: Modules that are stored after the layers, and that the lowest of those depend on.
        compiled_layers: Where its list of equal layers is, if those can be compiled.
        lora_targets: The names of its query and value projections, or of the one layer that holds both.
    """

    encodings: tuple[str, ...] = ("separate",)
    can_pack: bool = False
    counts_after_padding: bool = False
    has_window: bool = False
    is_disentangled: bool = False
    is_causal: bool = False
    overflows_fp16: bool = False
    classifier: ClassifierParts | None = None
    choice_classifier: ClassifierParts | None = None
    feeds_the_lowest_layers: tuple[str, ...] = ()
    compiled_layers: str | None = None
    lora_targets: tuple[str, ...] = tuple("query value q_lin v_lin query_proj value_proj q v in_proj Wqkv".split())

    @property
    def is_language_model(self) -> bool:
        """Whether it writes text, and so can answer with an option's letter before any training."""
        return "listed" in self.encodings

    def first_position(self, config: PreTrainedConfig) -> int:
        """Give the position id of a row's first token."""
        return config.pad_token_id + 1 if self.counts_after_padding else 0

    def position_limit(self, config: PreTrainedConfig) -> int | None:
        """Give the most tokens in a row, or None where positions are relative, as XLNet's are and DeBERTa's can be."""
        positions = getattr(config, "max_position_embeddings", None)
        if positions is None or positions < 0 or not getattr(config, "position_biased_input", True):
            return None
        return positions - self.first_position(config)


_BERT = BackboneFamily(
    encodings=("separate", "shared"), can_pack=True, compiled_layers="encoder.layer", lora_targets=("query", "value")
)
_OWN_HEAD = ClassifierParts("classifier.dense", "tanh", "classifier.out_proj")
_ROBERTA = replace(
    _BERT,
    counts_after_padding=True,
    classifier=_OWN_HEAD,
    choice_classifier=ClassifierParts("roberta.pooler.dense", "tanh"),
)
_DEBERTA = BackboneFamily(
    classifier=ClassifierParts("pooler.dense", "pooler_hidden_act"),
    feeds_the_lowest_layers=("encoder.rel_embeddings", "encoder.LayerNorm", "encoder.conv"),
)
# `separate` is no use to a decoder, and stays for the checkpoints that have it.
_DECODER = BackboneFamily(encodings=("listed", "separate"), is_causal=True, lora_targets=("q_proj", "v_proj"))

BACKBONE_FAMILIES = {
    "albert": replace(_BERT, compiled_layers=None, classifier=ClassifierParts("albert.pooler", "tanh")),
    "bert": replace(_BERT, classifier=ClassifierParts("bert.pooler.dense", "tanh")),
    "deberta": replace(_DEBERTA, lora_targets=("in_proj",)),
    "deberta-v2": replace(
        _DEBERTA,
        encodings=_BERT.encodings,
        can_pack=True,
        is_disentangled=True,
        compiled_layers="encoder.layer",
        lora_targets=("query_proj", "value_proj"),
    ),
    "distilbert": replace(
        _BERT,
        compiled_layers="transformer.layer",
        classifier=ClassifierParts("pre_classifier", "relu"),
        lora_targets=("q_lin", "v_lin"),
    ),
    "electra": replace(
        _BERT,
        classifier=replace(_OWN_HEAD, activation="gelu"),
        choice_classifier=ClassifierParts("sequence_summary.summary", "gelu"),
    ),
    "modernbert": replace(
        _BERT,
        has_window=True,
        compiled_layers=None,
        classifier=ClassifierParts("head.dense", "classifier_activation", norm="head.norm"),
        lora_targets=("Wqkv",),
    ),
    "mpnet": BackboneFamily(
        counts_after_padding=True,
        classifier=_OWN_HEAD,
        choice_classifier=ClassifierParts("mpnet.pooler.dense", "tanh"),
        feeds_the_lowest_layers=("encoder.relative_attention_bias",),
        lora_targets=("q", "v"),
    ),
    "roberta": _ROBERTA,
    "xlm-roberta": _ROBERTA,
    **dict.fromkeys(["gemma", "gemma2", "llama", "mistral", "qwen2", "qwen3"], _DECODER),
    "gemma3_text": replace(_DECODER, overflows_fp16=True),
    "gpt2": replace(_DECODER, lora_targets=("c_attn",)),
    "t5": BackboneFamily(encodings=("listed",), lora_targets=("q", "v")),
}


def backbone_family(config: PreTrainedConfig) -> BackboneFamily:
    """Look up the family of the backbone with this config, and refuse a backbone that no head can sit on."""
    kind = text_part(config).model_type
    if config.is_encoder_decoder and kind not in BACKBONE_FAMILIES:
        raise ValueError(
            f"{kind} models are encoder-decoders, and of those only T5 can be a backbone. Use an encoder such as the "
            "entailment model cross-encoder/nli-deberta-v3-base, or a language model such as google/flan-t5-base."
        )
    is_decoder = kind in MODEL_FOR_CAUSAL_LM_MAPPING_NAMES and kind not in MODEL_FOR_MASKED_LM_MAPPING_NAMES
    return BACKBONE_FAMILIES.get(kind, BackboneFamily(is_causal=is_decoder and kind != "xlnet"))


def text_part(config: PreTrainedConfig) -> PreTrainedConfig:
    """Give the config of the part of a backbone that reads text. From 4B up, Gemma 3 has one for pictures too."""
    return config.text_config if config.model_type == "gemma3" else config


def families_with(encoding: str) -> list[str]:
    """List the model types that an option encoding is proven for."""
    return [name for name, family in BACKBONE_FAMILIES.items() if encoding in family.encodings]
