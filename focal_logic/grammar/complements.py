"""What follows a verb: objects, prepositions and adverbs.

Only closed word classes decide where each piece ends, so the same words give the same pieces in every sentence.
"""

from ..text.vocabulary import (
    AMOUNTS,
    AUXILIARIES,
    COLLECTIVE,
    CONDITIONS,
    CONJUNCTIONS,
    DETERMINERS,
    EMPHASIS,
    FUNCTION_WORDS,
    HAVE,
    INDEFINITES,
    POSSESSIVES,
    PREPOSITIONS,
    PRONOUNS,
    RELATIVES,
    REPORTS,
    SUBJECT_PRONOUNS,
    SUBORDINATORS,
    TIMES,
    WITHOUT_OBJECT,
    listed,
)
from ..text.words import Word, Words, has, lows, trimmed
from .coordination import coordinate, opens_clause
from .parser import Parser
from .places import placement
from .trees import Act, Named, Negated, Opaque, Pronoun, Quantified, Tree

_LINKING = listed("be feel become look seem appear stay get remain turn grow sound taste smell go")
_STOPS = (
    SUBORDINATORS
    | CONJUNCTIONS
    | RELATIVES
    | SUBJECT_PRONOUNS
    | listed("not never only than except either neither both , ; : — (")
)
_BEFORE_A_NOUN = DETERMINERS - {"her"} | listed("at from")
_OPENERS = listed("either neither both")
_STARTS = DETERMINERS | PRONOUNS | INDEFINITES.keys()


def act(p: Parser, verb: str, words: Words, participle: Word | None = None) -> Tree | None:
    """Parse a verb's complements. With a `participle`, the verb is passive."""
    words = trimmed(words)
    if participle and verb in ("locate", "situate") and words and words[0].low in PREPOSITIONS - {"by"}:
        verb, participle = "be", None
    if placed := placement(p, verb, words, participle):
        return placed
    collective = {verb, *(word.stem for word in words)} & COLLECTIVE and has(words, {"and", "between"})
    if not collective and (joined := _distributed(p, verb, words, participle)):
        return joined
    return simple_act(p, verb, words, participle)


def simple_act(p: Parser, verb: str, words: Words, participle: Word | None = None) -> Act | None:
    pieces: list[str | Tree] = []
    adverbs: list[str] = []
    unreal, i = verb in WITHOUT_OBJECT, 0
    while i < len(words):
        word, rest = words[i], words[i + 1 :]
        if length := _adverb_length(words, i):
            if verb == "be" and not i:
                pieces.append(lows(words[:length]))
            elif word.low not in EMPHASIS:
                adverbs.append(lows(words[i : i + length]))
            i += length
        elif (
            word.low == "to"
            and rest
            and ((rest[0].form == "base" and not (rest[0].name or rest[0].plural)) or rest[0].low == "be")
        ):
            pieces.append(f"to {rest[0].low}")
            unreal, i = True, i + 2
        elif lows(words[i : i + 2]) in ("at least", "at most") and not has(rest, AUXILIARIES):
            pieces.append(Opaque(words[i:]))
            break
        elif word.low in PREPOSITIONS:
            pieces.append(word.low)
            unreal, i = unreal or word.low in WITHOUT_OBJECT, i + 1
        elif word.low in _STOPS or (verb in REPORTS and has(words[i:], AUXILIARIES)):
            if not _may_stay_opaque(verb, words, i):
                return None
            pieces.append(Opaque(words[i:]))
            break
        elif word.low in AUXILIARIES:
            return None
        else:
            end = _phrase_end(words, i)
            if end < len(words) and _starts_relative(words, i, end) and p.noun_phrase(words[i:]):
                end = len(words)
            lone_adjective = verb in _LINKING and not i and word.low not in _STARTS and not word.name
            pieces.append(lows(words[:end]) if lone_adjective and end == 1 else _object(p, words[i:end], unreal))
            unreal, i = unreal or word.form == "ing", end
    return Act(verb, tuple(pieces), tuple(adverbs), words, participle)


