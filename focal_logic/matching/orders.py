"""Ties the comparisons and places of a question together: which share a scale, and who is ranked on it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ..formulas import And, Distinct, Formula, Gap, Not, Or, Place, Premise, Ranking, Same, Term, Thing
from ..grammar.layout import ACROSS, TIME, UPWARD, Layout
from ..meaning.things import roster_things
from ..result import Span
from ..rewriting import is_ground, rewrite, signed

_APART_IN_TIME = [{"arrive", "leave"}, {"arrive", "depart"}, {"start", "finish"}, {"begin", "finish"}, {"bear", "die"}]
MAX_COUNTED = 20  # Counting who is ahead, where ties are allowed, grows with the square of the members.


@dataclass
class Orders:
    """The scales of a question.

    Attributes:
        premises: What the setting says about them, and what else might be assumed.
        merged: The scales that are one with the row's.
        assumptions: What merging them takes for granted.
        settled: Whether everything that has a place is a known member of its scale.
    """

    premises: list[Premise] = field(default_factory=list)
    merged: set[str] = field(default_factory=set)
    members: dict[str, list[Term]] = field(default_factory=dict)
    assumptions: tuple[str, ...] = ()
    settled: bool = True

    def spell_out(self, formula: Formula) -> Formula:
        """Put a formula on the merged scales, and say that whoever is "third" or "the tallest" is so alone."""

        def change(part: Formula) -> Formula:
            if not isinstance(part, Gap | Place):
                return part
            part = replace(part, scale=TIME) if part.scale in self.merged else part
            if isinstance(part, Gap):
                return part
            term, members = part.terms[0], self.members.get(part.scale, [])
            level = [(other, Gap(part.scale, (term, other), "=")) for other in members if other != term]
            alone = [Not(tie) if term in members else Or((Same((term, other)), Not(tie))) for other, tie in level]
            return And((part, *alone))

        return rewrite(formula, change)


def find_orders(
    told: Sequence[Formula], asked: Sequence[Formula], layout: Layout, setting: tuple[Span, ...], *, among_named: bool
) -> Orders:
    """Find the scales. With `among_named`, the question asks which of the named things has some place."""
    stated = [part for formula in told for part, _ in signed(formula) if isinstance(part, Gap | Place)]
    parts = stated + [part for formula in asked for part, _ in signed(formula) if isinstance(part, Gap | Place)]
    orders = _merging({part.scale for part in parts}, layout)
    by_scale: dict[str, list[Gap | Place]] = {}
    for part in parts:
        by_scale.setdefault(TIME if part.scale in orders.merged else part.scale, []).append(part)
    rows = [scale for scale in by_scale if scale.startswith(TIME) or scale in (ACROSS, UPWARD)]
    for scale, own in by_scale.items():
        named = list(dict.fromkeys(term for part in own for term in part.terms if is_ground(term)))
        ranking = _ranking(scale, named, own, layout, is_row=rows == [scale], is_place=scale in rows)
        # Where places outnumber or are fewer than the things, two may share one: each team has a second runner.
        orders.members[scale] = [] if layout.crowded and scale in rows else list(ranking.terms)
        orders.settled = orders.settled and set(named) <= set(ranking.terms)
        if any(isinstance(part, Place) for part in own):
            orders.premises.append(Premise(Ranking(scale, tuple(dict.fromkeys([*ranking.terms, *named])))))
        if ranking.size or not ranking.ties:
            orders.premises.append(Premise(ranking, setting))
            others = tuple(term for term in named if term not in ranking.terms)
            orders.premises += [Premise(Ranking(scale, others, ranking.size), setting)] * bool(others)
        if not ranking.size and not layout.crowded and len(named) > 1 and any(map(_counts, own)):
            plainly = among_named and not any(_counts(part) and not _is_end(part) for part in stated)
            note = f"Only {', '.join(term.text for term in named if isinstance(term, Thing))} are taken to be ranked."
            orders.premises.append(Premise(_filled(ranking, own), assumptions=() if plainly else (note,)))
        if len(ranking.terms) > 1 and any(set(part.terms) - set(ranking.terms) for part in own):
            orders.premises.append(Premise(Distinct(ranking.terms)))
    return orders


def _merging(scales: set[str], layout: Layout) -> Orders:
    events = sorted(scale for scale in scales if scale.startswith(f"{TIME}:"))
    verbs = [event.split()[1] for event in events]
    if len(events) == 1:
        return Orders(merged=set(events))
    if events and layout.size and not any(pair <= set(verbs) for pair in _APART_IN_TIME):
        listed = " and ".join(f'"{event.partition(" ")[2]}"' for event in events)
        return Orders(merged=set(events), assumptions=(f"{listed} are taken to speak of the same order.",))
    return Orders()


def _is_end(part: Gap | Place) -> bool:
    return isinstance(part, Place) and abs(part.number) == 1


def _counts(part: Gap | Place) -> bool:
    return isinstance(part, Place) or part.size != 0


def _filled(ranking: Ranking, parts: Sequence[Gap | Place]) -> Ranking:
    """Say that nobody else is ranked. Places are only counted out where something needs more than the ends."""
    size = len(ranking.terms)
    counted = any(_counts(part) and not _is_end(part) for part in parts) and size <= MAX_COUNTED
    if counted or not ranking.ties:
        return replace(ranking, size=size, filled="all")
    return replace(ranking, size=None, filled="ends")


def _ranking(
    scale: str, named: list[Term], parts: Sequence[Gap | Place], layout: Layout, *, is_row: bool, is_place: bool
) -> Ranking:
    """Give what the setting says about one scale."""
    roster: list[Term] = list(roster_things(layout))
    strangers = [term for term in named if roster and term not in roster]
    count = layout.count
    if not count or len(named) - len(strangers) > count or any(t.proper for t in strangers if isinstance(t, Thing)):
        return Ranking(scale, tuple(named), ties=not (scale == ACROSS == layout.neutral))
    if len(strangers) == len(named) or (is_place and not is_row):
        return Ranking(scale, tuple(named))
    no_ties = bool(layout.size) or layout.no_ties or scale == ACROSS if is_place else layout.no_ties
    ranking = Ranking(scale, tuple(roster or named), count, ties=not no_ties)
    return ranking if len(ranking.terms) < count else replace(_filled(ranking, parts), size=count)
