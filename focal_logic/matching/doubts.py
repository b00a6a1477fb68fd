"""Reasons why the lack of a proof may say more about the prover than about the passage.

The prover takes two wordings to be unrelated, while a reader knows that dry ground is not wet. So it gives an answer
such as "Cannot be determined" only where the passage leaves no word for such knowledge to hold on to.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations

from ..formulas import (
    MEANT,
    PERSON,
    Atom,
    Formula,
    Gap,
    Or,
    Place,
    Predicate,
    Quantifier,
    Same,
    Thing,
    Variable,
    conjuncts,
    is_rule,
    parts_of,
    things_of,
)
from ..lexicon import adjectives, verbs
from ..lexicon.closed import FUNCTION_WORDS
from .times import PRESENT, is_general


def root(word: str) -> str:
    """Give what related words share, roughly: "rain" and "rainy", or "lock" and "unlocked"."""
    return re.sub(r"^(?:un|in|im|dis|non)(?=.{4})", "", word)[:4]


def roots_of(item: Predicate | Thing) -> set[str]:
    words = item.words if isinstance(item, Predicate) else item.name.split()
    return {root(part) for word in words if word and word not in FUNCTION_WORDS | {"some"} for part in word.split("-")}


def is_known(predicate: Predicate) -> bool:
    """Say whether the lexicon has all that a predicate means for others."""
    if predicate.kind == "adjective":
        return len(predicate.words) == 1 and predicate.words[0] in adjectives.KNOWN
    return predicate.kind == "verb" and predicate.words[0] in verbs.PLAIN and predicate.words[1:] == (None,)


def is_fact(formula: Formula) -> bool:
    return not is_rule(formula) and not parts_of(Or, formula)


def predicates_of(*formulas: Formula) -> list[Predicate]:
    found = (atom.predicate for atom in parts_of(Atom, *formulas))
    return [predicate for predicate in dict.fromkeys(found) if predicate not in (PERSON, MEANT)]


def _items(*formulas: Formula) -> list[Predicate | Thing]:
    return [*predicates_of(*formulas), *things_of(*formulas)]


def _connected(told: Sequence[Formula], asked: Sequence[Formula]) -> list[Formula]:
    """Leave out the statements about something else, which share no word with the claims or with what bears on them."""

    def roots(formula: Formula) -> set[str]:
        is_of_anything = any(thing.noun == "it" for thing in things_of(formula))
        if is_of_anything or (is_fact(formula) and parts_of(Quantifier, formula)):
            return {"*"}
        return {str(part.scale) for part in parts_of(Gap | Place, formula)}.union(*map(roots_of, _items(formula)))

    left = {i: roots(formula) for i, formula in enumerate(told)}
    known, kept = {"*"}.union(*map(roots, asked)), list[int]()
    # "If anyone fails, the teacher is sad" bears on whatever is said of anybody.
    while found := [i for i, own in left.items() if own & known or any(_is_triggered(told[j]) for j in kept)]:
        kept += found
        for i in found:
            known |= left.pop(i).union(*map(roots_of, _items(told[i])))
    return [told[i] for i in sorted(kept)]


def _is_triggered(formula: Formula) -> bool:
    """Say whether a rule's result is about something other than what meets its condition."""
    rules = [rule for rule in parts_of(Quantifier, formula) if is_rule(rule)]
    return any(not {a.terms[0] for a in parts_of(Atom, rule.body) if a.terms} & set(rule.variables) for rule in rules)


def doubts(passage: Sequence[Formula], asked: Sequence[Formula], *, is_formal: bool) -> Iterator[str]:
    """Yield each reason, as a sentence, why these claims might follow or be ruled out although no proof was found."""
    told = _connected([part for formula in passage for part in conjuncts(formula)], asked)
    yield from _new_words(told, asked)
    yield from _related_words([*told, *asked])
    yield from () if is_formal else _loose_ends(told, asked)
    yield from _relations(told, asked)
    yield from _times([*told, *asked])
    yield from _scales(told, asked)
    things = things_of(*told, *asked)
    if any(thing.noun in ("i", "we", "you") for thing in things) or (
        parts_of(Same, *told, *asked) and any(t.noun for t in things)
    ):
        yield "Two phrases may stand for the same thing."
    is_of_some = parts_of(Quantifier, *asked) or not all(map(is_rule, parts_of(Quantifier, *told)))
    if is_of_some and MEANT in (atom.predicate for atom in parts_of(Atom, *told, *asked)):
        yield '"The" may or may not leave some of a kind out.'


def _shown(item: Predicate | Thing) -> str:
    return f'"{item.text if isinstance(item, Thing) else " ".join(filter(None, item.words))}"'


def _new_words(told: Sequence[Formula], asked: Sequence[Formula]) -> Iterator[str]:
    known = set(_items(*told))
    is_all_known = all(map(is_known, predicates_of(*told, *asked)))
    for item in _items(*asked):
        if item not in known and not (is_all_known and isinstance(item, Predicate) and item.kind == "adjective"):
            yield f"The passage does not speak of {_shown(item)}, and the prover knows nothing else of it."


