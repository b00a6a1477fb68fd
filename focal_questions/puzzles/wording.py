"""The puzzles' words and phrasings. Training puzzles use the first part of each pool, held-out puzzles both."""

from dataclasses import dataclass, replace
from random import Random


@dataclass(frozen=True)
class Pool:
    common: tuple[str, ...]
    held_out: tuple[str, ...] = ()
    unseen: tuple[str, ...] = ()  # If there are any, strict held-out puzzles use these alone.

    @classmethod
    def of_words(cls, common: str, held_out: str = "") -> "Pool":
        return cls(tuple(common.split()), tuple(held_out.split()))

    @property
    def all(self) -> tuple[str, ...]:
        """The words of training and those that are held out."""
        return self.common + self.held_out

    def with_unseen(self, more: str = "") -> "Pool":
        return replace(self, unseen=(*self.held_out, *more.split()))


@dataclass(frozen=True)
class Voice:
    """The random choices of one split."""

    random: Random
    is_held_out: bool
    is_strict: bool = False

    def sample(self, pool: Pool, count: int) -> list[str]:
        if self.is_held_out and self.is_strict and pool.unseen:
            return self.random.sample(pool.unseen, count)
        return self.random.sample(pool.all if self.is_held_out else pool.common, count)

    def pick(self, pool: Pool) -> str:
        return self.sample(pool, 1)[0]

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability


NAMES = Pool.of_words(
    "Anna Ben Carla David Emma Frank Greta Henry Irene James Karen Leo Maria Nathan Olivia Peter Rosa Simon Tina "
    "Victor Alice Bruno Clara Daniel Elena Felix Hannah Ivan Julia Kevin Laura Martin Nina Oscar Paula Robert Sarah "
    "Thomas",
    "Amir Bianca Carlos Diana Edgar Fatima Gordon Helen Isaac Joanna Lucas Monica Omar Rachel Stefan Teresa",
).with_unseen()
PROPERTIES = Pool.of_words(
    "happy busy hungry ready awake angry late sick calm nervous quiet cold wet thirsty sleepy absent",
    "cheerful anxious lonely restless",
)
# Each takes "a" and a plural in -s.
KINDS = Pool.of_words(
    "baker dancer doctor farmer lawyer painter pilot poet sailor singer soldier swimmer teacher writer banker driver "
    "hunter miner musician student builder gardener tourist scientist",
    "plumber chemist dentist cyclist drummer librarian carpenter waiter",
).with_unseen("butcher tailor surgeon priest soprano golfer diplomat merchant")
QUALITIES = Pool.of_words(
    "alert bold brave careful clever clumsy curious eager fair famous gentle honest humble jolly lazy loyal lucky "
    "modest neat noisy patient polite proud rude serious silly sturdy tidy wise witty",
    "agile cautious frank generous graceful stubborn",
)
# Each takes a person as its object, and a third person in -s.
VERBS = Pool.of_words("help trust admire follow know greet thank avoid", "fear respect")
# More, then less.
SCALES = Pool(
    ("taller shorter", "older younger", "faster slower", "richer poorer", "stronger weaker", "heavier lighter"),
    ("louder quieter",),
)

COMPARISONS = Pool(
    ("{a} is {more} than {b}", "{a} is much {more} than {b}", "{a} is slightly {more} than {b}"),
    ("{a} is clearly {more} than {b}",),
)
RULES = Pool(
    ("if {a}, then {b}", "if {a}, {b}", "whenever {a}, {b}", "{b} if {a}"),
    ("provided that {a}, {b}",),
)
GIVENS = Pool(("{a}", "today {a}", "in fact, {a}"), ("as it happens, {a}",))
CATEGORICALS = {
    ("all", True): Pool(("all {a}s are {b}s", "every {a} is a {b}", "each {a} is a {b}"), ("any {a} is also a {b}",)),
    ("all", False): Pool(("no {a}s are {b}s", "no {a} is a {b}"), ("none of the {a}s is a {b}",)),
    ("some", True): Pool(("some {a}s are {b}s", "at least one {a} is a {b}"), ("a few {a}s are {b}s",)),
    ("some", False): Pool(("some {a}s are not {b}s", "at least one {a} is not a {b}"), ("a few {a}s are not {b}s",)),
}
# {is} and {are} are a predicate in the singular and the plural, and {is_so} and {are_so} the same without its "not".
GENERALS = Pool(
    ("{a}s {are}", "all {a}s {are}", "every {a} {is}", "each {a} {is}", "if someone is a {a}, they {are}"),
    ("anyone who is a {a} {is}",),
)
DENIALS = Pool(("no {a} {is_so}", "no {a}s {are_so}"), ("none of the {a}s {is_so}",))
ADJECTIVE_RULES = Pool(("{a} people {are}", "all {a} people {are}"), ("{a} individuals {are}",))
SOMEONE_RULES = Pool(
    ("if someone {a}, then they {are}", "if someone {a}, they {are}"), ("whenever somebody {a}, they {are}",)
)
EXCEPTIONS = Pool(
    ("{a} only if {b}", "{b} unless {not_a}", "unless {not_a}, {b}"),
    ("{a} only when {b}",),
)
VERDICT_QUESTIONS = Pool(
    ("{verdicts}? {a}", "is this statement {verdicts}? {a}", "{a} Is that {verdicts}?"),
    ("decide whether the next sentence is {verdicts}: {a}",),
)
ASIDES = Pool(
    ("{a} lives near the river", "{a} owns a bicycle", "{a} likes green tea", "{a} visited the museum"),
    ("{a} collects stamps",),
)
QUESTIONS = Pool(
    ("Which must be true?", "What follows?", "What can we conclude?"),
    ("Which statement is certain?",),
)


def sentence(clause: str) -> str:
    return f"{clause[0].upper()}{clause[1:]}."
