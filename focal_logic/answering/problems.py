"""Reads a whole question into premises and claims."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..formulas import Formula, Or, Premise, all_of
from ..grammar.frames import without_lead_in
from ..grammar.parser import TooDeepError
from ..grammar.rules import new_parser
from ..matching.orders import Orders, find_orders
from ..matching.survey import Survey, survey
from ..meaning.passage import Sentence, doubts_itself, new_discourse, read_passage
from ..meaning.scope import Discourse
from ..meaning.statements import Statement, read
from ..result import Span
from ..solving.theory import Claim
from ..text.words import Words, lows
from .choices import choosing
from .judgements import judging
from .stems import Role, is_judgement
from .tasks import Task

TOO_DEEP = "A sentence is too long or nested too deeply to read."
_CONCLUSION = re.compile(r"(?:therefore|so|thus|hence|conclusion|it follows)\b")


class OpenError(Exception):
    """A question is left open, for the reason given."""


@dataclass(frozen=True, kw_only=True)
class Problem:
    """
    Attributes:
        told: What the passage and the question say, and `presupposed` what their descriptions take for granted.
        claims: What is to be tested, or None where that is unread.
        readings: For each claim, the choices made in reading it.
        whole: Whether the logic of the question and its options was all read.
    """

    task: Task
    discourse: Discourse
    orders: Orders
    survey: Survey
    told: list[Premise]
    presupposed: list[Formula]
    claims: list[Claim | None]
    readings: list[tuple[str, ...]]
    unread: tuple[Span, ...]
    whole: bool
    too_deep: bool
    allows_both: bool

    @property
    def leniently(self) -> bool:
        """Whether to read it as informal prose, in which a writer drops and adds detail without meaning anything else.

        A question that offers "Unknown", or asks what follows from a plainly worded passage, tests just such detail.
        """
        open_answer = any("may" in pick[1] for pick in self.task.picks if not isinstance(pick, str))
        return self.task.judgement and len(self.task.picks) == 2 and (bool(self.unread) or not open_answer)

    @property
    def premises(self) -> list[Premise]:
        return [
            replace(p, formula=all_of([p.formula, given])) for p, given in zip(self.told, self.presupposed, strict=True)
        ]


def pose(
    passage: Sequence[Sentence], question: Sequence[Sentence], options: Sequence[Words], roles: Sequence[Role | None]
) -> Problem:
    if doubts_itself(passage):
        raise OpenError("The passage says that only some of its statements are true.")
    discourse = new_discourse(passage, [*(sentence.words for sentence in question), *options])
    parser, text = new_parser(discourse.layout), " ".join(lows(sentence.words) for sentence in passage)
    try:
        if not is_judgement(roles):
            task = choosing(parser, question, options, roles, text)
        elif (
            not (task := judging(parser, question, roles, text))
            and passage
            and _CONCLUSION.match(lows(passage[-1].words))
        ):
            passage, conclusion = (
                passage[:-1],
                Sentence(without_lead_in(passage[-1].words)),
            )  # "Is this argument valid?"
            task = judging(parser, [*question, conclusion], roles, text)
    except TooDeepError:
        raise OpenError(TOO_DEEP) from None
    if task is None:
        raise OpenError("The question could not be read as one of deduction.")

    sentences = [*passage, *map(Sentence, task.premises)]
    forced = task.judgement and len(task.picks) == 2
    statements = [
        None if found and found.reported and not forced else found for found in read_passage(sentences, discourse)
    ]
    claims = [_read_claim(alternatives, discourse, len(sentences)) for alternatives in task.claims]
    setting = tuple(span for i in discourse.layout.setting if i < len(passage) and (span := passage[i].span))
    orders = find_orders(
        [statement.formula for statement in statements if statement],
        [claim.formula for claim in claims if claim],
        discourse.layout,
        setting,
        among_named=task.among_named,
    )
    staged = setting if any(premise.spans for premise in orders.premises) else ()
    kept = [(s, found) for s, found in zip(sentences, statements, strict=True) if s.span not in staged]
    known = [(s, found) for s, found in kept if found]
    formulas = (
        [(found.formula, sentence.words) for sentence, found in known],
        [
            (claim.formula, said[0] if len(said) == 1 else ())
            for claim, said in zip(claims, task.claims, strict=True)
            if claim
        ],
    )
    return Problem(
        task=task,
        survey=survey(
            *formulas,
            [found.presupposed for found in [*statements, *claims] if found],
            sum(not s.span for s, _ in known),
        ),
        discourse=discourse,
        orders=orders,
        told=[
            Premise(orders.spell_out(found.formula), (s.span,) if s.span else (), found.assumptions)
            for s, found in known
        ],
        presupposed=[orders.spell_out(found.presupposed) for _, found in known],
        claims=[Claim(orders.spell_out(c.formula), orders.spell_out(c.presupposed)) if c else None for c in claims],
        readings=[claim.assumptions if claim else () for claim in claims],
        unread=tuple(s.span for s, found in kept if s.span and not (found and found.whole)),
        whole=all(found and found.whole for s, found in kept if not s.span) and all(c.whole for c in claims if c),
        too_deep=any(found.too_deep for found in [*statements, *claims] if found),
        allows_both=bool(
            re.search(
                r"(?<!not )\bboth\b|\bat least one\b",
                " ".join(lows(s.words) for s, found in kept if not (found and found.whole)),
            )
        ),
    )


def _read_claim(alternatives: Sequence[Words], discourse: Discourse, number: int) -> Statement | None:
    """Read one option. What it mentions is not there for the next one's pronouns."""
    parts = [
        read(words, replace(discourse, mentions=discourse.mentions.copy()), number, asked=True)
        for words in alternatives
    ]
    if len(parts) < 2:
        return parts[0] if parts else None
    return Statement(
        formula=Or(tuple(part.formula for part in parts)),
        presupposed=all_of(part.presupposed for part in parts),
        assumptions=tuple(note for part in parts for note in part.assumptions),
        whole=all(part.whole for part in parts),
        too_deep=any(part.too_deep for part in parts),
    )
