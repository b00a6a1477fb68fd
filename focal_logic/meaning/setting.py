"""A row or a ranking, as the opening sentences of a passage set it up."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..formulas import Thing
from ..grammar.setups import Cue
from ..grammar.trees import Name


@dataclass(frozen=True)
class Setting:
    """
    Attributes:
        members: The things that are arranged. There are none where the set-up only counts them.
        size: How many they are.
        layout: The kind of arrangement, or "" where the things are only listed.
        is_closed: The text says that there are no others.
        has_ties: Two may share a place.
        differ: The qualities in which no two are alike.
        first_day: For the layout `days`, the weekday of the first place.
        story: The other words of the set-up.
    """

    members: tuple[Thing, ...]
    size: int
    layout: str
    is_closed: bool
    has_ties: bool
    differ: frozenset[str]
    first_day: int
    story: frozenset[str]

    def member(self, name: str) -> Thing | None:
        """Find the member that a phrase names. After "exams: algebra, ...", that may be "the algebra exam"."""
        name = name.removeprefix("the ")
        start, _, last = name.rpartition(" ")
        names = [name, start] if last in self.story else [name]
        return next(
            (thing for each in names for thing in self.members if thing.name.removeprefix("the ") == each), None
        )


def _thing(member: Any) -> Thing:
    if isinstance(member, Name):
        return Thing(member.key, text=member.text)
    nominal = member.nominal
    name = " ".join([member.determiner, *nominal.words]).strip() + "s" * nominal.is_plural
    return Thing(name, text=member.text, noun=nominal.words[-1], is_plural=nominal.is_plural)


def setting_of(cues: Sequence[Cue]) -> Setting | None:
    """Put cues together. There is no setting unless they name or count the things, and agree with each other."""

    def values(kind: str) -> list[Any]:
        return list(dict.fromkeys(cue.value for cue in cues if cue.kind == kind))

    if len(values("roster")) > 1 or len(values("layout")) > 1 or len(values("days")) > 1:
        return None
    members, layout = tuple(map(_thing, [*values("roster"), ()][0])), [*values("layout"), ""][0]
    counts, (first_day, last_day) = values("count") + values("floors"), [*values("days"), (0, None)][0]
    counts += [last_day - first_day + 1] if last_day else []
    sizes = {*counts, len(members)} - {0}
    if len(sizes) != 1 or len(set(members)) < len(members) or not (members or (layout and values("count"))):
        return None
    size = sizes.pop()
    if (layout == "floors") != bool(values("floors")) or (layout == "days") != bool(first_day):
        return None
    if layout == "days" and not (values("unshared") and first_day + size <= 8):
        return None
    return Setting(
        members=members,
        size=size,
        layout=layout,
        is_closed=bool(counts or values("whole")),
        has_ties=not values("unshared"),
        differ=frozenset(values("differ")),
        first_day=first_day,
        story=frozenset().union(*values("story")),
    )
