"""Switching a loaded backbone to another implementation of attention."""

from transformers import PreTrainedModel


def set_attention_implementation(backbone: PreTrainedModel, name: str) -> None:
    """Switch the backbone and each model inside it. In transformers 5.15, T5's own method misses its two stacks."""
    for module in backbone.modules():
        if isinstance(module, PreTrainedModel):
            module.set_attn_implementation(name)
