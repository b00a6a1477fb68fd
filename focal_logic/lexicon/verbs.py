"""Verbs, by what may be inferred from them."""

from .closed import listed

# Whoever does this to "a car" does it to some car. That is not so of "need", "seek" or "draw".
EXTENSIONAL = listed(
    "have own buy sell eat drink wear carry contain hold keep like love hate see watch visit feed chase catch drive "
    "ride read write solve cook bake break get receive win take bring find steal play speak use help hit bite kick "
    "pass fail teach know trust touch borrow attend enter pay sign answer"
)
# With these, a bare noun means some of it: "has fur", "eats apples".
CONSUMING = listed("have own buy sell eat drink wear carry contain")
TWO_OBJECTS = listed("give send show lend teach offer hand bring pay buy")
LINKING = listed("look feel sound taste smell stay remain get turn go grow")
WEATHER = listed("rain snow hail drizzle thunder")
# What "Ann and Bob" do, each of them does.
DISTRIBUTIVE = listed(
    "like love hate enjoy speak know live work study pass fail attend wear visit sing swim run walk sleep smile "
    "laugh cry fly bark purr come go arrive leave stay vote read drink eat play see watch"
)
# An event whose outcome lasts: whoever passed has passed.
ACHIEVEMENTS = listed("pass fail win finish complete graduate break sign pay register qualify solve flood")
STATES = listed("have own like love hate know live want need belong contain work wear")
# After one of these, what was said of a thing earlier may no longer hold.
CHANGING = listed(
    "lose sell give move leave quit stop die remove take put drop throw break open close shut lock unlock turn paint "
    "grow shrink spend eat drink empty fill cancel retire resign return lend steal melt burn go get buy join marry "
    "divorce wake fall jump step walk run climb add cut fix mend repair wash dry"
)
# These say nothing of their object's doing the same in return, or of other objects.
PLAIN = listed("like love hate see chase eat need visit help trust admire teach watch")

# The verbs with which a word of place or time makes an order. "Looks after" makes none.
PLACING = listed("be sit stand lie live hang park place locate situate seat occupy stack wait")
RACING = listed("finish come place rank take")
TIMED = listed(
    "finish arrive leave start begin speak perform sing play present interview bear build serve wake depart land "
    "open close join die publish"
)
# "Costs more" is "is more expensive".
MEASURING = {"cost": "expensive", "weigh": "heavy"}
