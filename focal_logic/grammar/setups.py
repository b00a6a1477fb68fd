"""The sentence that sets up a row or a ranking. It is a run of cues, with words of mere story between them."""

from dataclasses import dataclass
from typing import Any, Literal

from ..lexicon.closed import listed
from ..text.tagging import Word
from .engine import rule, word
from .trees import Described, Name, Nominal
from .words import Readings

_STORY = listed("a an the is are was were be will there they their in on at by for with along each all has have , : —")
# These could put the things in more than one line, or bring in things that have no name.
_NOT_STORY = listed(
    "table ring grid square rectangle triangle column stair crowd stranger empty vacant gap round mirror"
)


@dataclass(frozen=True)
class Cue:
    """One thing that a set-up says.

    `layout` is the kind of arrangement. `unshared` says that each place holds one thing, `whole` that the things
    make up the arrangement, and `differ` names a quality in which no two are alike.
    """

    kind: Literal["roster", "count", "floors", "layout", "unshared", "whole", "differ", "days", "story"]
    value: Any = None


@word("story")
def _story(it: Word) -> Readings:
    is_common = it.is_first or it.text.islower()
    if it.low in _STORY or (it.is_opaque and it.is_known and is_common and it.stem not in _NOT_STORY):
        yield (Cue("story", frozenset(it.forms)),), 0.1


def _bare(nominal: Nominal, text: str) -> Described:
    return Described(nominal, "", text)


rule("member", "<name>", cost=-1)
rule("member", "the <name>", lambda name, text: Name(name.key, text), cost=-1.1, quotes=True)
rule("member", "{the} <head>", lambda word, head, text: Described(head, word, text), cost=-1, quotes=True)
rule(
    "member",
    "a|an <head>",
    lambda head, text: Described(head, "the", f"the {text.partition(' ')[2]}"),
    cost=-1,
    quotes=True,
)
rule("bare_member", "<member>")
rule("bare_member", "<head>", _bare, cost=-1, quotes=True)
for _list, _item in (("members", "member"), ("bare_members", "bare_member")):
    rule(_list, f"<{_item}> (,|[,] and) <{_item}>", lambda *members: members)
    rule(_list, f"<{_item}> , <{_list}>", lambda first, rest: (first, *rest))
rule("cue", "<members>", lambda members: (Cue("roster", members),), cost=1.5)
rule("cue", "(:|—|are) <bare_members>", lambda members: (Cue("roster", members),), cost=3)
rule("cue", "only <members>", lambda members: (Cue("roster", members), Cue("whole")), cost=1.5)
rule("count", "[exactly] <number>", lambda count: (Cue("count", count),) if count > 1 else None)
rule("cue", "[a group of] <count> [cousins|siblings|sisters|brothers]")
rule("cue", "in a row of <count>", lambda count: (Cue("layout", "row"), Cue("unshared"), *count))
rule("cue", "<number> floors|storey|story|storeys", lambda count: (Cue("floors", count),), cost=-0.5)
rule("cue", "(starting|beginning) [on] <weekday>", lambda day: (Cue("days", (day, None)),))
rule("cue", "from <weekday> to|through <weekday>", lambda *days: (Cue("days", days),))

_UNSHARED, _WHOLE = Cue("unshared"), Cue("whole")
for _pattern, _cues in {
    "(in a [single|straight] row|side by side)": (Cue("layout", "row"), _UNSHARED, _WHOLE),
    "are the only": (_WHOLE,),
    "on a shelf": (Cue("layout", "row"), _UNSHARED),
    "in a [single|straight] line": (Cue("layout", "line"), _UNSHARED, _WHOLE),
    "in (line|a queue)": (Cue("layout", "queue"), _UNSHARED),
    "in a pile|stack": (Cue("layout", "stack"), _UNSHARED, _WHOLE),
    "(one at a time|one after (another|the other)|in turn|in sequence)": (Cue("layout", "turns"), _UNSHARED, _WHOLE),
    "(a race|raced|race|a tournament|a contest|a competition)": (Cue("layout", "race"),),
    "ranked [in a league table]": (Cue("layout", "race"), _WHOLE),
    "on (different floors|a different floor) [of]": (Cue("layout", "floors"), _UNSHARED),
    "one [business|person|family] (on each|per) floor": (Cue("layout", "floors"), _UNSHARED),
    "one (each|per|a|on each) day": (Cue("layout", "days"), _UNSHARED, _WHOLE),
    "on consecutive days": (Cue("layout", "days"),),
    "[and] [there were|there are] no ties": (_UNSHARED,),
    "[and] no two [of them] tied": (_UNSHARED,),
    "[though|but] not necessarily in that|this order": (),
}.items():
    rule("cue", _pattern, _cues)

for _noun, _quality in {
    "age|ages": "old",
    "height|heights": "tall",
    "weight|weights": "heavy",
    "price|prices": "expensive",
    "length|lengths": "long",
    "size|sizes": "big",
    "score|scores|mark|marks": "score",
}.items():
    rule("measure", _noun, (Cue("differ", _quality), _WHOLE))
rule("cue", "([and] [all] [of|got] different|differ in) <measure>")
rule("alike", "(are|have|got) the same <measure>")
rule("alike", "weigh the same", (Cue("differ", "heavy"), _WHOLE))
rule("alike", "cost the same", (Cue("differ", "expensive"), _WHOLE))
rule("cue", "no two [of them] <alike>")
rule("cue", "no two of <cues> <alike>", lambda cues, alike: cues + alike)

rule("cues", "(<cue>|<story>) [<cues>]", lambda first, rest: first + (rest or ()))
