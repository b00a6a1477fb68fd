"""Looks for an answer: on literal matches first, and then on more and more that is assumed."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..formulas import Or, Premise
from ..matching import kinds, paraphrases, referents, words
from ..matching.doubts import loose_ends
from ..matching.entailment import Matcher
from ..result import Verdict
from ..rewriting import exclusive, has_either, leaves, signed
from ..solving.session import Budget, LimitError
from ..solving.theory import Claim, Theory
from .decisions import Decision, decide
from .problems import Problem

EITHER = '"Either ... or" is taken to mean one and not both.'
LITERALLY = "The passage is taken to mean no more than its words say."
MAX_ASSUMPTIONS = 60


@dataclass(frozen=True)
class Attempt:
    theory: Theory
    verdicts: list[Verdict]
    decision: Decision
    exclusive: bool = False


def _attempt(problem: Problem, premises: list[Premise], budget: Budget, *, exclusively: bool = False) -> Attempt:
    claims = problem.claims
    if exclusively:
        changed = [
            replace(p, formula=exclusive(p.formula), assumptions=(*p.assumptions, EITHER))
            for p in premises
            if has_either(p.formula)
        ]
        # Where "either" is only asserted, its inclusive reading still holds, and may do without the assumption.
        premises = [*(p for p in premises if not _supposes_either(p)), *changed]
        premises.sort(key=lambda premise: bool(premise.assumptions) + (not premise.spans))
        claims = [claim and Claim(exclusive(claim.formula), claim.given) for claim in claims]
    theory = Theory(premises, claims, budget)
    verdicts: list[Verdict] = ["unread" if theory.contradiction else theory.verdict(i) for i in range(len(claims))]
    for i, claim in enumerate(claims):
        if (
            claim
            and verdicts[i] == "may"
            and all(leaf.phrase.loose and not leaf.phrase.verb for leaf in leaves(claim.formula))
        ):
            verdicts[i] = "unread" if leaves(claim.formula) else "may"
    return Attempt(theory, verdicts, decide(problem.task, verdicts), exclusively)


def _supposes_either(premise: Premise) -> bool:
    return any(isinstance(part, Or) and part.either and not positive for part, positive in signed(premise.formula))


def _offers(problem: Problem, matcher: Matcher | None) -> Iterator[list[Premise]]:
    """Give the premises to try in turn: the literal ones, then with the wording's links, then with the matcher's."""
    asked = [claim.formula for claim in problem.claims if claim]
    told = [premise.formula for premise in problem.told]
    found = problem.survey
    glossary = problem.discourse.glossary
    known = [*problem.premises, *problem.orders.premises, *words.literal_links(found, glossary)]
    known += referents.distinct_names([*told, *asked], found)
    literal = [premise for premise in known if not premise.assumptions]
    yield literal
    assumed = [premise for premise in known if premise.assumptions]
    assumed += [
        *paraphrases.rewordings(found),
        *referents.same_things(found),
        *words.assumed_links(found, glossary, leniently=problem.leniently),
    ]
    assumed += [*referents.other_readings(problem.told, found), *kinds.members(problem.told, asked)]
    assumed += kinds.shared_kinds(problem.told, asked, found, glossary)
    assumed += kinds.listed_kinds(problem.discourse.layout, found)
    if problem.leniently:
        assumed += paraphrases.shortenings(found)
    if assumed:
        yield [*literal, *assumed[:MAX_ASSUMPTIONS]]
    if matcher and (proposed := paraphrases.proposed(found, matcher, leniently=problem.leniently)):
        yield [*literal, *assumed[:MAX_ASSUMPTIONS], *proposed]


def search(problem: Problem, matcher: Matcher | None, budget: Budget) -> tuple[Attempt, list[str]]:
    """Give the attempt to answer by, and the doubts that remain about a counterexample in it."""
    formulas = [*(premise.formula for premise in problem.told), *(claim.formula for claim in problem.claims if claim)]
    either = any(map(has_either, formulas)) and not problem.allows_both
    attempts: list[Attempt] = []
    try:
        for premises in _offers(problem, matcher):
            attempts.append(plain := _attempt(problem, premises, budget))
            if plain.theory.contradiction:
                return attempts[0], [LITERALLY]
            asks_either = any(has_either(claim.formula) for claim in problem.claims if claim)
            if either and (not plain.decision.proved or (asks_either and problem.task.judgement)):
                attempts.append(other := _attempt(problem, premises, budget, exclusively=True))
                if other.decision.proved and (
                    not plain.decision.proved or other.decision.label != plain.decision.label
                ):
                    return other, []
            if plain.decision.proved:
                return plain, []
    except LimitError:
        if not attempts:
            raise
        return attempts[0], [LITERALLY]
    best = next((attempt for attempt in attempts if attempt.decision.label is not None), attempts[0])
    if any(attempt.decision.label != best.decision.label for attempt in attempts):
        return best, [LITERALLY]
    return best, [] if matcher else loose_ends(problem.survey)
