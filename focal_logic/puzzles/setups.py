"""Reads a set-up: a run of cues and counts, with words of mere story between them, and what those say of the world."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..formulas import Premise
from ..grammar.engine import Chart
from ..lexicon.closed import FUNCTION_WORDS, WEEKDAYS, listed
from ..lexicon.guarded import FAR_REACHING
from ..lexicon.puzzles import (
    CHOOSING,
    CONTAINERS,
    IDLE,
    IDLE_IN_A_SETUP,
    INTRODUCING,
    LAYOUTS,
    MEASURES,
    PLACES,
    UNSETTLING,
)
from ..matching.orders import NO_OTHERS
from ..meaning.scope import UnreadError
from ..result import Span
from ..text.tagging import Word, Words
from .declarations import name_group
from .phrases import RULES, rule
from .scenario import MANY, Bounds, Group, Items, Scenario, chosen, counted, every, linked
from .symbols import COMMON, Reduction, spellings

ONE_EACH = "Each of the things is taken to have exactly one {}."
NO_TIES = "No two are taken to share a {}."
_LOGIC = listed("not no some if unless either neither nor but or iff onlyif same")
_VERBS_TOO = listed("stop turn step round level track story shelf")
_SIDES = "(?:north|south|east|west|forwards?|the same (?:way|direction))"
_CUES = spellings(
    {
        r"(?:in a manner |in an order )?(?:according to|in accord(?:ance)? with|consistent with|subject to)": "",
        r"(?:the|these) (?:following )?(?:\w+ )?(?:conditions?|rules|restrictions|constraints) (?:must )?apply": "",
        r"(?:from |with )?(?:the )?(?:#ordinal:1|(?<=from )#number:1) ((?:\S+ ){0,9}?)(?:to|through|and) (?:the )?(?:#ordinal|last|(?<=to )#number)": r"cue_ordered \1",
        r"[(] #ordinal [)]": "cue_ordered",
        "(?:the )?(?:next|#ordinal:1)(?= #number)|from #number:1 end (?:of the [a-z]+ )?to the other": "",
        "with successively numbered .* beside (?:#set )?(?:number )?#number": "",
        "help eachother|(?:on|in) the same (?:day|side of the street)$": "",
        "(?:no|not) (?:(?!same|than|more|less)[a-z]+ |#set )*(?:any|some) other(?: #set| [a-z]+){0,4}$": "cue_whole",
        "(?:on |in )?the same date": "atonce",
        "so far|in order to|in all|as shown below|(?<=#number:2 )of (?:which|whom|them)|as follows$": "",
        "(?:exactly |only )?#number:1 (?:#set |[a-z]+ ){0,3}?(?:at a time|(?:after|by) (?:the other|other|#number:1))": "cue_time cue_unshared",
        "after eachother|in (?:turn|sequence|succession)|sequentially|successively|a sequence": "cue_time cue_unshared",
        "(?<!numbered )consecutively(?! numbered)|running order|(?:the|an) order(?: of| in which)?": "cue_time cue_unshared",
        "(?:in )?(?:chronological |numerical )?order|ordered|ordering|chronologically|arrived?": "cue_time",
        "no #number:2 (?:beside|consecutive|successive)": "not",
        "(?:and )?no (?:#set )?(?:is|are) repeated": "atmost once",
        "(?:, )?(?:so that|with|and) #set #number (?:is )?beside #set #number": "",
        "in (?:a )?clockwise (?:order|direction)|clockwise": "cue_clockwise",
        "beside(?= plural #set)|consecutive(?:ly)?|sequential(?:ly)?|successive": "",
        "(?:a)?round (?:a|the|her|his|their) (?:(?:circular|round|square) )?(?:[a-z]+ )?table|(?:circular|round|square) (?:[a-z]+ )?table|in a (?:circle|ring)|around a (?:campfire|fire)": "cue_circle cue_unshared",
        "(?:(?:all|every|each) )?(?:facing|faces?|looking) (?:inwards?|it|eachother|(?:towards? )?(?:the|their) (?:middle|table|fire|campfire))": "cue_inward",
        f"(?:(?:all|every|each) )?(?:facing|faces?) {_SIDES}": "",
        "(?:single |straight |horizontal )?row|beside(?! #)|on a (?:bench|shelf)": "cue_row cue_unshared",
        "in (?:a )?(?:single|straight) (?:line|file)|in a line": "cue_line cue_unshared",
        "in line|queu(?:e|es|ing|eing|ed)": "cue_queue cue_unshared",
        "pile[ds]?|stack(?:ed)?": "cue_stack cue_unshared",
        "race[ds]?|tournament|contest|competition|competed": "cue_race",
        "rank(?:s|ed|ing|ings)?": "cue_ranking",
        "(?:with )?no ties|no #number (?:of them )?tied": "cue_unshared",
        "(?:at the )?same time(?: as any other(?: #set)?)?|simultaneously|concurrently": "atonce",
        "(?:to|for|by) (?:themselves|itself|himself|herself)|(?:of )?(?:their|its|his|her) own": "different",
        "(?:exactly |only )?once(?: each)?|#number(?:st)? time": "once",
        "morethan #number:1 time|more than once": "twice",
        "differ(?:s|ent)? in|(?:a )?(?:distinct|separate)(?= #set)": "different",
        "is the same|weigh the same": "same weight",
        "(?:are|is) the only|(?:and )?no other(?= plural|$| —)|and only (?:those|these)": "cue_whole",
        "(?:start|beginn)ing(?: on)? (monday|tuesday|wednesday|thursday|friday)": r"cue_\1",
        "(either #set) (?:, )+but not both": r"\1",
        "(?:before|after)(?= [a-z]+ing| [a-z]+ [a-z]+$)": "",
        "^some of(?= .* (?:following|follows))|(?<=following )(?:is |to be )true": "",
        "(?:the )?other #number (?:plural )?#set (?:are|is) (?:empty|vacant|unoccupied)|otherwise empty": "",
        "#number:1 (?:to|on each|per) (?:a )?side|(?:is|are) shar(?:ed|ing)(?= a )|at regular intervals": "",
        "no (#set) (?:is|can be) shared": r"different \1",
        "lined up": "cue_line cue_unshared",
        "no #number:2 (?:#set |[a-z]+ )*(?:share|same)(?: #set| [a-z]+)* or(?: #set| [a-z]+)*$": "cue_different",
        "(?:on|in|at|for) any(?: #number:1| given)?(?= #set)": "each",
        "follows? #number (?:rules|conditions)": "",
        "(?:are|were) (?:among|amongst|(?:exactly )?#number of the)": "some",
        "as any other(?: #set)?": "",
        "(?:the )?(?:lowermost|most low|bottom|ground) #set is (?:numbered|#set) #number:1(?: .* (?:topmost|top|most high)(?: #set)? (?:is )?(?:numbered|#set) #number)?": "",
        "(?:divided|split|shared) between|some of(?= (?:the |these )?(?:following )?#number)": "of",
        "(?:on|along) #number:1 side of": "",
        "a single(?= #set)": "#number:1",
        "a group of|a (?:set|total) of|out of": "",
    }
)


class Cue(NamedTuple):
    """`count` and `each` have a group's items as their value, where the set-up gives a noun."""

    kind: str
    value: Any = None
    bounds: Bounds = (1, 1)


