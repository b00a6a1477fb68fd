"""The rows of the `listed` encoding: for each question, one prompt per order in which its options are read."""

from typing import Any, Self

import torch
from torch import Tensor

from ..base.inputs import CLOSING, LETTER, OPTION
from ..base.processor_checks import REMEDY
from ..base.sizes import BatchSizes
from .option_encoding import OptionEncoding, Rows


class ListedEncoding(OptionEncoding):
    """A prompt is the shared tokens, each letter with the option that it is dealt, and the closing cue.

    `letters` [passes, batch, options] is each option's letter in each pass over the batch. A question takes part in its
    first `passes` [batch] of them. Row `n * batch + q` is question q's prompt in pass n.
    """

    def __init__(self, token_mask: Tensor, segment_ids: Tensor, sizes: BatchSizes | None) -> None:
        """Describe one pass, with the options in the order given."""
        super().__init__(token_mask, segment_ids, sizes, is_shared=True)
        self.common, self.segment_ids = segment_ids < OPTION, segment_ids
        batch, options, _ = token_mask.shape
        self.letters = torch.arange(options, device=token_mask.device).expand(1, batch, options)
        self.passes = token_mask.new_ones(batch, dtype=torch.long)
        self.passes_on_host = [1] * batch if sizes else None

    def dealt(self, places: Tensor | None, config: Any, *, is_training: bool) -> Self:
        """Deal the options to the letters as the config says. `places` is the batch's `option_places`."""
        if not (config.prompt_settings() and (config.shuffle_options if is_training else config.rotate_options)):
            return self
        if places is None:
            raise ValueError(f"This model needs option_places: call model(**processor(...)). {REMEDY}")
        return self._shuffled(places) if is_training else self._rotated(places)

    def _shuffled(self, places: Tensor) -> Self:
        """Deal the options that may move to their letters at random."""
        first, is_free = self._read(places)
        draws = torch.rand(first.shape).to(first.device, non_blocking=True)
        self.letters = torch.where(is_free, draws, 1 + first).argsort().argsort()[None]
        return self

    def _rotated(self, places: Tensor) -> Self:
        """Make as many passes as put each option that may move at each of those options' letters once."""
        first, is_free = self._read(places)
        self.passes = is_free.sum(1).clamp(min=1)
        self.passes_on_host = self.sizes.free_options.clip(min=1).tolist() if self.sizes else None
        most = max(self.passes_on_host) if self.passes_on_host else first.shape[1]
        turns = torch.arange(most, device=first.device)[:, None, None]
        self.letters = torch.where(is_free, (first + turns) % self.passes[:, None], first)
        return self

    def _read(self, places: Tensor) -> tuple[Tensor, Tensor]:
        """Give each option's first letter, and whether it may move. Options that are padding stay last."""
        places = places.to(self.token_mask.device)
        return torch.where(places[..., 0] < 0, self.letters[0], places[..., 0]), places[..., 1] > 0

    def rows(self) -> Rows:
        """Give the rows of all passes. That of a question which has no part in a pass has the length 0."""
        options = self.token_mask.shape[1]
        own, is_closing = torch.arange(options, device=self.letters.device)[:, None], self.segment_ids == CLOSING
        ranks = torch.where(self.segment_ids == LETTER, 1 + 2 * own, 2 + 2 * self.letters[..., None])
        ranks = torch.where(is_closing, 1 + 2 * options, ranks * ~self.common)
        is_read = self.token_mask & ((own == 0) | ~(self.common | is_closing))
        rows = self._by_question(is_read.expand_as(ranks), ranks.flatten(-2), own=(OPTION, LETTER))
        counts = list(zip(rows.lengths, self.passes_on_host or (), strict=True))
        lengths = [
            length * (turn < passes) for turn in range(max(self.passes_on_host or [0])) for length, passes in counts
        ]
        return Rows(rows.origin.flatten(0, 1), rows.real.flatten(0, 1), lengths)

    def mean_by_option(self, logits: Tensor) -> Tensor:
        """Average each option's logit over its passes: from [passes * batch, letters] to [batch, options]."""
        letters, passes = self.letters.to(logits.device), self.passes.to(logits.device)[:, None]
        by_option = logits.view(letters.shape[0], letters.shape[1], -1).gather(2, letters)
        turns = torch.arange(letters.shape[0], device=logits.device)[:, None, None]
        return by_option.masked_fill(turns >= passes, 0).sum(0) / passes
