"""Links between predicates that their words suggest: the passive, a noun and its modifiers, and opposites."""

import re
from collections.abc import Iterator

from ..formulas import And, Atom, Formula, Not, Premise, Quantifier, Variable, all_of
from ..grammar.scales import SENSES
from ..meaning.scope import Glossary
from ..text.vocabulary import HEDGES, listed
from .survey import Survey

# After one of these, the noun may not apply: a toy gun is no gun.
_PRIVATIVE = HEDGES | listed(
    "ex toy non not counterfeit future potential aspiring retired imaginary artificial mock past"
)
_OPPOSITES = [
    pair.split("/")
    for pair in listed(
        "alive/dead open/closed open/shut present/absent guilty/innocent true/false awake/asleep full/empty pass/fail "
        "win/lose early/late male/female married/single odd/even healthy/sick healthy/ill public/private accept/reject"
    )
]
_TRANSITIVE = {"be in _", "be inside _", "be part of _", "be ancestor of _", "be descendant of _"}
_SYMMETRIC = {"be married to _", "be next to _", "be near _", "be beside _", "be related to _", "meet _", "border _"}
_SYMMETRIC |= {f"be {noun} of _" for noun in listed("sibling cousin spouse neighbor neighbour colleague classmate")}
_DETAIL = re.compile(r"(?: (?:in|on|at|for|with|from|to|as|during) _| \| (?!.*\b(?:can|should|to)\b).+)$")
_X, _Y, _Z = _VARIABLES = tuple(Variable(-number) for number in (11, 12, 13))
_W = Variable(-20)


def rule(condition: Formula, result: Formula, variables: tuple[Variable, ...] = (_X,)) -> Formula:
    return Quantifier("every", variables, condition, result)


def _variables(count: int) -> tuple[Variable, ...]:
    return tuple(Variable(-11 - i) for i in range(count))


def _shown(predicate: str) -> str:
    return predicate.removeprefix("be ").replace("_", "...").replace(" |", "")


def literal_links(survey: Survey, glossary: Glossary) -> Iterator[Premise]:
    """Give the links that hold by grammar alone."""
    for passive, active in glossary.passives.items():
        if passive in survey.arities and survey.arities.get(active) == survey.arities[passive] + 1:
            terms = _variables(survey.arities[active])
            yield Premise(rule(Atom(active, terms), Atom(passive, terms[1:]), terms))
    for whole, (noun, phrase) in glossary.relations.items():
        if whole not in survey.given:
            continue
        terms = _variables(survey.arities[whole])
        if noun in survey.needed:
            yield Premise(rule(Atom(whole, terms), Atom(noun, terms[:1]), terms))
        if phrase in survey.needed and _is_a_place(phrase):
            yield Premise(rule(Atom(whole, terms), Atom(phrase, terms), terms))
    yield from (link for link in _rebuilt(survey, glossary) if not link.assumptions)


def _is_a_place(phrase: str) -> bool:
    return phrase.split()[1] in ("in", "at", "on", "from", "near", "inside")


def _rebuilt(survey: Survey, glossary: Glossary) -> Iterator[Premise]:
    """Make "a student in the class" of "a student" and "in the class".

    That is only assumed where two nouns have the same preposition: a teacher at Yale may be a student at Harvard.
    """
    for whole, (noun, phrase) in glossary.relations.items():
        rivals = [key for key, (_, same) in glossary.relations.items() if same == phrase and key != whole]
        if whole in survey.needed and _is_a_place(phrase) and (phrase in survey.given or rivals):
            terms = _variables(survey.arities[whole])
            formula = rule(And((Atom(noun, terms[:1]), Atom(phrase, terms))), Atom(whole, terms), terms)
            note = f'Being "{_shown(noun)}" and "{_shown(phrase)}" is taken to mean being "{_shown(whole)}".'
            yield Premise(formula, assumptions=(note,) if survey.given.intersection(rivals) else ())
            for rival in survey.given.intersection(rivals) if phrase not in survey.needed else ():
                yield Premise(rule(Atom(rival, terms), Atom(phrase, terms), terms))


def assumed_links(survey: Survey, glossary: Glossary, *, leniently: bool) -> Iterator[Premise]:
    yield from (link for link in _rebuilt(survey, glossary) if link.assumptions)
    yield from _compounds(survey, glossary)
    yield from _opposites(survey, leniently)
    yield from _without_detail(survey, glossary)
    yield from _places(survey)
    for predicate in sorted(_TRANSITIVE & survey.given & survey.needed):
        chain = And((Atom(predicate, (_X, _Y)), Atom(predicate, (_Y, _Z))))
        note = f'"{_shown(predicate)}" is taken to carry over from one thing to the next.'
        yield Premise(rule(chain, Atom(predicate, (_X, _Z)), _VARIABLES), assumptions=(note,))
    for predicate in sorted(_SYMMETRIC & survey.arities.keys()):
        note = f'"{_shown(predicate)}" is taken to hold both ways.'
        yield Premise(rule(Atom(predicate, (_X, _Y)), Atom(predicate, (_Y, _X)), (_X, _Y)), assumptions=(note,))


