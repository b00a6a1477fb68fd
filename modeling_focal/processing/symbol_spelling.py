"""Writing out the characters that a tokenizer would lose. T5's has one and the same token for "≤" and "≥"."""

import re
import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Any, Self

from focal_questions.question import Question

from .tokenization import Tokens

# A run of superscripts, or one character with its accents.
_SYMBOL = re.compile(r"[⁰¹²³⁴-ⁿⁱ]+|.[\u0300-\u036f\ufe00-\ufe0f]*", re.DOTALL)
# Where the name in Unicode is not what a reader says.
_WORDS = {
    "∧": "and",
    "∨": "or",
    "×": "times",
    "÷": "divided by",
    "^": "to the power of",
    "\\": "backslash",
    "∈": "in",
    "∉": "not in",
}


@dataclass(frozen=True)
class Spelled:
    """A text as the tokenizer gets it, with the range of the original that each of its characters stands for."""

    text: str
    origins: list[tuple[int, int]] | None = None  # None where nothing was changed.

    @classmethod
    def of(cls, text: str, spellings: Mapping[str, str]) -> Self:
        if not spellings:
            return cls(text)
        parts = [(spellings.get(found[0], found[0]), found.span()) for found in _SYMBOL.finditer(text)]
        return cls("".join(part for part, _ in parts), [span for part, span in parts for _ in part])

    def located(self, tokens: Tokens) -> Tokens:
        """Give this text's tokens with the characters of the original that they cover."""
        if not (origins := self.origins):
            return tokens
        last = len(origins) - 1
        starts = [origins[min(max(start, 0), last)][0] for start in tokens.starts]
        return Tokens(tokens.ids, starts, [origins[min(max(end - 1, 0), last)][1] for end in tokens.ends])


def spellings_for(tokenizer: Any, question: Question) -> dict[str, str]:
    """Choose what to write for each symbol of a question that the tokenizer does not know, or turns into another."""
    texts = (question.context, question.question, *question.options)
    symbols = [symbol for symbol in {each for text in texts for each in _SYMBOL.findall(text)} if not symbol.isspace()]
    spellings = {}
    for symbol, ids in zip(symbols, _token_ids(tokenizer, symbols), strict=True):
        if tokenizer.unk_token_id in ids or _is_flattened(tokenizer, symbol, ids):
            spellings[symbol] = _readable(symbol)
    # Two options that still look alike, such as "año" and "ano", get the full names of what sets them apart.
    written = _token_ids(tokenizer, [Spelled.of(option, spellings).text for option in question.options])
    for (first, ids), (second, other_ids) in combinations(zip(question.options, written, strict=True), 2):
        if ids == other_ids and unicodedata.normalize("NFC", first) != unicodedata.normalize("NFC", second):
            for symbol in _SYMBOL.findall(first + second):
                if (symbol in spellings or not symbol.isascii()) and not symbol.isspace():
                    spellings[symbol] = f" {_name(symbol)} "
    return spellings


def _token_ids(tokenizer: Any, texts: Collection[str]) -> list[list[int]]:
    return tokenizer(list(texts), add_special_tokens=False, verbose=False)["input_ids"] if texts else []


def _is_flattened(tokenizer: Any, symbol: str, ids: list[int]) -> bool:
    """Tell whether a power or a fraction becomes ordinary digits, which would make 102 of 10²."""
    return _is_raised(symbol) and ids == _token_ids(tokenizer, [unicodedata.normalize("NFKC", symbol)])[0]


def _is_raised(symbol: str) -> bool:
    return unicodedata.name(symbol[0], "").startswith(("SUPERSCRIPT", "VULGAR FRACTION"))


def _readable(symbol: str) -> str:
    symbol = unicodedata.normalize("NFC", symbol)
    flat, kind = unicodedata.normalize("NFKD", symbol), unicodedata.category(symbol[0])
    if _is_raised(symbol):
        flat = flat.replace("−", "-").replace("⁄", "/")
        return f" {flat} " if "/" in flat else f" to the power of {flat} "
    if kind == "Cf":  # It has no shape, as a soft hyphen has none.
        return ""
    name = _WORDS.get(symbol) or _name(symbol.rstrip("\ufe0e\ufe0f") or symbol).removesuffix(" sign")
    if kind.startswith("L") and (letter := re.match(r"latin \w+ (?:letter|ligature) (\w\w?)\b", name)):
        return letter[1].upper() if symbol.isupper() else letter[1]
    if kind.startswith("L") and flat.isascii():
        return flat
    return f" {re.sub(r'^greek (?:small )?|letter ', '', name).replace('-than', ' than')} "


def _name(symbol: str) -> str:
    """Give a symbol's name in Unicode, or its number where the name says no more than that."""
    names = ((unicodedata.name(each, ""), f"{ord(each):04X}") for each in unicodedata.normalize("NFC", symbol))
    return " ".join(name.lower() if name and number not in name else f"U+{number}" for name, number in names)
