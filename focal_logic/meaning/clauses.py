"""The meaning of clauses, and of whole sentences."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any

from ..formulas import (
    TRUE,
    And,
    Atom,
    Formula,
    Gap,
    Implies,
    Not,
    Or,
    Predicate,
    Same,
    Term,
    Thing,
    Time,
    all_of,
    parts_of,
    rewritten,
)
from ..grammar.trees import (
    Action,
    Always,
    Conditional,
    Dated,
    Described,
    Existence,
    Finite,
    IsA,
    Joined,
    Letter,
    Name,
    Negated,
    Nominal,
    Positioned,
    Pronoun,
    Quantified,
    Requirement,
    Simple,
)
from ..lexicon import adjectives, verbs
from ..lexicon.nouns import ANYTHING
from .predicates import Predicates, as_one_thing
from .scope import Discourse, Mention, Scope, UnreadError
from .things import IT, Context, Said, with_article

OF_EVERY_ONE = 'What is said of a kind, such as "{}", is taken to hold of every one.'
NOT_ANY = '"All ... are not" is taken to mean that none is.'
_ANYONE = Quantified("every", Nominal(("thing",), 0, False))


@dataclass(frozen=True)
class Reading:
    """What a sentence says, what its descriptions take for granted, and what was assumed in reading it."""

    formula: Formula
    presupposed: Formula = TRUE
    assumptions: tuple[str, ...] = ()


def read(trees: Sequence[Any], discourse: Discourse, *, is_asked: bool = False) -> Reading | None:
    """Read a sentence from its trees, which must all mean the same. One that is told adds to the discourse."""
    readings: list[Reading] = []
    for tree in trees:
        names = [Mention(Thing(n.key, text=n.text), n.key.split()[0], is_name=True) for n in subtrees(tree, Name)]
        scope = Scope(discourse, is_asked, names)
        try:
            formula = scope.boxed(lambda tree=tree, scope=scope: Clauses(scope).clause(tree, Context()))  # type: ignore[misc]
        except UnreadError:
            readings = []
            break
        readings.append(
            Reading(formula, all_of(dict.fromkeys(scope.presupposed)), tuple(dict.fromkeys(scope.assumptions)))
        )
    reading = readings[0] if len({each.formula for each in readings}) == 1 else None
    if not is_asked:
        discourse.is_whole &= reading is not None
        mentions = scope.mentions if reading else []
        discourse.names += [mention for mention in mentions if mention.is_name]
        discourse.recent = [m if scope.is_open(m.term) else replace(m, term=None) for m in mentions if not m.is_name]
        discourse.has_modals |= any(finite.modal for tree in trees for finite in subtrees(tree, Finite))
    return reading


def subtrees(tree: Any, kind: Any) -> Iterator[Any]:
    if isinstance(tree, kind):
        yield tree
    for part in (
        tree if isinstance(tree, tuple) else [getattr(tree, f.name) for f in fields(tree)] if is_dataclass(tree) else ()
    ):
        yield from subtrees(part, kind)


def _said_in(tree: Any) -> list[Any]:
    """List the innermost things that a predicate says, without its tense, its negations and its conjunctions."""
    if isinstance(tree, Joined):
        return [each for part in tree.parts for each in _said_in(part)]
    return _said_in(tree.body) if isinstance(tree, Finite | Negated | Always) else [tree]


def _finites(tree: Any) -> list[Finite]:
    return list(tree.parts) if isinstance(tree, Joined) else [tree]


def _is_timeless(predicate: Any) -> bool:
    return all(
        finite.tense == "present" and finite.modal in ("", "can", "may", "must", "should")
        for finite in _finites(predicate)
    )


def _is_a_kind(tree: Any) -> bool:
    return (
        isinstance(tree, Quantified)
        and tree.determiner == "bare"
        and tree.nominal == Nominal(tree.nominal.words[-1:], 0, tree.nominal.is_plural)
    )


def _holds_of_each(said: Any) -> bool:
    """Say whether what is said of "Ann and Bob" is surely said of each: "are tall", but not "own a boat"."""
    if isinstance(said, Action):
        is_quality = said.verb == "be" and said.parts[0] in adjectives.KNOWN - {"married"} | {"in", "at", "from"}
        is_indefinite = any(isinstance(part, Quantified) and part.determiner == "a" for part in said.parts)
        return not is_indefinite and (is_quality or said.verb in verbs.DISTRIBUTIVE)
    return isinstance(said, Positioned) or (
        isinstance(said, IsA) and said.nominal.is_plural and said.nominal.words[-1] not in _MUTUAL
    )


_MUTUAL = {"friend", "enemy", "partner", "rival", "classmate", "teammate", "roommate", "colleague", "opponent"}


class Clauses(Predicates):
    def clause(self, tree: Any, context: Context) -> Formula:
        match tree:
            case Simple(subject, predicate):
                return self._simple(subject, predicate, context)
            case Joined():
                return self.joined(tree, lambda part: self.clause(part, context))
            case Negated(body):
                return Not(self.scope.boxed(lambda: self.clause(body, replace(context, is_bound=True))))
            case Dated(when, clause):
                return self.clause(clause, replace(context, time=Time(when=when)))
            case Letter(name):
                return Atom(Predicate("proposition", (name,)))
            case Existence(what, tense):
                time = replace(context.time, tense=tense)
                if what.determiner == "no":
                    return Not(self.scope.boxed(lambda: self.member(what, is_subject=False, time=time)[1]))
                return self.member(what, is_subject=False, time=time)[1]
            case Requirement(condition, result):
                return self._converse(
                    _ANYONE,
                    lambda it: self.predicate(condition, it, context),
                    lambda it: self.predicate(result, it, context),
                )
            case Conditional():
                return self._conditional(tree, context)
        raise UnreadError

    def _simple(
        self, subject: Any, predicate: Any, context: Context, wrap: Callable[[Said], Said] | None = None
    ) -> Formula:
        """Read a subject and its predicate. `wrap` puts the predicate in a conditional, under the subject's scope."""
        said_of_it = _said_in(predicate)
        is_quantified = isinstance(subject, Quantified)

        def said(term: Term) -> Formula:
            formula = self.predicate(predicate, term, context)
            rivals = {each for gap in parts_of(Gap, formula) for each in gap.terms if each != term}
            if is_quantified and subject.determiner in ("every", "each", "all") and rivals:
                if subject.is_other or subject.nominal.words[-1] in ANYTHING | {"person"}:  # Nobody is before himself.
                    return Or((*(Same((term, rival)) for rival in rivals if isinstance(rival, Thing)), formula))
            elif is_quantified and subject.is_other:
                raise UnreadError
            return formula

        if subject == Pronoun("it") and self._is_weather(said_of_it):
            return said(IT)
        if isinstance(subject, Joined) and subject.conjunction == "and":
            is_of_kinds = all(map(_is_a_kind, subject.parts)) and all(finite.modal for finite in _finites(predicate))
            is_shared = any(isinstance(part, Quantified) and not _is_a_kind(part) for part in subject.parts)
            if is_shared or not (is_of_kinds or all(map(_holds_of_each, said_of_it))):  # "Old men and women".
                raise UnreadError
        if isinstance(subject, Joined):
            if subject.conjunction in ("or", "either", "neither") and any(
                isinstance(p, Quantified) and p.nominal.is_plural for p in subject.parts
            ):
                raise UnreadError
            if subject.conjunction == "both" and any(subtrees(predicate, Negated)):
                raise UnreadError
            self.scope.mentions.append(Mention(None, "", is_plural=True))
            return self.joined(subject, lambda part: self._simple(part, predicate, context))
        if is_quantified:
            meant = self._as_meant(subject, predicate, context, is_hoisted=wrap is not None)
            return self.noun_phrase(meant, wrap(said) if wrap else said, context)
        return self.noun_phrase(subject, wrap(said) if wrap else said, context)

    def _is_weather(self, said: list[Any]) -> bool:
        """Tell "It is cold" from "The soup is ready, and it is cold"."""
        words = {each.parts[0] if each.verb == "be" else each.verb for each in said if isinstance(each, Action)}
        if words and words <= verbs.WEATHER | adjectives.WEATHER:
            return True
        own, outside = self.scope.candidates("it")
        if not words or not words <= adjectives.WEATHER_OR_THING or any(not isinstance(m.term, Thing) for m in own):
            return False
        if own or (outside and not self.scope.discourse.has_weather):
            raise UnreadError
        self.scope.discourse.has_weather = True
        return True

    def _as_meant(self, subject: Quantified, predicate: Any, context: Context, *, is_hoisted: bool) -> Any:
        """Settle what a quantified subject means with this predicate, or refuse it."""
        nominal, determiner, said = subject.nominal, subject.determiner, _said_in(predicate)
        is_negated = any(isinstance(finite.body, Negated) for finite in _finites(predicate))
        has_universal = any(q.determiner in ("every", "each", "all") for q in subtrees(predicate, Quantified))
        modals = {finite.modal for finite in _finites(predicate)}
        if determiner in ("some", "a") and has_universal:  # "Someone loves everyone."
            raise UnreadError
        if determiner in ("no", "not all", "only") and modals - {"", "can", "may"}:
            raise UnreadError
        if determiner in ("every", "all") and is_negated and not is_hoisted:  # "All that glitters is not gold."
            self.scope.assumptions.append(NOT_ANY)
        if determiner == "any" and self.scope.is_asked:
            return replace(subject, determiner="some") if not nominal.restrictions else subject
        if determiner == "bare" and (not nominal.is_plural or all(isinstance(each, Positioned) for each in said)):
            if nominal.restrictions:
                raise UnreadError
            return as_one_thing(subject)
        if determiner not in ("a", "bare") or (context.is_supposed and (determiner == "a" or self.binds_a_plural)):
            return subject
        if (
            determiner == "a"
            and not is_hoisted
            and all(finite.tense != "present" and finite.tense != "future" for finite in _finites(predicate))
        ):
            return subject
        if determiner == "a" and context.is_bound and not is_hoisted:
            return subject
        if context.is_supposed or context.is_bound or not (is_hoisted or _is_timeless(predicate)):
            raise UnreadError
        if self.scope.is_asked and not (is_hoisted or nominal.restrictions or nominal.relation):
            # "Can a robin fly?" is about one that nothing else is known of, so that "No" means that none can.
            one = replace(nominal, is_plural=False)
            return Described(one, "any", with_article(one.words))
        is_classing = len(said) == 1 and isinstance(said[0], IsA)
        is_described = bool(nominal.restrictions) and isinstance(nominal.restrictions[-1], Finite | Joined)
        is_described |= nominal.adjectives > 0 and nominal.words[-1] in ANYTHING | {"person"}
        if determiner == "a" and not (is_classing or is_described or is_hoisted):  # "A dog barks" may tell a story.
            raise UnreadError
        if not (is_hoisted or is_described or (is_classing and determiner == "bare")):
            self.scope.assumptions.append(OF_EVERY_ONE.format(" ".join(nominal.words)))
        return replace(subject, determiner="every")

    binds_a_plural = False  # In "If people are hungry, they are cross".

    def _conditional(self, tree: Conditional, context: Context) -> Formula:
        main, subordinate, link = tree.main, tree.subordinate, tree.link
        if link == "when" and any(finite.tense != "present" for finite in subtrees(subordinate, Finite)):
            raise UnreadError  # It tells what happened.
        if any(finite.modal == "could" for finite in subtrees(tree, Finite)):
            raise UnreadError
        supposed, concluded = replace(context, is_supposed=True), replace(context, is_bound=True)
        second = subordinate if tree.main_is_first else main
        refers_back = any(pronoun.word in ("he", "she", "it", "they") for pronoun in subtrees(second, Pronoun))
        if tree.main_is_first and isinstance(main, Simple) and isinstance(main.subject, Quantified) and refers_back:
            return self._hoisted(main, link, lambda: self.clause(subordinate, supposed), context)
        if tree.main_is_first:
            first = self.scope.boxed(lambda: self.clause(main, concluded))
            then = self.scope.boxed(lambda: self.clause(subordinate, supposed))
            if link == "only if" and {finite.tense for finite in subtrees(main, Finite)} == {"future"}:
                then = all_of([then, rewritten(then, _in_the_future)])  # "Will come only if Sue comes."
            return _linked(link, first, then)
        if link == "unless":
            first = self.scope.boxed(lambda: self.clause(subordinate, supposed))
            return _linked(link, self.scope.boxed(lambda: self.clause(main, concluded)), first)
        self.binds_a_plural = getattr(main, "subject", None) == Pronoun("they")
        rule = self.scope.ruled(lambda: self.clause(subordinate, supposed), lambda: self.clause(main, concluded))
        return rule if rule.variables else Implies(rule.condition, rule.body)

    def _hoisted(self, main: Simple, link: str, subordinate: Callable[[], Formula], context: Context) -> Formula:
        """Read "A pupil passes if she studies" as a rule about every pupil."""
        subject: Any = main.subject
        if subject.determiner not in ("a", "bare", "every", "each", "all", "no", "any") or subject.exception:
            raise UnreadError
        if subject.determiner == "bare" and not subject.nominal.is_plural:
            subject = as_one_thing(subject)
        is_denied = getattr(subject, "determiner", "") == "no"

        def wrap(said: Said) -> Said:
            def linked(term: Term) -> Formula:
                first = self.scope.boxed(lambda: said(term))
                before = len(self.scope.mentions)
                second = self.scope.boxed(subordinate)
                if all(mention.term != term for mention in self.scope.mentions[before:]):
                    raise UnreadError
                return _linked(link, Not(first) if is_denied else first, second)

            return linked

        return self._simple(
            replace(subject, determiner="each") if is_denied else subject, main.predicate, context, wrap
        )


def _in_the_future(part: Any, _: bool) -> Formula:
    is_present = isinstance(part, Atom) and part.time == Time() and not part.time.is_standing
    return replace(part, time=Time("future")) if is_present else part


def _linked(link: str, main: Formula, subordinate: Formula) -> Formula:
    match link:
        case "unless":
            return Implies(Not(subordinate), main)
        case "only if":
            return Implies(main, subordinate)
        case "if and only if":
            return And((Implies(subordinate, main), Implies(main, subordinate)))
    return Implies(subordinate, main)
