"""DeBERTa v2 and v3 on rows in which each token has a position of its own, as in `shared` and in packed rows.

Stock transformers takes one matrix of relative positions for a whole batch, and repeats every relative embedding for
every row. Here each row has its own matrix, and all rows share the embeddings of the distances that occur.
"""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor, nn
from transformers.modeling_outputs import BaseModelOutput
from transformers.models.deberta_v2.modeling_deberta_v2 import DisentangledSelfAttention, make_log_bucket_position

from ..base.sizes import to_device
from .block_attention import BlockDiagonal


@dataclass(frozen=True)
class Block:
    """Tokens that attend among themselves: all the rows of a call, or one sequence of a row without padding."""

    mask: Tensor  # [rows, 1, tokens, tokens], added to the scores
    window: slice  # Of the batch's relative embeddings, those that this block needs.
    buckets: Tensor | None  # [rows, 1, tokens, tokens] each pair's relative embedding, counted within the window

    def to(self, device: Any, **kwargs: Any) -> Self:
        """Move the tensors to a device. The hooks of a `device_map` call this."""
        return replace(
            self, mask=self.mask.to(device), buckets=None if self.buckets is None else self.buckets.to(device)
        )


class RowwiseAttention(DisentangledSelfAttention):
    """score(i, j) = (q_i.k_j + q_i.K_b + k_j.Q_b) / sqrt(3 d), where b is the bucket of the distance from j to i.

    That is equation 4 of He et al. (2021). Given a mask, it is the stock layer. `run_deberta` gives blocks in its
    place, and as `relative_pos` perhaps a dict that keeps the projected relative embeddings for a batch's later calls.
    """

    def forward(
        self,
        hidden_states: Tensor,
        attention_mask: Any,
        output_attentions: bool = False,
        query_states: Tensor | None = None,
        relative_pos: Any = None,
        rel_embeddings: Tensor | None = None,
    ) -> tuple[Tensor, Tensor | None]:
        if isinstance(attention_mask, Tensor):
            return super().forward(
                hidden_states, attention_mask, output_attentions, query_states, relative_pos, rel_embeddings
            )
        blocks: list[Block] = attention_mask
        # Keys and relative keys carry the scale, so that no [tokens, tokens] matrix is multiplied by it.
        scale = (self.attention_head_size * (1 + len({"c2p", "p2c"} & set(self.pos_att_type)))) ** -0.5
        projected = self.query_proj(hidden_states), self.key_proj(hidden_states) * scale, self.value_proj(hidden_states)
        if relative_pos is None:
            relative_keys, relative_queries = self._project(rel_embeddings, scale)
        else:
            if self not in relative_pos:
                relative_pos[self] = self._project(rel_embeddings, scale)
            relative_keys, relative_queries = relative_pos[self]
        # Several blocks are one row. Without that dimension, the backward pass has nothing to sum over.
        attended, rows = [], 0 if len(blocks) > 1 else slice(None)
        for block, *parts in zip(blocks, *(_by_block(each, blocks) for each in projected), strict=True):
            query, key, value = (self._by_head(part[rows]).contiguous() for part in parts)
            scores = query @ key.mT
            if block.buckets is not None:
                buckets = block.buckets[rows].expand_as(scores)
                if relative_keys is not None:
                    scores += (query @ relative_keys[:, block.window].mT).gather(-1, buckets)
                if relative_queries is not None:
                    scores += (relative_queries[:, block.window] @ key.mT).gather(-2, buckets)
            weights = self.dropout(scores.add_(block.mask[rows]).softmax(-1))
            attended.append((weights @ value).transpose(-2, -3))
        return torch.cat(attended, -3).reshape_as(projected[2]), weights if output_attentions else None

    def _project(self, embeddings: Tensor | None, scale: float) -> tuple[Tensor | None, Tensor | None]:
        """Turn the relative embeddings [buckets, d] into scaled keys and into queries, [heads, buckets, d / heads]."""
        if embeddings is None:
            return None, None
        embeddings, keys, queries = self.pos_dropout(embeddings), None, None
        if "c2p" in self.pos_att_type:
            keys = self._by_head((self.key_proj if self.share_att_key else self.pos_key_proj)(embeddings) * scale)
        if "p2c" in self.pos_att_type:
            queries = self._by_head((self.query_proj if self.share_att_key else self.pos_query_proj)(embeddings))
        return keys, queries

    def _by_head(self, states: Tensor) -> Tensor:
        return states.unflatten(-1, (self.num_attention_heads, -1)).transpose(-2, -3)


def use_rowwise_attention(backbone: Any) -> None:
    """Make a DeBERTa v2 or v3 ready for `run_deberta`."""
    stack = backbone.encoder
    for layer in stack.layer:
        layer.attention.self.__class__ = RowwiseAttention
    if stack.relative_attention:
        backbone.bucket_by_distance = _bucket_by_distance(stack)