def _may_stay_opaque(verb: str, words: Words, i: int) -> bool:
    """Say whether the words from `i` on can belong to this verb. They cannot if they hold a clause of equal rank."""
    rest = words[i:]
    reported = verb in REPORTS or any({word.low, word.verb} & REPORTS for word in words[:i])
    if has(rest, {";", ":", "_"}) or (
        has(rest, CONDITIONS | {"then"}) and not (reported and rest[0].low in ("that", "if"))
    ):
        return False
    if has(rest, {"either", "neither"}) and not reported and not has(rest, {"or", "nor"}):
        return False
    for j, word in enumerate(rest):
        if word.low in ("but", "so", "while", "because") and j and rest[j - 1].low == ",":
            return False
        if word.low in AUXILIARIES | SUBJECT_PRONOUNS or word.tag == "VBZ":
            contact = rest[0].low in SUBJECT_PRONOUNS and i > 0
            embedded = reported or contact or has(rest[:j], RELATIVES | SUBORDINATORS | {"than"})
            if not embedded and not (word.low in HAVE and rest[j - 1].low == "to"):
                return False
    return not (rest[0].low in CONJUNCTIONS | {","} and not i) and rest[-1].low not in CONJUNCTIONS


def _adverb_length(words: Words, i: int) -> int:
    word, rest = words[i], words[i + 1 :]
    if word.low in ("every", "each", "all", "this", "that", "last", "next") and rest and rest[0].low in TIMES:
        return 2
    if lows(words[i : i + 2]) in ("as well", "at all", "after all") and len(rest) == 1:
        return 2
    if word.low == "home" and i and not (words[i - 1].adverb or words[i - 1].low in PRONOUNS - {"her"}):
        return 0  # It is a noun in "owns a big home".
    ends = not rest or rest[0].adverb or rest[0].low in FUNCTION_WORDS or rest[0].low in ("last", "next")
    governs = word.low in PREPOSITIONS and bool(rest) and rest[0].low in _STARTS
    return int(word.adverb and ends and not governs and (not i or words[i - 1].low not in _BEFORE_A_NOUN))


def _phrase_end(words: Words, start: int) -> int:
    first = words[start]
    owns = first.low == "her" and start + 1 < len(words) and words[start + 1].low not in FUNCTION_WORDS
    if (first.low in PRONOUNS and not owns) or (first.low in ("this", "that") and start + 1 == len(words)):
        return start + 1
    for i in range(start + 1, len(words)):
        word, before = words[i], words[i - 1]
        if word.low == "of" and (
            words[start].low in _STARTS | AMOUNTS or (words[start].tag.startswith("NN") and start)
        ):
            continue
        inside = before.low in ("of", "all") and word.low in _STARTS
        inside = inside or (
            word.low in ("and", ",") and first.low in _STARTS and _joins_adjectives(words[i - 1 : i + 3])
        )
        if not inside and (word.low in PREPOSITIONS | _STOPS | _STARTS | AUXILIARIES or _adverb_length(words, i)):
            return i
    return len(words)


def _joins_adjectives(words: Words) -> bool:
    """Say whether four words are like "quick and easy meal"."""
    return len(words) == 4 and words[0].tag == words[2].tag == "JJ" and words[3].low not in FUNCTION_WORDS


def _starts_relative(words: Words, start: int, end: int) -> bool:
    participle = end - start > 2 and words[end - 1].form in ("past", "ing") and words[end - 1].tag.startswith("VB")
    return words[start].low not in PRONOUNS and (words[end].low in RELATIVES or participle)


