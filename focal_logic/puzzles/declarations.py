"""Makes groups of a passage's rosters: which are its things, what they are called, and which kinds they have."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from ..lexicon.closed import FUNCTION_WORDS, MONTHS, WEEKDAYS
from ..lexicon.nouns import FEMALE, MALE, SAME_IN_THE_PLURAL
from ..lexicon.puzzles import ANYONE, CONTAINERS, IDLE, MEASURES, PLACES
from ..text.tagging import Word, Words
from .rosters import OPENERS, Roster, number_of, ordinal_of, rosters_in, short_names
from .scenario import Group, Item, Items, Scenario
from .symbols import AUXILIARIES

MOST_THINGS = 14
_BETWEEN_KINDS = {"—", ",", ";", ")", "and", "a", "group", "of", "exactly", "from", "among"}


@dataclass(eq=False)
class Declared:
    """A roster, the number of its sentence, and the words that head it, as in "three tall boys"."""

    roster: Roster
    sentence: int
    heading: list[str] = field(default_factory=list)
    nouns: list[str] = field(default_factory=list)
    start: int | None = None  # Of the heading, if it is in the same sentence.
    items: Items = ()


def _is_plural(word: Word) -> bool:
    return word.is_noun and (word.stem != word.low or word.low in SAME_IN_THE_PLURAL | {"species", "staff"})


def counted_phrase(words: Words, number: int) -> tuple[list[str], list[str]]:
    """Give the modifiers and the nouns after a number, as in "five proposed kinds of fruit"."""
    modifiers: list[str] = []
    for i in range(number + 1, min(number + 6, len(words))):
        word = words[i]
        if _is_plural(word) or (word.low in PLACES and not modifiers and i + 1 < len(words)):
            rest = words[i + 2 : i + 4] if words[i + 1 : i + 2] and words[i + 1].low == "of" else ()
            return modifiers, [word.stem, *(each.stem for each in rest[:1] if each.is_noun and each.is_opaque)]
        if word.low in FUNCTION_WORDS - {"of", "the", "its", "their", "his", "her", "'s"} or word.low in "—:(,":
            break
        if number_of(word.low) is not None and words[i + 1 : i + 2] and words[i + 1].low not in ("heads", "day"):
            break
        modifiers += [word.low] * (word.low != "heads")
    return [], []


def _numbers(sentences: Sequence[Words], size: int, sentence: int, before: int) -> list[tuple[int, int]]:
    """List where a number stands before some position, nearest first."""
    spots = [(s, i) for s in range(sentence + 1) for i in range(before if s == sentence else len(sentences[s]))]
    return [(s, i) for s, i in reversed(spots) if number_of(sentences[s][i].low) == size]


def _is_named(word: Word, found: Sequence[Declared]) -> bool:
    names = (name for each in found if not each.roster.is_ordered for name in short_names(each.roster.names))
    return (
        word.text != "a"
        and not (word.text == "A" and word.is_first)
        and any(name[0] == word.low and (len(name) == 1 or word.low not in ANYONE) for name in names)
    )


def _unlisted(sentences: Sequence[Words], found: Sequence[Declared]) -> Declared | None:
    """Make a roster for "five cousins" from the names in the rules. Some of the five may have no name."""
    first, listed = (
        sentences[0],
        {
            word.lower()
            for each in found
            if each.roster.is_ordered or each.nouns
            for name in each.roster.names
            for word in name
        },
    )
    counts = [
        (size, i)
        for i, word in enumerate(first)
        if (size := number_of(word.low) or 0) > 2 and (nouns := counted_phrase(first, i)[1]) and nouns[0] not in PLACES
    ]
    if not counts or any(
        each.sentence == 0
        and each.start == counts[0][1]
        or (counted_phrase(first, counts[0][1])[1][0] in each.nouns and not each.roster.is_ordered)
        for each in found
    ):
        return None
    (size, start), known = counts[0], {word.low for word in first} | listed | {*WEEKDAYS} | FUNCTION_WORDS - {"will"}
    words = [
        (a, b)
        for sentence in sentences[1:]
        for a, b in zip((None, *sentence), sentence, strict=False)
        if b.low not in known
    ]
    subjects = {
        a
        for a, b, *_ in (each for each in sentences if each[1:])
        if a.is_opaque
        and a.stem == a.low
        and (b.low in AUXILIARIES | {"and", "'s"} or any(form != "base" for _, form in b.verbs))
    }
    people = [
        b.text
        for _, b in words
        if b.text[0].isupper() and (not b.is_first or not b.is_known or b.low in MALE | FEMALE or b in subjects)
    ]
    nouns = [
        b.low for a, b in words if a and a.low == "the" and b.is_opaque and b.is_noun and b.low not in PLACES | IDLE
    ]
    names = list(dict.fromkeys(people or nouns))
    if any(
        len(each.roster.names) > 2 and set(names) & {name[0] for name in each.roster.names}
        for each in found
        if each.roster.is_announced or not each.sentence
    ):
        return None
    if not 2 < len(names) <= size or (not people and len(names) < size):
        return None
    names += [f"unnamed{i + 1}" for i in range(size - len(names))]
    roster = Roster(len(first), len(first), tuple((name,) for name in names))
    return Declared(roster, 0, *counted_phrase(first, start))


def _declared(sentences: Sequence[Words]) -> list[Declared]:
    """Find the lists of new names. Once the rules have begun, a list has to be announced."""
    found: list[Declared] = []
    used: set[tuple[int, int]] = set()
    has_begun = False
    for number, words in enumerate(sentences):
        rosters = list(rosters_in(words))
        known = {name for each in found if not each.roster.is_ordered for name in short_names(each.roster.names)}
        is_a_rule = any(_is_named(word, found) for word in words)
        has_begun |= is_a_rule
        for roster in rosters:
            new, keys = Declared(roster, number), short_names(roster.names)
            is_a_repeat = any(short_names(each.roster.names) == keys for each in found)
            is_part = any(set(keys) < set(short_names(each.roster.names)) for each in found)
            if not is_a_repeat and (
                is_a_rule or not known.isdisjoint(keys) or (has_begun and (is_part or not roster.is_announced))
            ):
                continue
            for s, i in _numbers(sentences, len(keys), number, roster.start):
                modifiers, nouns = counted_phrase(sentences[s], i)
                is_near = s == number and roster.start - i < len(modifiers) + 5
                if roster.is_ordered:
                    is_apt = (
                        is_near
                        or bool(nouns and nouns[0] in PLACES | CONTAINERS)
                        or (s == number and len(rosters) == 1)
                    )
                else:
                    is_apt = roster.is_announced or len(keys) > 2 or (is_near and (not number or roster.start - i < 4))
                    is_apt &= PLACES.isdisjoint(nouns) or (is_near and words[roster.start - 1].low in {*OPENERS, ","})
                if (s, i) not in used and nouns and is_apt and not _has_its_own_noun(words, roster, nouns):
                    new.heading, new.nouns, new.start = modifiers, nouns, i if s == number else None
                    used.add((s, i))
                    break
            is_headed = _head(new, words) or (
                not number and len(set(map(len, keys))) == 1 and len(keys[0]) < len(roster.names[0])
            )
            if (
                new.nouns
                and new.start is not None
                or not is_part
                and (new.nouns or roster.is_announced or len(keys) > 2 or is_headed)
            ):
                found.append(new)
                new.nouns += _own_nouns(words, roster, is_counted=bool(new.nouns))
    return found


def _has_its_own_noun(words: Words, roster: Roster, counted: Sequence[str]) -> bool:
    """Tell that the list in "Four pupils learn a different instrument: ..." is not of pupils."""
    before = [word for word in words[: roster.start] if word.low not in {*OPENERS, ","}][-2:]
    return len(before) == 2 and before[0].low in ("different", "one") and before[1].stem not in {*counted, *MEASURES}


def _head(new: Declared, words: Words) -> bool:
    """Take the name of a kind from "—officers F and G" or from "three—F, G and H—are rubies"."""
    start, lows = new.roster.start, [*(word.low for word in words), "", "", "", ""]
    after = new.roster.end + (lows[new.roster.end] in ("—", ")"))
    if new.start is None and start > 1 and _is_plural(words[start - 1]) and lows[start - 2] in {*OPENERS, ",", "and"}:
        new.nouns, new.start = [words[start - 1].stem], start - 1
        return True
    if (
        not new.nouns
        and after == new.roster.end < len(words)
        and words[after].stem in PLACES | CONTAINERS | {"department", "shelf"}
        and (lows[start - 1] == "the" or len(new.roster.names) > 2)
    ):
        new.nouns = [words[after].stem]
    elif lows[after] == "are" and (rest := words[after + 1 + (lows[after + 1] == "the") :][:1]) and rest[0].is_opaque:
        new.nouns = (
            [rest[0].stem]
            if _is_plural(rest[0]) or after > new.roster.end and rest[0].is_adjective and not rest[0].verbs
            else new.nouns
        )
    return False


def _own_nouns(words: Words, roster: Roster, *, is_counted: bool) -> list[str]:
    """Find the noun that the names share, as "Room 1" and "Room 2" do, or else the last one before them."""
    for end in (0, -1):
        if len(shared := {name[end].lower() for name in roster.names}) == 1:
            return list(shared)
    before = [
        word
        for word in words[: roster.start]
        if word.low not in ("—", ":", "(", "are", "numbered", "from", "out", "of", "either", "among")
    ]
    if (
        before
        and before[-1].is_noun
        and (roster.is_ordered or before[-1].stem not in PLACES)
        and (not is_counted or (roster.is_ordered and before[-1].stem in PLACES))
    ):
        return [before[-1].stem] * (
            before[-1].is_opaque and before[-1].low not in WEEKDAYS or before[-1].stem in PLACES
        )
    return []


def _kinds(found: list[Declared], sentences: Sequence[Words]) -> list[list[Declared]]:
    """Put together the rosters that make one group: those that follow each other directly, or add up to a total."""
    runs: list[list[Declared]] = []
    for i, each in enumerate(found):
        keys = short_names(each.roster.names)
        twins = [run for run in runs if [short_names(one.roster.names) for one in run] == [keys]]
        if runs and _follows(runs[-1], found[i:], sentences):
            runs[-1].append(each)
        elif twins and (not twins[0][0].nouns or not each.nouns or set(twins[0][0].nouns) & set(each.nouns)):
            twins[0].append(each)
        else:
            runs.append([each])
    return runs


def _follows(run: Sequence[Declared], rest: Sequence[Declared], sentences: Sequence[Words]) -> bool:
    last, each = run[-1], rest[0]
    if (
        each.roster.is_ordered
        or last.roster.is_ordered
        or short_names(each.roster.names) == short_names(last.roster.names)
    ):
        return False
    if each.roster.names[0][0].islower() != last.roster.names[0][0].islower():
        return False
    if last.sentence == each.sentence and each.start is not None and last.start is not None:
        between = {word.low for word in sentences[each.sentence][last.roster.end : each.start]}
        if between <= _BETWEEN_KINDS:
            return True
    totals = list(accumulate(len(it.roster.names) for it in [*run, *rest]))[len(run) :]
    return any(_numbers(sentences, total, run[0].sentence, run[0].start or run[0].roster.start) for total in totals)


def declare(sentences: Sequence[Words]) -> tuple[Scenario, list[Declared]] | None:
    """Make the scenario's groups and names. The largest roster that is no order has the things."""
    found, groups = _declared(sentences), []
    if unlisted := _unlisted(sentences, found):
        people = set(unlisted.roster.names)
        found = [unlisted, *(each for each in found if people.isdisjoint(each.roster.names))]
    names: dict[tuple[str, ...], Item | Items] = {}
    for run in _kinds(found, sentences):
        members = list(dict.fromkeys(name for each in run for name in each.roster.names))
        group = Group([" ".join(name) for name in members], is_ordered=run[0].roster.is_ordered)
        groups.append(group)
        for each in run:
            each.items = tuple(group.items[members.index(name)] for name in each.roster.names)
            others = {word for other in run if other is not each for word in other.heading + other.nouns}
            own = [word for word in each.heading + each.nouns if word not in others and each.items != group.items]
            own = [word for word in own if word not in FUNCTION_WORDS]
            names |= {(word,): each.items for word in own}
            group.nouns += [noun for noun in each.nouns if noun not in own]
        first = run[0]  # The noun of "eight people: three adults ... and five children".
        for s, i in _numbers(sentences, len(members), first.sentence, first.roster.start)[:1] if len(run) > 1 else ():
            group.nouns += counted_phrase(sentences[s], i)[1]
        if group.names[0].lower() in WEEKDAYS:
            group.nouns.append("day")
        if group.is_ordered and group.names[0].lower() in MONTHS:
            group.nouns.append("month")
    unordered = [group for group in groups if not group.is_ordered] or groups[:1]
    if not unordered or len((things := max(unordered, key=lambda group: len(group.names))).names) > MOST_THINGS:
        return None
    things.is_ordered = False
    scenario = Scenario(things=things, attributes=[group for group in groups if group is not things], names=names)
    found += _shares(scenario, sentences, found)
    _add_counted_nouns(scenario, sentences, found)
    for group in (things, *scenario.attributes):
        name_group(scenario, group)
    scenario.names = dict.fromkeys([(noun,) for noun in ANYONE - {"one"}], things.items) | scenario.names
    return scenario, found


