"""The small network that reads a step's or a claim's symbols, and lets word vectors correct them."""

import torch
from torch import Tensor, nn
from transformers import initialization

WIDTH = 128
# Under Adam, weights whose input is scaled down learn at that share of the rate. Words enter so, through weights that
# start at zero, and can only correct the symbols. At full strength they would drown them.
TEXT_RATE = 0.01
# The exception is the noun of a role, such as "sister", which is all that tells one role from another.
ROLE_RATE, ROLE_SIZE = 0.03, 1.5


class SymbolNetwork(nn.Module):
    """U sin(2 (sum_i E_i[symbol_i] + W words + R role)) + b, where U and b start at zero.

    Whether two signs agree is linear in such sines. With a ReLU, training often settles on ignoring the signs.
    """

    def __init__(self, *, symbols: dict[str, int], word_width: int, num_words: int, outputs: int) -> None:
        super().__init__()
        self.symbols, self.scale = symbols, WIDTH / word_width  # So that wide vectors learn no faster than narrow ones.
        self.embeddings = nn.Parameter(torch.empty(sum(symbols.values()), WIDTH))
        self.text = nn.Parameter(torch.empty(WIDTH, num_words * word_width))
        self.role = nn.Parameter(torch.empty(WIDTH, word_width))
        self.output = nn.Parameter(torch.empty(outputs, WIDTH))
        self.bias = nn.Parameter(torch.empty(outputs))
        self.reset_parameters()

    def reset_parameters(self) -> None:
        initialization.normal_(self.embeddings, std=len(self.symbols) ** -0.5)
        initialization.normal_(self.role, std=ROLE_SIZE / (ROLE_RATE * self.scale) * self.role.shape[1] ** -0.5)
        for weight in (self.text, self.output, self.bias):
            initialization.zeros_(weight)

    def features(self, columns: dict[str, Tensor], words: Tensor, role: Tensor) -> Tensor:
        """Give the sines [rows, WIDTH] of the symbols [rows], `words` [rows, n e] and `role` [rows, e], in fp32."""
        hidden = self.scale * (TEXT_RATE * words @ self.text.float().T + ROLE_RATE * role @ self.role.float().T)
        for name, table in zip(self.symbols, self.embeddings.float().split(list(self.symbols.values())), strict=True):
            hidden = hidden + table.index_select(0, columns[name].clamp(min=0))
        return torch.sin(2 * hidden)

    def forward(self, features: Tensor) -> Tensor:
        """Map `features` to [rows, outputs]."""
        return features @ self.output.float().T + self.bias.float()
