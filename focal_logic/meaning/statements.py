"""Reads one sentence into a formula, or leaves it unread."""

from dataclasses import dataclass

from ..formulas import TRUE, Atom, Formula, Leaf, Quantifier, all_of
from ..grammar.parser import TooDeepError
from ..grammar.rules import new_parser
from ..grammar.trees import Opaque, Tree
from ..phrases import Phrase
from ..rewriting import free_variables, leaves, signed, substitute
from ..text.words import Words, lows, text_of
from .connectives import meaning
from .scope import Discourse, Notes, Scope, UnreadableError

MAX_WORDS = 150
MAX_PARTS = 3_000  # Lists multiply: "A, B or C gives D, E or F to ..." has a part for each combination.


@dataclass(frozen=True, kw_only=True)
class Statement:
    """What a sentence says.

    Attributes:
        formula: Its meaning. That of an unread sentence only matches the same words.
        presupposed: What its descriptions take for granted, such as that "the cat" is a cat.
        assumptions: The choices that were made where it has several readings.
        whole: Whether all of its logic was read.
        reported: Whether the formula is what somebody believes or says.
    """

    formula: Formula
    presupposed: Formula = TRUE
    assumptions: tuple[str, ...] = ()
    whole: bool = True
    reported: bool = False
    too_deep: bool = False


def read(words: Words, discourse: Discourse, number: int, *, asked: bool = False) -> Statement:
    """Read the sentence with this number in the discourse."""
    try:
        if len(words) > MAX_WORDS:
            raise TooDeepError
        tree = new_parser(discourse.layout).partly(words)
        return interpret(tree or Opaque(words), discourse, number, asked=asked)
    except UnreadableError:
        return _verbatim(words, too_deep=False)
    except TooDeepError:
        return _verbatim(words, too_deep=True)


def interpret(tree: Tree, discourse: Discourse, number: int, *, asked: bool) -> Statement:
    notes, steps = Notes(number, asked), iter(range(MAX_PARTS))

    def limited(part: Tree, scope: Scope) -> Formula:
        if next(steps, None) is None:
            raise TooDeepError
        return meaning(part, scope)

    formula = Scope(discourse=discourse, notes=notes, meaning=limited, outermost=True).mean(tree)
    if free_variables(formula):
        raise UnreadableError
    for size, (part, _) in enumerate(signed(formula)):
        if size > MAX_PARTS:
            raise TooDeepError
        if isinstance(part, Quantifier) and part.typical and (asked or part is not formula):
            notes.presupposed.append(substitute(part.restriction, {part.variables[0]: part.typical}))
    return Statement(
        formula=formula,
        presupposed=all_of(dict.fromkeys(notes.presupposed)),
        assumptions=tuple(dict.fromkeys(notes.assumptions)),
        reported=notes.reported,
        whole=not any(leaf.phrase.loose for leaf in leaves(formula)),
    )


def _verbatim(words: Words, *, too_deep: bool) -> Statement:
    phrase = Phrase(rest=text_of(words), loose=True)
    return Statement(formula=Leaf(Atom(f'"{lows(words)}"'), None, phrase), whole=False, too_deep=too_deep)
