"""Reduces a sentence of a puzzle to its symbols: names, numbers, directions and words of logic.

Every other word has to be idle, neutral or part of the set-up's story. Such words lie in the `gap` before a symbol.
"""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from ..lexicon import phrases
from ..lexicon.adjectives import KNOWN, fields_of
from ..lexicon.closed import NUMBERS, listed
from ..lexicon.puzzles import ENDS, GRADED, WAYS
from ..meaning.scope import UnreadError
from ..text.tagging import Tagger, Word, Words
from ..text.tokens import tokenise
from .rosters import number_of, ordinal_of
from .scenario import Item, Items, Scenario

AUXILIARIES = listed("is are am was were will shall does do did has have had must can")
Listed = Mapping[int, tuple[int, Items]]  # For the start of each roster in a sentence, its end and its items.
_SMALL_NUMBERS = 100  # Each is its own place in a reduction's values, so that a phrase can name it.
_APART = {
    r"(?<=\d)[-–](?=\d)": " to ",
    r"(?<=\w)-(?:person|member|man)\b": " heads",
    r"(?<=\d)(?=(?:p|c|kg|g|cm|m)\b)|(?<=\bRs)\.|-(?=place\b|numbered\b)": " ",
    rf"(?i)(?:(?<=\d)|{'|'.join(f'(?<={word})' for word in [*NUMBERS, 'er', 'est'])})-(?=[a-z])": " ",
}


@dataclass(frozen=True)
class Symbol:
    """A word of logic, or `#item`, `#set`, `#number`, `#ordinal`, `#way` or `#end` with its value.

    The gap also has `verb` if one of its words can be a verb, and `finite` if one surely is a sentence's verb.
    """

    low: str
    value: Any = None
    gap: frozenset[str] = frozenset()
    scenario: Any = field(default=None, compare=False)


Symbols = tuple[Symbol, ...]


def words_of(text: str, tagger: Tagger) -> Words:
    """Split a text into words, and also "40p", "three-day" and "higher-numbered" into two."""
    for pattern, new in _APART.items():
        text = re.sub(pattern, new, text)
    return tagger.look_up(tokenise(text))


@cache
def _compiled(table: str) -> list[tuple[re.Pattern[str], str]]:
    found = []
    for line in table.strip().replace("\n    ", "|").splitlines():
        phrase, _, new = line.partition(" =>")
        phrase = re.sub(r"(?<!\\)\((?!\?)", "(?:", phrase.replace("WORD", "[a-z]+"))
        phrase = re.sub(r"(?<![\d,])\}|(?<=:\d)\}", ")", re.sub(r"\{(?!\d)", "(", phrase))
        phrase = re.sub(r"#(item|set|number|ordinal)\b(?!:)", r"#\1:\\d+", phrase)
        found.append((re.compile(rf"(?<!\S)(?:{phrase})(?!\S)"), new))
    return found


