"""Finds which of a passage's rosters declare something, and the words that head each, as "three tall boys" does."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ..lexicon.closed import FUNCTION_WORDS, WEEKDAYS, listed
from ..lexicon.nouns import FEMALE, MALE, SAME_IN_THE_PLURAL
from ..lexicon.puzzles import ANYONE, CONTAINERS, IDLE, MEASURES, PLACES
from ..text.tagging import Word, Words
from .rosters import OPENERS, Roster, number_of, rosters_in
from .scenario import Items
from .symbols import AUXILIARIES

_ENDS_A_PHRASE = (FUNCTION_WORDS | listed("— : ( ,")) - listed("of the its their his her 's")
_BEFORE_A_LIST = listed("— : ( are numbered from out of either among")


@dataclass(eq=False)
class Declared:
    """A roster, the number of its sentence, the words that head it, and where those `start` if that is there too."""

    roster: Roster
    sentence: int
    modifiers: list[str] = field(default_factory=list)
    nouns: list[str] = field(default_factory=list)
    start: int | None = None
    items: Items = ()


def _is_plural(word: Word) -> bool:
    return word.is_noun and (word.stem != word.low or word.low in SAME_IN_THE_PLURAL | {"species", "staff"})


def counted_phrase(words: Words, number: int) -> tuple[list[str], list[str]]:
    """Give the modifiers and the nouns after a number, as in "five proposed kinds of fruit"."""
    modifiers, lows = list[str](), [*(word.low for word in words), ""]
    for i, word in enumerate(words[number + 1 : number + 6], start=number + 1):
        if _is_plural(word) or (word.low in PLACES and not modifiers and lows[i + 1]):
            rest = words[i + 2 : i + 3] if lows[i + 1] == "of" else ()
            return modifiers, [word.stem, *(each.stem for each in rest if each.is_noun and each.is_opaque)]
        if word.low in _ENDS_A_PHRASE or (number_of(word.low) is not None and lows[i + 1] not in ("heads", "day")):
            break
        modifiers += [word.low] * (word.low != "heads")
    return [], []


def numbers_before(sentences: Sequence[Words], size: int, sentence: int, before: int) -> list[tuple[int, int]]:
    """List where a number stands before some position, nearest first."""
    spots = [(s, i) for s in range(sentence + 1) for i in range(before if s == sentence else len(sentences[s]))]
    return [(s, i) for s, i in reversed(spots) if number_of(sentences[s][i].low) == size]


def names_one(words: Words, found: Sequence[Declared]) -> bool:
    """Say whether a sentence has a name from these rosters, and so is a rule."""
    keys = [key for each in found if not each.roster.is_ordered for key in each.roster.keys]
    firsts = {key[0] for key in keys if len(key) == 1 or key[0] not in ANYONE}
    return any(word.low in firsts and word.text != "a" and not (word.text == "A" and word.is_first) for word in words)


def declared_in(sentences: Sequence[Words]) -> list[Declared]:
    """Find the lists of new names. Once the rules have begun, a list has to be announced."""
    found, used, has_begun = list[Declared](), set[tuple[int, int]](), False
    for number, words in enumerate(sentences):
        known = {key for each in found if not each.roster.is_ordered for key in each.roster.keys}
        is_a_rule, rosters = names_one(words, found), list(rosters_in(words))
        has_begun |= is_a_rule
        for roster in rosters:
            new, keys = Declared(roster, number), roster.keys
            is_part = any(set(keys) < set(each.roster.keys) for each in found)
            is_in_a_rule = is_a_rule or known & set(keys) or (has_begun and (is_part or not roster.is_announced))
            if is_in_a_rule and all(each.roster.keys != keys for each in found):
                continue
            for s, i in numbers_before(sentences, len(keys), number, roster.start):
                modifiers, nouns = counted_phrase(sentences[s], i)
                gap = roster.start - i - len(modifiers) if s == number else None
                if (s, i) not in used and nouns and _is_counted_by(new, words, nouns, gap, len(rosters)):
                    new.modifiers, new.nouns, new.start = modifiers, nouns, i if s == number else None
                    used.add((s, i))
                    break
            _find_a_kind(new, words)
            is_labelled = not number and all(len(key) < len(name) for key, name in zip(keys, roster.names, strict=True))
            is_a_list = new.nouns or roster.is_announced or len(keys) > 2 or is_labelled
            if new.start is not None or (is_a_list and not is_part):
                new.nouns += own_nouns(words, roster, is_counted=bool(new.nouns))
                found.append(new)
    if unlisted := _unlisted(sentences, found):
        return [unlisted, *(each for each in found if set(unlisted.roster.names).isdisjoint(each.roster.names))]
    return found


def _is_counted_by(new: Declared, words: Words, nouns: list[str], gap: int | None, rosters: int) -> bool:
    """Say whether a phrase with the right number is a roster's heading. `gap` counts the words between them."""
    roster, is_near = new.roster, gap is not None and gap < 5
    before = [word for word in words[: roster.start] if word.low not in {*OPENERS, ","}][-2:]
    if before[1:] and before[0].low in ("different", "one") and before[1].stem not in {*nouns, *MEASURES}:
        return False  # "Four pupils learn a different instrument: ..."
    if roster.is_ordered:
        return is_near or nouns[0] in PLACES | CONTAINERS or (gap is not None and rosters == 1)
    if PLACES & set(nouns) and not (is_near and words[roster.start - 1].low in {*OPENERS, ","}):
        return False
    return roster.is_announced or len(roster.keys) > 2 or (is_near and (not new.sentence or (gap or 0) < 4))