def _whole(count: int | None, members: Items) -> Items | None:
    return members if count in (None, len(members)) else None


def _count(bounds: Bounds, members: Items | None) -> Cue:
    is_all = members is not None and bounds == (len(members), len(members))
    return Cue("all", members) if is_all else Cue("count", members, bounds)


rule("members", "[exactly] [<number> [different]] <set>", _whole)
rule("members", "<scenario> [exactly] <number>", lambda it, count: _whole(count, it.things.items), cost=0.5)
rule("cue", "<set>", lambda members: Cue("mention", members))
rule("cue", "<bounds> [different] [~no_verb <members>]", _count)
rule("cue", "<bounds> [<members>] <item>", lambda bounds, members, item: Cue("share", item, bounds))
rule("cue", "no [<set>] morethan <number> <members>", lambda it, most, of: Cue("limit", (it, of), (0, most)))
rule("cue", "(each|every|per) [<one_word>] <members>", lambda _, members: Cue("each", members), cost=-0.1)
rule("cue", "(each|every|all|per)", Cue("each"))
rule("cue", "different [<one_word>] [<members>]", lambda _, members: Cue("different", members))
rule("cue", "either <set>", lambda members: Cue("count", members))
rule("cue", "<end>", lambda direction: Cue("end", direction))
rule("cue", "once", Cue("once"))
rule("cue", "atmost once", Cue("once", None, (0, 1)))
rule("cue", "atleast once", Cue("once", None, (1, MANY)))
rule("cue", "(no|nor) [every|any] [<set>] twice", lambda _: Cue("once", None, (0, 1)))
rule("cue", "no [<two>] [<members>] atonce", lambda *_: Cue("cue_turns"))
rule("cue", "no <two> [<members>] (same|share) [<set>]", lambda _, __, members: Cue("different", members))
rule("cue", "no <members> (same|share) <set> [~set]", lambda _, members: Cue("different", members))
rule("one_word", "<number>", lambda number: number == 1 or None)
_VOCABULARY = listed(
    "exactly atleast atmost morethan fewerthan each every all per different either once twice atonce no nor same share"
)


