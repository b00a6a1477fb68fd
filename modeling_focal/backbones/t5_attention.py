"""T5's cross-attention for the few tokens of the decoder, which saves an eighth of the model's arithmetic."""

from typing import Any

import torch
from torch import Tensor, nn
from transformers.models.t5.modeling_t5 import T5Attention


class OneQueryAttention(T5Attention):
    """Gives what `T5Attention` gives, but projects the query and the result, and not each token of the prompt."""

    def forward(self, hidden_states: Tensor, mask: Any = None, key_value_states: Any = None, **rest: Any) -> Any:
        # An adapter or an offloading hook on the keys acts only if their layer is called.
        has_bare_keys = type(self.k) is nn.Linear and self.k.weight.device == hidden_states.device
        is_plain_call = rest.get("cache") is None and not torch.compiler.is_exporting()
        if not (has_bare_keys and is_plain_call and self.config._attn_implementation == "sdpa"):
            return super().forward(hidden_states, mask=mask, key_value_states=key_value_states, **rest)
        by_head = (self.n_heads, self.key_value_proj_dim)
        query = self.q(hidden_states).unflatten(-1, by_head)
        query = torch.einsum("bqhk,hkd->bqhd", query, self.k.weight.unflatten(0, by_head))
        # The heads take the place of more query positions. T5 does not scale its scores, and has no position bias here.
        prompt, rate = key_value_states[:, None], self.dropout * self.training
        mask = None if mask is None else mask[:, :, :1]  # It hides only padding, and so is the same for every query.
        heard = nn.functional.scaled_dot_product_attention(
            query.flatten(1, 2)[:, None], prompt, prompt, mask, rate, scale=1.0
        )
        values = self.v(heard.reshape(query.shape)).unflatten(-1, by_head).diagonal(dim1=2, dim2=3).mT
        return self.o(values.flatten(2)), None, None


def use_one_query_attention(backbone: nn.Module) -> None:
    """Turn each cross-attention of a T5 into a `OneQueryAttention`."""
    for name, module in backbone.named_modules():
        if type(module) is T5Attention and name.endswith("EncDecAttention"):
            module.__class__ = OneQueryAttention
