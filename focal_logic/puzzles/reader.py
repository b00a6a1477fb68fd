"""Reads the sentences of a puzzle against its scenario."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from ..formulas import Formula, Not
from ..lexicon import phrases
from ..lexicon import puzzles as known
from ..lexicon.closed import listed
from ..lexicon.nouns import GENDERED
from ..meaning.places import OWN_SIDE
from ..meaning.scope import UnreadError
from ..solving.session import Budget, Session
from ..text.tagging import Word, Words
from .relations import SIDE_BY_SIDE
from .scenario import Scenario, same_truth
from .sentences import RULES
from .symbols import Reduction, Symbol, Symbols, lows_of, without

FROM_THE_LEFT = "Places are taken to be counted from the left."
INWARD = "Everyone in the circle is taken to face its centre."
_PRONOUNS = listed("he she it they him them")
_VOCABULARY = (RULES.vocabulary | _PRONOUNS | {"must", "can", "any"}) - {"once", "per"}


@dataclass
class Reader:
    """Reads rules, stems and options, and notes the `axes` of direction and the `doings`, or verbs, that they use."""

    scenario: Scenario
    frame: Sequence[Formula] = ()
    own_phrases: str = ""
    axes: set[str] = field(default_factory=set)
    doings: set[str] = field(default_factory=set)

    def symbols(self, words: Words, first: str = "", more: frozenset[str] = frozenset()) -> Symbols:
        """Reduce a sentence. A stem has phrases that come `first`, and `more` symbols of its own."""
        reduction, nouns = Reduction(words, self.scenario), set[str]()
        reduction.respell(self.own_phrases)
        reduction.respell(first, phrases.COMMON, phrases.RULES)
        reduction.find_directions(is_numbered="numbered" in reduction.words)
        # "The same country" and "which runner" give their noun to a group that has none.
        if sum(not group.nouns for group in self.scenario.attributes) == 1:
            nouns |= set(re.findall(r"\b(?:same|different) ([a-z]+)", reduction.text)) - known.MEASURES.keys()
        if not self.scenario.things.nouns:
            nouns |= set(re.findall(r"(?:wh|#ordinal:\d+(?= [a-z]+ from)) ([a-z]+)", reduction.text)) - GENDERED
        symbols = reduction.symbols(_VOCABULARY | more, lambda piece, word: self._is_idle(piece, word, nouns))
        return tuple(self._directed(_without_nouns(_with_referents(symbols))))

    def _is_idle(self, piece: str, word: Word | None, nouns: set[str]) -> bool:
        story, is_a_selection = self.scenario.story, self.scenario.is_a_selection
        forms, neutral = set(word.forms) if word else {piece}, known.INCLUDING if is_a_selection else known.NEUTRAL
        self.doings |= forms & {"live"}
        if piece in known.IDLE or forms & (known.PLACES | neutral) or (word and word.is_noun and piece in nouns):
            return True
        if any(forms & family and len(family & story) > 1 for family in known.FAMILIES):
            return False  # The story has an attribute that no roster declared.
        forms |= {piece.removesuffix("er"), piece.removesuffix("r")}  # A drinker drinks.
        self.doings |= forms & (known.DOING - known.CHOOSING if is_a_selection else known.SITUATING)
        is_akin = word is not None and word.is_opaque and len(piece) > 5 and piece[:5] in {it[:5] for it in story}
        return is_akin or bool(forms & (known.DOING | known.CHOOSING | story))

    def _directed(self, symbols: Symbols) -> Iterator[Symbol]:
        """Turn each direction into 1 for the start of the order, or -1 for its end."""
        if {"#end", "#way"}.isdisjoint(lows := lows_of(symbols)) and ("#ordinal" in lows or "#number" in lows[-2:]):
            self.axes.add("count")
        for before, symbol in zip(["", *lows], symbols, strict=False):
            if symbol.low in ("#way", "#end"):
                axis, sign = symbol.value
                lost_a_place = symbol.low == "#way" and symbol.gap & (known.PLACES - {"week", "year"})
                if axis not in self.scenario.ways or lost_a_place:  # "The day before" is more than "before".
                    raise UnreadError
                self.axes |= {axis, *(symbol.gap & {"ownside"})}
                self.axes |= set() if before in ("immediately", "#ordinal", "#number", "#set") else {"any distance"}
                symbol = replace(symbol, value=sign * self.scenario.ways[axis])
            yield symbol

    def formula(self, symbols: Symbols) -> Formula | None:
        """Read a statement. Its cheapest readings have to mean the same. "Can" is read only where it restricts."""
        lows = lows_of(symbols)
        modals = {"must", *["can"] * bool({"only", "onlyif", "not", "no", "neither", "atmost"} & set(lows))}
        if {"must", "not", "together"} <= set(lows):  # "Must not be together" is no demand to be so.
            symbols = tuple(replace(it, low="can") if it.low == "must" else it for it in symbols)
        symbols = _with_any(without(symbols, [i for i, low in enumerate(lows) if low in modals]))
        first, *others = dict.fromkeys(RULES.parse("sentence", symbols)) or [None]
        if first and others:
            session = Session([*self.frame, *(Not(same_truth(first, it)) for it in others if it)], Budget())
            size = len(self.frame)
            return None if any(session.clash([*range(size), size + i]) is None for i in range(len(others))) else first
        return first

    def statement(self, words: Words) -> Formula | None:
        try:
            return self.formula(self.symbols(words))
        except UnreadError:
            return None

    def assumptions(self) -> tuple[str, ...]:
        """Say what the directions take for granted, or raise `UnreadError` if they may be of more than one order."""
        scenario, axes, story = self.scenario, self.axes, self.scenario.story
        has_one_relation = scenario.attributes == [scenario.order] or scenario.is_a_selection
        has_two_verbs = len(self.doings) > 1 or bool(self.doings - story and story & known.SITUATING)
        if len(axes & {"across", "depth", "east"}) > 1 or (has_one_relation and has_two_verbs):
            raise UnreadError
        if scenario.layout == "circle":
            return (INWARD,) * ("across" in axes and "inward" not in story) + (SIDE_BY_SIDE,) * ("any distance" in axes)
        is_counted = {"across", "count"} <= axes and "left" not in story
        return (FROM_THE_LEFT,) * is_counted + (OWN_SIDE,) * ("ownside" in axes)


def _with_referents(symbols: Symbols) -> Symbols:
    """Replace each pronoun with its one candidate. One that has none is the story's actor, and is left out."""
    found, dropped = list(symbols), list[int]()
    for i, symbol in enumerate(symbols):
        if symbol.low not in _PRONOUNS:
            continue
        start = next((j for j in range(i) if symbols[j].low in ("#item", "#set")), i)
        first, before = symbols[start], symbols[i - 1].low
        items = {it.value: it for it in symbols[:i] if it.low == "#item"}
        things = [it for item, it in items.items() if item.group is it.scenario.things]
        has_a_subject = start < i and not dropped and all("verb" not in it.gap for it in symbols[: start + 1])
        if before in ("#way", "beside") and len(things) == 2 and symbol.low != "them":  # It is not its own subject.
            found[i] = replace(things[0], gap=symbol.gap)
        elif not has_a_subject or (symbol.low == "it" and "verb" in symbol.gap and before in ("#item", "not")):
            dropped.append(i)
        elif first.low == "#item":
            if sum(item.group is first.value.group for item in items) > 1 or symbol.low in ("they", "them"):
                raise UnreadError
            found[i] = replace(first, gap=symbol.gap)
    return without(tuple(found), dropped)


