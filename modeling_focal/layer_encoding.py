"""From one view per option to the encoder's rows, and back."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor
from transformers import PreTrainedConfig

from .layer_packing import bucket, pack
from .layer_pooling import selected_first
from .modeling_inputs import CLOSING, CONTEXT, LETTER, OPTION, QUESTION
from .table_backbones import backbone_family


@dataclass(frozen=True)
class Rows:
    """The rows of one encoder call."""

    origin: Tensor  # [rows, width] where in the batch's flattened views each token comes from
    real: Tensor  # [rows, width] False for padding
    is_packed: bool = False

    def take(self, values: Tensor) -> Tensor:
        """Gather these rows' values, from [batch, options, length, ...] to [rows, width, ...]."""
        return values.flatten(0, 2)[self.origin]

    def bucketed(self) -> list["Rows"]:
        lengths = self._lengths()
        cuts = [(self.origin.new_tensor(rows), slice(lengths[rows[0]])) for rows in bucket(lengths)]
        return [Rows(self.origin[cut], self.real[cut]) for cut in cuts]

    def packed(self, *, hidden_size: int) -> "Rows":
        lengths, width = self._lengths(), self.origin.shape[1]
        rows = [
            np.concatenate([index * width + np.arange(lengths[index]) for index in row])
            for row in pack(lengths, hidden_size=hidden_size)
        ]
        longest = max(map(len, rows))
        padded = np.stack([np.pad(row, (0, longest - len(row)), constant_values=-1) for row in rows])
        picks = torch.from_numpy(padded).to(self.origin.device)
        return Rows(self.origin.flatten()[picks], self.real.flatten()[picks] & (picks >= 0), is_packed=True)

    def _lengths(self) -> list[int]:
        ends = torch.arange(1, self.real.shape[1] + 1, device=self.real.device)
        return (self.real * ends).amax(1).tolist()


class OptionEncoding:
    """Which tokens the encoder reads together.

    `separate` has a row per option. `shared` has a row per question: the first option's whole view, then each other
    option's own tokens. A token keeps the position that it has in its view, so neither the options' order nor its
    place in a packed row can matter.
    """

    def __init__(self, token_mask: Tensor, segment_ids: Tensor, *, is_shared: bool) -> None:
        """Describe a batch by its `token_mask` and `segment_ids`, which are [batch, options, length]."""
        self.token_mask, self.is_shared = token_mask, is_shared
        self.common = (segment_ids == CONTEXT) | (segment_ids == QUESTION)

    def rows(self) -> Rows:
        """Give the encoder's rows, each padded to the longest."""
        batch, options, length = self.token_mask.shape
        device = self.token_mask.device
        if not self.is_shared:
            origin = torch.arange(batch * options * length, device=device).view(-1, length)
            return Rows(origin, self.token_mask.flatten(0, 1))
        is_first_option = torch.arange(options, device=device)[:, None] == 0
        order, real = selected_first((self.token_mask & (~self.common | is_first_option)).flatten(1))
        return Rows(order + torch.arange(batch, device=device)[:, None] * (options * length), real)

    def attention_inputs(self, rows: Rows, *, config: PreTrainedConfig, dtype: torch.dtype) -> dict[str, Any]:
        """Make the mask and the positions for the encoder with this `config` and `dtype`."""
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
            visible = visible | ((question[:, :, None] == question[:, None]) & (common[:, :, None] | common[:, None]))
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


class ListedEncoding(OptionEncoding):
    """A row per question: the shared tokens, each letter with the option that it is dealt, and the closing cue."""

    def __init__(self, token_mask: Tensor, segment_ids: Tensor, *, shuffles: bool) -> None:
        super().__init__(token_mask, segment_ids, is_shared=True)
        self.common, self.segment_ids = segment_ids < OPTION, segment_ids
        is_present = token_mask.any(-1)
        self.letters = torch.arange(is_present.shape[1], device=token_mask.device).expand_as(is_present)
        if shuffles:  # Options that are padding stay last.
            self.letters = (torch.rand(is_present.shape).to(is_present.device) + ~is_present).argsort().argsort()

    def rows(self) -> Rows:
        batch, options, length = self.token_mask.shape
        own, is_closing = torch.arange(options, device=self.letters.device)[:, None], self.segment_ids == CLOSING
        ranks = torch.where(self.segment_ids == LETTER, 1 + 2 * own, 2 + 2 * self.letters[..., None])
        ranks = torch.where(is_closing, 1 + 2 * options, ranks * ~self.common)
        is_read = self.token_mask & ((own == 0) | ~(self.common | is_closing))
        order, real = selected_first(is_read.flatten(1), ranks.flatten(1))
        return Rows(order + torch.arange(batch, device=order.device)[:, None] * (options * length), real)


def _additive(visible: Tensor, dtype: torch.dtype) -> Tensor:
    """Turn a boolean mask into one that is added to the scores. Eager attention would silently add the boolean one."""
    return torch.zeros_like(visible, dtype=dtype).masked_fill(~visible, torch.finfo(dtype).min)[:, None]
