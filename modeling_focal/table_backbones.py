"""The table of backbone families: what differs between the pretrained models that a head can sit on."""

from dataclasses import dataclass, replace

from transformers import PreTrainedConfig


@dataclass(frozen=True, kw_only=True)
class BackboneFamily:
    """What holds for the backbones of one `model_type`. The defaults serve any that the table does not list.

    Args:
        encodings: The option encodings that tests prove it for.
        can_pack: Several sequences may share a row, since it takes explicit positions and a mask per token pair.
        counts_after_padding: Its positions start after the id of the pad token, and not at 0.
        has_window: Some layers attend to nearby tokens only, and take a mask of their own.
        is_causal: A token sees only those before it.
        lora_targets: The names of its query and value projections, or of the one layer that holds both.
    """

    encodings: tuple[str, ...] = ("separate",)
    can_pack: bool = False
    counts_after_padding: bool = False
    has_window: bool = False
    is_causal: bool = False
    lora_targets: tuple[str, ...] = tuple("query value q_lin v_lin query_proj value_proj q v in_proj Wqkv".split())

    def first_position(self, config: PreTrainedConfig) -> int:
        """Give the position id of a row's first token."""
        return config.pad_token_id + 1 if self.counts_after_padding else 0

    def position_limit(self, config: PreTrainedConfig) -> int | None:
        """Give the most tokens in a row, or None where positions are relative, as DeBERTa's can be."""
        positions = getattr(config, "max_position_embeddings", None)
        if positions is None or not getattr(config, "position_biased_input", True):
            return None
        return positions - self.first_position(config)


_BERT = BackboneFamily(encodings=("separate", "shared"), can_pack=True, lora_targets=("query", "value"))
_ROBERTA = replace(_BERT, counts_after_padding=True)

BACKBONE_FAMILIES = {
    "albert": _BERT,
    "bert": _BERT,
    "deberta": BackboneFamily(lora_targets=("in_proj",)),
    "deberta-v2": BackboneFamily(lora_targets=("query_proj", "value_proj")),
    "distilbert": replace(_BERT, lora_targets=("q_lin", "v_lin")),
    "electra": _BERT,
    "modernbert": replace(_BERT, has_window=True, lora_targets=("Wqkv",)),
    "roberta": _ROBERTA,
    "xlm-roberta": _ROBERTA,
    **dict.fromkeys(["gemma", "gemma2", "gpt2", "llama", "qwen2", "qwen3"], BackboneFamily(is_causal=True)),
}


def backbone_family(config: PreTrainedConfig) -> BackboneFamily:
    """Look up the family of the backbone with this config."""
    return BACKBONE_FAMILIES.get(config.model_type, BackboneFamily())


def families_with(encoding: str) -> list[str]:
    """List the model types that an option encoding is proven for."""
    return [name for name, family in BACKBONE_FAMILIES.items() if encoding in family.encodings]