def _without_nouns(symbols: Symbols) -> Symbols:
    """Leave out a noun that only repeats what a name or another noun says, as in "dog P" and "kinds of fruit"."""
    dropped = []
    for i, (one, two) in enumerate(pairwise(symbols)):
        pair, joins = (one.low, two.low), two.gap - {"plural", "'s"}
        if pair == ("#set", "#item") and two.value in one.value and two.gap <= listed("of in on at the for from with"):
            dropped.append(i)
        elif pair == ("#item", "#set") and one.value in two.value and not joins:
            dropped.append(i + 1)
        elif pair == ("#set", "#set") and one.value[0].group is two.value[0].group and joins <= {"of", "the", "in"}:
            dropped.append(i if set(one.value) > set(two.value) else i + 1)
    cleared = [replace(it, gap=it.gap - {"plural", "'s"}) if i in dropped else it for i, it in enumerate(symbols)]
    return without(tuple(cleared), dropped)


def _with_any(symbols: Symbols) -> Symbols:
    """Make "any" mean some after a denial or an "if" in its clause, and otherwise every."""
    found, is_some = [], False
    for it in symbols:
        is_some = it.low in ("not", "no", "neither", "if", "unless") or (is_some and it.low not in (",", "then"))
        found.append(replace(it, low="some" if is_some else "every") if it.low == "any" else it)
    return without(tuple(found), [i for i, pair in enumerate(pairwise(lows_of(symbols))) if pair == ("any", "#item")])
