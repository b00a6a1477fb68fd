"""The verbs whose arguments PropBank does not number as subject ARG0, object ARG1 and indirect object ARG2."""

from ...text.words import word_set

# The subject is ARG1, and what follows is ARG2.
LINKING = word_set(
    "be become seem appear remain stay come arrive happen occur die fall rise exist emerge result consist belong "
    "last cost range vary differ tend matter stem arise disappear vanish equal resemble outweigh lie stand sit sound "
    "taste smell amount correspond derive originate persist prevail flow soar collapse expire ensue deteriorate total"
)
# Without an object, the subject is ARG1: "prices increased".
CHANGING = word_set(
    "increase decrease change grow begin start end open close break continue improve develop drop decline expand "
    "spread stop turn burn melt freeze shrink double triple evolve form shift slow worsen diminish dry heal sink "
    "explode crash finish hang fit land pass roll move apply fail suffer benefit hurt settle"
)
# The subject is ARG2: "the price includes tax".
HOLDING = word_set("include involve comprise surround fill")
# The object is the hearer, ARG2, and what is said is ARG1.
TELLING = word_set("tell ask teach advise warn assure remind promise show instruct help pay charge")
# The object is ARG1, and the verb after it is ARG2: "forced Kim to leave".
URGING = word_set("force persuade convince encourage urge invite lead compel order inspire motivate get tempt")
# A clause before the verb is its object: "It is late, she said". The parser says so of any two joined sentences.
SAYING = word_set(
    "say tell ask think believe write add report note explain argue claim reply answer state suggest guess suppose "
    "know hope insist warn conclude admit declare announce observe mean"
)
# The subject, not the object, does what the next verb says: "promised Kim to leave".
SUBJECT_CONTROL = word_set("promise take have use spend")

# For a role and a preposition, the verbs whose phrase with that preposition has that role.
_GOVERNED = {
    ("ARG1", "about"): "talk think know worry care complain hear forget speak ask learn write read wonder argue dream",
    ("ARG1", "at"): "look stare glance aim work",
    ("ARG1", "for"): "look search ask call hope account care vote apply argue opt wish fight prepare allow",
    ("ARG1", "in"): "believe participate specialize succeed live",
    ("ARG1", "into"): "look run enter",
    ("ARG1", "of"): "think know hear speak approve dispose dream",
    ("ARG1", "on"): "work depend rely insist comment agree decide count report plan",
    ("ARG1", "to"): "listen refer respond reply object react agree look attend adhere",
    ("ARG1", "with"): "deal meet comply cope interfere help",
    ("ARG2", "for"): "thank wait work use blame praise criticize punish",
    ("ARG2", "in"): "involve interest include result invest engage put place keep locate",
    ("ARG2", "on"): "base focus concentrate put place spend impose",
    ("ARG2", "with"): "work agree disagree speak talk compare associate connect combine share replace fill cover "
    "provide charge correlate treat equip supply mix confuse",
    ("ARG3", "for"): "pay sell buy charge trade exchange",
    ("ARG3", "from"): "come go rise fall increase decrease drop",
    ("ARG4", "to"): "go come return rise fall increase decrease drop grow travel",
    ("ARG4", "into"): "go come",
    ("ARG4", "at"): "arrive",
    ("ARG4", "in"): "arrive",
}
GOVERNED = {(verb, preposition): role for (role, preposition), verbs in _GOVERNED.items() for verb in verbs.split()}
