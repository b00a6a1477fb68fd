"""What a sentence can refer to while it is read: its variables, and the things that were mentioned."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from ..formulas import TRUE, Formula, Quantifier, Term, Thing, Variable
from ..lexicon.nouns import FEMALE, LIFELESS, MALE, PEOPLE


class UnreadError(Exception):
    """The words fit the grammar, but their meaning is not certain."""


@dataclass(frozen=True)
class Mention:
    """Something that a pronoun could stand for. One that the reader cannot point to has no term.

    Attributes:
        word: Its noun, or the first word of its name.
        is_subject: It is an indefinite subject, as "something" is in "If something chases the cat".
    """

    term: Term | None
    word: str
    is_plural: bool = False
    is_name: bool = False
    is_subject: bool = False

    def fits(self, pronoun: str) -> bool:
        is_person = self.word in PEOPLE or self.word in MALE | FEMALE
        if pronoun == "they":
            return self.is_plural or (isinstance(self.term, Variable) and self.word not in LIFELESS)
        if pronoun == "it":
            return not self.is_plural and not is_person
        is_of_the_other_sex = self.word in (FEMALE if pronoun == "he" else MALE)
        return not self.is_plural and not is_of_the_other_sex and (self.is_name or self.word not in LIFELESS)


@dataclass
class Discourse:
    """What the sentences so far hand to the next.

    Attributes:
        names: The proper names in all of them.
        recent: The other mentions of the last one.
        is_whole: They were all read, so no candidate for a pronoun is missing.
        has_modals: One had "must", "can" or the like.
        has_weather: One had an "it" that stands for nothing, as in "It is cold".
        ranked_nouns: Those of "the tallest dog" and "Which dog", which were read as true of all that is ranked.
        ranked_counts: Likewise the numbers of "the tallest of the three".
    """

    names: list[Mention] = field(default_factory=list)
    recent: list[Mention] = field(default_factory=list)
    is_whole: bool = True
    has_modals: bool = False
    has_weather: bool = False
    ranked_nouns: set[str] = field(default_factory=set)
    ranked_counts: set[int] = field(default_factory=set)


@dataclass
class Scope:
    """The state of reading one sentence. An indefinite belongs to the innermost open box, which binds its variable."""

    discourse: Discourse
    is_asked: bool
    names_ahead: Sequence[Mention] = ()
    boxes: list[list[Variable]] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)
    presupposed: list[Formula] = field(default_factory=list)
    assumptions: list[str] = field(default_factory=list)
    variables: int = 0

    def boxed(self, read: Callable[[], Formula]) -> Formula:
        """Read a part whose indefinites nothing outside it can refer to."""
        self.boxes.append([])
        formula = read()
        variables = self.boxes.pop()
        return Quantifier("some", tuple(variables), TRUE, formula) if variables else formula

    def ruled(self, condition: Callable[[], Formula], body: Callable[[], Formula]) -> Quantifier:
        """Read a condition, and a body that may refer to the condition's indefinites and then holds of all of them."""
        self.boxes.append([])
        formulas = condition(), self.boxed(body)
        return Quantifier("every", tuple(self.boxes.pop()), *formulas)

    def new_variable(self) -> Variable:
        self.variables += 1
        self.boxes[-1].append(variable := Variable(self.variables))
        return variable

    def is_open(self, term: Term | None) -> bool:
        if isinstance(term, Thing):
            return all(map(self.is_open, term.parts))
        return any(term in box for box in self.boxes)

    def candidates(self, pronoun: str, *, other_than: Term | None = None) -> tuple[list[Mention], list[Mention]]:
        """List what a pronoun could stand for, in this sentence and outside it."""

        def fitting(mentions: Sequence[Mention]) -> list[Mention]:
            found = (m for m in mentions if m.fits(pronoun) and (other_than is None or m.term != other_than))
            return list({mention.term or mention: mention for mention in found}.values())

        own = fitting(self.mentions)
        outside = fitting([*self.discourse.names, *self.discourse.recent, *(() if own else self.names_ahead)])
        return own, [mention for mention in outside if mention.term not in [each.term for each in own]]

    def referent(self, pronoun: str, *, other_than: Term | None = None) -> Term:
        """Find what a pronoun stands for. With a second candidate, that is at best an assumption."""
        own, outside = self.candidates(pronoun, other_than=other_than)
        bound = [mention for mention in own if mention.is_subject and self.is_open(mention.term)]
        is_sure = len(own) == 1 and (isinstance(own[0].term, Variable) or not outside)
        if not own and len(outside) == 1 and self.discourse.is_whole:
            chosen, is_sure = outside[0], True
        elif len(own) == 1 or (len(bound) == 1 and own[0] == bound[0] and _only_variable(own)):
            chosen = own[0]
        else:
            raise UnreadError
        if chosen.term is None or not self.is_open(chosen.term):
            raise UnreadError
        if not is_sure:
            meant = chosen.term.text if isinstance(chosen.term, Thing) else f"the {chosen.word} that the rule is about"
            self.assumptions.append(f'"{pronoun.capitalize()}" is taken to be {meant}.')
        self.mentions.append(chosen)
        return chosen.term


def _only_variable(mentions: Sequence[Mention]) -> bool:
    return sum(not isinstance(mention.term, Thing) for mention in mentions) == 1