def _compounds(survey: Survey, glossary: Glossary) -> Iterator[Premise]:
    """Link "a red car" with "a car" and with "red"."""
    unary = {predicate for predicate, arity in survey.arities.items() if arity == 1} | glossary.nouns
    for whole in sorted(glossary.nouns):
        *modifiers, head = whole.split()[1:]
        if not modifiers or _PRIVATIVE.intersection(modifiers):
            continue
        shorter = [
            other
            for other in sorted({*glossary.nouns, f"be {head}"})
            if other != whole and _omits(whole.split(), other.split())
        ]
        adjectives = [f"be {word}" for word in modifiers if f"be {word}" in unary - glossary.nouns]
        for part in (part for part in [*shorter, *adjectives] if part in unary):
            note = f'Whatever is "{_shown(whole)}" is taken to be "{_shown(part)}".'
            yield Premise(rule(Atom(whole, (_X,)), Atom(part, (_X,))), assumptions=(note,))
        for noun in shorter:
            rest = [f"be {word}" for word in modifiers if word not in noun.split()]
            if whole in survey.needed and unary.issuperset(rest):
                parts = " and ".join(f'"{_shown(part)}"' for part in [*rest, noun])
                condition = all_of(Atom(part, (_X,)) for part in [*rest, noun])
                note = f'Whatever is {parts} is taken to be "{_shown(whole)}".'
                yield Premise(rule(condition, Atom(whole, (_X,))), assumptions=(note,))


def _without_detail(survey: Survey, glossary: Glossary) -> Iterator[Premise]:
    """Link "moved to Rome in 1716" with "moved to Rome", and "runs quickly" with "runs"."""
    for whole in sorted(survey.given):
        shorter = whole
        while found := _DETAIL.search(shorter):
            shorter = shorter[: found.start()]
            adjective = shorter.startswith("be ") and "_" not in shorter and "|" not in found[0]
            if _PRIVATIVE.intersection(found[0].split()) or (adjective and whole not in glossary.passives):
                break
            if shorter in survey.needed:
                terms = _variables(survey.arities[whole])
                note = f'"{_shown(whole)}" is taken to mean "{_shown(shorter)}" too.'
                yield Premise(
                    rule(Atom(whole, terms), Atom(shorter, terms[: survey.arities[shorter]]), terms),
                    assumptions=(note,),
                )


def _places(survey: Survey) -> Iterator[Premise]:
    """Link "lives in Rome" with "lives in Italy", and "visits a town" and "it is in Peru" with "visits one in Peru"."""
    for whole in sorted(survey.needed):
        found = re.fullmatch(r"(.+) (in|from|at|on) _", whole)
        if not found or (place := f"be {found[2]} _") not in survey.given or whole == place:
            continue
        *terms, there = _variables(survey.arities[whole])
        if found[2] == "in" and whole in survey.given:
            within = And((Atom(whole, (*terms, _W)), Atom(place, (_W, there))))
            note = f'"{_shown(whole)}" is taken to hold of a larger place too.'
            yield Premise(rule(within, Atom(whole, (*terms, there)), (*terms, _W, there)), assumptions=(note,))
        for term in terms if len(terms) == 2 and found[1] in survey.given else ():
            apart = And((Atom(found[1], tuple(terms)), Atom(place, (term, there))))
            note = f'In "{_shown(whole)}", "{found[2]} ..." is taken to describe one of the two.'
            yield Premise(rule(apart, Atom(whole, (*terms, there)), (*terms, there)), assumptions=(note,))


def _omits(whole: list[str], shorter: list[str]) -> bool:
    return whole[-1] == shorter[-1] and set(shorter) < set(whole)


def are_opposite(first: str, second: str) -> bool:
    if sorted((first, second)) in [sorted(pair) for pair in _OPPOSITES]:
        return True
    return any((scale, -sign) in SENSES.get(second, ()) for scale, sign in SENSES.get(first, ()))


def _is_denial(word: str, of: str) -> bool:
    return len(of) > 3 and word in (f"un{of}", f"non{of}", f"non-{of}", f"dis{of}", *(f"i{c}{of}" for c in "nmlr"))


def _opposites(survey: Survey, leniently: bool) -> Iterator[Premise]:
    keys = [(predicate, predicate.split(), arity) for predicate, arity in survey.arities.items() if arity]
    for i, (first, words, arity) in enumerate(keys):
        for second, others, other_arity in keys[:i]:
            if len(words) != len(others) or arity != other_arity:
                continue
            differing = [pair for pair in zip(words, others, strict=True) if pair[0] != pair[1]]
            if len(differing) != 1:
                continue
            one, other = differing[0]
            if are_opposite(one, other) or _is_denial(one, other) or _is_denial(other, one):
                terms = _variables(arity)
                note = f'"{_shown(first)}" is taken to rule out "{_shown(second)}".'
                yield Premise(rule(Atom(first, terms), Not(Atom(second, terms)), terms), assumptions=(note,))
                if leniently:
                    note = f'Not "{_shown(first)}" is taken to mean "{_shown(second)}".'
                    yield Premise(rule(Not(Atom(first, terms)), Atom(second, terms), terms), assumptions=(note,))
