"""Answers a question about a puzzle. A puzzle checks its own reading: it has a solution, and just one option fits."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from ..answering.decisions import Decision
from ..answering.tasks import Task
from ..formulas import Loose, Premise, parts_of
from ..grammar.english import parse
from ..grammar.questions import MAY, MUST
from ..matching.conventions import strictly
from ..meaning.scope import UnreadError
from ..result import OpenError, Result, left_open
from ..solving.session import Budget
from ..text.tagging import Tagger, Words
from .examining import PuzzleExamination
from .games import read_game
from .puzzle import Asked, Puzzle
from .speakers import read_speakers
from .sums import read_sums

SUSPECT = "As it was read, the puzzle has {}. The reading may be at fault."


@lru_cache(maxsize=64)
def read_puzzle(context: str, tagger: Tagger) -> Puzzle | None:
    """Read a passage, once for all its questions. Give None if it is no puzzle."""
    return read_speakers(context, tagger) or read_sums(context, tagger) or read_game(context, tagger)


def answer_puzzle(puzzle: Puzzle, question: Sequence[Words], options: Sequence[Words], texts: Sequence[str]) -> Result:
    if puzzle.unread:
        raise OpenError("A sentence of the puzzle could not be read.", puzzle.unread)
    roles = [next(iter(parse("role", option)), None) for option in options]
    try:
        asked, readings = puzzle.reader.posed(question, options, roles)
        task, readings = _task(asked, readings, roles, options)
        puzzle = replace(puzzle, assumptions=(*puzzle.assumptions, *asked.assumptions))
        result = _decided(puzzle, asked, readings, task, texts)
        if strict := _strict(puzzle):
            result = _agreed(result, _decided(strict, asked, readings, task, texts), texts)
    except UnreadError:
        raise OpenError("The question about the puzzle could not be read.") from None
    return result


def _agreed(loose: Result, strict: Result, texts: Sequence[str]) -> Result:
    """Choose between the answers under two readings. One that leaves no solution, or no one option, gives way."""
    if loose.label is None:
        return loose if strict.label is None else strict
    may_settle_more = loose.label in loose.noncommittal and bool(strict.grounds)
    if strict.label == loose.label or (strict.label is None and not may_settle_more):
        return loose
    shown = loose if strict.label is None else strict
    verdicts = tuple("unread" if i in loose.noncommittal else verdict for i, verdict in enumerate(shown.verdicts))
    result = left_open(texts, "The answer turns on how loosely a rule is meant.")
    return replace(result, verdicts=verdicts, grounds=shown.grounds)


def _task(asked: Asked, readings: list[Any], roles: list[Any], options: Sequence[Words]) -> tuple[Task, list[Any]]:
    """Say which verdicts pick each option. "None" is a number where the others are, and otherwise a role."""
    if asked.judge:
        meanings = {"yes": asked.judge.yes, "no": asked.judge.no, "unknown": MAY}
        if not set(roles) <= meanings.keys():
            raise UnreadError
        return Task(claims=[], picks=[(0, meanings[role]) for role in roles], kind="judgement"), readings
    roles = [
        None if it is not None and len(words) == 1 else role
        for it, role, words in zip(readings, roles, options, strict=True)
    ]
    has_claims = asked.kind == "claims"
    task = Task(
        claims=[],
        picks=[role or (i, asked.wanted if has_claims else MUST) for i, role in enumerate(roles)],
        kind="statements" if has_claims else "judgement",
        needs_every_option=not has_claims
        or any(len(words) < 3 for words, role in zip(options, roles, strict=True) if not role),
    )
    return task, [None if role else it for it, role in zip(readings, roles, strict=True)]


def _decided(puzzle: Puzzle, asked: Asked, readings: Sequence[Any], task: Task, texts: Sequence[str]) -> Result:
    examination = PuzzleExamination(puzzle, asked, readings, task, Budget())
    theory = examination.theory
    if theory.contradiction or len(theory.used) < len(theory.premises):
        return left_open(texts, SUSPECT.format("no solution"))
    decision = Decision(examination)
    result = decision.result(texts)
    if result.label is not None and (len(decision.fitting) < 2 or "all" in decision.roles):
        return result
    reason = (
        result.reason
        if "unread" in decision.verdicts
        else SUSPECT.format("several right options" if decision.fitting else "no right option")
    )
    return replace(left_open(texts, str(reason)), verdicts=result.verdicts, grounds=result.grounds)


def _strict(puzzle: Puzzle) -> Puzzle | None:
    """Give the puzzle with its loose wordings in their strict sense, if it has any."""

    def tightened(rule: Premise) -> Premise:
        formula, names = rule.formula, tuple(dict.fromkeys(it.convention for it in parts_of(Loose, rule.formula)))
        for name in names:
            formula = strictly(formula, name)
        return Premise(formula, rule.spans, names)

    rules = list(map(tightened, puzzle.rules))
    notes = tuple(dict.fromkeys(name for rule in rules for name in rule.assumptions))
    return replace(puzzle, rules=rules, assumptions=(*puzzle.assumptions, *notes)) if notes else None
