"""Describes a situation that the passage allows, in which a claim is true, or false."""

from collections.abc import Sequence

from ..formulas import (
    And,
    Atom,
    Formula,
    Gap,
    Leaf,
    Not,
    Place,
    Predicate,
    Quantifier,
    Ranking,
    Scale,
    Thing,
    Variable,
    equivalent,
    free_variables,
    parts_of,
    substituted,
    things_of,
)
from ..meaning.saying import as_sentence, can_be_said, say, superlative
from .session import Budget, Session
from .theory import Claim

MAX_SENTENCES = 8
_WITNESS = Thing("the one in question", text="it")
_HEADINGS = {
    "time": "from first to last",
    "across": "from left to right",
    "depth": "from front to back",
    "height": "from top to bottom",
    "north": "from north to south",
    "east": "from east to west",
    "score": "from the highest score to the lowest",
    "amount": "from most to least",
}


def describe(
    premises: Sequence[Formula], stated: Sequence[Formula], claim: Claim, budget: Budget, *, true: bool
) -> tuple[str, ...]:
    """Describe a situation in which all the premises hold, in the clauses of the claim and of the `stated` ones."""
    shown = _with_witness(claim.formula if true else Not(claim.formula))
    told, leaves = [*premises, claim.given, shown], _to_report(stated, shown)
    probes = [Atom(Predicate("proposition", ("probe", str(i)))) for i in range(len(leaves))]
    session = Session([And((*told, *map(equivalent, probes, leaves)))], budget)
    if session.clash([0]) is not None:
        return ()
    sentences = [_order(session, scale, told) for scale in dict.fromkeys(p.scale for p in parts_of(Gap | Place, shown))]
    is_new = True
    for probe, leaf in zip(probes, leaves, strict=True):
        subject = leaf.subject
        if subject == _WITNESS and is_new:
            subject, is_new = Thing("", text="there is something that"), False
        sentences.append(say(leaf.wording, subject, is_negated=not session.holds(probe)))  # type: ignore[arg-type]
    return tuple(dict.fromkeys(as_sentence(sentence) for sentence in sentences if sentence))


def _with_witness(formula: Formula) -> Formula:
    """Name the thing that shows a claim about some, or refutes one about all."""
    positive, inner = True, formula
    while isinstance(inner, Not):
        inner, positive = inner.body, not positive
    if not isinstance(inner, Quantifier) or (inner.kind == "some") != positive:
        return formula
    subjects = [leaf.subject for leaf in _outer_leaves(inner)]
    if len(inner.variables) > 1 or inner.variables[0] not in subjects:
        return formula
    return substituted(
        And((inner.condition, inner.body if positive else Not(inner.body))), inner.variables[0], _WITNESS
    )


def _outer_leaves(formula: Formula) -> list[Leaf]:
    """List the leaves that are no part of another: "has whiskers", and not its "is a whisker"."""
    leaves = parts_of(Leaf, formula)
    inner = [part for leaf in leaves for part in parts_of(Leaf, leaf.body)]
    objects = {part.subject for part in inner}
    return [
        leaf
        for leaf in leaves
        if leaf not in inner and not (isinstance(leaf.subject, Variable) and leaf.subject in objects)
    ]


def _closed(leaf: Leaf, subject: Thing | None) -> Leaf | None:
    """Say a rule's leaf of one thing, and bind its indefinite objects."""
    if isinstance(leaf.subject, Variable) and subject:
        leaf = substituted(leaf, leaf.subject, subject)  # type: ignore[assignment]
    own = {part.subject for part in parts_of(Leaf, leaf.body)}
    free = sorted(free_variables(leaf), key=lambda variable: variable.number)
    if not isinstance(leaf.subject, Thing) or not own.issuperset(free) or not can_be_said(leaf.wording):
        return None
    return Leaf(Quantifier("some", tuple(free), And(()), leaf.body), leaf.subject, leaf.wording) if free else leaf


def _to_report(premises: Sequence[Formula], shown: Formula) -> list[Leaf]:
    """Choose the clauses to report: the claim's, then those that rules connect with them."""
    subject = next((leaf.subject for leaf in _outer_leaves(shown) if isinstance(leaf.subject, Thing)), None)

    def said(formula: Formula, of: Thing | None) -> dict[tuple[object, ...], Leaf]:
        leaves = filter(None, (_closed(leaf, of) for leaf in _outer_leaves(formula)))
        return {
            (leaf.subject, *(atom.predicate for atom in parts_of(Atom, leaf)), *things_of(leaf)): leaf
            for leaf in leaves
        }

    chosen, groups = said(shown, None), [said(premise, subject) for premise in premises]
    for _ in range(3):
        for group in groups:
            if group.keys() & chosen.keys():
                chosen = chosen | group | chosen
    return list(chosen.values())[:MAX_SENTENCES]


def _order(session: Session, scale: Scale, told: Sequence[Formula]) -> str:
    members = things_of(*(part for part in parts_of(Ranking, *told) if part.scale == scale))
    values = session.values(scale, members)
    levels = [
        " tied with ".join(member.text for member, own in zip(members, values, strict=True) if own == value)
        for value in sorted(set(values))
    ]
    heading = _HEADINGS.get(scale.name, f"with the {superlative(scale.name)} first")
    return f"{heading}, the order is {', '.join(levels)}" if len(members) > 1 else ""
