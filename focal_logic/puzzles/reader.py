"""Reads the sentences of a puzzle against its scenario."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from ..formulas import Formula, Not
from ..lexicon import verbs
from ..lexicon.closed import NUMBERS
from ..lexicon.nouns import GENDERED
from ..lexicon.puzzles import CHOOSING, DOING, FAMILIES, IDLE, INCLUDING, MEASURES, NEUTRAL, PLACES
from ..meaning.places import OWN_SIDE
from ..meaning.scope import UnreadError
from ..solving.session import Budget, Session
from ..text.tagging import Tagger, Word, Words
from ..text.tokens import tokenise
from . import rules  # noqa: F401
from .phrases import RULES
from .scenario import Scenario, same_truth
from .symbols import COMMON, Reduction, Spellings, Symbol, Symbols, spellings, without

FROM_THE_LEFT = "Places are taken to be counted from the left."
INWARD = "Everyone in the circle is taken to face its centre."
_IN_RULES = spellings(
    {
        "((?:between|separat)[a-z]* .*?)(?: ,)? (?:whichever|regardless of|no matter|whether|in (?:either|some) order)(?: (?!#number:(?!2 )|#ordinal:[2-9])\\S+)*$": r"\1",
        "(?:and|but) no other(?: plural| of| #set)*": "noother",
        r"(?:, )?(?:according to|consistent with|subject to|in accordance with) the following(?: \w+)?": "",
        r"(?:by (?:it|him|her)self|on (?:its|his|her) own|(?:all )?alone)": "alone",
        "shares?|shared|sharing": "share",
        "separates?": "between",
        "consecutively(?: numbered)?": "consecutive",
        "faces?|facing": "opposite",
        "in common": "common",
        "(?:the )?same number of": "same count",
        "(?:exactly )?as many": "many",
        "it is (?:not the case|false) that": "not",
        "the remaining(?= #number)|exactly once|numbered|whole|entire": "",
        "the #number:1(?= )": "the",
        "(any|each|every) #number:1": r"\1",
        r"(counting )?from the (left|right|front|back|top|bottom) , ((?:the )?#item is (?:the )?#ordinal)": r"\3 \2",
        "(?<=[a-z] )(?<!immediately )(?<!far )(?:on|to) the (left|right)(?= [,.]| and |$)": "nearer",
        r"^(?:going|counting|moving) (clockwise|anticlockwise) , (.*?) after (.*?) after": r"\2 \1 \3 \1",
        r"^(?:going|counting|moving) (anticlockwise|clockwise) , (.*?) after": r"\2 \1",
        "the remaining(?= (?:#number )?(?:plural )?#set(?:$| is #item$| are [a-z ]*#item))": "the other",
        "together or not at all|always(?: [a-z]+)* together": "must together",
        "whoever|whichever": "every",
        "^(?:assume|suppose) that": "",
        "help eachother": "help",
        "((?:most|least) [a-z]+) of (?:them all|them|all)$": r"\1",
        "^if (both )?(#item and #item)((?: [a-z]+)* , (?:then )?)they": r"if \1\2\3\2",
        "(#item , if) (?:it|he|she)": r"\1",
        "the (?!only|other|same|first|last)[a-z]+(?= who)": "the individual",
        "(?:is|are) (?:left )?out|left out": "is not",
        "kept apart(?: from)?|separate(?= plural)": "different",
        "(?:all and only|exactly) the same(?! number)": "alike",
        "(?<=numbered )((?:exactly )?#number )(more|less)(?= than)": r"\1\2 high",
        "not ((?:[a-z]+ )*)until": r"\1after",
        "(?:(?:intermediate )?(?:in (?:[a-z]+|#set) )?|in )between (?:them|their(?: plural)?(?: #set| [a-z]+))": "inbetween",
    }
)


def words_of(text: str, tagger: Tagger) -> Words:
    """Split a text into words, and also "three-day" and "higher-numbered" into two."""
    apart = rf"(?i)(?:(?<=\d)|{'|'.join(f'(?<={word})' for word in [*NUMBERS, 'er', 'est'])})-(?=[a-z])|-(?=place\b|numbered\b)"
    text = re.sub(r"(?<=\d)(?=(?:p|c|kg|g|cm|m)\b)|(?<=\bRs)\.", " ", text)
    text = re.sub(r"(?<=\w)-(?:person|member|man)\b", " heads", text)
    return tagger.look_up(tokenise(re.sub(apart, " ", re.sub(r"(?<=\d)[-–](?=\d)", " to ", text))))


@dataclass
class Reader:
    """Reads rules, stems and options against a scenario, and notes the directions and the verbs that they use."""

    scenario: Scenario
    frame: Sequence[Formula] = ()
    spellings: Spellings = ()
    axes: set[str] = field(default_factory=set)
    doings: set[str] = field(default_factory=set)
    nouns: frozenset[str] = frozenset()

    def symbols(self, words: Words, first: Spellings = (), more: frozenset[str] = frozenset()) -> Symbols:
        """Reduce a sentence. A stem has spellings that come `first`, and `more` words of its own."""
        reduction = Reduction(words, self.scenario)
        is_numbered = "numbered" in reduction.words
        reduction.respell(self.spellings)
        reduction.respell([*first, *COMMON, *_IN_RULES])
        reduction.find_directions(is_numbered=is_numbered)
        if [group.nouns for group in self.scenario.attributes].count(
            []
        ) == 1:  # Then "the same country" gives its noun.
            self.nouns = frozenset(re.findall(r"\b(?:same|different) ([a-z]+)", reduction.text)) - MEASURES.keys()
        if not self.scenario.things.nouns:  # Then "which runner" gives theirs.
            self.nouns |= set(re.findall(r"(?:wh|#ordinal:\d+(?= [a-z]+ from)) ([a-z]+)", reduction.text)) - GENDERED
        pronouns = {"he", "she", "it", "they", "him", "them"}
        symbols = reduction.symbols(_VOCABULARY | pronouns | more, self._is_idle)
        return tuple(self._directed(_without_nouns(_with_referents(symbols, pronouns))))

    def _is_idle(self, piece: str, word: Word | None) -> bool:
        scenario, forms = self.scenario, set(word.forms) if word else {piece}
        is_a_selection = len(scenario.attributes[0].names) == 1
        if (
            piece in IDLE
            or piece in ("ownside", "a.m.", "p.m.")
            or forms & (PLACES | (INCLUDING if is_a_selection else NEUTRAL))
        ):
            return True
        if piece in ("you", "we") or (word and word.is_noun and piece in self.nouns):
            return True
        if any(forms & family and len(family & scenario.story) > 1 for family in FAMILIES):
            return False  # The story has an attribute that no roster declared.
        forms |= {piece.removesuffix("er"), piece.removesuffix("r")}  # A drinker drinks.
        doing = forms & (DOING | CHOOSING)
        is_told = forms & scenario.story or any(len(piece) > 5 and told[:5] == piece[:5] for told in scenario.story)
        self.doings |= forms & ((DOING - CHOOSING) if is_a_selection else verbs.TIMED)
        return bool(doing or (is_told and word and (word.is_opaque or forms & scenario.story)))

    def _directed(self, symbols: Symbols) -> Iterator[Symbol]:
        """Turn each direction into 1 for the start of the order, or -1 for its end."""
        for symbol, after in zip(symbols, [*symbols[1:], symbols[-1]], strict=True):
            if symbol.low in ("#way", "#end"):
                axis, sign = symbol.value
                if axis not in self.scenario.ways or (
                    symbol.low == "#way" and symbol.gap & (PLACES - {"week", "year"})
                ):
                    raise UnreadError
                self.axes |= {axis, *(symbol.gap & {"ownside"})}
                symbol = replace(symbol, value=sign * self.scenario.ways[axis])
            elif symbol.low in ("#ordinal", "#number") and not any(it.low in ("#end", "#way") for it in symbols):
                self.axes |= {"count"} if symbol.low == "#ordinal" or after.low == "." else set()
            yield symbol

    def formula(self, symbols: Symbols) -> Formula | None:
        """Read a statement. Its cheapest readings have to mean the same."""
        lows = [symbol.low for symbol in symbols]
        is_limited = not {"only", "onlyif"}.isdisjoint(lows)
        modals = [
            i
            for i, low in enumerate(lows)
            if low == "must"
            or (low == "can" and (is_limited or not {"not", "no", "neither", "atmost"}.isdisjoint(lows)))
        ]
        if {"must", "not", "together"} <= set(lows):  # "Must not be together" is no demand to be so.
            symbols = tuple(replace(it, low="can") if it.low == "must" else it for it in symbols)
        found = list(dict.fromkeys(RULES.parse("sentence", _with_any(without(symbols, modals)))))
        if len(found) > 1:
            differ = [Not(same_truth(found[0], other)) for other in found[1:]]
            session, size = Session([*self.frame, *differ], Budget()), len(self.frame)
            if any(session.clash([*range(size), size + i]) is None for i in range(len(differ))):
                return None
        return found[0] if found else None

    def statement(self, words: Words) -> Formula | None:
        try:
            return self.formula(self.symbols(words))
        except UnreadError:
            return None

    def assumptions(self) -> tuple[str, ...]:
        """Say what the directions take for granted, or raise `UnreadError` if they may be of more than one order."""
        scenario, axes = self.scenario, self.axes
        is_only_an_order = scenario.attributes == [scenario.order] or len(scenario.attributes[0].names) == 1
        is_new = bool(self.doings - scenario.story and scenario.story & verbs.TIMED)
        if len(axes & {"across", "depth", "east"}) > 1 or (is_only_an_order and (len(self.doings) > 1 or is_new)):
            raise UnreadError
        if scenario.layout == "circle":
            return (INWARD,) * ("across" in axes and "inward" not in scenario.story)
        is_numbered = "left" in scenario.story
        return (FROM_THE_LEFT,) * ({"across", "count"} <= axes and not is_numbered) + (OWN_SIDE,) * ("ownside" in axes)


_VOCABULARY = frozenset(RULES.vocabulary | {"must", "can", "any"}) - {"also", "once", "per"}


def _with_referents(symbols: Symbols, pronouns: set[str]) -> Symbols:
    """Replace a pronoun with the sentence's subject, if that is its one candidate. One with none is the story's actor."""
    found, dropped = list(symbols), []
    for i, symbol in enumerate(symbols):
        if symbol.low not in pronouns:
            continue
        earlier = [each for each in symbols[:i] if each.low in ("#item", "#set")]
        is_subject = (
            bool(earlier)
            and not dropped
            and all("verb" not in it.gap for it in symbols[: symbols.index(earlier[0]) + 1])
        )
        others = {it.value: it for it in earlier if it.low == "#item" and it.value.group is it.scenario.things}
        if symbols[i - 1].low in ("#way", "beside") and len(others) == 2 and symbol.low != "them":  # Not the subject.
            found[i] = replace(next(iter(others.values())), gap=symbol.gap)
        elif not is_subject or (symbol.low == "it" and "verb" in symbol.gap and symbols[i - 1].low in ("#item", "not")):
            dropped.append(i)
        elif earlier[0].low == "#item":
            if any(
                each.low == "#item" and each.value.group is earlier[0].value.group and each.value != earlier[0].value
                for each in earlier
            ) or symbol.low in ("they", "them"):
                raise UnreadError
            found[i] = replace(earlier[0], gap=symbol.gap)
    return without(tuple(found), dropped)


def _without_nouns(symbols: Symbols) -> Symbols:
    """Leave out a noun that only repeats what a name or another noun says, as in "dog P" and "kinds of fruit"."""
    dropped = []
    for i, (first, second) in enumerate(zip(symbols, symbols[1:], strict=False)):
        pair, is_joined = (first.low, second.low), second.gap <= {"plural", "'s", "of", "the", "in"}
        if (
            pair == ("#set", "#item")
            and second.value in first.value
            and second.gap <= {"of", "in", "on", "at", "the", "for", "from", "with"}
        ):
            dropped.append(i)
        elif pair == ("#item", "#set") and first.value in second.value and second.gap <= {"plural", "'s"}:
            dropped.append(i + 1)
        elif pair == ("#set", "#set") and is_joined and first.value[0].group is second.value[0].group:
            dropped.append(i if set(first.value) > set(second.value) else i + 1)
    cleared = [replace(it, gap=it.gap - {"plural", "'s"}) if i in dropped else it for i, it in enumerate(symbols)]
    return without(tuple(cleared), dropped)


def _with_any(symbols: Symbols) -> Symbols:
    """ "Any" means some after a denial or an "if" in its clause, and otherwise every."""
    found, is_some = [], False
    for symbol in symbols:
        is_some = symbol.low in ("not", "no", "neither", "if", "unless") or (
            is_some and symbol.low not in (",", "then")
        )
        found.append(replace(symbol, low="some" if is_some else "every") if symbol.low == "any" else symbol)
    return without(
        tuple(found), [i for i, it in enumerate(symbols) if it.low == "any" and symbols[i + 1].low == "#item"]
    )
