"""Reduces a sentence of a puzzle to its symbols: names, numbers, directions and words of logic.

Every other word has to be idle, neutral or part of the set-up's story. Such words lie in the `gap` before a symbol.
"""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ..lexicon.adjectives import KNOWN, fields_of
from ..lexicon.closed import listed
from ..lexicon.puzzles import ENDS, GRADED, WAYS
from ..meaning.scope import UnreadError
from ..text.tagging import Word, Words
from .rosters import number_of, ordinal_of
from .scenario import Item, Items, Scenario

Spellings = Sequence[tuple[re.Pattern[str], str]]
AUXILIARIES = listed("is are am was were will shall does do did has have had must can")
_SIDE = "(left|right|west|east)"


@dataclass(frozen=True)
class Symbol:
    """A word of logic, or `#item`, `#set`, `#number`, `#ordinal`, `#way` or `#end` with its value.

    The gap also has `verb` if one of its words can be a verb, and `finite` if one surely is a sentence's verb.
    """

    low: str
    value: Any = None
    gap: frozenset[str] = frozenset()
    scenario: Scenario | None = field(default=None, compare=False)


Symbols = tuple[Symbol, ...]


def spellings(table: Mapping[str, str]) -> Spellings:
    """Compile phrases and what stands for them. In a phrase, `#set` matches any group's noun, and so on."""
    patterns = (re.sub(r"#(item|set|number|ordinal|way|end)\b(?!:)", r"#\1:\\d+", phrase) for phrase in table)
    return [(re.compile(rf"(?<!\S)(?:{p})(?!\S)"), new) for p, new in zip(patterns, table.values(), strict=True)]


