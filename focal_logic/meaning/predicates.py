"""The meaning of what is said of a subject."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ..formulas import (
    Atom,
    Formula,
    Gap,
    Leaf,
    Loose,
    Not,
    Or,
    Place,
    Predicate,
    Same,
    Term,
    Thing,
    Wording,
    all_of,
)
from ..grammar.trees import (
    Action,
    Always,
    Compared,
    Described,
    Finite,
    Is,
    IsA,
    Joined,
    Negated,
    Placed,
    Positioned,
    Quantified,
)
from ..lexicon import verbs
from ..lexicon.nouns import GENDERED
from .places import IN_SPACE, check_orderable, scale_of
from .scope import Mention, UnreadError
from .things import Context, NounPhrases, with_article

AS_MUCH = '"As ... as" is taken to mean exactly as much.'


class Predicates(NounPhrases):
    def predicate(self, tree: Any, subject: Term, context: Context) -> Formula:
        match tree:
            case Finite():
                return self._finite(tree, subject, context)
            case Joined():
                if context.modal:  # "May have tea or coffee" offers a choice.
                    raise UnreadError
                return self.joined(tree, lambda part: self.predicate(part, subject, context))
            case Negated(body):
                return Not(self.scope.boxed(lambda: self.predicate(body, subject, replace(context, is_negated=True))))
            case Always(body) if not context.modal:
                # It says what the plain words say, and more. The more is a leaf of its own.
                stronger = replace(context, modal="never" if isinstance(body, Negated) else "always")
                inner = body.body if isinstance(body, Negated) else body
                return all_of([self.predicate(body, subject, context), self.predicate(inner, subject, stronger)])
            case IsA(nominal) if not context.modal:
                return self.kind(nominal, subject, context.time)
            case IsA(nominal) if not (nominal.relation or nominal.restrictions):
                atom = Atom(Predicate("noun", nominal.words, context.modal), (subject,), context.time)
                return Leaf(atom, subject, Wording("be", with_article(nominal.words), context.time, context.modal))
            case Is(other) if not context.modal and context.time.tense == "present":
                return Leaf(Same((subject, self.term(other))), subject, Wording("be", other.text))
            case Action():
                return self._action(tree, subject, context)
            case Positioned(verb, relation) if not context.modal and not context.time.when:
                return self._relation(relation, verb, subject, context)
        raise UnreadError

    def _finite(self, tree: Finite, subject: Term, context: Context) -> Formula:
        modal, body, discourse = tree.modal, tree.body, self.scope.discourse
        inner = body.body if isinstance(body, Negated) else body
        is_certain = modal == "must" or (modal == "can" and isinstance(body, Negated))
        is_a_state = isinstance(inner, IsA) or (
            isinstance(inner, Action) and inner.verb == "be" and len(inner.parts) == 1
        )
        if (
            is_certain
            and self.scope.is_asked
            and not discourse.has_modals
            and (is_a_state or isinstance(inner, Positioned))
        ):
            modal = ""  # "So Tom must be a cat" is about the logic, where the passage has no duties.
        elif isinstance(body, Negated) and modal in ("must", "should"):
            modal, body = f"{modal} not", inner
        elif isinstance(body, Negated) and modal not in ("", "can"):  # "May not" forbids, or only doubts.
            raise UnreadError
        is_weather = isinstance(inner, Action) and inner.verb in verbs.WEATHER
        tense = {"progressive": "present", "past progressive": "past"}.get(tree.tense) if is_weather else None
        time = replace(context.time, tense=tense or tree.tense, is_standing=False)
        return self.predicate(body, subject, replace(context, time=time, modal=modal))

    def _action(self, tree: Action, subject: Term, context: Context) -> Formula:
        """Put each definite object in a place of the predicate, and leave the words of any other in it."""
        is_real = tree.verb in verbs.EXTENSIONAL and not context.modal

        def build(i: int, words: tuple[str | None, ...], terms: tuple[Term, ...]) -> Formula:
            if i == len(tree.parts):
                kind, start = ("adjective", ()) if tree.verb == "be" else ("verb", (tree.verb,))
                predicate = Predicate(kind, (*start, *words), context.modal)  # type: ignore[arg-type]
                return Atom(predicate, terms[::-1] if tree.is_passive else terms, context.time)
            if isinstance(part := tree.parts[i], str):
                return build(i + 1, (*words, part), terms)
            is_last_object = len(tree.parts) == 1
            return argument(
                part, is_real and is_last_object, lambda *more: build(i + 1, words + more[0], terms + more[1])
            )

        def argument(part: Any, exists: bool, go_on: Callable[..., Formula]) -> Formula:
            if isinstance(part, Joined):
                is_dish = part.conjunction == "and" and any(getattr(p, "determiner", "") == "bare" for p in part.parts)
                if (
                    context.modal
                    or is_dish
                    or (part.conjunction == "and" and (context.is_negated or not is_distributive))
                ):
                    raise UnreadError  # Fish and chips are one thing.
                return self.joined(part, lambda each: argument(each, exists, go_on))
            if isinstance(part, Quantified):
                exists &= part.determiner != "bare" or tree.verb in verbs.CONSUMING
                if (opaque := self._opaque(part, exists, go_on)) is not None:
                    return opaque
                if context.modal or tree.is_passive and part.determiner in ("every", "each", "all"):
                    raise UnreadError
            return self.noun_phrase(part, lambda term: go_on((None,), (term,)), context, subject=subject)

        is_distributive = tree.verb in verbs.EXTENSIONAL | verbs.DISTRIBUTIVE
        formula = build(0, (), (subject,))
        verb = "be" if tree.is_passive else tree.verb
        return Leaf(formula, subject, Wording(verb, tree.text, context.time, context.modal))

    def _opaque(self, tree: Quantified, exists: bool, go_on: Callable[..., Formula]) -> Formula | None:
        """Read an indefinite object that need not exist, as in "needs a car". Give None for one that quantifies."""
        nominal = tree.nominal
        if exists or tree.determiner in ("every", "each", "all"):
            return None
        if tree.determiner not in ("a", "bare") or nominal.relation or nominal.restrictions:
            raise UnreadError
        if tree.determiner == "bare" and not nominal.is_plural:  # "Likes tea" is about one thing.
            return go_on((None,), (self.term(Described(nominal, "", " ".join(nominal.words))),))
        self.scope.mentions.append(Mention(None, nominal.words[-1], nominal.is_plural))
        return go_on(("a" if tree.determiner == "a" else "some", *nominal.words), ())

    def _relation(self, tree: Any, verb: str, subject: Term, context: Context) -> Formula:
        if isinstance(tree, Joined):
            if context.is_negated and tree.conjunction == "and":
                raise UnreadError
            return self.joined(tree, lambda part: self._relation(part, verb, subject, context))
        if isinstance(tree, Negated):
            return Not(self._relation(tree.body, verb, subject, replace(context, is_negated=True)))
        scale, sign = scale_of(tree.way, verb, context.time.tense, self.scope)

        def before(first: Term, second: Term, relation: Any = ">", size: int = 0) -> Formula:
            check_orderable(scale, first, second)
            return Gap(scale, (first, second) if sign > 0 else (second, first), relation, size)

        def compared(other: Term) -> Formula:
            if tree.gap is not None:
                return before(subject, other, "=", tree.gap)
            formula = before(subject, other, {"more": ">", "exactly": "="}.get(tree.relation, ">="))
            if tree.relation == "as" and not context.is_negated:
                self.scope.assumptions += [AS_MUCH] * self.scope.is_asked
                exactly = before(subject, other, "=")
                return exactly if self.scope.is_asked else Loose(formula, exactly, AS_MUCH)
            return formula

        match tree:
            case Compared(other=other, gap=gap) if gap is None or scale.name in IN_SPACE:
                if isinstance(other, Quantified) and other.determiner in ("every", "each", "all", "any"):
                    other = replace(other, determiner="every")  # Who is taller than every girl may be a girl.
                    return self.noun_phrase(
                        other, lambda it: Or((Same((subject, it)), compared(it))), context, subject=subject
                    )
                return self._against(other, compared, subject, context)
            case Placed(_, number, noun, among) if isinstance(subject, Thing) and noun not in GENDERED:
                if noun and noun != subject.noun:
                    raise UnreadError
                self.scope.discourse.ranked_nouns.add(noun)
                self.scope.discourse.ranked_counts.update([among] if among else [])
                return Place(scale, (subject,), sign * number)
        raise UnreadError

    def _against(self, other: Any, said: Callable[[Term], Formula], subject: Term, context: Context) -> Formula:
        """Relate the subject to named things. "Taller than Bob or Cy" may mean than both, and so is unread."""
        if isinstance(other, Joined):
            if other.conjunction not in ("and", "both") and not context.is_negated:
                raise UnreadError
            if other.conjunction == "and" and context.is_negated:
                raise UnreadError
            return self.joined(other, lambda part: self._against(part, said, subject, context))
        return said(self.term(as_one_thing(other), subject=subject))


def as_one_thing(tree: Any) -> Any:
    """Make a bare noun the name of its kind, as in "Tea is cheaper than coffee" and "Lions are bigger than cats"."""
    if isinstance(tree, Quantified) and tree.determiner == "bare" and not tree.nominal.restrictions:
        return Described(tree.nominal, "", " ".join(tree.nominal.words) + "s" * tree.nominal.is_plural)
    return tree
