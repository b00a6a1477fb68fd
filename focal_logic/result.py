"""What the prover says about a question."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

Span = tuple[int, int]
Table = tuple[tuple[str, ...], ...]
Basis = Literal["proved", "assumed"]
Verdict = Literal["must", "cannot", "may", "unread"]
Shown = Literal["true", "false", "possible", "not necessary"]


@dataclass(frozen=True, kw_only=True)
class Grounds:
    """Why one option has its verdict."""

    proof: tuple[Span, ...] = ()
    assumptions: tuple[str, ...] = ()
    counterexample: tuple[str, ...] = ()
    arrangement: Table = ()


@dataclass(frozen=True, kw_only=True)
class Result:
    """The prover's answer to one question. Spans are `(start, end)` in the context.

    Attributes:
        label: The position of the one option that fits the question, or None.
        answer: That option's text.
        basis: `proved` if the answer needs no assumption, `assumed` if it does, and None without an answer.
        shown: What was shown of the answer's statement: that it is `true`, that it is `false`, that it is `possible`,
            or that it is `not necessary`. None for an answer that is no statement, such as "Yes" or "None of these".
        verdicts: For each option, whether it `must`, `cannot` or `may` be true, or is `unread`.
        proof: The sentences that the answer follows from, in the order in which they are used.
        assumptions: What the answer takes for granted, as English sentences.
        counterexample: A situation that the passage allows and that shows the answer, as English sentences.
        arrangement: For a puzzle, that situation as a table, whose first row has the headings.
        unread: The sentences of the passage that were left unread.
        reason: Why there is no answer, or None if there is one.
        contradiction: Sentences of the passage that cannot all be true, if it has such.
        fitting: The options that fit the question, which may be none or several. None if that could not be settled.
        excluded: The options that a proof with no assumption shows not to fit, whether or not there is an answer.
        noncommittal: The options that say that nothing follows, such as "Unknown" and "None of the above".
        grounds: For each option, what its verdict rests on.
    """

    label: int | None = None
    answer: str | None = None
    basis: Basis | None = None
    shown: Shown | None = None
    verdicts: tuple[Verdict, ...]
    proof: tuple[Span, ...] = ()
    assumptions: tuple[str, ...] = ()
    counterexample: tuple[str, ...] = ()
    arrangement: Table = ()
    unread: tuple[Span, ...] = ()
    reason: str | None = None
    contradiction: tuple[Span, ...] = ()
    fitting: tuple[int, ...] | None = None
    excluded: tuple[int, ...] = ()
    noncommittal: tuple[int, ...] = ()
    grounds: tuple[Grounds, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        """Give the keys that `focal-reasoner prove` prints, ready for JSON."""
        return {
            "label": self.label,
            "answer": self.answer,
            "basis": self.basis,
            "verdicts": list(self.verdicts),
            "proof": [list(span) for span in self.proof],
            "assumptions": list(self.assumptions),
            "counterexample": list(self.counterexample),
            "arrangement": [list(row) for row in self.arrangement],
            "unread": [list(span) for span in self.unread],
            "reason": self.reason,
        }


class OpenError(Exception):
    """A question is left open, for a reason, and perhaps with some of its sentences unread."""

    def __init__(self, reason: str, unread: Sequence[Span] = ()) -> None:
        super().__init__(reason)
        self.reason, self.unread = reason, tuple(unread)


def left_open(options: Sequence[str], reason: str) -> Result:
    """Give the result of a question of which no option was tested."""
    verdict: Verdict = "unread"
    return Result(verdicts=(verdict,) * len(options), reason=reason)
