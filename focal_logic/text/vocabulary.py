"""English's closed word classes, and the open-class words that change what a sentence asserts."""


def listed(words: str) -> frozenset[str]:
    return frozenset(words.split())


FINITE_BE = listed("is are am was were")
BE = FINITE_BE | listed("be been being")
HAVE = listed("has have had")
DO = listed("do does did")
MODALS = listed("will would shall must can could may might should")
AUXILIARIES = FINITE_BE | HAVE | DO | MODALS
NEGATIONS = listed("not never no neither nor nobody nothing none")
CONJUNCTIONS = listed("and or nor but")
ARTICLES = listed("a an the")
POSSESSIVES = listed("my your his her its our their")
QUANTIFIERS = listed("all every each any some no")
DETERMINERS = ARTICLES | POSSESSIVES | QUANTIFIERS | listed("this these those another")
SUBJECT_PRONOUNS = listed("i he she we they")
REFLEXIVES = listed("myself yourself himself herself itself ourselves themselves themself")
PRONOUNS = SUBJECT_PRONOUNS | REFLEXIVES | listed("you it me him her us them _")
INDEFINITES = {
    start + end: start for start in ("some", "any", "every", "no") for end in ("one", "body", "thing")
} | dict.fromkeys(("whoever", "whatever"), "every")
RELATIVES = listed("who whom which that whose")
BEFORE_A_VERB = listed("never either neither both all each not only")
PREPOSITIONS = listed(
    "about above according across after against along alongside among around as at before behind below beneath "
    "beside between "
    "beyond by despite down during for from in inside into near of off on onto out outside over per since through "
    "throughout to toward towards under up upon via with within without"
)
CONDITIONS = listed("if unless when whenever")
SUBORDINATORS = CONDITIONS | listed("because although though while whereas whether until where what how why so then")
NUMBERS = dict(
    zip(
        "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen".split(),
        range(1, 16),
        strict=True,
    )
)
ORDINALS = dict(
    zip(
        "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth".split(),
        range(1, 13),
        strict=True,
    )
)
WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
AMOUNTS = frozenset(NUMBERS) | listed(
    "most many few fewer several much little less more half almost nearly hardly scarcely exactly zero twenty thirty "
    "forty fifty hundred hundreds thousand thousands million millions dozens lots plenty numerous various certain "
    "majority minority percent lot enough"
)
FUNCTION_WORDS = (
    BE | AUXILIARIES | NEGATIONS | CONJUNCTIONS | DETERMINERS | PRONOUNS | RELATIVES | PREPOSITIONS | SUBORDINATORS
) | {*INDEFINITES, *listed("either both only than there except also 's _ , ; : — ( )")}

# Words that a leaf may hold, but whose logic is then unread.
LOGICAL = (NEGATIONS | CONJUNCTIONS | QUANTIFIERS | SUBORDINATORS | RELATIVES | AMOUNTS) | {
    *INDEFINITES,
    *ORDINALS,
    *listed("either both only than except other another same different last next between opposite together"),
    *listed("before after left right above below behind ahead least twice ; : — ("),
}
# Adverbs that add nothing to what is asserted.
EMPHASIS = listed(
    "also indeed definitely certainly surely really actually truly still therefore thus then too necessarily ever"
)
HEDGES = listed(
    "may might perhaps maybe possibly possible probably probable likely unlikely usually often sometimes rarely seldom "
    "hardly barely scarcely almost nearly typically generally normally mostly occasionally allegedly supposedly "
    "reportedly apparently presumably tend most few former formerly alleged supposed fake false would-be"
)
ADVERBS = (EMPHASIS - {"then"}) | listed(
    "always often sometimes seldom perhaps maybe almost already just ever even very quite soon now today tonight "
    "tomorrow yesterday again hard well fast late early here outside inside home abroad away together afterwards "
    "anymore instead twice overall indoors outdoors upstairs downstairs online nearby everyday"
)
TIMES = listed(
    "day night morning afternoon evening week weekend month year time semester season summer winter spring autumn"
)
# A clause after one of these is reported, wished for or doubted, and so is not asserted.
REPORTS = listed(
    "say tell think believe claim argue suggest suppose assume imagine hope wish fear doubt deny suspect guess expect "
    "predict wonder ask know realize realise understand learn hear insist maintain contend assert announce promise "
    "pretend dream seem appear mean imply indicate conclude remember forget notice decide agree admit reckon allege "
    "swear convinced aware unaware determine mention sure unsure certain uncertain unclear unknown possible "
    "impossible likely unlikely true false according"
)
# An object of one of these need not exist: who lacks a coat need not lack every garment.
WITHOUT_OBJECT = listed(
    "lack need want seek avoid refuse fail deny require prevent forbid ban miss owe without against look search hunt "
    "wait hope wish imagine dream resemble promise expect draw"
)
# With one of these, "Ann and Bob" is one subject or object, and not each of them in turn.
COLLECTIVE = listed(
    "together each same different alike similar equal identical opposite adjacent apart between meet marry married "
    "divorced engaged related agree disagree differ collide share mix combine compare connect separate link join "
    "friend sibling brother sister twin cousin neighbor neighbour partner colleague classmate teammate roommate rival "
    "enemy couple pair team spouse parallel overlap match tie total fight argue collaborate"
)
# Nouns that restrict nothing: "red things" are whatever is red.
ANYTHING = listed("thing one object entity")
ANYBODY = listed("person individual")
