"""Applies what is said to a noun phrase, which may name one thing, list several, or quantify."""

from collections.abc import Callable
from dataclasses import replace
from itertools import combinations

from ..formulas import TRUE, And, Formula, Not, Or, Quantifier, Term, Thing, Variable, all_of, at_most_one, implies
from ..grammar.trees import (
    Assuming,
    Counted,
    Described,
    Identical,
    Joined,
    Kind,
    Named,
    Negated,
    Operator,
    Pronoun,
    Quantified,
    Tree,
)
from ..phrases import PAST
from ..rewriting import free_variables, has_either, substitute
from ..text.vocabulary import ANYBODY, ANYTHING, POSSESSIVES
from ..text.words import Words, lows, text_of
from .binding import every
from .pronouns import Referent
from .scope import Scope, UnreadableError
from .things import named_term, owner_term, pronoun_term

Said = Callable[[Term], Formula]


def join(operator: Operator, parts: tuple[Formula, ...]) -> Formula:
    if operator == "and":
        return all_of(parts)
    if operator == "xor":
        return And((Or(parts), at_most_one(parts)))
    return Not(Or(parts)) if operator == "nor" else Or(parts, either=operator == "either")


def over(phrase: Tree, scope: Scope, said: Said, *, subject: bool = False) -> Formula:
    """Say something of a noun phrase."""
    match phrase:
        case Pronoun(word):
            return said(pronoun_term(word, scope, subject=subject))
        case Named(owner=None):
            return said(named_term(phrase, None, scope, subject=subject))
        case Named(owner=Pronoun(word)) if word.low in POSSESSIVES:
            return said(named_term(phrase, owner_term(word, scope), scope, subject=subject))
        case Named(owner=owner) if owner:
            named = phrase
            return over(
                owner, scope, lambda term: said(named_term(named, term, scope, subject=subject)), subject=subject
            )
        case Joined(operator, parts):
            return join(operator, tuple(over(part, scope, said, subject=subject) for part in parts))
        case Counted(least, most, parts):
            each = [over(part, scope, said, subject=subject) for part in parts]
            enough = Or(tuple(And(group) for group in combinations(each, least)))
            return all_of([enough, *(Not(And(group)) for group in combinations(each, most + 1))])
        case Negated(part):
            return Not(over(part, scope, said, subject=subject))
        case Assuming(part, note):
            scope.notes.assumptions.append(note)
            return over(part, scope, said, subject=subject)
        case Described(part, aside):
            return over(part, scope, lambda term: _with_aside(term, aside, scope, said), subject=subject)
        case Quantified():
            return _quantify(phrase, scope, said, subject)
    raise UnreadableError


def _with_aside(term: Term, aside: Tree, scope: Scope, said: Said) -> Formula:
    fact = replace(scope, subject=term, modifiers=()).mean(aside)
    if scope.notes.asked or free_variables(fact):
        return And((fact, said(term)))
    scope.notes.presupposed.append(fact)
    return said(term)


def _quantify(phrase: Quantified, scope: Scope, said: Said, subject: bool) -> Formula:
    variable, quantifier = scope.discourse.new_variable(), phrase.quantifier
    if quantifier in ("few", "many"):
        raise UnreadableError
    noun = phrase.kind.noun if isinstance(phrase.kind, Kind) else phrase.words[-1:]
    head = noun[-1].stem
    if quantifier == "a" and subject and (again := _said_again(noun, scope)):
        scope.notes.assumptions.append(f'"{text_of(phrase.words)}" is taken to be the same one each time.')
        return said(again)
    person = head in ANYBODY or (head == "one" and phrase.words[0].low not in ("a", "the"))
    scope.discourse.mentions.referents.append(
        Referent(
            term=variable,
            noun=tuple(word.stem for word in noun),
            sentence=scope.notes.number,
            subject=subject,
            plural=noun[-1].plural,
            person=person or (False if head == "thing" else None),
            unspecified=head in ANYTHING | ANYBODY,
        )
    )
    inside = replace(
        scope, subject=variable, gap=variable, modifiers=(), tense="present", supposed=True, outermost=False
    )
    restriction, body = inside.mean(phrase.kind), said(variable)
    if quantifier == "only":
        only = Quantifier("every", (variable,), body, restriction)
        return And((over(phrase.kind.other, scope, said), only)) if isinstance(phrase.kind, Identical) else only
    if quantifier == "every" or (quantifier == "any" and not scope.supposed):
        return every(variable, restriction, body)
    if quantifier == "bare":
        rule = every(variable, restriction, body)
        words = phrase.words[phrase.words[0].low in ("a", "an") :]
        typical = Thing(lows(words), text=text_of(phrase.words), plural=noun[-1].plural)
        simple = len(rule.variables) == 1 and free_variables(restriction) <= {variable}
        return replace(rule, kind="generic", typical=typical) if simple else rule
    if quantifier in ("no", "any") and not subject and noun[-1].stem not in ANYTHING | ANYBODY:
        # "Eats no meat" denies "eats meat" too, so whoever does that eats something that is meat.
        kind = Thing(lows(phrase.words[1:]), text=text_of(phrase.words[1:]))
        fact = substitute(implies(body, restriction), {variable: kind})
        others = tuple(sorted(free_variables(fact), key=lambda other: other.number))
        scope.notes.presupposed.append(Quantifier("every", others, TRUE, fact) if others else fact)
    if quantifier == "no":
        return every(variable, restriction, Not(body))
    may_be_a_rule = quantifier == "a" or (head in ANYTHING and has_either(body))
    may_be_a_rule = may_be_a_rule and subject and scope.outermost and scope.tense not in PAST
    if may_be_a_rule and scope.notes.asked:
        scope.notes.assumptions.append(f'"{text_of(phrase.words)}" is taken to mean at least one.')
    return _some(Quantifier("a" if may_be_a_rule else "some", (variable,), restriction, body))


def _said_again(noun: Words, scope: Scope) -> Term | None:
    """Find the first subject of "If a product is cheap, a product sells" at its second mention."""
    stems = tuple(word.stem for word in noun)
    here = [r for r in scope.discourse.mentions.referents if r.sentence == scope.notes.number and r.subject]
    return next(
        (r.term for r in here if r.noun == stems and isinstance(r.term, Variable) and not scope.outermost), None
    )


def _some(quantifier: Quantifier) -> Formula:
    """Let the body refer to an indefinite in the restriction: "someone who owns a dog walks it"."""
    wide = every(quantifier.variables[0], quantifier.restriction, quantifier.body)
    return replace(wide, kind=quantifier.kind)
