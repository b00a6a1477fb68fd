"""Reads one sentence of a set-up as a run of cues and counts, with words of mere story between them."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ..grammar.engine import Chart
from ..lexicon import phrases
from ..lexicon import puzzles as known
from ..lexicon.closed import FUNCTION_WORDS, listed
from ..lexicon.guarded import FAR_REACHING
from ..meaning.scope import UnreadError
from ..text.tagging import Word
from .phrases import RULES, rule
from .scenario import MANY, Bounds, Items
from .symbols import Listed, Reduction, Symbols

_LOGIC = listed("not no some if unless either neither nor but or iff onlyif same")
_COUNTING = listed("exactly atleast atmost morethan fewerthan each every all per either once twice")
_VOCABULARY = _COUNTING | listed("different atonce no nor same share")
Limit = tuple[Items | None, Items, Bounds]  # Each of some items goes with so many of others. None counts the chosen.


class Cue(NamedTuple):
    """One thing that a set-up says. Where it has a noun, its value is that group's items."""

    kind: str
    value: Any = None
    bounds: Bounds = (1, 1)


def _count(bounds: Bounds, members: Items | None) -> Cue:
    return Cue("all" if members and bounds == (len(members), len(members)) else "count", members, bounds)


rule("members", "[exactly] [<number> [different]] <set>", lambda count, it: it if count in (None, len(it)) else None)
rule("members", "[exactly] <everything>", lambda nominal: nominal.items, cost=0.5)
rule("cue", "<set>", lambda members: Cue("mention", members))
rule("cue", "<bounds> [different] [~unbroken <members>]", _count)
rule("cue", "<bounds> [~members] <item>", lambda bounds, item: Cue("share", item, bounds))
rule("cue", "no [<set>] morethan <number> <members>", lambda it, most, of: Cue("limit", (it, of), (0, most)))
rule("cue", "(each|every|per) [~just_one] <members>", lambda members: Cue("each", members), cost=-0.1)
rule("cue", "(each|every|all|per)", Cue("each"))
rule("cue", "either <set>", lambda members: Cue("count", members))
rule("cue", "<end>", lambda direction: Cue("end", direction))
rule("cue", "once", Cue("once"))
rule("cue", "atleast once", Cue("once", None, (1, MANY)))
rule("cue", "(atmost once|(no|nor) [every|any] [~set] twice)", Cue("once", None, (0, 1)))
rule("cue", "no [~two] [~members] atonce", Cue("turns"))
rule("cue", "different [~just_one] [<members>]", lambda members: Cue("different", members))
rule("cue", "no ~two [~members] (same|share) [<set>]", lambda members: Cue("different", members))
rule("cue", "no ~members (same|share) <set> [~set]", lambda members: Cue("different", members))
rule("just_one", "<number>", lambda number: number == 1 or None)


def read_cues(reduction: Reduction, rosters: Listed, *, is_late: bool) -> list[Cue] | None:
    """Give a sentence's cues, and add its story to the scenario's. Give None if a word of logic would go unused."""
    story = set[str]()

    def is_idle(piece: str, word: Word | None) -> bool:
        forms = word.forms if word else {piece}
        story.update(forms - FUNCTION_WORDS)
        is_plain = piece in known.IDLE | FUNCTION_WORDS | known.MEASURES.keys() or not piece[0].isalnum()
        is_story = (word is not None and word.is_opaque) or not known.IDLE_IN_A_SETUP.isdisjoint(forms)
        return piece not in _LOGIC and known.UNSETTLING.isdisjoint(forms) and (is_plain or is_story)

    reduction.respell(phrases.COMMON, phrases.SETUPS)
    reduction.find_directions()
    marks = {piece for piece in reduction.text.split() if piece.startswith("cue_")}
    try:
        cues = list(_scanned(reduction.symbols(_VOCABULARY | marks, is_idle)))
        counts_the_chosen = any(each is None for each, *_ in limits_of(cues, reduction.scenario.things.items))
    except UnreadError:
        return [] if not rosters and _only_introduces(reduction) else None
    has_a_part = re.search(r"#number:\d+ (?:\w+ )?of (?:(?!them)\w+ ){0,3}#", reduction.text)
    if counts_the_chosen and not (known.CHOOSING & story or len(rosters) > 1 or has_a_part):
        return None
    is_a_rule = any(it.kind == "share" or (it.kind == "mention" and it.value != it.value[0].group.items) for it in cues)
    is_story = all(cue.kind in ("mention", "end", "each") for cue in cues) and known.INTRODUCING.isdisjoint(story)
    if not rosters and (is_a_rule or (is_late and is_story and reduction.text)):  # Mere story cannot follow a rule.
        return None
    reduction.scenario.story |= story | {mark[4:] for mark in marks} | ({"left"} & reduction.words.keys())
    # In "picks four of three boys (...) and three girls (...)", the count is of them all.
    kinds = [items for _, items in rosters.values()]
    cues = [
        Cue("count", it.value[0].group.items, it.bounds) if it.kind == "count" and it.value in kinds else it
        for it in cues
    ]
    measures = [Cue("measure", known.MEASURES[word]) for word in story if word in known.MEASURES]
    turns = [Cue("time"), Cue("unshared")] * (Cue("turns") in cues)
    return cues + turns + measures * any(cue.kind == "different" for cue in cues)


def _scanned(symbols: Symbols) -> Iterator[Cue]:
    """Take the longest cue at each point. A noun and the roster after it are one symbol."""
    kept = [it for i, it in enumerate(symbols) if not (i and it.low == "#set" and it.value == symbols[i - 1].value)]
    chart, start = Chart(RULES, kept), 0
    while kept[start].low != ".":
        if kept[start].low.startswith("cue_"):
            cue, start = Cue(kept[start].low[4:]), start + 1
        elif matches := chart.matches("cue", start):
            start, (cue,), _ = max(matches, key=lambda match: (match.end, -match.cost))
        else:
            raise UnreadError(kept[start].low)
        yield cue


def _only_introduces(reduction: Reduction) -> bool:
    """Say whether a sentence says no more than that the rules follow, whatever its story."""
    forms = set().union(*(word.forms for word in reduction.words.values()))
    telling = (FAR_REACHING | {"each"}) - known.INTRODUCING - listed("so order true according sequence")
    return (
        "following" in forms and forms.isdisjoint(telling) and not re.search("#(item|number|ordinal)", reduction.text)
    )


def limits_of(cues: Sequence[Cue], things: Items) -> Iterator[Limit]:
    """Bind each count to the nearest "each" of another group. One without any says how many are chosen."""
    eaches, last = [], things
    for i, cue in enumerate(cues):  # An "each" without a noun is of the last group that was named.
        last = cue.value or last if cue.kind in ("all", "mention", "each") else last
        eaches += [(i, last)] * (cue.kind == "each")
    for i, (kind, value, bounds) in enumerate(cues):
        if kind == "share":
            yield (value,), things, bounds
        elif kind == "limit":
            if (value[0] or things)[0].group is value[1][0].group:
                raise UnreadError
            yield value[0] or things, value[1], bounds
        elif kind == "count":
            members = value or things
            others = [(j, it) for j, it in eaches if it[0].group is not members[0].group]
            if others or members[0].group is not things[0].group:
                yield min(others, key=lambda other: abs(i - other[0]))[1] if others else things, members, bounds
            elif members != things or bounds != (1, 1) or not eaches:  # "One talk for each speaker" says nothing.
                yield None, members, bounds
