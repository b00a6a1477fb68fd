"""The words of puzzles. Any other content word may stand in a rule only if the set-up has it too."""

from .adjectives import EXCLUSIVE, OPPOSITES
from .closed import SEASONS, listed
from .verbs import TIMED

# These say no more than that two things go together, or that one is in some place.
NEUTRAL = listed(
    "be have do assign schedule place put go come get receive take hold give occupy occur happen appear fall include "
    "contain belong use allocate arrange locate situate position set fill consist comprise make find rank number run "
    "sit stand seat lie hang park stack wait live add gain accommodate house divide"
)
# A rule may also use one of these where the set-up has another verb, as "speaks" after "give a talk".
DOING = listed(
    "speak perform present play sing finish arrive begin start show visit attend join work serve teach study learn "
    "order drink eat buy own keep wear drive ride travel carry bring pack store sell stay settle choose pick select "
    "send deliver cook bake paint read write watch see score weigh cost win swim cross belong sleep fly"
)
# Two of these verbs say different things of a place, as "lives on" and "works on" do.
SITUATING = TIMED | listed("live work sleep stay study teach")
CHOOSING = listed(
    "select choose pick include contain offer carry invite hire admit send draw display serve take buy prescribe "
    "selection composition committee team panel party squad crew volunteer attend join participate decide"
)
INCLUDING = listed("be have do go come get use put appear make place")  # The neutral verbs of a selection.
# A verb that may mean the opposite of going together.
OPPOSING = listed(
    "avoid refuse reject dislike hate miss skip leave lose drop omit cancel decline fail ban forbid oppose lack remove "
    "cut eliminate dismiss fire rest prefer want like love fear shun boycott bar bench withdraw resign quit abstain"
)
# Nouns for the places of an order, for groups that need no names, and for any one of a puzzle's things.
PLACES = listed(
    "place position seat chair space spot slot floor storey story day week month year hour track lane stall step "
    "stop turn round level shelf"
)
CONTAINERS = listed(
    "department group team room car table class box crate bag boat committee panel shift van tent cabin"
)
ANYONE = listed("person item thing member individual")
# Words that add nothing to a rule.
IDLE = listed(
    "a an the in on at to for by with of from during into onto along through as than 's there too definitely always "
    "who whom which that whose his her its their own you we is are am was were be been being will shall do does did "
    "has have had very far extreme furthest farthest somewhere among amongst up out row line queue pile stack shelf "
    "table list sequence order schedule ranking arrangement race tournament contest competition time bench street "
    "building week kind type sort side ownside a.m. p.m."
)
# Guarded words that are mere story in a set-up, where nothing has been placed yet.
IDLE_IN_A_SETUP = listed(
    "certain single following condition rule restriction constraint requirement statement numbered number together "
    "then now today tomorrow tonight yesterday currently recently recent previously since soon final side around "
    "sister brother sibling cousin parent mother father grandma relative total state report equally evenly separate "
    "just already over under position species use appear common remaining exclusively alone next middle north south "
    "rank apply only rare various become suspect row line order sequence mean enough pair couple provided"
)
# In a set-up, these may bring in things that have no name, or an arrangement that is no single line or circle.
UNSETTLING = listed(
    "crowd stranger empty vacant gap grid rectangle rectangular triangle column stair mirror including such outward "
    "outwards unknown"
)
# Two words of one of these in a story show that its things differ in a way that the rules may speak of.
FAMILIES = [
    *EXCLUSIVE,
    SEASONS,
    listed("morning afternoon evening night"),
    listed("male female man woman boy girl"),
    *(pair for pair in OPPOSITES if pair.isdisjoint(("on", "early", "high", "long", "big"))),
]
# Before a colon, these say that the rules follow.
INTRODUCING = listed(
    "condition rule restriction constraint requirement specification guideline criterion statement information fact "
    "clue following follow apply hold met known obtain govern conform satisfy satisfied observe observed determined "
    "established true case way"
)
# The directions that a word can have, with 1 for the end where counting usually starts.
WAYS = {
    "before": ("time", 1), "after": ("time", -1), "ahead": ("depth", 1), "behind": ("depth", -1),
    "above": ("height", 1), "below": ("height", -1), "under": ("height", -1), "beneath": ("height", -1),
    "underneath": ("height", -1), "clockwise": ("clock", -1), "anticlockwise": ("clock", 1),
    "counterclockwise": ("clock", 1),
}  # fmt: skip
ENDS = {
    "left": ("across", 1), "right": ("across", -1), "front": ("depth", 1), "back": ("depth", -1),
    "rear": ("depth", -1), "top": ("height", 1), "bottom": ("height", -1), "west": ("east", 1), "east": ("east", -1),
    "last": ("count", -1), "final": ("count", -1),
}  # fmt: skip
GRADED = {"early": ("time", 1), "soon": ("time", 1), "late": ("time", -1), "high": ("height", 1), "low": ("height", -1)}
# The directions of each layout. -1 is for one that runs against its places, as "above" does where floor 1 is lowest.
LAYOUTS: dict[str, dict[str, int]] = {
    "time": {"time": 1},
    "row": {"across": 1, "east": 1},
    "line": {"across": 1, "depth": 1},
    "queue": {"depth": 1, "time": 1},
    "stack": {"height": 1},
    "floors": {"height": -1},
    "race": {"time": 1, "depth": 1, "height": 1, "good": 1, "win": 1},
    "ranking": {"height": 1, "depth": 1, "good": 1},
    "circle": {"across": 1, "clock": -1},
}
# What things can differ in, by its noun.
MEASURES = {
    "age": "old", "height": "tall", "weight": "heavy", "price": "expensive", "cost": "expensive", "length": "long",
    "size": "big", "speed": "fast", "score": "height", "mark": "height",
}  # fmt: skip