def _shares(scenario: Scenario, sentences: Sequence[Words], found: Sequence[Declared]) -> Iterator[Declared]:
    """Make an attribute of "three in the Ford and two in the Honda", if those numbers add up to all the things."""
    known = {word for each in found for name in short_names(each.roster.names) for word in name}
    for number, words in enumerate(sentences):
        text = " ".join(str(number_of(word.low) or word.text) for word in words) + " ."
        shares = re.findall(
            r"(?<!\S)(\d+) (?:[a-z]+ ){0,6}?(?:in|on|to|at|for) (?:the |an? )?((?!\d)\w+(?: (?!and)[a-zA-Z]+)?) (?=[,.—]|and\b)",
            text,
        )
        names = tuple(tuple(name.split()) for _, name in shares)
        keys = short_names(names)
        if (
            len(set(keys)) > 1
            and sum(int(count) for count, _ in shares) == len(scenario.things.names)
            and known.isdisjoint(key[0] for key in keys)
        ):
            is_a_week = all(key[0] in WEEKDAYS for key in keys)
            group = Group(
                [" ".join(name) for name in names],
                ["day"] if is_a_week else _own_nouns(words, Roster(0, 0, names), is_counted=True),
                is_a_week,
            )
            scenario.attributes.append(group)
            yield Declared(Roster(len(words), len(words), names), number, items=group.items)


