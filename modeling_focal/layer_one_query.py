"""T5's cross-attention for the decoder's one token, which saves an eighth of the model's arithmetic."""

from typing import Any

import torch
from torch import Tensor, nn
from transformers.models.t5.modeling_t5 import T5Attention


class OneQueryAttention(T5Attention):
    """Gives what `T5Attention` gives, but projects the query and the result, and not each token of the prompt."""

    def forward(self, hidden_states: Tensor, mask: Any = None, key_value_states: Any = None, **rest: Any) -> Any:
        # An adapter or an offloading hook on the keys acts only if their layer is called.
        has_bare_keys = type(self.k) is nn.Linear and self.k.weight.device == hidden_states.device
        is_plain_call = hidden_states.shape[1] == 1 and rest.get("cache") is None and not torch.compiler.is_exporting()
        if not (has_bare_keys and is_plain_call and self.config._attn_implementation == "sdpa"):
            return super().forward(hidden_states, mask=mask, key_value_states=key_value_states, **rest)
        by_head = (self.n_heads, self.key_value_proj_dim)
        query = self.q(hidden_states[:, 0]).unflatten(-1, by_head)
        query = torch.einsum("bhk,hkd->bhd", query, self.k.weight.unflatten(0, by_head))
        # The heads take the place of the query positions. T5 does not scale its scores, and has no position bias here.
        prompt, rate = key_value_states[:, None], self.dropout * self.training
        heard = nn.functional.scaled_dot_product_attention(query[:, None], prompt, prompt, mask, rate, scale=1.0)
        values = self.v(heard[:, 0]).unflatten(-1, by_head).diagonal(dim1=1, dim2=2).mT
        return self.o(values.flatten(1)[:, None]), None, None


def use_one_query_attention(backbone: nn.Module) -> None:
    """Turn each cross-attention of a T5 into a `OneQueryAttention`."""
    for name, module in backbone.named_modules():
        if type(module) is T5Attention and name.endswith("EncDecAttention"):
            module.__class__ = OneQueryAttention
