"""Formulas have no tense, so a proof that joins statements about different times takes something for granted."""

from collections.abc import Sequence

from ..formulas import Formula, Leaf, Thing
from ..rewriting import leaves, predicates

TIME = "What is said of one time, past, present or future, is taken to hold of another."
DUTY = "What must be so is taken to be so."


def _clash(first: Leaf, second: Leaf) -> bool:
    return first.phrase.tense != second.phrase.tense and bool(predicates(first) & predicates(second))


def _state_changes(fact: Leaf, asked: Leaf) -> bool:
    """Say whether a proof goes from "Tom was a doctor" or "will be" to what Tom is now."""
    same = isinstance(fact.subject, Thing) and fact.subject == asked.subject
    states = fact.phrase.verb == asked.phrase.verb == "be"
    return same and states and fact.phrase.tense in ("past", "future") and asked.phrase.tense == "present"


def tense_assumptions(used: Sequence[Formula], claim: Formula | None) -> tuple[str, ...]:
    """Give what a proof assumes about time. A rule holds at all times, so only plain facts and the claim count."""
    asked = [leaf for leaf in leaves(claim) if leaf.phrase.tense != "must"] if claim else []
    stated = [leaves(formula) for formula in used]
    facts = [found[0] for found in stated if len(found) == 1 or _is_one_clause(found)]
    everything = [*(leaf for found in stated for leaf in found), *asked]
    if any(_clash(duty, leaf) for duty in everything if duty.phrase.tense == "must" for leaf in everything):
        return (DUTY,)
    mixed = any(_clash(fact, leaf) for fact in facts for leaf in [*facts, *asked])
    return (TIME,) if mixed or any(_state_changes(fact, leaf) for fact in facts for leaf in asked) else ()


def _is_one_clause(found: Sequence[Leaf]) -> bool:
    """Say whether the later leaves all lie inside the first, as "a house" does in "is building a house"."""
    return bool(found) and len(leaves(found[0])) == len(found)