@dataclass
class SetUp:
    """The cues of each sentence of a set-up, and the axes on which the other sentences compare things."""

    scenario: Scenario
    sentences: list[tuple[Span, list[Cue]]] = field(default_factory=list)
    compared: set[str] = field(default_factory=set)
    size: int = 0  # How many of the things get a place.

    def read(self, words: Words, span: Span, rosters: Mapping[int, tuple[int, Items]], *, is_late: bool) -> bool:
        """Take in a sentence, unless a word of logic in it would go unused. Mere story cannot follow a rule."""
        story: set[str] = set()

        def is_idle(piece: str, word: Word | None) -> bool:
            story.update(() if piece in FUNCTION_WORDS else word.forms if word else [piece])
            is_plain = (
                piece in IDLE | IDLE_IN_A_SETUP or piece in FUNCTION_WORDS or not piece[0].isalnum() or piece == "must"
            )
            is_story = word is not None and (word.is_opaque or not IDLE_IN_A_SETUP.isdisjoint(word.forms))
            return piece not in _LOGIC and UNSETTLING.isdisjoint([piece, word and word.stem]) and (is_plain or is_story)

        reduction = Reduction(words, self.scenario, rosters)
        reduction.respell([*COMMON, *_CUES, *_BOUNDS])
        reduction.find_directions()
        cues = {piece for piece in reduction.text.split() if piece.startswith("cue_")}
        try:
            symbols = reduction.symbols(_VOCABULARY | cues | {"and_", "or_"}, is_idle)
            found = list(_cues(_merged(symbols)))
            limits = list(self._limits(found))
        except UnreadError:
            self.compared |= reduction.axes
            return not rosters and _only_introduces(words, reduction.text)
        is_of_a_kind = not rosters and any(
            isinstance(cue.value, tuple) and cue.kind == "mention" and cue.value != cue.value[0].group.items
            for cue in found
        )
        is_story = all(cue.kind in ("mention", "end", "each") for cue in found) and INTRODUCING.isdisjoint(
            reduction.words.keys() | story
        )
        if is_of_a_kind or (is_late and not rosters and is_story):
            return False
        # In "picks four of three boys (...) and three girls (...)", the count is of them all.
        kinds = [items for _, items in rosters.values()]
        found = [
            cue._replace(value=cue.value[0].group.items) if cue.kind == "count" and cue.value in kinds else cue
            for cue in found
        ]
        is_choosing = (
            CHOOSING & story
            or len(rosters) > 1
            or re.search(r"#number:\d+ (?:\w+ )?of (?:(?!them)\w+ ){0,3}#", reduction.text)
        )
        if (not rosters and any(cue.kind == "share" for cue in found)) or (
            not is_choosing and any(each is None for each, *_ in limits)
        ):
            return False
        found += [Cue("cue_time"), Cue("cue_unshared")] * (Cue("cue_turns") in found)
        measures = [Cue("measure", MEASURES[word]) for word in story if word in MEASURES]
        self.sentences.append((span, found + measures * any(cue.kind == "different" for cue in found)))
        self.scenario.story |= story | {cue.removeprefix("cue_") for cue in cues} | ({"left"} & reduction.words.keys())
        return True

    def cues(self, *kinds: str) -> list[Cue]:
        return [cue for _, cues in self.sentences for cue in cues if cue.kind in kinds]

    def premises(self) -> tuple[list[Premise], list[Premise], list[str]]:
        """Complete the scenario. Give what the set-up says, what may be assumed, and what has to be."""
        scenario, things = self.scenario, self.scenario.things
        if not self.sentences:
            raise UnreadError
        limits = [(span, *limit) for span, cues in self.sentences for limit in self._limits(cues)]
        picks = [(span, members, bounds) for span, each, members, bounds in limits if each is None]
        totals = {bounds for _, members, bounds in picks if members == things.items}
        if len(totals) > 1:
            raise UnreadError
        self.size = size = next((least for least, most in totals if least == most), len(things.names))
        is_implicit = self._find_order(size)
        if not scenario.attributes:
            if not picks and CHOOSING.isdisjoint(scenario.story) and (self.compared or not self.cues("all")):
                raise UnreadError
            scenario.attributes.append(Group(["chosen"], is_shared=True))
            scenario.adopt(*scenario.attributes)
        scenario.is_optional = bool(picks) or len(scenario.attributes[0].names) == 1
        limits = [limit for limit in limits if limit[1] is not None] + list(self._implied(is_implicit=is_implicit))
        told = [Premise(counted(map(chosen, members), bounds), (span,)) for span, members, bounds in picks]
        for span, each, members, bounds in limits:
            if each == things.items:
                members[0].group.is_shared |= bounds[1] > 1
                bounds = (0, bounds[1]) if scenario.is_optional else bounds
            told.append(Premise(_limit(each, members, bounds), (span,)))
        if len(scenario.attributes) > 1 and (scenario.is_optional or any(it.is_shared for it in scenario.attributes)):
            raise UnreadError
        is_closed = (
            not is_implicit
            or self.cues("all", "cue_whole", "cue_circle", "cue_row", "measure")
            or scenario.layout in ("time", "line", "stack")
        )
        return told, list(self._conventions()), [] if is_closed else [NO_OTHERS]

    def _limits(self, cues: Sequence[Cue]) -> Iterator[tuple[Items | None, Items, Bounds]]:
        """Bind each count to the nearest "each" of another group. One without any says how many are chosen."""
        things = self.scenario.things.items
        mentions = [
            (i, cue.value) for i, cue in enumerate(cues) if cue.kind in ("all", "mention", "each") and cue.value
        ]
        eaches = [
            (i, cue.value or next((it for j, it in reversed(mentions) if j < i), things))
            for i, cue in enumerate(cues)
            if cue.kind == "each"
        ]
        for i, cue in enumerate(cues):
            if cue.kind == "share":
                yield (cue.value,), things, cue.bounds
            elif cue.kind == "limit" and (cue.value[0] or things)[0].group is not cue.value[1][0].group:
                yield cue.value[0] or things, cue.value[1], cue.bounds
            elif cue.kind == "limit":
                raise UnreadError
            if cue.kind != "count":
                continue
            members = cue.value or things
            others = [(abs(i - j), j, it) for j, it in eaches if it[0].group is not members[0].group]
            if others:
                yield min(others, key=lambda other: other[:2])[2], members, cue.bounds
            elif members[0].group is not things[0].group:
                yield things, members, cue.bounds
            elif (
                members != things or cue.bounds != (1, 1) or not eaches
            ):  # But "one talk for each speaker" says nothing.
                yield None, members, cue.bounds

    def _find_order(self, size: int) -> bool:
        """Settle the order and its directions. Say whether its places had to be made, since the text names none."""
        scenario = self.scenario
        ordered = [group for group in scenario.attributes if group.is_ordered]
        ordered = [group for group in ordered if CONTAINERS.isdisjoint(group.nouns)] if ordered[1:] else ordered
        layouts = [name for name in reversed(LAYOUTS) if self.cues(f"cue_{name}")]
        ways = {cue.value: 1 for cue in self.cues("measure")}
        ways |= {"height": 1} if "tall" in ways else {}
        ends = [cue.value for cue in self.cues("end") if cue.value[0] != "count"]
        if CHOOSING & scenario.story and layouts == ["race"] and size < len(scenario.things.names):
            layouts = []  # A team is picked for a competition.
        layouts = ["time"] if layouts == ["race", "time"] and "race" not in scenario.story else layouts
        layouts = layouts or ["time"] * bool(self.cues("cue_ordered"))
        if (
            not (scenario.attributes or layouts or ways)
            and len(self.compared) == 1
            and size == len(scenario.things.names)
        ):
            ways = dict.fromkeys(self.compared - {"across", "depth", "height", "east", "clock", "count", "win"}, 1)
        is_implicit = not ordered and bool(layouts or ways or self.cues(*(f"cue_{day}" for day in WEEKDAYS)))
        if is_implicit and scenario.attributes and layouts in (["race"], ["time"]) and not self.cues("cue_unshared"):
            return False
        if is_implicit:
            days = [day.capitalize() for day in WEEKDAYS]
            first = next((i for i, day in enumerate(WEEKDAYS) if self.cues(f"cue_{day}")), None)
            names = [str(i + 1) for i in range(size)] if first is None else days[first : first + size]
            ordered = [Group(names, ["place"] if first is None else ["day"], is_ordered=True)]
            scenario.attributes += ordered
        if len(ordered) != 1:
            return False
        order = scenario.order = ordered[0]
        layouts = (
            ["floors"]
            if {"floor", "storey", "story", "shelf"} & set(order.nouns) or order.names[0].startswith("bottom")
            else layouts
        )
        scenario.layout = (layouts or ["" if ways else "time"])[0]
        order.nouns += (
            ["place", "position", "slot"]
            if PLACES.intersection(order.nouns) - {"place"}
            else ["place", *sorted(PLACES - _VERBS_TOO)]
        )
        name_group(scenario, order)
        is_counted = not is_implicit or scenario.layout not in ("", "stack", "circle")
        scenario.ways = (
            LAYOUTS.get(scenario.layout, {})
            | ways
            | {"count": 1}
            | ({"time": 1} if is_counted and not is_implicit and scenario.layout != "floors" else {})
        )
        if scenario.layout == "circle" and not is_implicit:  # Its numbers may run either way.
            scenario.ways = {"across": -1, "clock": 1} if self.cues("cue_clockwise") else {}
        for axis, sign in reversed(ends):
            if (
                (axis, -sign) not in ends
                and scenario.ways.get(axis) != sign
                and not (self.cues("cue_ordered") and axis not in scenario.ways)
            ):
                raise UnreadError
            scenario.ways[axis] = sign
        scenario.may_tie = is_implicit and not self.cues("cue_unshared", "different")
        return is_implicit

    def _implied(self, *, is_implicit: bool) -> Iterator[tuple[Span, Items, Items, Bounds]]:
        """Give the limits that cues stand for. In an order that has no places of its own, a thing has just one."""
        scenario, things = self.scenario, self.scenario.things.items
        main = (scenario.order or scenario.attributes[0]).items
        if is_implicit:  # That needs no sentence, but there is one to quote.
            yield self.sentences[0][0], things, main, (1, 1)
        for span, cues in self.sentences:
            for cue in cues:
                if cue.kind == "once" and len(main) > 1:
                    yield span, things, main, cue.bounds
                elif cue.kind == "cue_unshared" and scenario.order:
                    if len(main) < len(things) and not scenario.is_optional:
                        raise UnreadError
                    yield span, main, things, (0, 1)
                elif cue.kind == "cue_different":
                    yield from ((span, group.items, things, (0, 1)) for group in scenario.attributes)
                elif cue.kind == "different":
                    is_own = cue.value and cue.value[0].group is not scenario.things
                    if (
                        cue.value == things
                        and all(it.value in (None, things) for it in cues if it.kind == "each")
                        and any(it.kind == "each" for it in cues)
                    ):
                        continue  # "Each of six vans sells a different one of six foods", which then name the vans.
                    if not is_own and len(scenario.attributes) > 1:
                        raise UnreadError
                    yield span, cue.value if is_own else main, things, (0, 1)
                    yield span, things, cue.value if is_own else main, (1, 1)

    def _conventions(self) -> Iterator[Premise]:
        scenario, things = self.scenario, self.scenario.things.items
        for group in (group for group in scenario.attributes if not group.is_shared):
            noun = next(iter(group.nouns), "value")
            yield Premise(_limit(things, group.items, (int(not scenario.is_optional), 1)), (), (ONE_EACH.format(noun),))
            if len(group.names) >= self.size:
                yield Premise(_limit(group.items, things, (0, 1)), (), (NO_TIES.format(noun),))


