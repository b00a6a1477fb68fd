"""Comparisons and places. What they mean depends on the verb, which `meaning/places.py` applies."""

from dataclasses import replace
from typing import Any

from ..lexicon.nouns import SLOTS
from .coordination import coordinate
from .engine import rule
from .trees import Compared, Joined, Negated, Placed, Positioned, Way

_LINE = "(row|line|queue|pile|stack|shelf|table|list)"
_SIDES = {"left": 1, "right": -1}

for _pattern, _way in {
    "[further|farther] [to the|on the] left of|than": Way("across"),
    "[further|farther] [to the|on the] right of|than": Way("across", -1),
    "(ahead of|in front of)": Way("depth"),
    "behind": Way("depth", -1),
    "(before|prior to|earlier [in the week] than|sooner than|on an earlier day than)": Way("time"),
    "(after|later [in the week] than|on a later day than)": Way("time", -1),
    "(above|higher than)": Way("height"),
    "(below|under|beneath|underneath|lower than)": Way("height", -1),
    "[to the] north of": Way("north"),
    "[to the] south of": Way("north", -1),
    "[to the] east of": Way("east"),
    "[to the] west of": Way("east", -1),
}.items():
    rule("way", _pattern, _way)

rule("rival", "<objects> [is|was|does|did]")
rule("rival", "<others>")
rule("gap", "immediately|directly|just|right", 1)
rule("gap", "[exactly] <number> place|places|position|positions|seat|seats")
rule("vaguely", "(somewhere|anywhere|sometime|at some (time|point))", True)
rule("relation", "[<vaguely>] <way> <rival>", lambda _, way, other: Compared(way, other))
rule("relation", "<gap> <way> <rival>", lambda gap, way, other: Compared(way, other, gap=gap))
rule(
    "relation",
    "[either] <gap> <way> or [<gap>] <way> <rival>",
    lambda gap, one, again, two, other: Joined(
        "any", (Compared(one, other, gap=gap), Compared(two, other, gap=again or gap))
    ),
)
rule(
    "relation",
    "[<gap>] to|on <owner> 's {left|right}",
    lambda gap, other, side: Compared(Way("own side", _SIDES[side]), other, gap=gap),
)


def _more(quality: str, sign: int = 1, *of: Any) -> Way:
    """The words for a direction keep their own axis, so that "higher" and "above" are one."""
    if quality in ("early", "late", "soon"):
        return Way("time", -sign if quality == "late" else sign)
    if quality in ("high", "low"):
        return Way("height", -sign if quality == "low" else sign)
    return Way("more", sign, (quality, *(word for part in of if part for word in part.words)))


def _signed(word: str) -> int:
    return 1 if word in ("more", "most") else -1


rule("quality", "<adjective>")
rule("quality", "<adverb>", lambda adverb: adverb.removesuffix("ly") if adverb != "early" else adverb)
rule("quality", "much", "")
rule("degree", "<comparative> [at <head>]", lambda quality, at: _more(quality, 1, at))
rule("degree", "{more|less} <quality>", lambda word, quality: _more(quality, _signed(word)))
rule("degree", "{more|less}", lambda word: _more("", _signed(word)))
rule("amount", "{more|less|fewer} <compound>", lambda word, what: _more("", _signed(word), what), cost=0.1)
rule("relation", "(<degree>|<amount>) than <rival>", Compared)
rule(
    "relation", "no <degree> than <rival>", lambda way, other: Compared(replace(way, sign=-way.sign), other, "at least")
)
for _pattern, _relation in (("as|so", "as"), ("at least as", "at least"), ("exactly|just as", "exactly")):
    rule(
        "relation",
        f"{_pattern} <quality> as <rival>",
        lambda quality, other, relation=_relation: Compared(_more(quality), other, relation),
    )
rule("compared", "<degree> than <object>", lambda way, other: Positioned("be", Compared(way, other)))

for _pattern, _way in {
    "left [end]": Way("across"),
    "right [end]": Way("across", -1),
    "front|head": Way("depth"),
    "back|rear": Way("depth", -1),
    "top": Way("height"),
    "bottom": Way("height", -1),
}.items():
    rule("end", f"{_pattern} [of the {_LINE}]", _way)
rule("end", "end of the line|queue", Way("depth", -1))
rule("singular", "<noun>", lambda noun: None if noun[1] else noun[0])
rule("singular", "{one|position}")
rule("nth", "<ordinal>", lambda number: Placed(Way("count"), number))
rule("nth", "last|final", Placed(Way("count", -1), 1))
rule("nth", "<ordinal> [from|to] last", lambda number: Placed(Way("count", -1), number))


