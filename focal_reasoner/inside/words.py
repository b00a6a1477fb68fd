"""From tokens to words, by the tokenizer's offsets."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import torch
from torch import Tensor

from modeling_focal.base.inputs import FIRST, OPTION
from modeling_focal.processing.tokenization import View

from ..graphs import PARTS

_WORD = re.compile(r"\w+(?:['\u2019]\w+)*|\S")


@dataclass(frozen=True)
class Word:
    """A word or a punctuation mark. A special token, or a token of a language model's prompt, has no `part`."""

    text: str
    option: int | None = None  # None for what all options share.
    part: str | None = None  # `context`, `question` or `option`
    start: int | None = None  # In that part's characters.
    end: int | None = None


def words_by_token(view: View, option: int, texts: Sequence[str], processor: Any) -> list[Word]:
    """Give the word of each of a view's tokens. The tokens of one word get the same object."""
    own = (OPTION,) if processor.option_encoding == "listed" else (FIRST, OPTION)
    words = [
        Word(_spelling(token, processor.tokenizer), option if segment in own else None)
        for token, segment in zip(view.input_ids, view.segment_ids, strict=True)
    ]
    for part, (text, tokens) in enumerate(zip(texts, view.parts, strict=True)):
        ends, first = [found.end() for found in _WORD.finditer(text)], 0
        for _, group in groupby(bisect_right(ends, start) for start in tokens.starts):
            count, place = len(list(group)), view.offset(part) + first
            start, end = max(tokens.starts[first], 0), tokens.ends[first + count - 1]
            if written := text[start:end].strip():  # A token may have the space before its word, or be only space.
                start = text.index(written, start)
                word = Word(written, words[place].option, PARTS[part], start, start + len(written))
                words[place : place + count] = [word] * count
            first += count
    return words


def _spelling(token: int, tokenizer: Any) -> str:
    """Write a token. MERIt's prompt tokens are in no vocabulary."""
    return tokenizer.decode([token]).strip() or tokenizer.convert_ids_to_tokens(token) or f"<{token}>"


@dataclass(frozen=True)
class Pooling:
    """The words of some tokens, and the matrix [words, tokens] with a 1 where a word has a token."""

    words: list[Word]
    members: Tensor

    @classmethod
    def of(cls, by_token: Sequence[Word | None]) -> "Pooling":
        """Group the tokens, leaving out those whose word is None."""
        words = list({id(word): word for word in by_token if word is not None}.values())
        numbers = {id(word): number for number, word in enumerate(words)}
        owners = torch.tensor([numbers.get(id(word), -1) for word in by_token])
        return cls(words, (torch.arange(len(words))[:, None] == owners).float())

    def mean(self, values: Tensor) -> Tensor:
        """Average [..., tokens, n] into [..., words, n]."""
        return self.members / self.members.sum(-1, keepdim=True) @ values.float().cpu()

    def attention(self, weights: Tensor) -> Tensor:
        """Turn [..., tokens, tokens] into [..., words, words]. A word gives its tokens' mean, and gets their sum."""
        return self.mean(weights) @ self.members.T
