"""The meaning of noun phrases. Each is given what is said of it, as a function of a term."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..formulas import (
    MEANT,
    PERSON,
    TRUE,
    And,
    Atom,
    Formula,
    Leaf,
    Loose,
    Not,
    Or,
    Predicate,
    Same,
    Term,
    Thing,
    Time,
    Variable,
    Wording,
    all_of,
    at_most_one,
    is_ground,
)
from ..grammar.trees import Described, Joined, Name, Nominal, Only, Pronoun, Quantified
from ..lexicon import adjectives
from ..lexicon.closed import MONTHS, WEEKDAYS
from ..lexicon.nouns import ANYTHING, FEMALE, GROUPS, MALE
from .scope import Mention, Scope, UnreadError

Said = Callable[[Term], Formula]
EITHER = '"Either ... or" is taken to mean one and not both.'
STANDING = Time(is_standing=True)
IT = Thing("it", text="it", noun="it")  # The subject of "It rains".
_SUBJECT_FORMS = {"him": "he", "her": "she", "them": "they", "me": "i", "us": "we"}


@dataclass(frozen=True)
class Context:
    """Where in a sentence a phrase stands.

    Attributes:
        is_negated: Under "not", where "every" and "and" are ambiguous and "any" means some.
        is_supposed: In a condition, where "any" also means some.
        is_bound: In the result of a rule or under a denial, where "a dog" is no word for the whole kind.
    """

    time: Time = Time()
    modal: str = ""
    is_negated: bool = False
    is_supposed: bool = False
    is_bound: bool = False


def with_article(words: Sequence[str]) -> str:
    text = " ".join(words)
    has_a_vowel = text.startswith(("a", "e", "i", "o", "u", "hour", "heir")) and not text.startswith(
        ("uni", "eu", "use")
    )
    return f"{'an' if has_a_vowel else 'a'} {text}"


class NounPhrases:
    """Reads noun phrases. `Predicates` adds the predicates that a noun phrase may hold."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope

    def predicate(self, tree: Any, subject: Term, context: Context) -> Formula:
        raise NotImplementedError

    def joined(self, tree: Joined, read: Callable[[Any], Formula]) -> Formula:
        """Read the parts of a coordination."""
        if tree.conjunction in ("and", "both"):
            return all_of(map(read, tree.parts))
        parts = tuple(self.scope.boxed(lambda part=part: read(part)) for part in tree.parts)  # type: ignore[misc]
        some, single = Or(parts), at_most_one(parts)
        meanings: dict[str, Formula] = {
            "either": Loose(some, And((some, single)), EITHER),
            "one": And((some, single)),
            "at most one": single,
            "neither": all_of(map(Not, parts)),
        }
        return meanings.get(tree.conjunction, some)

    def noun_phrase(self, tree: Any, said: Said, context: Context, *, subject: Term | None = None) -> Formula:
        """Say something of a noun phrase. An object comes with its clause's `subject`."""
        match tree:
            case Joined():
                if context.is_negated and tree.conjunction == "and":
                    raise UnreadError
                self.scope.mentions.append(Mention(None, "", is_plural=True))
                return self.joined(tree, lambda part: self.noun_phrase(part, said, context, subject=subject))
            case Only(named):
                everything = Quantified("every", Nominal(("thing",), 0, False))
                return self._excepting(replace(everything, determiner="no"), named, said, context)
            case Quantified(exception=None):
                return self._quantified(tree, said, context, is_subject=subject is None)
            case Quantified():
                return self._excepting(tree, tree.exception, said, context)
        return said(self.term(tree, subject=subject))

    def term(self, tree: Any, *, subject: Term | None = None) -> Term:
        """Give the one thing that a name, a description or a pronoun stands for."""
        scope = self.scope
        match tree:
            case Name(key, text):
                thing = Thing(key, text=text)
                if key not in MONTHS and key not in WEEKDAYS:
                    scope.mentions.append(Mention(thing, key.split()[0], is_name=True))
                return thing
            case Pronoun(word):
                word = _SUBJECT_FORMS.get(word, word)
                if word in ("i", "we", "you"):
                    return Thing(word, text="I" if word == "i" else word, noun=word, is_plural=word != "i")
                return scope.referent(word, other_than=subject)
            case Described(nominal, determiner):
                return self._described(tree, nominal, determiner)
        raise UnreadError

    def _described(self, tree: Described, nominal: Nominal, determiner: str) -> Term:
        scope, noun = self.scope, nominal.words[-1]
        is_simple = not nominal.relation and not nominal.restrictions
        earlier = [m.term for m in scope.mentions if m.word == noun and isinstance(m.term, Variable)]
        if earlier and determiner:  # "If a pupil is late, the pupil waits."
            if len(set(earlier)) > 1 or not (is_simple and scope.is_open(earlier[0])):
                raise UnreadError
            return earlier[0]
        words = [*nominal.words[:-1], noun + "s" * nominal.is_plural]
        if nominal.restrictions:
            if any(
                word in tree.text.split()
                for word in ("he", "she", "it", "they", "his", "her", "its", "their", "him", "them")
            ):
                raise UnreadError
            thing = Thing(tree.text.lower())
        elif nominal.relation:
            owner = self.term(nominal.relation[1])
            thing = Thing(" ".join([*words, nominal.relation[0]]), (owner,))
        else:
            thing = Thing(" ".join([determiner, *words]).strip())
        thing = replace(thing, text=tree.text, noun=noun, is_plural=nominal.is_plural)
        if determiner and not nominal.is_plural and is_ground(thing):
            scope.presupposed.append(self.kind(Nominal(nominal.words, nominal.adjectives, False), thing, STANDING))
        is_stuff = not determiner and noun not in MALE | FEMALE  # "Chess" is no "he", while "tom" is.
        scope.mentions.append(Mention(thing, "thing" if is_stuff else noun, nominal.is_plural))
        return thing

    def kind(self, nominal: Nominal, term: Term, time: Time) -> Formula:
        """Say that a term is of a kind. Only a known adjective is taken apart from its noun: a toy gun is no gun."""
        words, count = nominal.words, 0
        is_any_thing = words[-1] in ANYTHING or words[-1] == "person"
        while count < nominal.adjectives and (is_any_thing or words[count] in adjectives.KNOWN):
            if f"{words[count]}+{words[count + 1]}" in adjectives.COMPOUNDS:
                break
            count += 1
        rest, parts = words[count:], list[Formula]()
        for word in words[:count]:
            if word in adjectives.RELATIVE and not is_any_thing:
                parts.append(self.leaf(Predicate("noun", (word, *rest)), (term,), time, with_article([word, *rest])))
            else:
                parts.append(self.leaf(Predicate("adjective", (word,)), (term,), time, word))
        if nominal.relation:
            parts.append(self._related(rest, *nominal.relation, term, time))
        elif rest == ("person",):
            parts.append(Atom(PERSON, (term,), STANDING))
        elif len(rest) > 1 or rest[0] not in ANYTHING:
            parts.append(self.leaf(Predicate("noun", rest), (term,), time, with_article(rest)))
        for restriction in nominal.restrictions:
            parts.append(self.predicate(restriction, term, Context(time, is_supposed=True)))
        return all_of(parts)

    def _related(self, words: tuple[str, ...], link: str, other: Any, term: Term, time: Time) -> Formula:
        if isinstance(other, Quantified):
            if other.determiner not in ("a", "bare") or other.nominal.relation or other.nominal.restrictions:
                raise UnreadError
            return Atom(Predicate("noun", (*words, link, *other.nominal.words)), (term,), time)
        whole = self.term(other, subject=term)
        text = getattr(whole, "text", "it")
        if words == ("member",) and link == "of" and GROUPS & set(text.lower().split()[-1:]):
            return self.leaf(Predicate("adjective", ("in", None)), (term, whole), time, f"in {text}")
        return self.leaf(
            Predicate("noun", (*words, link, None)), (term, whole), time, with_article([*words, link, text])
        )

    def leaf(self, predicate: Predicate, terms: tuple[Term, ...], time: Time, rest: str) -> Leaf:
        return Leaf(Atom(predicate, terms, time), terms[0], Wording("be", rest, time))

    def member(self, tree: Quantified, *, is_subject: bool, time: Time = STANDING) -> tuple[Variable, Formula]:
        """Bring a new variable into the innermost box, and say what kind of thing it is."""
        variable, nominal = self.scope.new_variable(), tree.nominal
        self.scope.mentions.append(Mention(variable, nominal.words[-1], nominal.is_plural, is_subject=is_subject))
        is_vague = tree.is_definite and not (nominal.restrictions or nominal.relation)
        return variable, all_of([self.kind(nominal, variable, time), *[Atom(MEANT, (variable,))] * is_vague])

    def every(self, tree: Quantified, said: Said, *, is_subject: bool = True) -> Formula:
        found: list[Variable] = []

        def condition() -> Formula:
            variable, formula = self.member(tree, is_subject=is_subject)
            found.append(variable)
            return formula

        return self.scope.ruled(condition, lambda: said(found[0]))

    def _quantified(self, tree: Quantified, said: Said, context: Context, *, is_subject: bool) -> Formula:
        determiner = tree.determiner
        if determiner == "any":
            is_some = context.is_negated or context.is_supposed
            if not (is_some or is_subject):
                raise UnreadError
            determiner = "a" if is_some else "every"
        if context.is_negated and determiner not in ("a", "bare"):
            raise UnreadError
        match determiner:
            case "every" | "each" | "all":
                return self.every(tree, said, is_subject=is_subject)
            case "no":
                return self.every(tree, lambda term: Not(self.scope.boxed(lambda: said(term))), is_subject=is_subject)
            case "not all":
                return Not(self.every(tree, said))
            case "only":
                anything = replace(tree, nominal=Nominal(("thing",), 0, True))
                return self._converse(anything, said, lambda term: self.kind(tree.nominal, term, STANDING))
        variable, formula = self.member(tree, is_subject=is_subject)
        return all_of([formula, said(variable)])

    def _converse(self, anything: Quantified, condition: Said, body: Said) -> Formula:
        found: list[Variable] = []

        def meets() -> Formula:
            found.append(self.member(anything, is_subject=True)[0])
            return self.scope.boxed(lambda: condition(found[0]))

        return self.scope.ruled(meets, lambda: body(found[0]))

    def _excepting(self, whole: Quantified, exception: Any, said: Said, context: Context) -> Formula:
        """ "All but Bob passed" says that the others passed, and that Bob did not."""
        parts = exception.parts if isinstance(exception, Joined) else (exception,)
        if context.is_supposed or (isinstance(exception, Joined) and exception.conjunction != "and"):
            raise UnreadError
        kinds = [
            p.nominal for p in parts if isinstance(p, Quantified) and p.determiner == "bare" and p.nominal.is_plural
        ]
        if any(isinstance(part, Described) and part.nominal.is_plural for part in parts):
            raise UnreadError
        named = [self.term(part) for part in parts if getattr(part, "nominal", None) not in kinds]

        def holds(term: Term, *, is_excepted: bool) -> Formula:
            formula = self.scope.boxed(lambda: said(term))
            return formula if (whole.determiner == "no") == is_excepted else Not(formula)

        def is_left_out(term: Term) -> Formula:
            return Or((*(Same((term, each)) for each in named), *(self.kind(each, term, STANDING) for each in kinds)))

        rules = [self.every(whole, lambda term: Or((is_left_out(term), holds(term, is_excepted=False))))]
        if kinds:
            rules.append(self.every(whole, lambda term: Or((Not(is_left_out(term)), holds(term, is_excepted=True)))))
        return all_of([*rules, *(holds(each, is_excepted=True) for each in named), TRUE])
