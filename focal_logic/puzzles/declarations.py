"""Makes a scenario's groups from a passage's rosters: its things, their kinds, and their attributes."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from ..lexicon.closed import FUNCTION_WORDS, MONTHS, WEEKDAYS, listed
from ..lexicon.puzzles import ANYONE, CONTAINERS, PLACES
from ..text.tagging import Words
from .headings import Declared, counted_phrase, declared_in, names_one, numbers_before, own_nouns
from .rosters import Roster, number_of
from .scenario import MOST_THINGS, Group, Item, Items, Scenario

_BETWEEN_KINDS = listed("— , ; ) and a group of exactly from among")
_SHARE = re.compile(
    r"(?<!\S)(\d+) (?:[a-z]+ ){0,6}?(?:in|on|to|at|for) (?:the |an? )?(\D\w*(?: (?!and)[a-zA-Z]+)?) (?=[,.—]|and\b)"
)


def declare(sentences: Sequence[Words]) -> tuple[Scenario, list[Declared]] | None:
    """Make the scenario's groups and names. The largest roster that is no order has the things."""
    found, kinds = declared_in(sentences), dict[tuple[str, ...], Item | Items]()
    groups = [_group(run, sentences, kinds) for run in _runs(found, sentences)]
    unordered = [group for group in groups if not group.is_ordered] or groups[:1]
    if not unordered or len((things := max(unordered, key=lambda group: len(group.names))).names) > MOST_THINGS:
        return None
    things.is_ordered = False
    scenario = Scenario(things=things, attributes=[group for group in groups if group is not things], names=kinds)
    found += _shares(scenario, sentences, found)
    _add_counted_nouns(scenario, sentences, found)
    scenario.add(things, *scenario.attributes)
    scenario.names = {(noun,): things.items for noun in ANYONE} | scenario.names
    return scenario, found


def _runs(found: list[Declared], sentences: Sequence[Words]) -> list[list[Declared]]:
    """Put together the rosters that make one group: its kinds, or the same names again."""
    runs: list[list[Declared]] = []
    for i, each in enumerate(found):
        twin = next((run for run in runs if [one.roster.keys for one in run] == [each.roster.keys]), None)
        if runs and _follows(runs[-1], found[i:], sentences):
            runs[-1].append(each)
        elif twin and (not twin[0].nouns or not each.nouns or set(twin[0].nouns) & set(each.nouns)):
            twin.append(each)
        else:
            runs.append([each])
    return runs


def _follows(run: Sequence[Declared], rest: Sequence[Declared], sentences: Sequence[Words]) -> bool:
    """Say whether the next roster is one more kind: it comes right after the last, or they add up to a total."""
    first, last, each = run[0], run[-1], rest[0]
    is_alike = each.roster.names[0][0].islower() == last.roster.names[0][0].islower()
    if each.roster.is_ordered or last.roster.is_ordered or each.roster.keys == last.roster.keys or not is_alike:
        return False
    between = {word.low for word in sentences[each.sentence][last.roster.end : each.start]}
    if last.sentence == each.sentence and None not in (each.start, last.start) and between <= _BETWEEN_KINDS:
        return True
    totals = list(accumulate(len(it.roster.names) for it in [*run, *rest]))[len(run) :]
    return any(numbers_before(sentences, total, first.sentence, first.start or first.roster.start) for total in totals)


def _group(run: Sequence[Declared], sentences: Sequence[Words], kinds: dict[tuple[str, ...], Item | Items]) -> Group:
    """Make one group of some rosters. A word that heads only one of them names a kind."""
    members, first = list(dict.fromkeys(name for each in run for name in each.roster.names)), run[0]
    group = Group([" ".join(name) for name in members], is_ordered=first.roster.is_ordered)
    for each in run:
        each.items = tuple(group.items[members.index(name)] for name in each.roster.names)
        shared = FUNCTION_WORDS.union(*(other.modifiers + other.nouns for other in run if other is not each))
        own = [word for word in each.modifiers + each.nouns if word not in shared and each.items != group.items]
        kinds |= {(word,): each.items for word in own}
        group.nouns += [noun for noun in each.nouns if noun not in own]
    for s, i in numbers_before(sentences, len(members), first.sentence, first.roster.start)[: len(run) > 1]:
        group.nouns += counted_phrase(sentences[s], i)[1]  # That of "eight people: three adults and five children".
    name = group.names[0].lower()
    group.nouns += ["day"] * (name in WEEKDAYS) + ["month"] * (group.is_ordered and name in MONTHS)
    return group


def _shares(scenario: Scenario, sentences: Sequence[Words], found: Sequence[Declared]) -> Iterator[Declared]:
    """Make an attribute of "three in the Ford and two in the Honda", if those numbers add up to all the things."""
    known = {word for each in found for key in each.roster.keys for word in key}
    for number, words in enumerate(sentences):
        shares = _SHARE.findall(" ".join(str(number_of(word.low) or word.text) for word in words) + " .")
        roster = Roster(len(words), len(words), tuple(tuple(name.split()) for _, name in shares))
        firsts = {key[0] for key in roster.keys}
        if (
            len(firsts) > 1
            and sum(int(count) for count, _ in shares) == len(scenario.things.names)
            and not known & firsts
        ):
            is_a_week = firsts <= WEEKDAYS.keys()
            nouns = ["day"] if is_a_week else own_nouns((), roster, is_counted=True)
            scenario.attributes.append(group := Group([name for _, name in shares], nouns, is_a_week))
            yield Declared(roster, number, items=group.items)


def _add_counted_nouns(scenario: Scenario, sentences: Sequence[Words], found: Sequence[Declared]) -> None:
    """Read "six chairs" or "two teams" as an attribute without names, and "the six talks" as the things again."""
    shared = {b.stem for words in sentences for a, b in pairwise(words) if a.low in ("each", "same", "every")}
    for number, words in enumerate(sentences[: max(each.sentence for each in found) + 2]):
        own = [each.roster for each in found if each.sentence == number]
        if number and not own and names_one(words, found):
            break
        for i, word in enumerate(words):
            size, groups = number_of(word.low) or 0, [scenario.things, *scenario.attributes]
            nouns = counted_phrase(words, i)[1] if size > 1 and not any(it.start <= i < it.end for it in own) else []
            if not nouns or any(nouns[0] in group.nouns or (nouns[0],) in scenario.names for group in groups):
                continue
            after = " ".join(it.low for it in words[i + 2 : i + 6])
            is_a_place = nouns[0] in PLACES and not (nouns[0] == "position" and scenario.attributes)
            alike = [group for group in groups if len(group.names) == size and (group.is_ordered or not is_a_place)]
            is_dealt_into = nouns[0] in (PLACES | CONTAINERS | shared) or re.match(r", \w+ (in|to) each", after)
            if alike and not re.match("each|per", after):  # But "three teams of three players each" has a share.
                alike[0].nouns += nouns
            elif size <= MOST_THINGS and nouns[0] not in ANYONE and is_dealt_into:
                scenario.attributes.append(Group([str(n + 1) for n in range(size)], nouns, is_ordered=True))
