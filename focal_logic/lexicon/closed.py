"""English's closed word classes, which only the grammar's rules may consume."""


def listed(words: str) -> frozenset[str]:
    return frozenset(words.split())


def _numbered(words: str) -> dict[str, int]:
    return {word: number for number, word in enumerate(words.split(), start=1)}


NUMBERS = _numbered("one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen")
ORDINALS = _numbered("first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth")
WEEKDAYS = _numbered("monday tuesday wednesday thursday friday saturday sunday")
MONTHS = _numbered("january february march april may june july august september october november december")
SEASONS = listed("spring summer autumn winter")

# The prepositions that may be part of a leaf. The others order, compare or leave out.
PREPOSITIONS = listed("about across along at by during for from in inside into near of on onto outside through to with")
PARTICLES = listed("up down out off on in away home inside outside")
PRONOUNS = listed(
    "he him his she her hers it its they them their theirs i me my mine we us our ours you your yours this that these "
    "those himself herself itself themselves myself yourself ourselves such"
)
FUNCTION_WORDS = (
    PREPOSITIONS
    | PRONOUNS
    | {start + end for start in ("some", "any", "every", "no") for end in ("one", "body", "thing", "where")}
    | listed(
        "a an the all every each any some no none not never neither nor either both and or if when whenever unless "
        "is are am was were be been being will would shall must can could may might should ought who whom whose which "
        "what whoever whatever wherever where why how there than as also too up down out off while because whether "
        "implies 's"
    )
)
