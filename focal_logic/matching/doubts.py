"""Reasons not to trust a counterexample. One is only as good as the reading: a link that was missed may rule it out."""

import re
from collections.abc import Sequence

from ..formulas import Atom, Formula, Gap, Place, Quantifier, Thing
from ..grammar.scales import SENSES
from ..rewriting import predicates, signed, things
from ..text.vocabulary import FUNCTION_WORDS
from .paraphrases import Link, could_matter
from .survey import ANYONE, Survey

Name = str | Thing  # A predicate, a scale or a thing.


def _roots(key: str) -> set[str]:
    words = [word for word in re.findall(r"\w+", key) if word not in FUNCTION_WORDS]
    return {re.sub(r"(?<=\w{3})(?:ing|ed|es|er|s|e|y)$", "", word)[:6] for word in words} or {"be"}


def loose_ends(survey: Survey) -> list[str]:
    """Without a matcher, a fact that nothing uses may be what a condition that nothing meets says in other words."""
    once = [usage for usage in survey.usages if len(usage.sentences) == 1 and not usage.asked]
    for first in once:
        for second in once:
            alike = first.leaf.subject == second.leaf.subject or ANYONE in (first.leaf.subject, second.leaf.subject)
            alike = alike and bool(first.leaf.phrase.stems & second.leaf.phrase.stems)
            if alike and could_matter(first, second) and not survey.repeats_itself:
                return ['"{}" is taken not to mean "{}".'.format(*Link(first, second).sentences)]
    return []


def wording_doubts(told: Sequence[Formula], asked: Sequence[Formula], roster: Sequence[Thing]) -> list[str]:
    """Give what must be assumed about the wording, for a counterexample to stand."""
    parts = [part for formula in [*told, *asked] for part, _ in signed(formula)]
    keys = list(dict.fromkeys(part.predicate for part in parts if isinstance(part, Atom)))
    scales = list(dict.fromkeys(part.scale for part in parts if isinstance(part, Gap | Place)))
    mentioned = list(dict.fromkeys(thing for formula in [*told, *asked] for thing in things(formula)))
    known = {name for formula in told for name in [*predicates(formula), *things(formula)]} | set(roster)
    known |= {part.scale for formula in told for part, _ in signed(formula) if isinstance(part, Gap | Place)}
    if not any(isinstance(name, Thing) for name in known):  # Rules alone speak of anyone, named or not.
        known |= {thing for thing in mentioned if thing.proper}
    if any(isinstance(part, Quantifier) and part.kind == "a" for part in parts):
        return ['A sentence that starts with "a" is taken to speak of one thing, and not of all.']
    sought: list[Name] = []
    for formula in asked:
        sought += [*sorted(predicates(formula)), *things(formula)]
    sought += [part.scale for formula in asked for part, _ in signed(formula) if isinstance(part, Gap | Place)]
    if new := [name for name in sought if name not in known]:
        return [f'The passage is taken to say nothing of "{_shown(new[0])}" in other words.']

    seen: dict[str, Name] = {}
    names: list[Name] = [*keys, *scales, *mentioned]
    for name in names:
        for root in sorted(_roots(name if isinstance(name, str) else name.name)):
            other = seen.setdefault(root, name)
            if other != name and not (name in roster and other in roster) and not (name in scales and other in scales):
                return [f'"{_shown(other)}" and "{_shown(name)}" are taken to be unrelated.']
    if len(scales) > 1 and not all(scale.removeprefix("be ") in SENSES for scale in scales):
        return ["Comparisons in different words are taken to be on different scales."]
    related = [key for formula in asked for key in sorted(predicates(formula)) if re.fullmatch(r"be .*_", key)]
    return [f'"{_shown(key)}" is taken to have no logic of its own.' for key in related[:1]]


def _shown(name: Name) -> str:
    return (
        name.text
        if isinstance(name, Thing)
        else name.strip('"').removeprefix("be ").replace("_", "...").replace(" |", "")
    )
