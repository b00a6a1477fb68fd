"""Blocks that read a sequence of token states, and never its padding."""

import torch
from torch import Tensor, nn

from ...layers.selection import take_rows


class _StaysInItsShards:
    def flatten_parameters(self) -> None:
        """Leave the weights where FSDP gathers them. cuDNN would move them to a buffer that no later step updates."""
        if not getattr(self, "_is_fsdp_managed_module", False):
            super().flatten_parameters()  # type: ignore[misc]


class _Gru(_StaysInItsShards, nn.GRU):
    pass


class _Lstm(_StaysInItsShards, nn.LSTM):
    pass


class ResidualRecurrent(nn.Module):
    """x + BiGRU(x), or x + BiLSTM(x).

    The backward direction reads each row reversed within its own length, so padding comes last for both. A
    PackedSequence would do the same, but its backward pass on the CPU is quadratic in the length.
    """

    def __init__(self, *, cell: str, width: int, num_layers: int) -> None:
        super().__init__()
        rnn = {"gru": _Gru, "lstm": _Lstm}[cell]
        self.forwards = nn.ModuleList(rnn(width, width - width // 2, batch_first=True) for _ in range(num_layers))
        self.backwards = nn.ModuleList(rnn(width, width // 2, batch_first=True) for _ in range(num_layers))

    def forward(self, tokens: Tensor, mask: Tensor) -> Tensor:
        """Read `tokens` [rows, length, d] in both directions. `mask` [rows, length] has its padding on the right."""
        positions = torch.arange(mask.shape[1], device=mask.device)
        mirrored = torch.where(mask, mask.sum(1, keepdim=True) - 1 - positions, positions).clamp(min=0)
        states = tokens
        for onward, backward in zip(self.forwards, self.backwards, strict=True):
            states = torch.cat([onward(states)[0], take_rows(backward(take_rows(states, mirrored))[0], mirrored)], -1)
        return tokens + states


class TransformerBlock(nn.Module):
    """Transformer encoder layers, which have residuals of their own."""

    def __init__(self, *, width: int, num_layers: int, num_heads: int, feed_forward_size: int, dropout: float) -> None:
        super().__init__()
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(width, num_heads, feed_forward_size, dropout, batch_first=True)
            for _ in range(num_layers)
        )

    def forward(self, tokens: Tensor, mask: Tensor) -> Tensor:
        """Let `tokens` [rows, length, d] attend to those that `mask` [rows, length] selects."""
        # The row of an option that is padding keeps one token, or attention would divide by zero.
        padding = ~mask & (torch.arange(mask.shape[1], device=mask.device) > 0)
        for layer in self.layers:
            tokens = layer(tokens, src_key_padding_mask=padding)
        return tokens