COMMON = spellings(
    {
        r"(?:, |— )?(?:though |but |although )?not necessarily in (?:that|this|the|the same) order(?: given| listed)?(?: ,)?": "",
        r"[(]( but not both) [)]": r",\1 ,",
        "(?:has|have|had|needs?|(?:is|are) (?:certain|sure|bound|required)) to|insists? on": "must",
        "refuses? to|(?:is|are) not (?:allowed|permitted|willing|able) to": "can not",
        r"only((?: [a-z]+)+) (?:if|when)": r"\1 onlyif",
        "namely|viz|(?:takes?|took|taking) part": "",
        "could|may|might": "can",
        "never": "not",
        "or else": "or",
        "(lift|take|took|set|get|got|drop|kick)(s|ped|ping|ting|ed|ing)? off|at all": r"\1\2",
        "those(?= of)": "",
        "the #number:1(?= who| with| in| that)": "the individual",
        "(#ordinal|last|final|the) #number:1(?! of| #set)": r"\1",
        "(?<!plural )#set (plural #set)": r"\1",
        "(#item) #number:1(?! [#a-z])|(#item) #number:1(?= is| and| but)": r"\1\2",
        "but never both": "but not both",
        "it (?:is|was|has(?: now)? been) (?:also |later )?(?:known|established|decided|found) that(?: :)?|(?:we|you) (?:also )?know that": "",
        "whereas|while": "but",
        "if (?:, )?(?:and|but) only if(?: ,)?": "iff",
        "only (?:if|when)": "onlyif",
        "whenever|when(?= )|provided(?: that)?|as long as": "if",
        "at (?:some|any) (?:time|point)|some ?time|anywhere|some(?= #set (?:before|after))": "somewhere",
        "as well|also": "",
        "(?:a )?more (?:great|large) number of": "more",
        "(?:a )?more small number of": "fewer",
        "(?:takes?|took|taking) place": "is",
        "a total of|precisely|(?:only|just)(?= #number)": "exactly",
        r"(#number:1) and exactly #number:1": r"exactly \1",
        "at least|no (?:fewer|less) than": "atleast",
        "at most|not? more than|up to(?= #number)|a maximum of": "atmost",
        "more than(?= #number)": "morethan",
        "(?:fewer|less) than(?= #number)": "fewerthan",
        "each other|#number:1 another": "eachother",
        "nobody|nothing|none|no #number:1(?! #set)": "no",
        "every(?:one|body|thing)": "every",
        "any(?:one|body|thing)": "any",
        "some(?:one|body|thing)": "some",
        "else|others|another|rest": "other",
        "cent(?:re|er)": "middle",
        "directly|immediate|straight(?= (?:before|after))|just": "immediately",
        "right(?= (?:before|after|behind|above|below|under|next|beside|in front|ahead))": "immediately",
        "next to last|penultimate": "#ordinal:2 last",
        "(?:immediately )?(?:next (?:door )?to|beside|adjacent|side by side|on either side of|(?:a |the )?neighbou?rs?)": "beside",
        "(?:immediately )?(?:opposite|across (?:the table )?from)": "opposite",
        "(costs?|costing) (the )?(more|less|most|least)": r"is \2\3 expensive",
        "(weighs?|weighed) (the )?(more|less|most|least)": r"is \2\3 heavy",
        "(scored?|scores) (the )?(more|less|most|least)(?! high| low)": r"\1 \2\3 high",
        "((?:more|less) (expensive|heavy|high) than #item (?:but|and) (?:more|less))(?= than)": r"\1 \2",
    }
)
_DIRECTIONS = spellings(
    {
        r"not (\S+ )?(?:as|so) (\w+) as": r"\1less \2",
        "prior to|preceding|(?:followed|succeeded) by": "before",
        "(?<!the )following|preceded by": "after",
        "precedes?|preceded": "is before",
        "follows?|followed": "is after",
        "beats?": "is more win",
        "beaten by": "less win",
        "(?:wins?|won)(?! an? | any | no | more | #| exactly | atleast | morethan )|winner": "is most win",
        "in front(?= of)|more (?:close|near) to the front": "ahead",
        "more (?:close|near) to the (?:back|rear)": "behind",
        "(?:the )?head of the": "front",
        "the end of the (?:line|queue)": "back",
        f"(immediately )?(?:on|to) (?:the )?(#item) 's (immediately )?{_SIDE}": r"ownside \1\3\4 of \2",
        f"(?:more far )?{_SIDE}(?= of (?!the (?:row|line|shelf|bench|street))| than)": r"#\1",
        "(left|right|top|bottom)most": r"far \1",
        "lowermost": "bottom",
        "uppermost": "top",
        "most far": "far",
        "(left|right|west|east|front|back|top|bottom) end": r"far \1",
        "(?:(?:#number:1|either|any) of the|an|#number:1|either)(?: #number:2| extreme| far)* ends?(?: #set)?": "anend",
        "neither (?:extreme )?end": "not anend",
        "(?:at|on) the (?:#number:2 )?(?:extreme )?ends": "anend",
    }
)


