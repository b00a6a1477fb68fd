"""Says which things are on each scale of a question, and how far the text closes it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ..formulas import Formula, Gap, Not, Place, Premise, Ranking, Scale, Thing, all_of, is_ground, parts_of, rewritten
from ..lexicon import verbs
from ..lexicon.adjectives import fields_of
from ..meaning.places import IN_SPACE, LAYOUT
from ..meaning.setting import Setting
from ..result import OpenError, Span

NO_OTHERS = "The things that are named are taken to be all that there are."
NO_TIES = "No two are taken to share a place."
FROM_THE_LEFT = "Places are taken to be counted from the left."


@dataclass
class Orders:
    """The scales of one question.

    Attributes:
        names: For each scale as it was read, the one that it is, and -1 if it runs the other way.
        assumptions: What reading the places takes for granted.
    """

    names: dict[Scale, tuple[Scale, int]]
    assumptions: tuple[str, ...] = ()
    members: dict[Scale, list[Thing]] = field(default_factory=dict)
    premises: list[Premise] = field(default_factory=list)
    offers: list[Premise] = field(default_factory=list)

    def spelled_out(self, formula: Formula) -> Formula:
        """Put a formula on the question's scales. Whoever is "the second" shares that place with nobody."""

        def change(part: Any, _: bool) -> Formula:
            if not isinstance(part, Gap | Place):
                return part
            scale, sign = self.names[part.scale]
            if isinstance(part, Gap):
                return replace(part, scale=scale, terms=part.terms[::sign])  # type: ignore[arg-type]
            place = replace(part, scale=scale, number=sign * part.number)
            others = (thing for thing in self.members[scale] if thing != part.terms[0])
            return all_of([place, *(Not(replace(place, terms=(other,))) for other in others)])

        return rewritten(formula, change)


def find_orders(
    formulas: Sequence[Formula], setting: Setting | None, spans: tuple[Span, ...], *, asks_who: bool
) -> Orders:
    """Gather the scales of these formulas. "Who is the tallest?" asks about the named things and no others."""
    parts = parts_of(Gap | Place, *formulas)
    scales = list(dict.fromkeys(part.scale for part in parts))
    orders = Orders({scale: _named(scale, scales) for scale in scales}, _checked_layout(scales, setting))
    for scale in dict.fromkeys(name for name, _ in orders.names.values()):
        own = [part for part in parts if orders.names[part.scale][0] == scale]
        named = list(dict.fromkeys(term for part in own for term in part.terms if is_ground(term)))
        is_listed = setting is not None and set(named) <= set(setting.members)
        if scale.name == LAYOUT and not is_listed:
            raise OpenError("A clue speaks of something that the set-up does not list.")
        orders.members[scale] = list(setting.members) if setting and is_listed else named
        ranking = Ranking(scale, tuple(orders.members[scale]))
        orders.premises.append(Premise(ranking, is_free=True))
        if setting and is_listed:
            is_strict = not setting.has_ties if scale.name == LAYOUT else scale.name in setting.differ and not scale.of
            ranking = replace(ranking, is_closed=setting.is_closed, has_ties=not is_strict)
            orders.premises.append(Premise(ranking, spans))
        places = [part for part in own if isinstance(part, Place)]
        is_a_superlative = scale.name not in (LAYOUT, "time") and all(abs(place.number) == 1 for place in places)
        if not ranking.is_closed and (places or scale.name in (LAYOUT, *IN_SPACE)):
            closed = replace(ranking, is_closed=True)
            if asks_who and is_a_superlative and not setting:
                orders.premises.append(Premise(closed, is_free=True))
            else:
                orders.offers.append(Premise(closed, spans * is_listed, (NO_OTHERS,)))
        if scale.name in (LAYOUT, *IN_SPACE) and ranking.has_ties:
            orders.offers.append(Premise(replace(ranking, has_ties=False), spans * is_listed, (NO_TIES,)))
    return orders


def _named(scale: Scale, scales: Sequence[Scale]) -> tuple[Scale, int]:
    """ "Shorter" is the other way on the scale of "taller" or of "longer", whichever the question has."""
    if scale.name == LAYOUT:
        return Scale(LAYOUT), 1
    fields = fields_of(scale.name)
    found = [
        (other, fields[other.name])
        for other in scales
        if other != scale and other.name in fields and replace(other, name=scale.name) == scale
    ]
    if len(fields) > 1 and len(found) > 1:
        raise OpenError(f'"{scale.name.capitalize()}" could be the opposite of two words here.')
    return found[0] if len(fields) > 1 and found else (scale, 1)


def _checked_layout(scales: Sequence[Scale], setting: Setting | None) -> tuple[str, ...]:
    """Check that a set-up's clues are all about one arrangement, and say what that takes for granted."""
    clues = [scale for scale in scales if scale.name == LAYOUT]
    if setting is None or not clues:
        return ()
    axes, tenses = {scale.of[0] for scale in clues}, {scale.tense == "past" for scale in clues}
    doings = {scale.of[1] for scale in clues} & verbs.TIMED
    if setting.layout in ("turns", "days"):
        is_one = len(doings | (setting.story & verbs.TIMED if doings else set())) < 2
    else:
        is_one = (setting.layout == "race" and len(doings) < 2) or (
            len(tenses) == 1 and not {"across", "depth"} <= axes
        )
    if not is_one:
        raise OpenError("The clues may be about more than one order.")
    return (FROM_THE_LEFT,) if {"across", "count"} <= axes else ()
