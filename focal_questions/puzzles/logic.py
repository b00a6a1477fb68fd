"""What a puzzle says, apart from its wording."""

from dataclasses import dataclass
from typing import Generic, Literal, TypeVar


@dataclass(frozen=True)
class Exceeds:
    """`high` stands above `low` on the puzzle's one scale."""

    high: str
    low: str


@dataclass(frozen=True)
class Claim:
    """That someone has a property, or has not."""

    name: str
    property: str
    holds: bool

    def negated(self) -> "Claim":
        return Claim(self.name, self.property, not self.holds)


@dataclass(frozen=True)
class Rule:
    condition: Claim
    result: Claim


@dataclass(frozen=True)
class General:
    """Of whomever all the conditions hold, the result holds. Their names are empty."""

    conditions: tuple[Claim, ...]
    result: Claim


@dataclass(frozen=True)
class Categorical:
    """All or some `subject`s are, or are not, `predicate`s. "All are not" is "none is"."""

    quantity: Literal["all", "some"]
    subject: str
    predicate: str
    affirms: bool


Statement = TypeVar("Statement")


@dataclass(frozen=True)
class Draft(Generic[Statement]):
    """A puzzle before shuffling, as statements with their sentences. The first option is meant to be right."""

    proof: list[tuple[Statement, str]]
    distractors: list[tuple[Statement, str]]
    options: list[tuple[Statement, str]]