def _counted(nth: Placed, noun: str | None, end: Way | None) -> Placed | None:
    if (end and nth.way != Way("count")) or noun == "floor":  # Only a set-up says which floors there are.
        return None
    return Placed(end or nth.way, nth.number, "" if noun in SLOTS or noun in (None, "one") else str(noun))


rule("slot", "<singular>", lambda noun: noun if noun in SLOTS else None)
rule("counted", f"[the] <nth> [<singular>] [from the <end>] [in [the] {_LINE}]", _counted)
rule("counted", "<counted_slot>")
rule("counted_slot", f"[the] <nth> <slot> [from the <end>] [in [the] {_LINE}]", _counted)
rule(
    "counted_slot", "<slot> [number] <number>", lambda slot, number: _counted(Placed(Way("count"), number), slot, None)
)
rule("place", "<counted>")
rule(
    "place",
    "[the] {leftmost|rightmost} [<singular>]",
    lambda side, noun: _counted(Placed(Way("count"), 1), noun, Way("across", _SIDES[side[:-4]])),
)
rule("relation", "<place>")
rule("relation", "in|on|at <counted_slot>")
rule("relation", "at|on the (far|extreme|very) <end>", lambda end: Placed(end, 1))
rule(
    "relation",
    "at|on the {left|right} end [of the (row|line|shelf)]",
    lambda side: Placed(Way("across", _SIDES[side]), 1),
)
rule("relation", "at the <end>", lambda end: None if end.axis == "across" else Placed(end, 1))
rule("relation", "furthest|farthest [to the] {left|right}", lambda side: Placed(Way("across", _SIDES[side]), 1))
rule("relation", "on top", Placed(Way("height"), 1))


def _extreme(number: int | None, way: Way, noun: str | None, among: int | None) -> Placed:
    return Placed(way, number or 1, "" if noun in (None, "one") else str(noun), among)


rule("most", "<superlative>", _more)
rule("most", "{most|least} [<quality>]", lambda word, quality: _more(quality or "", _signed(word)))
rule("place", "[the] [<ordinal>] <most> [<singular>] [of (them [all]|all)] [of the <number>]", _extreme, cost=0.1)

coordinate("relations", "relation")
rule("relations", "<relation> [,] but <relation>", lambda *parts: Joined("both", parts))
rule("relations", "<relation> [,] but not <relation>", lambda one, other: Joined("both", (one, Negated(other))))
rule("position", "<relations>", lambda relation: Positioned("be", relation))
rule(
    "position",
    "the <nth> [<singular>] to <verb_base>",
    lambda nth, noun, verb: Positioned(verb, _counted(nth, noun, None)),
)


def _by_verb(verb: str, gap: int | None, other: Any) -> Positioned | None:
    ways = {"precede": Way("time"), "follow": Way("time", -1)}
    return Positioned(verb, Compared(ways[verb], other, gap=gap)) if verb in ways else None


def _scoring(verb: str, number: int | None, way: Way) -> Positioned | None:
    return Positioned("score", Placed(way, number or 1)) if verb in ("get", "have") else None


def _fixed(wanted: str, verb: str) -> Any:
    return lambda found, relation: Positioned(verb, relation) if found == wanted else None


for _form in ("base", "s", "past", "ing"):
    _verb, _symbol = f"<verb_{_form}>", f"positioned_{_form}"
    rule(_symbol, f"{_verb} <relations>", Positioned, cost=0.1)
    rule(_symbol, f"{_verb} the race <relations>", _fixed("finish", "finish"), cost=0.1)
    rule(_symbol, f"{_verb} in <relations>", _fixed("come", "come"), cost=0.1)
    rule(_symbol, f"{_verb} place <relations>", _fixed("take", "happen"), cost=-0.5)
    rule(_symbol, f"{_verb} the [finish|finishing] line <relations>", _fixed("cross", "finish"))
    rule(_symbol, f"{_verb} the [<ordinal>] <most> score|mark", _scoring, cost=-0.5)
    rule(_symbol, f"[<gap>] {_verb} <objects>", lambda gap, verb, other: _by_verb(verb, gap, other), cost=-0.1)
rule("position", "<positioned_past>", lambda it: None if it.verb in ("precede", "follow") else it)
rule(
    "position",
    "[<gap>] <verb_past> by <objects>",
    lambda gap, verb, other: (
        (it := _by_verb(verb, gap, other))
        and Positioned(verb, replace(it.relation, way=replace(it.relation.way, sign=-it.relation.way.sign)))
    ),
    cost=-0.1,
)
