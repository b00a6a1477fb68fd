"""Writes random formulas as English, each with a function that says whether it holds in a given world."""

from itertools import permutations, product

NAMES = ["Ann", "Boris", "Chidi", "Dana", "Emil", "Farah", "Goro"]
# What is said of somebody, and its denials.
PREDICATES = [
    ("is tall", ["is not tall", "isn't tall"]),
    ("sings", ["does not sing", "doesn't sing"]),
    ("is a pilot", ["is not a pilot", "is no pilot"]),
    ("owns a boat", ["does not own a boat", "owns no boat"]),
    ("visits Rome", ["does not visit Rome"]),
]
KINDS = ["baker", "poet", "sailor", "judge"]


def sentence(text):
    return f"{text[0].upper()}{text[1:]}."


class Propositions:
    """Statements about two people. A world is the set of the (person, predicate) pairs that hold."""

    def __init__(self, rng):
        self.rng = rng
        self.atoms = list(product(range(2), rng.sample(range(len(PREDICATES)), 2)))
        self.worlds = [
            {atom for atom, holds in zip(self.atoms, values, strict=True) if holds}
            for values in product([True, False], repeat=len(self.atoms))
        ]

    def literal(self, atom=None):
        atom, true = atom or self.rng.choice(self.atoms), self.rng.random() < 0.6
        said, denials = PREDICATES[atom[1]]
        return f"{{{atom[0]}}}", said if true else self.rng.choice(denials), lambda world: (atom in world) == true

    def clause(self):
        """Give a clause with at most one connective, between two clauses or inside one."""
        (who, what, p), (other, that, q) = (self.literal(atom) for atom in self.rng.sample(self.atoms, 2))
        a, b = f"{who} {what}", f"{other} {that}"
        forms = [(a, p)] * 4 + [
            (f"{a} and {b}", lambda w: p(w) and q(w)),
            (f"{a} or {b}", lambda w: p(w) or q(w)),
            (f"it is false that {a}", lambda w: not p(w)),
            (f"it is not the case that both {a} and {b}", lambda w: not (p(w) and q(w))),
        ]
        if who == other:
            forms += [
                (f"{a} and {that}", lambda w: p(w) and q(w)),
                (f"{a} or {that}", lambda w: p(w) or q(w)),
                (f"{who} neither {what} nor {that}", lambda w: not p(w) and not q(w)),
            ]
        if what == that and " no" not in what and "n't" not in what:
            forms += [(f"neither {who} nor {other} {what}", lambda w: not p(w) and not q(w))] * 3
        return self.rng.choice(forms)

    def statement(self):
        (a, p), (b, q) = self.clause(), self.clause()
        forms = [(a, p)] * 2 + [
            (f"if {a}, then {b}", lambda w: not p(w) or q(w)),
            (f"if {a} then {b}", lambda w: not p(w) or q(w)),
            (f"whenever {a}, {b}", lambda w: not p(w) or q(w)),
            (f"unless {a}, {b}", lambda w: p(w) or q(w)),
        ]
        if not any(word in a for word in (" or ", " and ", "that")) and "that" not in b:  # Or the scope is unclear.
            forms += [
                (f"{a} if {b}", lambda w: p(w) or not q(w)),
                (f"{a} provided that {b}", lambda w: p(w) or not q(w)),
                (f"{a} only if {b}", lambda w: not p(w) or q(w)),
                (f"{a} unless {b}", lambda w: p(w) or q(w)),
                (f"{a} if and only if {b}", lambda w: p(w) == q(w)),
            ]
        if not any(word in f"{a} {b}" for word in (" or ", " and ", "neither", "that")):
            forms += [
                (f"either {a} or {b}, or both", lambda w: p(w) or q(w)),
                (f"either {a} or {b}, but not both", lambda w: p(w) != q(w)),
            ]
        return self.rng.choice(forms)


