"""Says which things are on each scale of a question that is no puzzle, and so has no set-up to close it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ..formulas import Formula, Gap, Not, Place, Premise, Ranking, Scale, Thing, all_of, is_ground, parts_of, rewritten
from ..lexicon.adjectives import fields_of
from ..meaning.places import IN_SPACE
from ..result import OpenError

NO_OTHERS = "The things that are named are taken to be all that there are."
NO_TIES = "No two are taken to share a place."


@dataclass
class Orders:
    """The scales of one question.

    Attributes:
        names: For each scale as it was read, the one that it is, and -1 if it runs the other way.
    """

    names: dict[Scale, tuple[Scale, int]]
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


def find_orders(formulas: Sequence[Formula], *, asks_who: bool) -> Orders:
    """Gather the scales of these formulas. "Who is the tallest?" asks about the named things and no others."""
    parts = parts_of(Gap | Place, *formulas)
    scales = list(dict.fromkeys(part.scale for part in parts))
    orders = Orders({scale: _named(scale, scales) for scale in scales})
    for scale in dict.fromkeys(name for name, _ in orders.names.values()):
        own = [part for part in parts if orders.names[part.scale][0] == scale]
        orders.members[scale] = list(dict.fromkeys(term for part in own for term in part.terms if is_ground(term)))
        ranking = Ranking(scale, tuple(orders.members[scale]))
        orders.premises.append(Premise(ranking, is_free=True))
        places, closed = [part for part in own if isinstance(part, Place)], replace(ranking, is_closed=True)
        if asks_who and places and scale.name != "time" and all(abs(place.number) == 1 for place in places):
            orders.premises.append(Premise(closed, is_free=True))
        elif places or scale.name in IN_SPACE:
            orders.offers.append(Premise(closed, assumptions=(NO_OTHERS,)))
        if scale.name in IN_SPACE:
            orders.offers.append(Premise(replace(ranking, has_ties=False), assumptions=(NO_TIES,)))
    return orders


def _named(scale: Scale, scales: Sequence[Scale]) -> tuple[Scale, int]:
    """ "Shorter" is the other way on the scale of "taller" or of "longer", whichever the question has."""
    fields = fields_of(scale.name)
    found = [
        (other, fields[other.name])
        for other in scales
        if other != scale and other.name in fields and replace(other, name=scale.name) == scale
    ]
    if len(fields) > 1 and len(found) > 1:
        raise OpenError(f'"{scale.name.capitalize()}" could be the opposite of two words here.')
    return found[0] if len(fields) > 1 and found else (scale, 1)