def _find_a_kind(new: Declared, words: Words) -> None:
    """Take a noun from "—officers F and G", "the Tax and Audit departments" or "three—F, G and H—are rubies"."""
    (start, end), lows = (new.roster.start, new.roster.end), [*(word.low for word in words), "", "", ""]
    after = end + (lows[end] in ("—", ")"))
    if new.start is None and start > 1 and _is_plural(words[start - 1]) and lows[start - 2] in {*OPENERS, ",", "and"}:
        new.nouns, new.start = [words[start - 1].stem], start - 1
    elif not new.nouns and lows[end] and words[end].stem in PLACES | CONTAINERS:
        new.nouns = [words[end].stem] * (lows[start - 1] == "the" or len(new.roster.names) > 2)
    elif lows[after] == "are":
        for word in words[after + 1 + (lows[after + 1] == "the") :][:1]:
            is_a_kind = _is_plural(word) or (after > end and word.is_adjective and not word.verbs)
            new.nouns = [word.stem] if word.is_opaque and is_a_kind else new.nouns


def own_nouns(words: Words, roster: Roster, *, is_counted: bool) -> list[str]:
    """Find the noun that the names share, as "Room 1" and "Room 2" do, or else the last one before them."""
    for end in (0, -1):
        if len(shared := {name[end].lower() for name in roster.names}) == 1:
            return list(shared)
    for word in [word for word in words[: roster.start] if word.low not in _BEFORE_A_LIST][-1:]:
        is_plain = word.is_noun and word.is_opaque and word.low not in WEEKDAYS and not is_counted
        return [word.stem] * (roster.is_ordered if word.stem in PLACES else is_plain)
    return []


def _unlisted(sentences: Sequence[Words], found: Sequence[Declared]) -> Declared | None:
    """Make a roster for "five cousins" from the names in the rules. Some of the five may have no name."""
    first, rules = sentences[0], sentences[1:]
    counts = [(i, size, counted_phrase(first, i)) for i, it in enumerate(first) if (size := number_of(it.low) or 0) > 2]
    start, size, (modifiers, nouns) = next((it for it in counts if set(it[2][1][:1]) - PLACES), (0, 0, ([], [])))
    heads = [it for it in found if (it.sentence, it.start) == (0, start) or set(nouns[:1]) & set(it.nouns)]
    if not size or any(it.start == start or not it.roster.is_ordered for it in heads):
        return None
    known = {word.low for word in first} | {*WEEKDAYS, *FUNCTION_WORDS - {"will"}}
    known |= {
        word.lower() for it in found if it.roster.is_ordered or it.nouns for name in it.roster.names for word in name
    }
    spots = [(words, i, word) for words in rules for i, word in enumerate(words) if word.low not in known]
    people = [word.text for words, i, word in spots if word.text[0].isupper() and (i or _starts_with_a_name(words))]
    things = [it.low for words, i, it in spots if i and words[i - 1].low == "the" and it.is_opaque and it.is_noun]
    names = list(dict.fromkeys(people or [noun for noun in things if noun not in PLACES | IDLE]))
    lists = [it.roster for it in found if len(it.roster.names) > 2 and (it.roster.is_announced or not it.sentence)]
    is_listed = any(name[0] in names for roster in lists for name in roster.names)
    if is_listed or not 2 < len(names) <= size or (not people and len(names) < size):
        return None
    names += [f"unnamed{i + 1}" for i in range(size - len(names))]
    return Declared(Roster(len(first), len(first), tuple((name,) for name in names)), 0, modifiers, nouns)


def _starts_with_a_name(words: Words) -> bool:
    first, *rest = words[:2]
    is_a_subject = any(
        it.low in AUXILIARIES | {"and", "'s"} or {form for _, form in it.verbs} - {"base"} for it in rest
    )
    return (
        not first.is_known
        or first.low in MALE | FEMALE
        or (first.is_opaque and first.stem == first.low and is_a_subject)
    )
