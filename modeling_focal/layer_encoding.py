"""The two ways to lay a question before the encoder. Both take and give one view per option."""

from dataclasses import dataclass

import torch
from torch import Tensor
from transformers import PreTrainedConfig

from .configuration_base import SHARED_ENCODERS
from .layer_pooling import selected_first, take_rows
from .modeling_inputs import CONTEXT, QUESTION


class SeparateRows:
    """One encoder row per option."""

    def __init__(self, token_mask: Tensor) -> None:
        """`token_mask` is [batch, options, length]."""
        self.views = token_mask.shape[:2]
        # The row of an option that is padding keeps one token, or attention would divide by zero.
        first = torch.arange(token_mask.shape[-1], device=token_mask.device) == 0
        self.encoder_inputs = {"attention_mask": self.to_rows(token_mask | first).long()}

    def to_rows(self, values: Tensor) -> Tensor:
        """[batch, options, length, ...] to [rows, row length, ...]."""
        return values.flatten(0, 1)

    def to_views(self, states: Tensor) -> Tensor:
        """[rows, row length, d] to [batch, options, length, d]."""
        return states.unflatten(0, self.views)


@dataclass(frozen=True)
class SharedRows:
    """One encoder row per question: the first option's whole view, then each other option's own tokens.

    Every token keeps the position that it has in its view, so the options' order cannot matter.
    """

    origin: Tensor  # [batch, row length] where in the flattened views each token of the row comes from
    place: Tensor  # [batch, options, length] where in the row each token of a view is
    encoder_inputs: dict[str, Tensor]

    @classmethod
    def lay_out(
        cls, token_mask: Tensor, segment_ids: Tensor, *, config: PreTrainedConfig, dtype: torch.dtype
    ) -> "SharedRows":
        """`token_mask` and `segment_ids` are [batch, options, length]. `config` and `dtype` are the encoder's."""
        _, options, length = token_mask.shape
        shared = (segment_ids == CONTEXT) | (segment_ids == QUESTION)
        is_first_option = torch.arange(options, device=shared.device)[:, None] == 0
        in_row = (token_mask & (~shared | is_first_option)).flatten(1)
        origin, real = selected_first(in_row)
        place = (in_row.cumsum(1) - 1).clamp(min=0).view_as(shared)

        owner, is_shared = origin // length, shared.flatten(1).gather(1, origin)
        visible = (owner[:, :, None] == owner[:, None]) | is_shared[:, :, None] | is_shared[:, None]
        # Additive, because eager attention silently adds a boolean mask to the scores.
        mask = torch.zeros_like(visible, dtype=dtype).masked_fill(~(visible & real[:, None]), torch.finfo(dtype).min)
        first_position = config.pad_token_id + 1 if SHARED_ENCODERS[config.model_type] else 0
        inputs = {"attention_mask": mask[:, None], "position_ids": origin - owner * length + first_position}
        return cls(origin, torch.where(shared, place[:, :1], place), inputs)

    def to_rows(self, values: Tensor) -> Tensor:
        """[batch, options, length, ...] to [batch, row length, ...]."""
        questions = torch.arange(values.shape[0], device=values.device)[:, None]
        return values.flatten(1, 2)[questions, self.origin]

    def to_views(self, states: Tensor) -> Tensor:
        """[batch, row length, d] to [batch, options, length, d]."""
        return take_rows(states, self.place.flatten(1)).unflatten(1, self.place.shape[1:])