class Kinds:
    """Statements about three kinds and one person. A world is the combinations that have members, and the person's."""

    def __init__(self, rng):
        self.rng, self.kinds = rng, rng.sample(KINDS, 3)
        combinations = list(product([True, False], repeat=3))
        self.worlds = [
            (members, person)
            for filled in product([True, False], repeat=8)
            for members in [[combination for combination, has in zip(combinations, filled, strict=True) if has]]
            for person in members
        ]

    def statement(self):
        i, j, k = self.rng.sample(range(3), 3)
        a, b, c = (self.kinds[number] for number in (i, j, k))
        forms = [
            (
                [f"all {a}s are {b}s", f"every {a} is a {b}", f"only {b}s are {a}s", f"anyone who is a {a} is a {b}"],
                lambda w: all(x[j] for x in w[0] if x[i]),
            ),
            (
                [f"no {a} is a {b}", f"no {a}s are {b}s", f"if someone is a {a} then they are not a {b}"],
                lambda w: not any(x[j] for x in w[0] if x[i]),
            ),
            (
                [f"some {a}s are {b}s", f"at least one {a} is a {b}", f"there is a {a} who is a {b}"],
                lambda w: any(x[j] for x in w[0] if x[i]),
            ),
            ([f"not all {a}s are {b}s", f"some {a}s are not {b}s"], lambda w: any(not x[j] for x in w[0] if x[i])),
            ([f"every {a} who is not a {b} is a {c}"], lambda w: all(x[k] for x in w[0] if x[i] and not x[j])),
            ([f"each {a} is a {b} or a {c}"], lambda w: all(x[j] or x[k] for x in w[0] if x[i])),
            ([f"{{0}} is a {a}"], lambda w: w[1][i]),
            ([f"{{0}} is neither a {a} nor a {b}"], lambda w: not w[1][i] and not w[1][j]),
        ]
        wordings, holds = self.rng.choice(forms)
        return self.rng.choice(wordings), holds


class Comparisons:
    """Statements about the heights and ages of three people. A world gives each a height and an age, with ties."""

    def __init__(self, rng):
        self.rng, self.worlds = rng, list(product(product(range(3), repeat=3), repeat=2))

    def statement(self):
        scale, (i, j) = self.rng.random() < 0.3, self.rng.sample(range(3), 2)
        up, down = ("old", "young") if scale else ("tall", "short")
        a, b = f"{{{i}}}", f"{{{j}}}"
        forms = [
            ([f"{a} is {up}er than {b}", f"{b} is {down}er than {a}", f"{b} is not as {up} as {a}"], int.__gt__),
            (
                [f"{a} is at least as {up} as {b}", f"{b} is no {up}er than {a}", f"{a} is not {down}er than {b}"],
                int.__ge__,
            ),
            ([f"{a} is exactly as {up} as {b}"], int.__eq__),
        ]
        wordings, relation = self.rng.choices(forms, weights=[4, 2, 1])[0]
        return self.rng.choice(wordings), lambda world: relation(world[scale][i], world[scale][j])


class Row:
    """Statements about five people in a row. A world gives each a place."""

    setting = "Five people sit in a row: {0}, {1}, {2}, {3} and {4}."

    def __init__(self, rng):
        self.rng, self.worlds = rng, list(permutations(range(5)))

    def statement(self):
        (i, j, k), place = self.rng.sample(range(5), 3), self.rng.randrange(5)
        a, b, c = (f"{{{number}}}" for number in (i, j, k))
        nth = ["first", "second", "third", "fourth", "fifth"][place]
        forms = [
            ([f"{a} is to the left of {b}", f"{b} sits somewhere to the right of {a}"], lambda w: w[i] < w[j]),
            ([f"{a} is immediately left of {b}", f"{b} sits directly to {a}'s right"], lambda w: w[i] + 1 == w[j]),
            ([f"{a} is next to {b}", f"{a} and {b} sit side by side"], lambda w: abs(w[i] - w[j]) == 1),
            ([f"{a} does not sit beside {b}"], lambda w: abs(w[i] - w[j]) > 1),
            ([f"{a} is between {b} and {c}"], lambda w: w[j] < w[i] < w[k] or w[k] < w[i] < w[j]),
            ([f"exactly two people sit between {a} and {b}"], lambda w: abs(w[i] - w[j]) == 3),
            ([f"{a} is {nth} from the left"], lambda w: w[i] == place),
            ([f"{a} is not the {nth} from the right"], lambda w: w[i] != 4 - place),
            ([f"{a} sits at one end"], lambda w: w[i] in (0, 4)),
            ([f"{a} is in the middle"], lambda w: w[i] == 2),
        ]
        wordings, holds = self.rng.choice(forms)
        return self.rng.choice(wordings), holds
