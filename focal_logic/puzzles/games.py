"""Reads a passage as a puzzle: first its set-up, and then each rule against the scenario."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from ..formulas import Atom, Gap, Place, Premise, all_of, parts_of
from ..grammar.english import parse
from ..lexicon import verbs
from ..lexicon.closed import FUNCTION_WORDS, PRONOUNS
from ..lexicon.puzzles import DOING, INTRODUCING, NEUTRAL, OPPOSING, PLACES
from ..meaning.clauses import read
from ..meaning.scope import Discourse, UnreadError
from ..result import Span, Table
from ..solving.session import Budget, Session
from ..solving.theory import Theory
from ..text.sentences import find_sentences
from ..text.tagging import Tagger, Words
from ..text.tokens import tokenise
from .cues import read_cues
from .declarations import declare
from .puzzle import Asked, Puzzle
from .reader import Reader
from .rosters import rosters_in
from .scenario import Group, Item, Scenario, has
from .setups import SetUp
from .stems import read_judged, read_stem
from .symbols import Reduction, words_of

_MARK = re.compile(r"\s*\(?(?:\d|[ivx]{1,4}|[IVX]{1,3})\)\s*")


@dataclass(frozen=True)
class Game:
    """Reads the questions about a scenario, with the reader that has read its rules."""

    reader: Reader

    def posed(
        self, question: Sequence[Words], options: Sequence[Words], roles: Sequence[Any]
    ) -> tuple[Asked, list[Any]]:
        reader = replace(self.reader, axes=set(self.reader.axes), doings=set(self.reader.doings))
        if "yes" in roles:
            claim, asked = read_judged(reader, question)
            return replace(asked, assumptions=reader.assumptions()), [claim]
        asked = read_stem(reader, question[-1] if question else None)
        told = [reader.statement(words) for words in question[:-1]]
        if not all(told):
            raise UnreadError

        def reading(words: Words) -> Any:
            try:
                return asked.read(reader.symbols(words, more=frozenset("—:")))
            except UnreadError:
                return None

        readings, supposed = list(map(reading, options)), all_of([asked.supposed, *filter(None, told)])
        return replace(
            asked, supposed=supposed, cells=reader.scenario.cells, assumptions=reader.assumptions()
        ), readings

    def table(self, session: Session) -> Table:
        """Write out the arrangement that the solver last found: by place if there is an order, and else by thing."""
        scenario = self.reader.scenario
        things, order = scenario.things, scenario.order
        values = [value for group in scenario.attributes for value in group.items]
        pairs = {(thing, value) for thing in things.items for value in values if session.holds(has(thing, value))}

        def cell(own: Sequence[Item], group: Group) -> str:
            found = own if group is things else [it for it in group.items if any((each, it) in pairs for each in own)]
            return ", ".join(group.names[item.number] for item in found)

        first = order or things
        others = [group for group in (things, *scenario.attributes) if group is not first]
        rows = [tuple(next(iter(group.nouns), "") for group in (first, *others))]
        for item, name in zip(first.items, first.names, strict=True):
            own = [thing for thing in things.items if (thing, item) in pairs or thing == item]
            rows.append((name, *(cell(own, group) for group in others)))
        return tuple(rows)


def parts_of_a_passage(context: str, tagger: Tagger) -> list[tuple[Span, Words]]:
    """Find the sentences. The first rule is apart from "The following conditions apply:", and has no number."""
    parts = []
    for start, end in find_sentences(re.sub(r"(?<=[;:]) (?=\((?:\d|[ivx]{1,4})\) )", "\n", context)):
        for colon in re.finditer(r"(\w+) ?:", context[start:end]) if ":" in context[start:end] else ():
            rest = words_of(context[(cut := start + colon.end()) : end], tagger)
            is_a_list = any(roster.start == 0 and roster.end >= len(rest) - 1 for roster in rosters_in(rest))
            before = words_of(context[start:cut], tagger)
            introduces = before[-1].forms & INTRODUCING or any(
                a.low == "following" and (b.forms & INTRODUCING or b.low in ("is", "are", "must"))
                for a, b in pairwise(before)
            )
            if introduces and rest and not is_a_list:
                parts.append((start, cut))
                start = cut
                break
        mark = _MARK.match(context, start) or re.compile(r"\s*").match(context, start)
        parts.append((mark.end() if mark else start, end))
    return [(span, words) for span in parts if (words := words_of(context[slice(*span)], tagger))]


def _aside(text: str, scenario: Scenario, tagger: Tagger) -> bool | None:
    """Say whether a sentence about something else names one of the things. Give None for any other sentence.

    The general grammar has to read it. Of one of the things, it may only say what that has or likes.
    """
    tokens = tokenise(text)
    words = tagger.tag([tokens])[tokens]
    reading, pieces = read(parse("sentence", words), Discourse()), Reduction(words, scenario).text
    if reading is None or parts_of(Gap | Place, reading.formula) or re.search("#(?:set|number|ordinal)", pieces):
        return None
    forms = set().union(*(word.forms for word in words)) - FUNCTION_WORDS - {"have"}
    if not forms.isdisjoint(scenario.story | PLACES | PRONOUNS):
        return None
    if "#item" not in pieces:
        return False
    heads = {atom.predicate.words[0] for atom in parts_of(Atom, reading.formula) if atom.predicate.kind != "noun"}
    return True if pieces.count("#item") == 1 and heads and heads <= verbs.STATES - {"live", "belong", "work"} else None


def _own_verb(rules: Sequence[Words], scenario: Scenario) -> set[str]:
    """Find the one new verb that several rules use for the assignment, as in "If the pool is built, ..."."""
    found = [
        {
            word.verbs[0][0]
            for word in words
            if word.is_opaque
            and word.verbs
            and (word.verbs[0][1] == "past" or not word.is_noun or word.verbs[0][1] == "s")
            and (word.stem,) not in scenario.names
            and (word.low,) not in scenario.names
        }
        for words in rules
    ]
    counts = Counter(verb for verbs in found for verb in verbs - NEUTRAL - DOING - scenario.story)
    repeated = {verb for verb, count in counts.items() if count > max(1, len(rules) // 2)}
    return repeated - OPPOSING if len(repeated) == 1 else set()


def _consistent(frame: Sequence[Premise], offers: Sequence[Premise]) -> list[Premise]:
    """Keep the conventions that the set-up allows."""
    theory = Theory(frame, offers, [], Budget())
    return [theory.premises[i] for i in theory.used if i >= len(frame)]


def read_game(context: str, tagger: Tagger) -> Puzzle | None:
    """Read a passage that has a set-up and then rules. Give None for any other."""
    parts = parts_of_a_passage(context, tagger)
    if (declared := declare([words for _, words in parts])) is None:
        return None
    scenario, rosters = declared
    setup, left = SetUp(scenario), list[tuple[Span, Words]]()
    has_begun = False
    for number, (span, words) in enumerate(parts):
        own = {each.roster.start: (each.roster.end, each.items) for each in rosters if each.sentence == number}
        reduction = Reduction(words, scenario, own)
        has_begun |= not own and "#item" in reduction.text
        if (cues := read_cues(reduction, own, is_late=has_begun)) is not None:
            setup.sentences[span] = cues
        else:
            left.append((span, words))
            setup.compared |= reduction.axes
    try:
        frame, offers, assumptions = setup.premises()
    except UnreadError:
        return None
    offers = _consistent(frame, offers)
    scenario.story |= _own_verb([words for _, words in left], scenario)
    reader = Reader(scenario, [premise.formula for premise in (*frame, *offers)])
    formulas = {span: reader.statement(words) for span, words in left}
    unread = [span for span, formula in formulas.items() if formula is None]
    asides = {
        span: is_named for span in unread if (is_named := _aside(context[slice(*span)], scenario, tagger)) is not None
    }
    return Puzzle(
        reader=Game(reader),
        frame=frame,
        rules=[Premise(formula, (span,)) for span, formula in formulas.items() if formula],
        offers=offers,
        assumptions=tuple(assumptions),
        unread=[span for span in unread if span not in asides],
        doubt="A sentence is no rule of the puzzle, but may bear on it." if any(asides.values()) else None,
    )
