"""The meaning of a whole tree: its connectives and clauses, down to its leaves."""

from dataclasses import replace
from functools import reduce

from ..formulas import TRUE, And, Formula, Not, Term, Thing, equivalent, implies
from ..grammar.trees import (
    Act,
    Assuming,
    Clause,
    Conditional,
    Elided,
    Identical,
    Joined,
    Kind,
    Known,
    Modified,
    Named,
    Negated,
    Opaque,
    Placed,
    Pronoun,
    Quantified,
    Tree,
)
from ..phrases import PAST
from ..text.vocabulary import FUNCTION_WORDS, TIMES, WEEKDAYS, listed
from ..text.words import has, lows, text_of
from .binding import conjoin, connect
from .leaves import action, identity, membership, opaque, position
from .quantifiers import join, over
from .scope import Scope, UnreadableError

_WEATHER = (
    TIMES
    | {*WEEKDAYS}
    | listed("rain snow hail drizzle sunny rainy snowy windy cloudy foggy stormy outside holiday birthday anniversary")
)
_BECOMING = listed("is was be starts started start")
_NOTHING = Thing("it", text="it")


def meaning(tree: Tree, scope: Scope) -> Formula:
    inner = replace(scope, outermost=False)
    match tree:
        case Clause():
            return _clause(tree, scope)
        case Conditional():
            return _conditional(tree, inner)
        case Joined("and", parts):
            return reduce(conjoin, [TRUE, *(scope.mean(part) for part in parts)])
        case Joined(operator, parts):
            inner = replace(inner, supposed=scope.supposed or operator == "nor")
            operator = "or" if operator == "either" and scope.denied else operator
            return join(operator, tuple(inner.mean(part) for part in parts))
        case Negated(part) if scope.modifiers:  # "Often does not" is not the denial of "often does".
            return replace(inner, modifiers=(*scope.modifiers, "not")).mean(part)
        case Negated(part):
            _note_scope_of_some(part, scope)
            return Not(replace(inner, supposed=True, denied=scope.subject is not None).mean(part))
        case Modified(modifier, part):
            return replace(scope, modifiers=(*scope.modifiers, modifier)).mean(part)
        case Assuming(part, note, reported):
            scope.notes.reported |= reported
            scope.notes.assumptions.append(note)
            return scope.mean(part)
        case Known(knower, part, words):
            if isinstance(knower, Named | Pronoun):  # It is only mentioned, for the pronouns that follow.
                over(knower, scope, lambda _: TRUE, subject=True)
            return And((scope.mean(part), opaque(Opaque(words, loose=False), scope)))
        case Elided() if scope.notes.last_predicate:
            return scope.mean(scope.notes.last_predicate)
        case Act():
            return action(tree, inner)
        case Kind():
            return membership(tree, inner)
        case Identical():
            return identity(tree, inner)
        case Placed():
            return position(tree, inner)
        case Opaque():
            return opaque(tree, inner)
    raise UnreadableError


def _note_scope_of_some(denied: Tree, scope: Scope) -> None:
    for piece in denied.pieces if isinstance(denied, Act) else ():
        if isinstance(piece, Quantified) and piece.quantifier == "some":
            scope.notes.assumptions.append(f'After "not", "{text_of(piece.words)}" is taken to mean any at all.')


def _conditional(tree: Conditional, scope: Scope) -> Formula:
    supposing = replace(scope, supposed=True)
    first = (scope if tree.main_first else supposing).mean(tree.first)
    second = (supposing if tree.main_first else scope).mean(tree.second)
    joins = {"->": implies, "<-": lambda result, condition: implies(condition, result), "<->": equivalent}
    return connect(first, second, joins[tree.arrow], freely=tree.main_first)


def _undenied(predicate: Tree) -> Tree:
    return _undenied(predicate.part) if isinstance(predicate, Negated | Modified) else predicate


def _clause(tree: Clause, scope: Scope) -> Formula:
    subject, scope = tree.subject, replace(scope, tense=tree.tense, modifiers=())
    if isinstance(subject, Quantified) and subject.quantifier in ("many", "few"):
        whole = opaque(Opaque(tree.words), scope)
        some = replace(tree, subject=replace(subject, quantifier="some"))
        return And((_clause(some, scope), whole)) if subject.quantifier == "many" else whole
    if isinstance(subject, Quantified) and subject.quantifier == "a" and _states_a_rule(tree, subject, scope):
        subject = replace(subject, quantifier="bare")
    if scope.supposed and isinstance(subject, Named) and subject.kind and lows(subject.words) == "people":
        subject = Quantified("bare", subject.kind, subject.words)  # "If people grew up here" is about anyone.
    if scope.outermost and not scope.notes.asked and has(tree.words, {"would"}):
        scope.notes.assumptions.append(f'"{text_of(tree.words)}" is taken to state a fact, and not a mere supposition.')
    denying = isinstance(subject, Quantified) and subject.quantifier == "no"

    def said(term: Term) -> Formula:
        return replace(scope, subject=term, outermost=False, supposed=scope.supposed or denying).mean(tree.predicate)

    if isinstance(subject, Pronoun) and subject.word.low == "it" and _is_about_nothing(tree, scope):
        formula = said(_NOTHING)
    else:
        formula = over(subject, replace(scope, subject=None), said, subject=True)
    if not isinstance(plain := _undenied(tree.predicate), Elided):
        scope.notes.last_predicate = plain
    return formula


def _states_a_rule(tree: Clause, subject: Quantified, scope: Scope) -> bool:
    """Tell "A dog is an animal" and "A student who studies passes" from "A dog barked"."""
    restricted = has(subject.words, {"who", "that", "which"}) and not scope.notes.asked
    defining = isinstance(_undenied(tree.predicate), Kind) and not _undenied(tree.predicate).adjective  # type: ignore[union-attr]
    return scope.outermost and tree.tense not in PAST and (restricted or defining or has(tree.words, {"must"}))


def _is_about_nothing(tree: Clause, scope: Scope) -> bool:
    """Tell the "it" of "it rains" and "it is late" from one that stands for something."""
    said = [word.verb or word.stem for word in tree.words if word.low not in FUNCTION_WORDS]
    discourse = scope.discourse
    last = "outside" if tree.words[-1].low == "outside" else "".join(said[-1:])
    if not said or said[0] in _WEATHER or (last in _WEATHER and len(said) < 4 and has(tree.words, _BECOMING)):
        return bool(said)
    term, _ = discourse.mentions.resolve("it", scope.notes.number, None)
    if term == _NOTHING:
        discourse.said_of_nothing.add(" ".join(said))
    return " ".join(said) in discourse.said_of_nothing and isinstance(term, Thing)