def _object(p: Parser, words: Words, unreal: bool) -> Tree:
    found = p.noun_phrase(words)
    if isinstance(found, Quantified):
        if found.quantifier == "bare":
            return Named(words)  # "Likes dogs" is about no dog in particular.
        if found.quantifier in ("many", "few") or unreal:
            return Opaque(words, loose=found.quantifier != "a")
    if found is None and len(words) == 1 and words[0].low in POSSESSIVES:
        return Pronoun(words[0])
    return found or Opaque(words, loose=False)


def _distributed(p: Parser, verb: str, words: Words, participle: Word | None) -> Tree | None:
    """Read "visits Paris or Rome" as "visits Paris or visits Rome", where it is clear which words are shared."""
    conjunction = next((i for i, word in enumerate(words) if word.low in CONJUNCTIONS | {","}), None)
    if not conjunction or has(words[:conjunction], RELATIVES | SUBORDINATORS) or opens_clause(words[:conjunction]):
        return None
    following = next((word for word in words[conjunction:] if word.low not in CONJUNCTIONS | {",", "not"}), None)
    start = next((i for i in range(conjunction) if words[i].low in _OPENERS), None)
    if (
        following is None
        or (start := _first_conjunct(words[:conjunction], following) if start is None else start) is None
    ):
        return None
    shared, listed_words = words[:start], words[start:]
    if verb in WITHOUT_OBJECT or has(shared, WITHOUT_OBJECT) or any(word.tag == "VB" for word in shared):
        return None
    ending: Words = ()
    for length in (1, 2):
        if len(listed_words) > 3 and _adverb_length(words, len(words) - length) == length:
            listed_words, ending = listed_words[:-length], listed_words[-length:]

    def part(side: Words) -> Tree | None:
        if side[0].low == "not":
            return (denied := part(side[1:]) if side[1:] else None) and Negated(denied)
        if verb == "be" and not shared:
            return p.predicate(side + ending, "be")
        if side[0].adverb and len(side) == 1 and shared and shared[-1].low in PREPOSITIONS:
            return act(p, verb, shared[:-1] + side, participle)  # "In person or remotely".
        return act(p, verb, shared + side + ending, participle)

    def fits(left: Words, right: Words, _: int) -> bool:
        trails = has(right[1:], PREPOSITIONS - {"of"}) and not has(left[1:], PREPOSITIONS - {"of"})
        is_verb = right[0].tag in ("VBZ", "VBD", "VBP", "MD") and len(right) > 1 and right[1].low in _STARTS
        half_a_phrase = left[-1].tag == "JJ" and len(right) > 1 and right[0].low not in FUNCTION_WORDS
        compares = has(right, {"than"}) or following.low in PREPOSITIONS
        return (
            (compares or not trails)
            and not is_verb
            and not half_a_phrase
            and left[-1].low not in FUNCTION_WORDS - PRONOUNS
        )

    return coordinate(listed_words, part, fits)


def _first_conjunct(before: Words, following: Word) -> int | None:
    """Find where the first of the joined phrases starts, by its likeness to the second."""
    if following.low in PREPOSITIONS or (following.grade and has(before, {"than"})):
        same = [i for i, word in enumerate(before) if word.low == following.low]
        others = [i for i, word in enumerate(before) if word.low in PREPOSITIONS - {"of"} or word.grade]
        return same[-1] if same else others[0] if len(others) == 1 else None
    starts = [
        i
        for i, word in enumerate(before)
        if word.low not in PREPOSITIONS | {"than"}
        and (not i or word.low in _STARTS or before[i - 1].low in PREPOSITIONS | {"than"})
    ]

    def shape(word: Word) -> str:
        return "a" if word.low in ("a", "an") else "the" if word.low in _STARTS or word.name else "bare"

    alike = [i for i in starts if shape(before[i]) == shape(following)]
    if len(starts) == 1 and (shape(following) != "bare" or shape(before[starts[0]]) == "bare"):
        return starts[0]
    return alike[0] if len(alike) == 1 and (alike == starts[-1:] or shape(following) == "a") else None
