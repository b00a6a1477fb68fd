"""Writers of random puzzles. Each has a set-up, all the worlds that it allows, and statements with their truth."""

from itertools import combinations, permutations, product

NAMES = ["Ada", "Bo", "Cy", "Dev", "Eli", "Fay"]
EVERYONE = "Ada, Bo, Cy, Dev, Eli and Fay"


class Writer:
    def __init__(self, rng):
        self.rng = rng

    def simple(self):
        people = self.rng.sample(range(len(NAMES)), 3)
        return self.rng.choice(self.forms(*people, *(NAMES[i] for i in people)))

    def rule(self):
        (one, first), (two, second) = self.simple(), self.simple()
        return self.rng.choice(
            [
                *[(f"{one}.", first)] * 3,
                (f"If {one}, then {two}.", lambda w: not first(w) or second(w)),
                (f"{one} unless {two}.", lambda w: first(w) or second(w)),
                (f"{one} only if {two}.", lambda w: not first(w) or second(w)),
            ]
        )


class Schedule(Writer):
    setting = f"Exactly six poets, {EVERYONE}, read one at a time."
    worlds = tuple(permutations(range(6)))

    def forms(self, i, j, k, a, b, c):
        return [
            (f"{a} reads earlier than {b}", lambda w: w[i] < w[j]),
            (f"{a} reads immediately after {b}", lambda w: w[i] == w[j] + 1),
            (f"{a} reads before both {b} and {c}", lambda w: w[i] < min(w[j], w[k])),
            (f"{a} reads neither first nor last", lambda w: 0 < w[i] < 5),
            (f"{a} reads second or fifth", lambda w: w[i] in (1, 4)),
            (f"{a} and {b} do not read consecutively", lambda w: abs(w[i] - w[j]) > 1),
        ]


class Table(Writer):
    """A world counts the seats clockwise, which is to the left of whoever faces the centre."""

    setting = f"Six friends, {EVERYONE}, sit around a round table, facing the centre."
    worlds = tuple((0, *others) for others in permutations(range(1, 6)))

    def forms(self, i, j, k, a, b, c):
        return [
            (f"{a} sits opposite {b}", lambda w: (w[i] - w[j]) % 6 == 3),
            (f"{a} does not sit next to {b}", lambda w: (w[i] - w[j]) % 6 not in (1, 5)),
            (f"{a} sits immediately to the left of {b}", lambda w: (w[i] - w[j]) % 6 == 1),
            (f"{a} sits second to the right of {b}", lambda w: (w[j] - w[i]) % 6 == 2),
            (f"{a} sits immediately clockwise from {b}", lambda w: (w[i] - w[j]) % 6 == 1),
        ]


class Team(Writer):
    setting = f"A coach selects exactly three of six players: {EVERYONE}."
    worlds = tuple(combinations(range(6), 3))

    def forms(self, i, j, k, a, b, c):
        return [
            (f"{a} is selected", lambda w: i in w),
            (f"{a} is not selected", lambda w: i not in w),
            (f"{a} and {b} are not both selected", lambda w: not {i, j} <= set(w)),
            (f"{a} or {b} is selected", lambda w: i in w or j in w),
        ]


class Rooms(Writer):
    setting = (
        f"Each of six guests, {EVERYONE}, is assigned to exactly one of three rooms, numbered 1 through 3. "
        "Exactly two guests are assigned to each room."
    )
    worlds = tuple(world for world in product((1, 2, 3), repeat=6) if sorted(world) == [1, 1, 2, 2, 3, 3])

    def forms(self, i, j, k, a, b, c):
        room = k % 3 + 1
        return [
            (f"{a} is assigned to room {room}", lambda w: w[i] == room),
            (f"{a} is not assigned to room {room}", lambda w: w[i] != room),
            (f"{a} is assigned to the same room as {b}", lambda w: w[i] == w[j]),
            (f"{a} and {b} are assigned to different rooms", lambda w: w[i] != w[j]),
        ]
