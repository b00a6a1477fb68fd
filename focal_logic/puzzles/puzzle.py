"""A puzzle as the solver takes it, whatever its kind, and what a stem asks of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from ..formulas import TRUE, Atom, Formula, Premise
from ..grammar.questions import MUST, Judge, Wanted
from ..result import Span, Table
from ..solving.session import Session
from ..text.tagging import Words


@dataclass(frozen=True, kw_only=True)
class Asked:
    """
    Attributes:
        kind: `claims` has a claim for each option. `values` has candidates, of which those with a wanted verdict make
            the answer. `solutions` counts the arrangements, and `determined` wants the claim that leaves just one.
        read: Gives an option's claim or its value, or raises `UnreadError`.
        answer: Gives the value that the fitting candidates come to.
        dropped: A rule that the stem takes away.
        judge: For a question of yes or no, the verdicts that mean each.
        cells: The atoms that make up an arrangement.
        assumptions: What reading the whole question takes for granted.
    """

    kind: Literal["claims", "values", "solutions", "determined"] = "claims"
    read: Callable[[Any], Any] = str
    wanted: Wanted = MUST
    candidates: dict[Any, Formula] = field(default_factory=dict)
    answer: Callable[[list[Any]], Any] = frozenset
    supposed: Formula = TRUE
    dropped: Formula | None = None
    judge: Judge | None = None
    cells: Sequence[Atom] = ()
    assumptions: tuple[str, ...] = ()


class QuestionReader(Protocol):
    def posed(
        self, question: Sequence[Words], options: Sequence[Words], roles: Sequence[Any]
    ) -> tuple[Asked, list[Any]]:
        """Read a stem, and give each option's claim or value, or None. A judgement has just one claim."""

    def table(self, session: Session) -> Table:
        """Write out the arrangement that the solver last found."""


@dataclass(frozen=True, kw_only=True)
class Puzzle:
    """
    Attributes:
        frame: What the set-up says.
        offers: The conventions that may be assumed besides.
        assumptions: What every answer takes for granted.
        doubt: Why the lack of a proof shows nothing, if it does not.
    """

    reader: QuestionReader
    frame: list[Premise]
    rules: list[Premise]
    offers: Sequence[Premise] = ()
    assumptions: tuple[str, ...] = ()
    unread: Sequence[Span] = ()
    doubt: str | None = None
