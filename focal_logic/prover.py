"""The prover's entry points."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol

import z3

from .result import Result, Verdict

DEFAULT_MATCHER = "cross-encoder/nli-deberta-v3-small"


class Asked(Protocol):
    """Anything that holds a question, such as `data_collators.Question`."""

    @property
    def context(self) -> str: ...
    @property
    def question(self) -> str: ...
    @property
    def options(self) -> Sequence[str]: ...


def _read(text: str) -> z3.BoolRef | None:
    text = text.strip(" .").lower()
    if found := re.fullmatch(r"(\w+) is (\w+er) than (\w+)", text):
        return z3.Real(f"{found[2]} {found[1]}") > z3.Real(f"{found[2]} {found[3]}")
    if found := re.fullmatch(r"(\w+) is (not )?(\w+)", text):
        return z3.Bool(f"{found[1]} {found[3]}") != bool(found[2])
    if found := re.fullmatch(r"if (.+?),(?: then)? (.+)", text):
        condition, result = _read(found[1]), _read(found[2])
        return None if condition is None or result is None else z3.Implies(condition, result)
    return None


def _clash(formulas: Iterable[z3.BoolRef]) -> bool:
    return z3.Solver().check(*formulas) == z3.unsat


class Prover:
    """Proves questions, and loads the parser and the matcher once, when a question first needs them.

    Args:
        matcher: The entailment model that proposes assumptions. None or "none" proposes none, and works offline.
        spacy_model: The spaCy pipeline that tags the words.
    """

    def __init__(self, *, matcher: str | None = DEFAULT_MATCHER, spacy_model: str = "en_core_web_sm") -> None:
        self.matcher, self.spacy_model = matcher, spacy_model

    def prove(self, *, context: str, question: str = "", options: Sequence[str]) -> Result:
        """Answer one question."""
        read = {found.span(): _read(found[0]) for found in re.finditer(r"[^.\s][^.]*\.?", context)}
        known = {span: formula for span, formula in read.items() if formula is not None}
        unread = tuple(span for span in read if span not in known)
        claims = [_read(option) for option in options]
        verdicts: list[Verdict] = []
        for claim in claims:
            if claim is None or _clash(known.values()):
                verdicts.append("unread")
            elif _clash([*known.values(), z3.Not(claim)]):
                verdicts.append("must")
            else:
                verdicts.append("cannot" if _clash([*known.values(), claim]) else "may")
        if question.lower() != "which must be true?" or verdicts.count("must") != 1:
            return Result(verdicts=tuple(verdicts), unread=unread, reason="No one option follows from the passage.")
        label = verdicts.index("must")
        for span in list(known):
            if _clash([*(formula for other, formula in known.items() if other != span), z3.Not(claims[label])]):
                del known[span]
        return Result(
            label=label,
            answer=options[label],
            basis="proved",
            verdicts=tuple(verdicts),
            proof=tuple(known),
            unread=unread,
            fitting=(label,),
        )

    def prove_all(self, questions: Iterable[Asked]) -> Iterator[Result]:
        """Answer a stream of questions in order, holding only one batch of them at a time."""
        for asked in questions:
            yield self.prove(context=asked.context, question=asked.question, options=asked.options)


def prove(*, context: str, question: str = "", options: Sequence[str], matcher: str | None = DEFAULT_MATCHER) -> Result:
    """Answer one question. `matcher` is as in `Prover`."""
    return Prover(matcher=matcher).prove(context=context, question=question, options=options)
