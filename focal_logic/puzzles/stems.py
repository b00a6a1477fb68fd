"""Reads a puzzle's stem. Its symbols have to match one of a few shapes, and all the rest of it is read as a rule is.

Most stems have a hole, which each option fills in turn: "Which must be third?" and "Ann" make "Ann is third".
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from ..formulas import TRUE, Formula
from ..grammar.english import parse
from ..grammar.questions import ANY, CANNOT, MAY, MUST, Judge, Wanted
from ..lexicon import phrases
from ..lexicon.closed import listed
from ..meaning.scope import UnreadError
from ..text.tagging import Words
from .options import bounds_in, ended, in_order, items_of, number_in, table, with_and
from .puzzle import Asked
from .reader import Reader
from .scenario import Item, Items, ahead, chosen, counted, every, linked, negated, same_truth
from .symbols import Symbol, Symbols, lows_of, without

_WORDS = listed(
    "wh howmany true false except fitting complete partial pair arrangement maximum minimum determined substituted "
    "effect consist respectively"
)
_ASKING = listed("is are was were does do did will can could must")
_MODALS: dict[str, Wanted] = {"must": MUST, "must not": CANNOT, "can": MUST | MAY, "can not": CANNOT, "": MUST}
_OF_FALSE: dict[Wanted, Wanted] = {MUST: CANNOT, CANNOT: MUST, MUST | MAY: CANNOT | MAY}


def read_stem(reader: Reader, words: Words | None) -> Asked:
    """Read a stem, which may open or end with a condition of its own."""
    if words is None:
        return Stem(reader).statements((), (Symbol("true"),))
    symbols = reader.symbols(words, phrases.STEMS, _WORDS)[:-1]
    stem, lows = Stem(reader), lows_of(symbols)
    splits = [
        (symbols[1:i], symbols[i + 1 :]) for i, low in enumerate(lows) if lows[0] == "if" and low in (",", "then")
    ]
    splits += [(symbols[i + 1 :], symbols[:i]) for i, low in enumerate(lows) if i and low == "if" and "wh" in lows[:i]]
    for condition, rest in splits:
        condition = tuple(
            symbol for i, symbol in enumerate(condition) if symbol.low != "if" or condition[i - 1].low != "and"
        )
        if _WORDS.isdisjoint(symbol.low for symbol in condition) and (supposed := stem.statement(condition)):
            rest = rest[rest[0].low == "then" :] if rest else rest
            if (
                rest
                and rest[0].low not in ("and", "or", "but")
                and (asked := stem.asked(rest))
                and (asked.kind != "claims" or stem.is_whole(rest))
            ):
                return replace(asked, supposed=supposed)
    if lows[:1] == ["if"] or not (asked := stem.asked(symbols)):
        raise UnreadError
    return asked


def read_judged(reader: Reader, question: Sequence[Words]) -> tuple[Formula, Asked]:
    """Read a question for yes or no. Give its statement too."""
    judges = [next(iter(parse("judging", words)), None) for words in question]
    told = [words for words, judge in zip(question, judges, strict=True) if not judge]
    if len(told) != 1 or len(set(judges)) > 2:
        raise UnreadError
    judge, words = next(filter(None, judges), Judge(None)), told[0]
    for cut, word in enumerate(words):
        if word.low in ("that", ":") and (found := parse("judging", words[:cut])):
            judge, words = found[0], words[cut + 1 :]
            break
    symbols = reader.symbols(words)
    supposed: Formula = TRUE
    lows = lows_of(symbols)
    if lows[0] == "if" and lows.count(",") == 1 and words[[word.low for word in words].index(",") + 1].low in _ASKING:
        supposed, symbols = Stem(reader).claim(symbols[1 : lows.index(",")]), symbols[lows.index(",") + 1 :]
    if symbols[0].low in ("can", "must"):
        judge, symbols = (
            Judge(None, *((MUST | MAY, CANNOT) if symbols[0].low == "can" else (MUST, ANY - MUST))),
            symbols[1:],
        )
    if words[0].low in _ASKING and "not" in lows:
        raise UnreadError
    return Stem(reader).claim(symbols), Asked(judge=judge, supposed=supposed)


@dataclass
class Stem:
    """Tries the shapes of a stem against its symbols."""

    reader: Reader

    def statement(self, symbols: Sequence[Symbol]) -> Formula | None:
        return self.reader.formula(ended(symbols, self.reader.scenario))

    def claim(self, symbols: Sequence[Symbol]) -> Formula:
        if (formula := self.statement(symbols)) is None:
            raise UnreadError
        return formula

    def is_whole(self, rest: Symbols) -> bool:
        """Tell "If A, B and C ..., which" from a cut inside its list: the rest has no later comma before its modal."""
        lows = lows_of(rest)
        last = max((i for i, low in enumerate(lows) if low in ("wh", "must", "can")), default=0)
        return "then" not in lows and "," not in lows[: lows.index("wh") if "wh" in lows else last]

    def asked(self, symbols: Symbols) -> Asked | None:
        is_except = bool(symbols) and symbols[-1].low == "except"
        symbols = symbols[: len(symbols) - is_except]
        symbols = symbols[: len(symbols) - (bool(symbols) and symbols[-1].low == ",")]
        text = "".join(f"{symbol.low.lstrip('#')} " for symbol in symbols)
        for pattern, build in _SHAPES:
            if found := re.fullmatch(pattern, text):
                parts = [symbols[text.count(" ", 0, a) : text.count(" ", 0, b)] for a, b in found.regs[1:]]
                try:
                    asked = build(self, *parts)
                except UnreadError:
                    continue
                if not is_except:
                    return asked
                return replace(asked, wanted=ANY - asked.wanted) if asked.kind == "claims" else None
        return None

    def _filled(self, before: Symbols, filling: Sequence[Symbol], after: Symbols) -> Formula:
        """Put words in the hole. Where the hole was moved to the front, as in "Who does Ann sit by?", they go last."""
        words = [replace(it, gap=it.gap - {"finite"}) for it in filling if it.low != "."]
        orders = [[*before, *words, *after], *([[*after, *words]] if not before and after else [])]
        if (formula := next(filter(None, map(self.statement, orders)), None)) is None:
            raise UnreadError
        return formula

    def _each(self, members: Items, body: Symbols) -> dict[Item, Formula]:
        """Say the body of each member of a group. One that is said of itself is left out."""
        body = body[bool(body) and body[0].low == "#set" and body[0].value == members and len(body) > 1 :]
        named = {symbol.value for symbol in body if symbol.low == "#item"}
        scenario = self.reader.scenario
        filling = {it: [Symbol("#item", it, scenario=scenario)] for it in members if it not in named}
        return {it: self._filled((), words, body) for it, words in filling.items()}

    def _members(self, noun: Symbols) -> Items:
        return noun[-1].value if noun else self.reader.scenario.things.items

    def statements(self, modal: Symbols, truth: Symbols) -> Asked:
        wanted = _wanted(modal)
        wanted = _OF_FALSE[wanted] if truth[0].low == "false" else wanted
        if lows_of(modal) == ["not"]:
            wanted = CANNOT if truth[0].low == "true" else MUST
        return Asked(read=self._statement_or_row, wanted=wanted)

    def _statement_or_row(self, option: Symbols) -> Formula:
        if any(symbol.low == "—" for symbol in option):  # "Rao - Maths - bus"
            first, *others = items_of(option, self.reader.scenario)
            return every(linked(first, other) for other in others)
        return self.claim(option)

    def substitute(self, condition: Symbols) -> Asked:
        rule = self.claim(condition)
        return Asked(read=lambda option: same_truth(self.claim(option), rule), dropped=rule)

    def determined(self) -> Asked:
        return Asked(kind="determined", read=self.claim)

    def solutions(self) -> Asked:
        return Asked(kind="solutions", read=number_in)

    def arrangement(self, hole: Symbols, rest: Symbols) -> Asked:
        """Read "could be the order of the talks, from first to last", whose options each give a whole arrangement."""
        scenario, lows = self.reader.scenario, lows_of(rest)
        modal = [
            it for i, it in enumerate(rest) if it.low in ("can", "must") and it.low not in lows[:i] or it.low == "not"
        ]
        is_partial, is_of_a_kind = (
            "partial" in lows,
            any(it.low == "#set" and it.value != it.value[0].group.items for it in rest),
        )
        if "not" in lows and lows[lows.index("not") - 1] != "can":
            raise UnreadError

        def read(option: Symbols) -> Formula:
            if is_of_a_kind:
                raise UnreadError
            if any(symbol.low == ":" for symbol in option) and "#item" not in lows:
                return table(option, scenario, is_partial=is_partial)
            items = items_of(option, scenario)
            if scenario.order and not is_partial and len(items) > 1:
                return self._in_order(items, rest)
            if scenario.attributes[0].names[1:] or "#item" in lows or "other" in lows:
                raise UnreadError
            is_whole = not is_partial and "pair" not in lows and {"complete", "fitting", "arrangement"} & set(lows)
            return self._exactly(items, {it: chosen(it) for it in (scenario.things.items if is_whole else items)})

        def read_either_way(option: Symbols) -> Formula:
            try:
                return read(option)
            except UnreadError:
                if {"fitting", "arrangement"} & set(lows) and any(
                    it.low == "#item" and "finite" in after.gap for it, after in pairwise(option)
                ):
                    return self.claim(option)
                return self.with_a_hole((), hole, tuple(it for it in rest if it.low not in ("pair", "partial"))).read(
                    option
                )

        return Asked(read=read_either_way, wanted=_wanted(modal))

    def _in_order(self, items: Items, stem: Symbols) -> Formula:
        """Put a list in the places that the stem names: one for each item, or the two ends of the list."""
        scenario, lows = self.reader.scenario, lows_of(stem)
        places, numbers = scenario.places, [it for it in stem if it.low == "#number"]
        marks = [it for it in stem if it.low in ("#end", "#ordinal", "#item")]
        marks = marks or numbers[
            -max(len(items), 2) if "respectively" in lows and len(items) < len(places) else -2 :
        ] * (len(numbers) > 1 and numbers[-1].value != numbers[-2].value)
        named = tuple(item for mark in marks for item in items_of([mark], scenario))
        if len(named) == len(items) < len(places) and {"respectively", "arrangement"} & set(lows):
            return in_order(items, named)
        if named not in ((), (places[0], places[-1]), (places[-1], places[0])) or (
            scenario.layout == "circle" and not named
        ):
            raise UnreadError
        self.reader.axes |= set() if named else {"count"}
        items = items[:: -1 if named and named[0].number else 1]
        if "other" in lows and "arrangement" in lows:  # The order among themselves.
            return every(ahead(*pair) for pair in pairwise(items))
        return in_order(items, places)

    def _exactly(self, items: Items, formulas: dict[Item, Formula]) -> Formula:
        if not set(items) <= formulas.keys():
            raise UnreadError
        return every(formula if item in items else negated(formula) for item, formula in formulas.items())

    def full_list(self, modal: Symbols, noun: Symbols, body: Symbols) -> Asked:
        """Read "could be a complete list of the doctors at Souderton"."""
        formulas = self._each(self._members(noun), body)
        return Asked(read=lambda it: self._exactly(items_of(it, self.reader.scenario), formulas), wanted=_wanted(modal))

    def consisting(self, body: Symbols, modal: Symbols) -> Asked:
        return self.full_list(modal, (), body)

    def _candidates(self, noun: Symbols, before: Symbols, modal: Symbols, after: Symbols) -> Asked:
        members = self._members(noun)
        candidates = self._each(members, _joined(before, modal, after))
        return Asked(kind="values", read=number_in, wanted=_wanted(modal), candidates=candidates)

    def possibilities(self, *parts: Symbols) -> Asked:
        """Read "is a complete list of the days on which A could sing"."""
        return replace(self._candidates(*parts), read=lambda it: frozenset(items_of(it, self.reader.scenario)))

    def how_many_may(self, *parts: Symbols) -> Asked:
        return replace(self._candidates(*parts), answer=len)

    def extreme(self, end: Symbols, noun: Symbols, *parts: Symbols) -> Asked:
        """Read "the earliest day on which A could sing"."""
        places = self.reader.scenario.places
        if noun and noun[0].value != places:
            raise UnreadError
        asked = self._candidates((Symbol("#set", places),), *parts)
        return replace(
            asked,
            read=lambda it: items_of(it, self.reader.scenario),
            answer=lambda found: tuple(found[:: end[0].value][:1]),
        )

    def most(self, word: Symbols, noun: Symbols, before: Symbols, modal: Symbols, after: Symbols) -> Asked:
        formulas = self._each(self._members(noun), _joined(before, modal, after)).values()
        counts = {count: counted(formulas, (count, count)) for count in range(len(formulas) + 1)}
        pick = max if word[0].low in ("maximum", "atmost") else min
        return Asked(
            kind="values",
            read=number_in,
            wanted=MUST | MAY,
            candidates=counts,
            answer=lambda found: pick(found, default=None),
        )

    def how_many(self, noun: Symbols, body: Symbols) -> Asked:
        formulas = self._each(self._members(noun), body).values()
        return Asked(read=lambda option: counted(formulas, bounds_in(option)))

    def respectively(self, places: Symbols, modal: Symbols) -> Asked:
        """Read "The songs that are second and third, respectively, could be"."""
        stem = (*(it for it in places if it.low != "#set"), Symbol("respectively"))
        return Asked(read=lambda it: self._in_order(items_of(it, self.reader.scenario), stem), wanted=_wanted(modal))

    def with_a_hole(self, before: Symbols, hole: Symbols, after: Symbols) -> Asked:
        """Read a stem that each option completes, or whose "which" it replaces."""
        if after[:1] and after[0].low == "#set" and len(hole) == 1 and {"can", "must"} & {it.low for it in after[1:2]}:
            after = after[1:]
        if (
            self.reader.scenario.is_optional and before[:1] and before[0].low in ("arrangement", "other")
        ):  # "The other members are"
            before = before[1 + (before[0].low == "other" and [it.low for it in before[1:2]] == ["#set"]) :]
        lows = lows_of((*before, *after))
        modals = [i for i, low in enumerate(lows) if low in ("can", "must")]
        modals += [i + 1 for i in modals if lows[i + 1 : i + 2] == ["not"]]
        wanted = _wanted([Symbol(lows[i]) for i in modals])
        if (
            not _WORDS.isdisjoint(lows)
            or ("any" in lows and wanted != CANNOT)
            or not (hole or modals or before or self.reader.scenario.is_optional)
        ):
            raise UnreadError
        marked = without((*before, Symbol("hole"), *after, Symbol(".")), [i + (i >= len(before)) for i in modals])
        cut, scenario = lows_of(marked).index("hole"), self.reader.scenario
        before, after = marked[:cut], marked[cut + 1 : -1]
        is_plural = bool(hole) and "are" in marked[cut + 1].gap | marked[cut].gap
        wants_all = bool(hole) and not modals and not before and (is_plural or (scenario.is_optional and not after))

        def read(option: Symbols) -> Formula:
            if before and after and option[-2].low == "#end":  # "Second to the left" of the other.
                option = (*option[:-2], replace(option[-2], low="#way"), option[-1])
            option = (replace(option[0], gap=option[0].gap | marked[cut].gap), *option[1:])
            if any(symbol.low == "only" for symbol in option[-2:]) or (
                wants_all and all(it.low in ("#item", ",", "and", ".") and "finite" not in it.gap for it in option)
            ):
                return self._exactly(
                    items := items_of(option, scenario),
                    self._each(items[0].group.items if items else scenario.things.items, (*before, *after)),
                )
            try:
                if (
                    hole
                    and not modals
                    and not before
                    and any("finite" in it.gap for it in option[1:])
                    and set(lows) <= {"#item", "and", ",", "#set"}
                ):
                    return self.claim(option)  # "What are A and B?"
                return self._filled(before, with_and(option), after)
            except UnreadError:  # "Juice and a bagel" are of two attributes.
                items = items_of(option, scenario)
                if len({item.group for item in items}) < max(len(items), 2):
                    raise
                return every(self._filled(before, [Symbol("#item", item, scenario=scenario)], after) for item in items)

        return Asked(read=read, wanted=wanted)


def _joined(before: Symbols, modal: Symbols, after: Symbols) -> Symbols:
    return without((*before, *modal, *after, Symbol(".")), range(len(before), len(before) + len(modal)))[:-1]


def _wanted(modal: Sequence[Symbol]) -> Wanted:
    if (words := " ".join(symbol.low for symbol in modal)) not in {*_MODALS, "not"}:
        raise UnreadError
    return _MODALS.get(words, MUST)


_MODAL, _ANY, _NOUN = "((?:can|must) (?:not )?)", r"((?:\S+ )*?)", "(?:number )?((?:set )*)"
# The symbols that only name a puzzle's parts, in a stem whose options are whole arrangements.
_NAMING = "(?:(?:set|number|ordinal|end|item|,|and|each|arrangement|respectively|complete|partial|fitting|can|they|it"
_NAMING += "|other|pair) )"
_SHAPES: list[tuple[str, Callable[..., Asked]]] = [
    ("wh (?:set )?((?:can |must )?(?:not )?)(true |false )", Stem.statements),
    (f"wh , substituted {_ANY}(?:, )?effect ", Stem.substitute),
    (f"{_NAMING}*(?:determined |exactly number arrangement ){_NAMING}*if wh true ", Stem.determined),
    (f"howmany arrangement {_NAMING}*", Stem.solutions),
    (f"wh complete (?:set )*?(set )?(?:arrangement )?(?:, )?{_ANY}{_MODAL}{_ANY}", Stem.possibilities),
    (
        f"wh {_MODAL}(?:fitting )?complete (?:each )?(set )"
        "((?:(?!arrangement|ordinal|end|,)\\S+ )*?(?:item |not |number )(?:set )?)",
        Stem.full_list,
    ),
    (f"{_ANY}{_MODAL}consist ", Stem.consisting),
    (f"(?:wh )?(maximum |minimum ){_NOUN}{_ANY}(can |$){_ANY}", Stem.most),
    (f"(?:can )?(atmost |atleast )howmany {_NOUN}()(){_ANY}", Stem.most),
    (f"(?:wh )?(end )(set )?(?:arrangement )?{_ANY}(can ){_ANY}", Stem.extreme),
    (f"(wh )((?={_NAMING}*can ){_NAMING}*(?:not )?{_NAMING}*)", Stem.arrangement),
    (f"{_ANY}, respectively , {_MODAL}", Stem.respectively),
    (f"howmany {_NOUN}{_ANY}{_MODAL}{_ANY}", Stem.how_many_may),
    (f"howmany {_NOUN}{_ANY}", Stem.how_many),
    (f"{_ANY}(wh (?:pair |number )?(?:set )?(?:pair (?:set )?|set )?){_ANY}", Stem.with_a_hole),
    (rf"((?:\S+ )+)(){_ANY}", Stem.with_a_hole),
]
