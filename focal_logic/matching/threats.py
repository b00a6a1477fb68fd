"""The sentences outside a proof that may still undo it."""

from collections.abc import Sequence

from ..formulas import Atom, Formula, Gap, Place, Premise, Variable, conjuncts, is_rule, parts_of, signed, things_of
from ..lexicon import verbs
from ..lexicon.closed import FUNCTION_WORDS, PRONOUNS
from ..lexicon.guarded import FAR_REACHING, NUMBER
from ..text.tagging import Words
from .conventions import are_contrary
from .doubts import is_fact, is_known, root, roots_of

_ABOUT_OTHERS = (
    PRONOUNS | FAR_REACHING | {'"', ":", "?", "(", "not", "no", "none", "nobody", "nothing", "neither", "never"}
)


def is_about_something_else(unread: Words, closing: str, proof: Sequence[Formula]) -> bool:
    """Say whether an unread sentence shares no name, content word or pronoun with a proof, and cannot speak of it."""
    forms = {closing}.union(*(word.forms for word in unread))
    counts = not NUMBER.isdisjoint(forms) or any(form.isdigit() for form in forms)
    orders = parts_of(Gap | Place, *proof)
    if not _ABOUT_OTHERS.isdisjoint(forms) or (orders and (counts or any(word.grade for word in unread))):
        return False
    items = [*(atom.predicate for atom in parts_of(Atom, *proof)), *things_of(*proof)]
    used = set().union(
        *map(roots_of, items), (root(word) for part in orders for word in (part.scale.name, *part.scale.of))
    )
    return used.isdisjoint(root(form) for form in forms - FUNCTION_WORDS)


def is_threatened(proof: Sequence[Premise], claim: Formula, others: Sequence[Premise]) -> bool:
    """Say whether a sentence that was read tells of a change to a proof's facts, or denies a step in other words."""
    steps = [part for formula in (claim, *(premise.formula for premise in proof)) for part in parts_of(Atom, formula)]
    for other in others:
        earlier = [p.formula for p in proof if p.spans < other.spans or not other.spans]
        states = [part for formula in earlier for part in conjuncts(formula) if is_fact(part) and _is_a_state(part)]
        for part in conjuncts(other.formula):
            changes = not is_rule(part) and any(a.predicate.words[0] in verbs.CHANGING for a in parts_of(Atom, part))
            changes &= not all(is_known(atom.predicate) for atom in parts_of(Atom, part, *states))
            if changes and set(things_of(part)) & set(things_of(*states)):
                return True
            for atom, positive in signed(part.body if is_rule(part) else part):  # type: ignore[union-attr]
                if isinstance(atom, Atom) and any(_denies(atom, positive, step, is_fact(part)) for step in steps):
                    return True
    return False


def _is_a_state(fact: Formula) -> bool:
    """A past event cannot be undone."""
    return not all(
        atom.time.tense == "past" and atom.predicate.kind == "verb" for atom in parts_of(Atom, fact)
    ) or bool(parts_of(Gap | Place, fact))


def _denies(atom: Atom, positive: bool, step: Atom, is_asserted: bool) -> bool:
    if not (atom.terms and step.terms) or (atom.predicate, atom.time) == (step.predicate, step.time):
        return False
    if not all(
        a == b or isinstance(a, Variable) or isinstance(b, Variable)
        for a, b in zip(atom.terms, step.terms, strict=False)
    ):
        return False
    if positive and atom.predicate.modal not in ("must not", "should not", "never"):
        return is_asserted and atom.terms == step.terms and are_contrary(atom.predicate, step.predicate)
    return atom.predicate.words[: len(step.predicate.words)] == step.predicate.words