def _related_words(formulas: Sequence[Formula]) -> Iterator[str]:
    items = [(item, roots_of(item)) for item in _items(*formulas)]
    for (first, one), (second, two) in combinations(items, 2):
        if isinstance(first, Thing) and isinstance(second, Thing):
            names = set(first.name.split()), set(second.name.split())
            is_related = (
                names[0] - {"the"} <= names[1] or names[1] - {"the"} <= names[0] or (one == two and bool(first.noun))
            )
        else:
            is_related = bool(one & two)
        if isinstance(first, Predicate) and isinstance(second, Predicate):
            is_related |= any(adjectives.are_opposite(a, b) for a in first.words if a for b in second.words if b)
        if is_related:
            yield f"{_shown(first)} and {_shown(second)} may be related."


def _loose_ends(told: Sequence[Formula], asked: Sequence[Formula]) -> Iterator[str]:
    """Find what is asserted and never used. A writer who says that Rex is a poodle may count on "poodles are dogs"."""
    predicates, wanted = predicates_of(*told, *asked), predicates_of(*asked)
    is_all_known = all(is_known(predicate) or predicate.kind in ("noun", "proposition") for predicate in predicates)
    for predicate in predicates:
        own = [formula for formula in told if predicate in predicates_of(formula)]
        if predicate in wanted or predicate.kind == "proposition" or (is_known(predicate) and is_all_known):
            continue
        if len(own) == 1:
            is_loose = is_fact(own[0]) or (is_rule(own[0]) and predicate in predicates_of(own[0].body))  # type: ignore[union-attr]
        else:
            subjects = (atom.terms[0] for atom in parts_of(Atom, *own) if atom.predicate == predicate)
            is_loose = all(map(is_fact, own)) and all(isinstance(subject, Thing) for subject in subjects)
        if is_loose:
            yield f"The prover cannot tell what {_shown(predicate)} means for the rest."
    nouns = [p for p in predicates if p.kind == "noun"]
    kinded = {atom.terms[0] for atom in parts_of(Atom, *told) if atom.predicate in nouns}
    if nouns and any(
        thing.noun not in ("", "it") and thing not in kinded
        for thing in things_of(*told, *asked)
        if thing in subjects_of(*told, *asked)
    ):
        yield "A thing may be of a kind that the passage does not put it in."


def subjects_of(*formulas: Formula) -> set[object]:
    return {atom.terms[0] for atom in parts_of(Atom, *formulas) if atom.terms}


def _relations(told: Sequence[Formula], asked: Sequence[Formula]) -> Iterator[str]:
    """Find a relation that may hold both ways, pass along a chain, or hold of one thing only."""
    atoms = parts_of(Atom, *told, *asked)
    for predicate in predicates_of(*told, *asked):
        if is_known(predicate):
            continue
        own = [atom for atom in atoms if atom.predicate == predicate and atom.terms]
        objects = {tuple(None if isinstance(term, Variable) else term for term in atom.terms[1:]) for atom in own}
        subjects = {atom.terms[0] for atom in own}
        named = {subject for subject in subjects if isinstance(subject, Thing)}
        is_a_chain = any(term in subjects for atom in own for term in atom.terms[1:] if isinstance(term, Thing))
        is_a_chain |= any(isinstance(term, Variable) for atom in own for term in atom.terms[1:]) and predicate.words[
            0
        ] not in verbs.EXTENSIONAL - {"play", "know", "touch"}
        if (
            len(objects) > 1
            or is_a_chain
            or (len(named) > 1 and (predicate.kind != "noun" or len(predicate.words) > 1))
        ):
            yield f"The prover cannot tell what {_shown(predicate)} in one case means for another."


def _times(formulas: Sequence[Formula]) -> Iterator[str]:
    general = predicates_of(*filter(is_general, formulas))
    atoms = [
        atom
        for atom in parts_of(Atom, *(f for f in formulas if not is_general(f)))
        if atom.predicate not in (PERSON, MEANT)
    ]
    times = {atom.time for atom in atoms}
    is_covered = times <= {PRESENT} or (
        len(times) == 1 and "progressive" not in next(iter(times)).tense and not any(p.kind == "noun" for p in general)
    )
    if (general and not is_covered) or len({(a.predicate, a.time) for a in atoms}) > len({a.predicate for a in atoms}):
        yield "The question speaks of more than one time."


def _scales(told: Sequence[Formula], asked: Sequence[Formula]) -> Iterator[str]:
    scales = {part.scale for part in parts_of(Gap | Place, *told, *asked)}
    names = {scale.name for scale in scales if not scale.of}
    is_mixed = bool(scales) and bool(parts_of(Atom | Quantifier, *told, *asked))
    if is_mixed or (len(scales) > 1 and (len(names) < len(scales) or not names <= adjectives.INDEPENDENT_FIELDS)):
        yield "One order may say something of another, or of the other facts."
    elif not scales <= {part.scale for part in parts_of(Gap | Place, *told)}:
        yield "The passage does not speak of the order that the question asks about."
