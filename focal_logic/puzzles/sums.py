"""Makes a puzzle of a passage about amounts, and reads its stem and its options."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..formulas import Formula, Linear, Premise, Unknown, Whole, all_of
from ..grammar.questions import MAY, MUST
from ..meaning.scope import UnreadError
from ..result import Table
from ..solving.session import Session
from ..text.sentences import find_sentences
from ..text.tagging import Tagger, Words
from .amounts import AMOUNTS, TOTAL, Equation, formula_of
from .puzzle import Asked, Puzzle
from .symbols import words_of

WHOLE = "Ages and numbers of things are taken to be whole numbers."


def _parsed(symbol: str, words: Words) -> Any:
    readings = list(dict.fromkeys(AMOUNTS.parse(symbol, words)))
    return readings[0] if len(readings) == 1 else None


class Sums:
    """Reads the questions about some equations, whose `things` are the names of their unknowns."""

    def __init__(self, equations: Sequence[Equation]) -> None:
        self.equations = list(equations)
        names = (name for it in equations for amount in it.amounts for name, _ in amount.weights)
        self.things = [name for name in dict.fromkeys(names) if name and name[0] != "*"]
        self.measures = {measure for it in equations for amount in it.amounts for measure in amount.measures}

    def formula(self, equations: Sequence[Equation]) -> Formula:
        """Write some equations, unless they measure something else than the passage does."""
        measures = self.measures.union(*(amount.measures for it in equations for amount in it.amounts))
        if len(measures) > len(dict(measures)):
            raise UnreadError
        return all_of(formula_of(equation, self.things) for equation in equations)

    def posed(
        self, question: Sequence[Words], options: Sequence[Words], roles: Sequence[Any]
    ) -> tuple[Asked, list[Any]]:
        if len(question) != 1 or "yes" in roles or not (found := _parsed("question", question[0])):
            raise UnreadError
        told, asked, modal = found
        amounts = [_parsed("option", option) for option in options]
        claims = [
            it and self.formula([replace(asked, amounts=tuple(each - it for each in asked.amounts))]) for it in amounts
        ]
        return Asked(wanted=MUST if modal == "must" else MUST | MAY, supposed=self.formula(told)), claims

    def table(self, session: Session) -> Table:
        return (
            ("", dict(self.measures).get("measure", "")),
            *((it, f"{float(session.number(Unknown(it))):g}") for it in self.things),
        )


def read_sums(context: str, tagger: Tagger) -> Puzzle | None:
    """Read a passage whose every sentence gives equations, with some number in them. Give None for any other."""
    told = {}
    for span in find_sentences(context):
        if not (equations := _parsed("sentence", words_of(context[slice(*span)], tagger))):
            return None
        told[span] = equations
    sums = Sums([equation for equations in told.values() for equation in equations])
    heads = [name.split()[-1] for name in sums.things]
    # "The pen" and "the red pen" may be one thing.
    if all(it.relation == ">" for it in sums.equations) or any(heads.count(name) > 1 for name in sums.things):
        return None
    try:
        rules = [Premise(sums.formula(equations), (span,)) for span, equations in told.items()]
    except UnreadError:
        return None
    numbers = [Unknown(name) for name in sums.things]
    frame = [Linear(((1, number),), ">=", 0) for number in numbers]
    frame += [Linear(((1, Unknown(TOTAL)), (-1, number)), ">=", 0) for number in numbers]
    is_whole = (
        ("measure", "age") in sums.measures or ("measure", "have") in sums.measures and "unit" in dict(sums.measures)
    )
    offers = [Premise(all_of(map(Whole, numbers)), assumptions=(WHOLE,))] * is_whole
    return Puzzle(reader=sums, frame=[Premise(all_of(frame), is_free=True)], rules=rules, offers=offers)