def run_deberta(
    backbone: Any,
    *,
    attention_mask: Tensor,
    position_ids: Tensor,
    longest: int,
    projections: dict[nn.Module, Any],
    output_attentions: bool | None = False,
    output_hidden_states: bool | None = False,
    **tokens: Tensor,
) -> BaseModelOutput:
    """Run the backbone on rows with an additive mask [rows, 1, width, width], and positions below `longest`.

    The calls of one batch share `longest` and `projections`, which starts empty.
    """
    stack = backbone.encoder
    masks = attention_mask.blocks if isinstance(attention_mask, BlockDiagonal) else [attention_mask]
    blocks, table = [Block(mask, slice(0), None) for mask in masks], stack.get_rel_embedding()
    distances = [each[:, None, :, None] - each[:, None, None] for each in _by_block(position_ids, blocks)]
    is_compiled = getattr(backbone, "is_compiled", False)
    kept = None if is_compiled or torch.is_grad_enabled() else projections  # Checkpointing has to repeat every step.
    if table is not None:
        is_traced = is_compiled or torch.compiler.is_compiling()
        blocks, used = _with_buckets(blocks, distances, backbone.bucket_by_distance, None if is_traced else longest)
        table = table[used]
    states = embedded = backbone.embeddings(position_ids=position_ids, **tokens)
    all_states, all_weights = [states], []
    for number, layer in enumerate(stack.layer):
        states, weights = layer(
            states, blocks, relative_pos=kept, rel_embeddings=table, output_attentions=output_attentions
        )
        if number == 0 and stack.conv is not None:
            states = _convolve(stack.conv, embedded, states, blocks, distances)
        all_states += [states] if output_hidden_states else []
        all_weights.append(weights)
    return BaseModelOutput(
        last_hidden_state=states,
        hidden_states=tuple(all_states) if output_hidden_states else None,
        attentions=tuple(all_weights) if output_attentions else None,
    )


def _bucket_by_distance(stack: Any) -> np.ndarray:
    """List the relative embedding of each distance from -n to n. Beyond those, the outermost ones serve."""
    span, farthest = stack.rel_embeddings.num_embeddings // 2, stack.max_relative_positions
    with torch.device("cpu"):
        distances = torch.arange(-2 * farthest, 2 * farthest + 1)
        if stack.position_buckets > 0:
            distances = make_log_bucket_position(distances, stack.position_buckets, farthest).long()
    return (distances + span).clamp(0, 2 * span - 1).numpy()


def _with_buckets(
    blocks: list[Block], distances: list[Tensor], by_distance: np.ndarray, longest: int | None
) -> tuple[list[Block], slice]:
    """Give each block its buckets, and say which of the relative embeddings the whole batch needs."""
    middle, table = len(by_distance) // 2, to_device(by_distance, distances[0].device)

    def window(apart: Tensor | None) -> tuple[int, int]:
        if longest is None:  # The traced lengths stand for any.
            return int(by_distance[0]), int(by_distance[-1]) + 1
        farthest = min(longest - 1 if apart is None else int(apart.max()), middle)
        return int(by_distance[middle - farthest]), int(by_distance[middle + farthest]) + 1

    # Only a CPU tells a block's own distances without a wait.
    (first, last), windows = window(None), [window(apart if apart.is_cpu else None) for apart in distances]
    return [
        Block(block.mask, slice(start - first, end - first), table[apart.clamp(-middle, middle) + middle] - start)
        for block, apart, (start, end) in zip(blocks, distances, windows, strict=True)
    ], slice(first, last)


def _convolve(layer: Any, embedded: Tensor, states: Tensor, blocks: list[Block], distances: list[Tensor]) -> Tensor:
    """Run v2's convolution over each token's neighbours in its view, which need not be those in its row.

    The passage's last token has a neighbour in every option that it attends to, and takes their mean.
    """
    reach = layer.conv.kernel_size[0] // 2
    offsets, around = torch.arange(reach, -reach - 1, -1, device=embedded.device)[:, None, None], []
    for block, apart, part in zip(blocks, distances, _by_block(embedded, blocks), strict=True):
        is_neighbour = (apart.to(part.device) == offsets) & (block.mask.to(part.device) == 0)
        shares = is_neighbour / is_neighbour.sum(-1, keepdim=True).clamp(min=1)
        around.append((shares.to(part.dtype) @ part[:, None]).transpose(1, 2))
    windows = torch.cat(around, 1).flatten(0, 1)  # [tokens, kernel, d]
    return layer(windows, states.flatten(0, 1)[:, None], torch.ones_like(windows[..., 0]))[:, reach].view_as(states)


def _by_block(values: Tensor, blocks: list[Block]) -> tuple[Tensor, ...]:
    """Split [rows, width, ...] along the width."""
    return values.split([block.mask.shape[-1] for block in blocks], 1) if len(blocks) > 1 else (values,)
