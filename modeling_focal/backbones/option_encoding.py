"""From one view per option to the encoder's rows, and back."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor
from transformers import PreTrainedConfig

from ..base.backbone_families import backbone_family
from ..base.inputs import CONTEXT, QUESTION
from ..base.packing import Packing, bucket, runs_of
from ..base.sizes import OWN_SEGMENTS, BatchSizes, question_lengths, to_device
from ..layers.selection import selected_first
from .block_attention import BlockDiagonal


@dataclass(frozen=True)
class Rows:
    """The rows of one encoder call."""

    origin: Tensor  # [rows, width] where in the batch's flattened views each token comes from
    real: Tensor  # [rows, width] False for padding
    lengths: Sequence[int] = ()  # Up to each row's last real token, where the batch has been measured.
    is_packed: bool = False
    packing: Packing | None = None  # The plan for `packed`.
    joins: "Rows | None" = None  # For one row without padding: the rows that lie end to end in it.

    def take(self, values: Tensor) -> Tensor:
        """Gather these rows' values, from [batch, options, length, ...] to [rows, width, ...]."""
        return values.flatten(0, 2)[self.origin]

    def token_origins(self) -> Tensor:
        """Give `origin` with -1 for the padding."""
        return self.origin.masked_fill(~self.real, -1)

    def bucketed(self) -> list["Rows"]:
        return [self.only(rows) for rows in bucket(self.lengths)]

    def unpadded(self, *, most_tokens: int) -> list["Rows"]:
        calls = []
        for part in map(self.only, runs_of(self.lengths, most_tokens=most_tokens)):
            is_inside = np.arange(part.origin.shape[1]) < np.array(part.lengths)[:, None]
            picks = to_device(np.flatnonzero(is_inside)[None], self.origin.device)
            calls.append(Rows(part.origin.flatten()[picks], part.real.flatten()[picks], joins=part))
        return calls

    def packed(self) -> "Rows":
        assert self.packing is not None
        picks = to_device(self.packing.sequences * self.origin.shape[1] + self.packing.places, self.origin.device)
        return Rows(self.origin.flatten()[picks], self.real.flatten()[picks] & (picks >= 0), is_packed=True)

    def only(self, rows: list[int]) -> "Rows":
        """Take some of the rows, cut to the longest of them."""
        lengths = [self.lengths[row] for row in rows]
        cut = to_device(rows, self.origin.device), slice(max(lengths))
        return Rows(self.origin[cut], self.real[cut], lengths)


class OptionEncoding:
    """Which tokens the encoder reads together.

    `separate` has a row per option. `shared` has a row per question: the first option's whole view, then each other
    option's own tokens. A token keeps the position that it has in its view, so neither the options' order nor its
    place in a packed row can matter.
    """

    def __init__(
        self,
        token_mask: Tensor,
        segment_ids: Tensor,
        sizes: BatchSizes | None,
        *,
        is_shared: bool,
        passage_sees_options: bool = True,
    ) -> None:
        """Describe a batch by its `token_mask` and `segment_ids`, which are [batch, options, length]."""
        self.token_mask, self.sizes, self.is_shared = token_mask, sizes, is_shared
        self.passage_sees_options = passage_sees_options
        self.common = (segment_ids == CONTEXT) | (segment_ids == QUESTION)

    def rows(self) -> Rows:
        """Give the encoder's rows, each padded to the longest."""
        batch, options, length = self.token_mask.shape
        device, sizes = self.token_mask.device, self.sizes
        if not self.is_shared:
            origin = torch.arange(batch * options * length, device=device).view(-1, length)
            rows = Rows(origin, self.token_mask.flatten(0, 1), sizes.view_ends.flatten().tolist() if sizes else ())
            return replace(rows, packing=sizes.packed_views if sizes else None)
        is_first_option = torch.arange(options, device=device)[:, None] == 0
        rows = self._by_question(self.token_mask & (~self.common | is_first_option), None, own=OWN_SEGMENTS)
        return replace(rows, packing=sizes.packed_questions if sizes else None)

    def _by_question(self, is_read: Tensor, ranks: Tensor | None, *, own: tuple[int, ...]) -> Rows:
        """Make a row of the tokens that each question reads: its first view, and the `own` segments of the others."""
        batch, options, length = self.token_mask.shape
        lengths = question_lengths(self.sizes.segment_lengths, own) if self.sizes else []
        order, real = selected_first(is_read.flatten(-2), ranks, most=max(lengths) if lengths else None)
        return Rows(order + torch.arange(batch, device=order.device)[:, None] * (options * length), real, lengths)

    def attention_inputs(self, rows: Rows, *, config: PreTrainedConfig, dtype: torch.dtype) -> dict[str, Any]:
        """Make the mask and the positions for the encoder with this `config` and `dtype`."""
        if parts := rows.joins:
            masks = self.attention_inputs(replace(parts, is_packed=True), config=config, dtype=dtype)["attention_mask"]
            join = partial(BlockDiagonal.of, lengths=parts.lengths)
            masks = {kind: join(each) for kind, each in masks.items()} if isinstance(masks, dict) else join(masks)
            positions = rows.origin % self.token_mask.shape[2] + backbone_family(config).first_position(config)
            return {"attention_mask": masks, "position_ids": positions}
        if not (self.is_shared or rows.is_packed):
            # The row of an option that is padding keeps one token, or attention would divide by zero.
            first = torch.arange(rows.real.shape[1], device=rows.real.device) == 0
            return {"attention_mask": (rows.real | first).long()}
        _, options, length = self.token_mask.shape
        view = rows.origin // length
        positions = rows.origin - view * length
        visible = view[:, :, None] == view[:, None]
        if self.is_shared:
            question, common = view // options, rows.take(self.common)
            is_open = common[:, None] | common[:, :, None] if self.passage_sees_options else common[:, None]
            visible = (visible & ~common[:, :, None]) | ((question[:, :, None] == question[:, None]) & is_open)
        # Padding sees itself, since fused attention kernels may give NaN for a token that sees nothing.
        itself = torch.eye(visible.shape[1], dtype=torch.bool, device=visible.device)
        visible = (visible & rows.real[:, None]) | itself
        mask: Any = _additive(visible, dtype)
        family = backbone_family(config)
        if family.has_window:  # Its window counts places in the row, unless it is given both masks.
            near = (positions[:, :, None] - positions[:, None]).abs() <= config.sliding_window
            mask = {"full_attention": mask, "sliding_attention": _additive(visible & near, dtype)}
        return {"attention_mask": mask, "position_ids": positions * rows.real + family.first_position(config)}

    def to_views(self, calls: list[Rows], states: list[Tensor]) -> Tensor:
        """Put each call's states [rows, width, d] back into the options' views [batch, options, length, d]."""
        total = self.token_mask.numel()
        origin = torch.cat([rows.origin.masked_fill(~rows.real, total).flatten() for rows in calls])
        place = origin.new_zeros(total + 1).scatter(0, origin, torch.arange(origin.shape[0], device=origin.device))
        place = place[:total].view_as(self.token_mask)
        if self.is_shared:
            place = torch.where(self.common, place[:, :1], place)
        flat = torch.cat([each.flatten(0, 1) for each in states])
        return flat.index_select(0, place.flatten().to(flat.device)).view(*place.shape, -1)


def _additive(visible: Tensor, dtype: torch.dtype) -> Tensor:
    """Turn a boolean mask into one that is added to the scores. Eager attention would silently add the boolean one."""
    return torch.zeros_like(visible, dtype=dtype).masked_fill(~visible, torch.finfo(dtype).min)[:, None]