def _only_introduces(words: Words, text: str) -> bool:
    """Say whether a sentence says no more than that the rules follow, whatever its story."""
    forms = set().union(*(word.forms for word in words))
    is_plain = (
        forms.isdisjoint(FAR_REACHING - INTRODUCING - listed("so order true according sequence"))
        and "each" not in forms
    )
    return is_plain and "following" in forms and not re.search("#(?:item|number|ordinal)", text)


def _limit(each: Items, members: Items, bounds: Bounds) -> Any:
    return every(counted((linked(one, other) for other in members), bounds) for one in each)


_BOUNDS = spellings(
    {
        "(#number) heads ((?:plural )?#set)": r"\2 each \1",
        "(#number) heads": r"\1",
        "(#number) or more": r"atleast \1",
        "(atleast #number) (?:, )?(?:and|but) (atmost #number)": r"\1 and_ \2",
        "(?:either )?(#number) or (#number)": r"atleast \1 and_ atmost \2",
        "(#number(?: (?:plural )?#set)?) (?:to )?a (#set)": r"\1 per \2",
    }
)


def _merged(symbols: Sequence[Any]) -> list[Any]:
    """Make one symbol of a noun and the roster after it."""
    kept: list[Any] = []
    for symbol in symbols:
        is_again = kept and symbol.low == kept[-1].low == "#set" and symbol.value == kept[-1].value
        kept += (
            [] if is_again else [type(symbol)(symbol.low.removesuffix("_"), symbol.value, symbol.gap, symbol.scenario)]
        )
    return kept


def _cues(symbols: Sequence[Any]) -> Iterator[Cue]:
    """Take the longest cue at each point."""
    chart, start = Chart(RULES, symbols), 0
    while symbols[start].low != ".":
        if symbols[start].low.startswith("cue_"):
            yield Cue(symbols[start].low)
            start += 1
        elif matches := chart.matches("cue", start):
            start, (cue,), _ = max(matches, key=lambda match: (match.end, -match.cost))
            yield cue
        else:
            raise UnreadError(*(symbol.low for symbol in symbols[start:]))