class Reduction:
    """One sentence on its way to symbols. In its `text`, a name is a tag such as `#item:0`, whose value is listed."""

    def __init__(self, words: Words, scenario: Scenario, rosters: Listed | None = None) -> None:
        self.scenario, self.words, rosters = scenario, {word.low: word for word in words}, rosters or {}
        self.values: list[Any] = [*range(_SMALL_NUMBERS)]
        self.axes: set[str] = set()
        pieces, start = [], 0
        while start < len(words):
            end, value = rosters.get(start) or self._name(words, start)
            is_plural = value and words[end - 1].stem != words[end - 1].low and not isinstance(value, Item)
            pieces += ["plural"] * bool(is_plural) + [self._named(value) if value else self._plain(words[start])]
            if start in rosters:  # "First (best) to fifth" has a direction inside it.
                pieces += re.findall(r"\( [a-z ]+ \)", " ".join(map(self._plain, words[start:end])))
            start = end
        self.text = " ".join(pieces)

    def _tag(self, kind: str, value: Any) -> str:
        self.values.append(value)
        self.axes |= {value[0]} if kind in ("way", "end") else set()
        return f"#{kind}:{len(self.values) - 1}"

    def _named(self, value: Item | Items) -> str:
        return self._tag("item" if isinstance(value, Item) else "set", value)

    def value_of(self, piece: str) -> Any:
        return self.values[int(piece.partition(":")[2])] if re.fullmatch(r"#\w+:\d+", piece) else None

    def _name(self, words: Words, start: int) -> tuple[int, Item | Items | None]:
        is_ranked = any(ordinal_of(word.low) or word.grade for word in words[start + 1 : start + 2])
        if words[start].stem == "place" and is_ranked:  # "Ann places third."
            return start + 1, None
        for end in range(min(start + 4, len(words)), start, -1):
            *first, last = words[start:end]
            for form in (last.low, last.stem, f"{last.low}s", f"{last.low}es"):
                value = self.scenario.names.get((*(word.low for word in first), form))
                if value is not None and (not isinstance(value, Item) or _is_written_as(value, words, start)):
                    return end, value
        return start + 1, None

    def _plain(self, word: Word) -> str:
        for kind, value in (("number", number_of(word.low)), ("ordinal", ordinal_of(word.low))):
            if value is not None:
                return f"#{kind}:{value}" if value < _SMALL_NUMBERS else self._tag(kind, value)
        if word.grade and (word.grade in KNOWN or not word.is_noun) and word.low not in {*KNOWN, *WAYS, "fewer"}:
            return f"{'most' if word.low.endswith('st') else 'more'} {word.grade}"
        return word.low

    def respell(self, *tables: str) -> None:
        """Apply tables of `lexicon/phrases.py`. A replacement may be a name."""
        for pattern, new in (line for table in tables if table for line in _compiled(table)):
            self.text = " ".join(pattern.sub(new, self.text).split())
        names = {piece: self.scenario.names.get((piece,)) for piece in set(self.text.split()) - self.words.keys()}
        self.text = " ".join(self._named(it) if (it := names.get(piece)) else piece for piece in self.text.split())

    def find_directions(self, *, is_numbered: bool = False) -> None:
        """Tag each word of direction as a `#way` or an `#end`, whose value is its axis and its sign."""

        def graded(found: re.Match[str]) -> str:
            word, quality, fields = self.words.get(found[2]), found[2], fields_of(found[2])
            if word and not word.is_adjective and quality not in GRADED and quality != "win":
                return found[0]
            known = [field for field in fields.items() if field[0] in self.scenario.ways or len(fields) == 1]
            axis, sign = GRADED.get(quality) or (known[0] if known else (quality, 1))
            axis, sign = ("count", -sign) if is_numbered and axis == "height" else (axis, sign)
            kind = "end" if found[1] in ("most", "least") else "way"
            return self._tag(kind, (axis, sign if found[1] in ("more", "most") else -sign))

        def plain(found: re.Match[str]) -> str:
            return self._tag("way" if found[1] or found[2] in WAYS else "end", (WAYS | ENDS)[found[2]])

        self.respell(phrases.DIRECTIONS)
        self.text = re.sub(r"\b(more|less|most|least) (?!than\b|of\b|plural\b|in\b)([a-z]+)", graded, self.text)
        self.text = re.sub(rf"(?<!\S)(#?)({'|'.join([*WAYS, *ENDS])})(?!\S)", plain, self.text)

    def symbols(self, vocabulary: Collection[str], is_idle: Callable[[str, Word | None], bool]) -> Symbols:
        """Give the symbols, with "." as the last, or raise `UnreadError` if a word is neither a symbol nor idle."""
        found, gap = list[Symbol](), set[str]()
        for piece in [*self.text.split(), "."]:
            word, value = self.words.get(piece), self.value_of(piece)
            if value is not None or piece in vocabulary or piece == ".":
                low = piece if value is None else piece.partition(":")[0]
                found.append(Symbol(low, value, frozenset(gap), self.scenario))
                gap = set()
            elif piece == "plural" or is_idle(piece, word):
                forms = {form for _, form in word.verbs} if word else set()
                is_finite = piece in AUXILIARIES or bool(word and "s" in forms and not word.is_noun)
                gap |= {piece, *["verb"] * bool(forms or is_finite), *["finite"] * is_finite}
            else:
                raise UnreadError(piece)
        return tuple(found)


def _is_written_as(item: Item, words: Words, start: int) -> bool:
    """Tell the name A from the article, and Will from the verb."""
    word, name = words[start], item.group.names[item.number]
    if word.text == "A" and word.is_first and words[start + 1 :]:
        return not words[start + 1].is_opaque or any(form in ("s", "past") for _, form in words[start + 1].verbs)
    is_proper = all(each[0].isupper() for each in item.group.names) and " " not in name
    return word.text[0].isupper() or not is_proper or (word.is_opaque and len(name) > 4 and not word.verbs)


def lows_of(symbols: Collection[Symbol]) -> list[str]:
    return [symbol.low for symbol in symbols]


def without(symbols: Symbols, dropped: Collection[int]) -> Symbols:
    """Leave some symbols out. They join the gap before the next, where a modal verb counts as a finite one."""
    kept, gap = list[Symbol](), frozenset[str]()
    for i, symbol in enumerate(symbols):
        gap |= symbol.gap
        if i in dropped:
            gap |= {symbol.low, *["verb", "finite"] * (symbol.low in AUXILIARIES)}
        else:
            kept.append(replace(symbol, gap=gap))
            gap = frozenset()
    return tuple(kept)