def _add_counted_nouns(scenario: Scenario, sentences: Sequence[Words], found: Sequence[Declared]) -> None:
    """Read "six chairs" or "two teams" as an attribute without names, and "the six talks" as the things again."""
    each_of = {b.stem for words in sentences for a, b in pairwise(words) if a.low in ("each", "same", "every")}
    for number, words in enumerate(sentences[: max(each.sentence for each in found) + 2]):
        if (
            number
            and not any(each.sentence == number for each in found)
            and any(_is_named(word, found) for word in words)
        ):
            break
        listed = {i for each in found if each.sentence == number for i in range(each.roster.start, each.roster.end)}
        for i, word in enumerate(words):
            size, groups = number_of(word.low) or 0, [scenario.things, *scenario.attributes]
            nouns = counted_phrase(words, i)[1] if size > 1 and i not in listed else []
            if not nouns or any(nouns[0] in group.nouns or (nouns[0],) in scenario.names for group in groups):
                continue
            is_a_share = {"each", "per"} & {
                it.low for it in words[i + 2 : i + 3]
            }  # "Three teams of three players each"
            alike = [group for group in groups if len(group.names) == size and not is_a_share]
            if nouns[0] in PLACES and not (nouns[0] == "position" and scenario.attributes):
                alike = [group for group in alike if group.is_ordered]
            if alike:
                alike[0].nouns += nouns
            elif (
                size <= MOST_THINGS
                and nouns[0] not in ANYONE
                and (
                    nouns[0] in PLACES | CONTAINERS | each_of
                    or re.search(r"^, \w+ (in|to) each", " ".join(it.low for it in words[i + 2 : i + 6]))
                )
            ):
                scenario.attributes.append(Group([str(n + 1) for n in range(size)], nouns, is_ordered=True))


def name_group(scenario: Scenario, group: Group) -> None:
    """Enter a group's nouns and its members' names. A word that all the names share may be left out."""
    scenario.adopt(group)
    for noun in group.nouns:
        scenario.names.setdefault((noun,), group.items)
    words = [name.lower().split() for name in group.names]
    for item, *keys in zip(group.items, words, short_names(words), strict=True):
        scenario.names |= {tuple(key): item for key in keys if number_of(key[0]) is None and not ordinal_of(key[0])}