class Reduction:
    """One sentence on its way to symbols. In its `text`, a name is a tag such as `#item:0`, whose value is listed."""

    def __init__(
        self, words: Words, scenario: Scenario, rosters: Mapping[int, tuple[int, Items]] | None = None
    ) -> None:
        self.scenario, self.words = scenario, {word.low: word for word in words}
        self.values: list[Any] = [*range(MOST_NUMBERS)]
        self.axes: set[str] = set()
        pieces, i = [], 0
        while i < len(words):
            end, value = (rosters or {}).get(i) or self._name(words, i)
            if value is None:
                pieces.append(self._plain(words[i]))
            else:
                is_plural = words[end - 1].stem != words[end - 1].low and not isinstance(value, Item)
                pieces += ["plural"] * is_plural + [self.tag("item" if isinstance(value, Item) else "set", value)]
            if i in (rosters or {}):  # "First (best) to fifth" has a direction inside it.
                pieces += re.findall(r"\( [a-z ]+ \)", " ".join(map(self._plain, words[i:end])))
            i = end
        self.text = " ".join(pieces)

    def tag(self, kind: str, value: Any) -> str:
        self.values.append(value)
        self.axes |= {value[0]} if kind in ("way", "end") else set()
        return f"#{kind}:{len(self.values) - 1}"

    def _name(self, words: Words, start: int) -> tuple[int, Item | Items | None]:
        if words[start].stem == "place" and any(
            ordinal_of(word.low) or word.grade for word in words[start + 1 : start + 2]
        ):
            return start + 1, None  # "Ann places third."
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
                return f"#{kind}:{value}" if value < MOST_NUMBERS else self.tag(kind, value)
        if word.grade and (word.grade in KNOWN or not word.is_noun) and word.low not in {*KNOWN, *WAYS, "fewer"}:
            return f"{'most' if word.low.endswith('st') else 'more'} {word.grade}"
        return word.low

    def respell(self, table: Spellings) -> None:
        for pattern, new in table:
            self.text = " ".join(pattern.sub(new, self.text).split())
        for piece in set(self.text.split()) - self.words.keys():  # A spelling may stand for a name.
            if named := self.scenario.names.get((piece,)):
                self.text = re.sub(
                    rf"\b{piece}\b", self.tag("item" if isinstance(named, Item) else "set", named), self.text
                )

    def value_of(self, piece: str) -> Any:
        return self.values[int(piece.partition(":")[2])] if re.fullmatch(r"#\w+:\d+", piece) else None

    def find_directions(self, *, is_numbered: bool = False) -> None:
        """Tag each word of direction as a `#way` or an `#end`, whose value is its axis and its sign."""
        self.respell(_DIRECTIONS)

        def graded(found: re.Match[str]) -> str:
            word, quality = self.words.get(found[2]), found[2]
            if word and not word.is_adjective and quality not in GRADED and quality != "win":
                return found[0]
            fields = fields_of(quality)
            known = [field for field in fields.items() if field[0] in self.scenario.ways or len(fields) == 1]
            axis, sign = GRADED.get(quality) or (known[0] if known else (quality, 1))
            axis, sign = ("count", -sign) if is_numbered and axis == "height" else (axis, sign)
            kind = "end" if found[1] in ("most", "least") else "way"
            return self.tag(kind, (axis, sign if found[1] in ("more", "most") else -sign))

        def plain(found: re.Match[str]) -> str:
            word = found[0].removeprefix("#")
            is_a_way = word in WAYS or found[0][0] == "#"
            return self.tag("way" if is_a_way else "end", (WAYS | ENDS)[word])

        self.text = re.sub(r"\b(more|less|most|least) (?!than\b|of\b|plural\b|in\b)([a-z]+)", graded, self.text)
        self.text = re.sub(rf"(?<!\S)#?(?:{'|'.join([*WAYS, *ENDS])})(?!\S)", plain, self.text)

    def symbols(self, vocabulary: Collection[str], is_idle: Callable[[str, Word | None], bool]) -> Symbols:
        """Give the symbols, with "." as the last, or raise `UnreadError` if a word is neither a symbol nor idle."""
        found: list[Symbol] = []
        gap: set[str] = set()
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


MOST_NUMBERS = 100  # A smaller number is its own place in the list of values, so that a spelling can name it.


def _is_written_as(item: Item, words: Words, start: int) -> bool:
    """Tell the name A from the article, and Will from the verb."""
    word, name = words[start], item.group.names[item.number]
    if word.text == "A" and word.is_first and words[start + 1 :]:
        after = words[start + 1]
        return not after.is_opaque or any(form in ("s", "past") for _, form in after.verbs)
    is_proper = all(each[0].isupper() for each in item.group.names) and (len(name) == 1 or " " not in name)
    return word.text[0].isupper() or not is_proper or word.is_opaque and len(name) > 4 and not word.verbs


def without(symbols: Symbols, dropped: Collection[int]) -> Symbols:
    """Leave some symbols out. They join the gap before the next, where a modal verb counts as a finite one."""
    kept: list[Symbol] = []
    gap: frozenset[str] = frozenset()
    for i, symbol in enumerate(symbols):
        gap |= symbol.gap
        if i in dropped:
            gap |= {symbol.low, *["verb", "finite"] * (symbol.low in AUXILIARIES)}
        else:
            kept.append(replace(symbol, gap=gap))
            gap = frozenset()
    return tuple(kept)
