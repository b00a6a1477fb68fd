"""Adjectives whose relations to each other are known."""

from collections.abc import Iterator
from itertools import product

from .closed import WEEKDAYS, listed

# Each entry is a field: the words for one end, a slash, and the words for the other end. The first word names it.
# A RELATIVE adjective depends on its noun: a small elephant is an elephant, but not small among animals.
_RELATIVE = """
tall/short long/short big,large,huge/small,little,tiny heavy/light old/young,new fast,quick/slow high/low
expensive,dear,costly/cheap,inexpensive wide,broad/narrow deep/shallow thick/thin fat/slim,thin strong/weak
hot,warm/cold,cool good/bad far,distant/near,close loud,noisy/quiet,silent hard/soft difficult,hard/easy great/
rich,wealthy/poor bright/dim
"""
_ABSOLUTE = """
happy,glad,cheerful/sad,unhappy kind,nice,friendly/unkind,mean,cruel,nasty smart,clever,intelligent/stupid,foolish
brave/cowardly polite/rude lazy/hardworking,diligent wet,damp/dry clean/dirty full/empty open/closed,shut
locked/unlocked alive,living/dead awake/asleep healthy,fit/sick,ill safe/dangerous,unsafe guilty/innocent
present/absent early/late rough/smooth sharp/blunt sweet/sour,bitter dark/light,pale wild/tame tidy/messy,untidy
angry,cross/calm tired,sleepy/ hungry/ thirsty/ worried,nervous/relaxed busy/idle furry,hairy/bald,hairless
married/unmarried male/female fresh/stale ripe/unripe raw/cooked broken/whole patient/impatient careful/careless
generous/selfish beautiful,pretty/ugly famous/unknown popular/unpopular shy/bold mortal/immortal legal/illegal
valid/invalid public/private striped/ spotted/ shiny/dull funny/serious poisonous/harmless
"""
# A thing usually has one word of each of these sets.
EXCLUSIVE = [
    listed("red orange yellow green blue purple pink brown black white grey gray"),
    listed("round square triangular rectangular flat"),
    listed("sunny cloudy rainy snowy foggy"),
    frozenset(WEEKDAYS),
]
# Opposites that share no scale.
_OTHER_OPPOSITES = "strong/light on/off pass/fail win/lose accept/reject rise/fall"
# An adjective and a noun that together name another thing.
COMPOUNDS = listed(
    "hot+dog red+herring white+elephant black+sheep black+hole black+box white+wine red+panda dark+horse old+friend "
    "heavy+smoker hard+worker high+school small+talk sweet+potato green+bean blue+cheese white+chocolate guinea+pig"
)
WEATHER = listed("sunny cloudy rainy snowy foggy windy stormy") | frozenset(WEEKDAYS)
WEATHER_OR_THING = listed("hot warm cold cool dark light late early wet dry freezing")


def _fields(table: str) -> Iterator[tuple[list[str], list[str]]]:
    for entry in table.split():
        high, low = entry.split("/")
        yield high.split(","), low.split(",") if low else []


FIELDS = list(_fields(_RELATIVE + _ABSOLUTE))
RELATIVE = frozenset(word for high, low in _fields(_RELATIVE) for word in high + low)
KNOWN = frozenset(word for high, low in FIELDS for word in high + low).union(*EXCLUSIVE)
SYNONYMS = {frozenset(pair) for field in FIELDS for end in field for pair in product(end, end) if len(set(pair)) == 2}
OPPOSITES = {frozenset(pair) for field in [*FIELDS, *_fields(_OTHER_OPPOSITES)] for pair in product(*field)}
# Knowing a thing's place on one of these says nothing of its place on another.
INDEPENDENT_FIELDS = listed("tall old heavy expensive rich")


def fields_of(adjective: str) -> dict[str, int]:
    """Name the fields that an adjective is in, each with 1 for its first end and -1 for the other."""
    return {high[0]: 1 if adjective in high else -1 for high, low in FIELDS if adjective in high + low}


def are_opposite(first: str, second: str) -> bool:
    return {first, second} in OPPOSITES or f"un{first}" == second or f"un{second}" == first
