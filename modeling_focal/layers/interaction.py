"""Equation 2: each option is compared with its rivals."""

import torch
from torch import Tensor, nn
from transformers import initialization

from .pooling import masked_softmax
from .selection import Selection


class OptionInteraction(nn.Module):
    """O^_i = tanh(W [O_i; {O_i - O~_ij; O_i * O~_ij}_{j != i}] + b), where O~_ij is O_i's attention over O_j.

    Token a scores a rival's token b by (v_product.(a * b) + v_rival.b) / sqrt(d). With `num_options`, the rivals'
    terms stand side by side, as in the paper. Without it they are averaged, for any count and order.
    """

    def __init__(self, *, width: int, num_options: int | None = None) -> None:
        super().__init__()
        self.num_options = num_options
        self.v_product = nn.Parameter(torch.empty(width))
        self.v_rival = nn.Parameter(torch.empty(width))
        self.combine = nn.Linear((2 * num_options - 1 if num_options else 3) * width, width)
        self.reset_parameters()

    def reset_parameters(self) -> None:
        initialization.ones_(self.v_product)
        initialization.zeros_(self.v_rival)

    def forward(self, tokens: Tensor, real: Selection) -> Tensor:
        """Compare each option's tokens with its rivals'.

        `tokens` is [batch, options, length, d], and `real` selects none of an option that is padding.
        """
        (_, options, _, width), mask = tokens.shape, real.mask
        numbers = torch.arange(options, device=tokens.device)
        queries = (tokens * self.v_product + self.v_rival) * width**-0.5
        weights = masked_softmax(torch.einsum("bitd,bjsd->bitjs", queries, tokens), mask[:, None, None])
        if self.num_options:
            rival_index = numbers[:-1] + (numbers[:-1] >= numbers[:, None])
            attended = torch.einsum("bitjs,bjsd->bijtd", weights, tokens)[:, numbers[:, None], rival_index]
            attended = attended.transpose(2, 3)
        else:
            # Both terms are linear in O~, so the mean over rivals can be taken on the attention weights.
            rivals = (numbers[:, None] != numbers) & mask.any(-1)[:, None]
            shares = (rivals / rivals.sum(-1, keepdim=True).clamp(min=1)).to(weights.dtype)
            attended = torch.einsum("bitjs,bjsd->bitd", weights * shares[:, :, None, :, None], tokens)[:, :, :, None]
        own, attended = real.take(tokens), real.take(attended)
        comparisons = torch.cat([own[:, None] - attended, own[:, None] * attended], -1).flatten(-2)
        return real.put(torch.tanh(self.combine(torch.cat([own, comparisons], -1))))
