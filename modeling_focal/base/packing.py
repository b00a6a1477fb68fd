"""Which sequences go together, so that little is spent on padding: in one row, or in one call."""

from bisect import bisect_left, insort
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

_WIDTHS_TRIED = 16
_HIDDEN_SIZE = 768  # A collator does not know the model's, and the best packing hardly depends on it.
# What one more call costs, in padded tokens: it reads every weight again, and launches every kernel again.
_CALL_COST = 128


@dataclass(frozen=True, eq=False)
class Packing:
    """Rows that each hold several sequences. For each of [rows, width]: the sequence, or -1, and the place in it."""

    sequences: np.ndarray
    places: np.ndarray

    @classmethod
    def of(cls, lengths: Sequence[int]) -> Self:
        rows = pack(lengths)
        width = max(sum(lengths[index] for index in row) for row in rows)
        width += -width % 2 ** max(width.bit_length() - 4, 0)  # At most an eighth more, so that shapes come again.
        sequences, places = np.full((len(rows), width), -1), np.zeros((len(rows), width), int)
        for number, row in enumerate(rows):
            start = 0
            for index in row:
                own, start = slice(start, start + lengths[index]), start + lengths[index]
                sequences[number, own], places[number, own] = index, np.arange(lengths[index])
        return cls(sequences, places)


def pack(lengths: Sequence[int]) -> list[list[int]]:
    """Choose the sequences that share each row. Wider rows fill better, but every token attends over its whole row."""

    def cost(rows: list[list[int]]) -> float:
        width = max(sum(lengths[index] for index in row) for row in rows)
        # Attention's arithmetic equals the linear layers' at 6 times the hidden size, and runs at half their rate.
        return len(rows) * width * (1 + width / (3 * _HIDDEN_SIZE))

    if not (longest := max(lengths)):
        return [[]]
    return min((_best_fit(lengths, longest + longest * n // _WIDTHS_TRIED) for n in range(_WIDTHS_TRIED + 1)), key=cost)


def _best_fit(lengths: Sequence[int], width: int) -> list[list[int]]:
    rows: list[list[int]] = []
    gaps: list[tuple[int, int]] = []  # The room that is left and its row, tightest first.
    for index in _longest_first(lengths):
        tightest = bisect_left(gaps, (lengths[index], 0))
        if tightest == len(gaps):
            gaps.append((width, len(rows)))
            rows.append([])
        room, row = gaps.pop(tightest)
        rows[row].append(index)
        insort(gaps, (room - lengths[index], row))
    return rows


def bucket(lengths: Sequence[int]) -> list[list[int]]:
    """Choose the sequences of each call, longest first, such that padded tokens and calls together cost least."""
    order = _longest_first(lengths)
    widths = np.array([lengths[index] for index in order])
    least, last_start = np.zeros(len(order) + 1), [0]
    for end in range(1, len(order) + 1):
        costs = least[:end] + widths[:end] * np.arange(end, 0, -1) + _CALL_COST
        least[end] = costs.min()
        last_start.append(int(costs.argmin()))
    buckets, end = [], len(order)
    while end:
        buckets.append(order[last_start[end] : end])
        end = last_start[end]
    return buckets[::-1]


def runs_of(lengths: Sequence[int], *, most_tokens: int) -> list[list[int]]:
    """Choose the sequences of each call, such that the calls are about equal and about `most_tokens` at most."""
    order = np.array(_longest_first(lengths))
    ends = np.cumsum([lengths[index] for index in order])
    call = (ends - 1) * -(-ends[-1] // most_tokens) // ends[-1]
    return [order[call == number].tolist() for number in np.unique(call)]


def _longest_first(lengths: Sequence[int]) -> list[int]:
    """Order the sequences by falling length, and leave out the empty ones."""
    return sorted((index for index, length in enumerate(lengths) if length), key=lambda index: -lengths[index])
