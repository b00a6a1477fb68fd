"""Describes a situation that the passage allows, in which a claim is true, or false."""

from collections.abc import Sequence

from ..formulas import And, Atom, Formula, Gap, Leaf, Not, Place, Quantifier, Ranking, Thing, Variable, equivalent
from ..grammar.layout import ACROSS, TIME, UPWARD
from ..phrases import as_sentence
from ..rewriting import free_variables, leaves, signed, substitute, things
from .session import Budget, Session
from .theory import Claim

MAX_SENTENCES = 8
_WITNESS = Thing("the one in question", text="it")


def describe(
    premises: Sequence[Formula], stated: Sequence[Formula], claim: Claim, budget: Budget, *, true: bool
) -> tuple[str, ...]:
    """Describe a situation in which all the premises hold, in the clauses of the claim and of the `stated` ones."""
    shown, someone = _with_witness(claim.formula if true else Not(claim.formula))
    told = [*premises, claim.given, shown]
    scales = list(dict.fromkeys(part.scale for part, _ in signed(shown) if isinstance(part, Gap | Place)))
    probes = [leaf for leaf in _probes(stated, shown) if not _is_about_order(leaf) or not scales]
    tests = [equivalent(Atom(f"probe {i}"), leaf) for i, leaf in enumerate(probes)]
    session = Session([And((*told, *tests))], budget)
    if session.clash([0]) is not None:
        return ()
    sentences = [_order(session, scale, told) for scale in scales]
    for i, leaf in enumerate(probes):
        subject = leaf.subject if isinstance(leaf.subject, Thing) else _WITNESS
        name = subject.text
        if subject == _WITNESS and someone:
            name, someone = "there is something that", False
        sentences.append(leaf.phrase.say(name, plural=subject.plural, negated=not session.holds(f"probe {i}")))
    return tuple(dict.fromkeys(as_sentence(sentence) for sentence in sentences if sentence))


def _with_witness(formula: Formula) -> tuple[Formula, bool]:
    """Name the thing that shows a claim about some, or refutes one about all."""
    positive = True
    inner = formula
    while isinstance(inner, Not):
        inner, positive = inner.body, not positive
    if not isinstance(inner, Quantifier) or len(inner.variables) > 1 or (inner.kind in ("some", "a")) != positive:
        return formula, False
    instance = And((inner.restriction, inner.body if positive else Not(inner.body)))
    return substitute(instance, {inner.variables[0]: _WITNESS}), True


def _is_about_order(leaf: Leaf) -> bool:
    return any(isinstance(part, Gap | Place) for part, _ in signed(leaf))


def _probes(premises: Sequence[Formula], shown: Formula) -> list[Leaf]:
    """Choose the clauses to report: the claim's, then those that rules connect with them."""
    subjects = [leaf.subject for leaf in leaves(shown) if isinstance(leaf.subject, Thing)][:1]
    chosen = dict.fromkeys(leaf for leaf in leaves(shown) if not free_variables(leaf))
    groups = []
    for premise in premises:
        found = leaves(premise)
        if subjects:
            found = [_said_of(leaf, subjects[0]) for leaf in found]
        groups.append([leaf for leaf in found if not free_variables(leaf) and not leaf.phrase.loose])
    for _ in range(3):
        for group in groups:
            if any(leaf in chosen for leaf in group):
                chosen |= dict.fromkeys(group)
    return list(chosen)[:MAX_SENTENCES] or [leaf for leaf in leaves(shown) if not free_variables(leaf)]


def _said_of(leaf: Leaf, thing: Thing) -> Leaf:
    return substitute(leaf, {leaf.subject: thing}) if isinstance(leaf.subject, Variable) else leaf  # type: ignore[return-value]


def _order(session: Session, scale: str, told: Sequence[Formula]) -> str:
    parts = [part for formula in told for part, _ in signed(formula) if isinstance(part, Gap | Place | Ranking)]
    members = list(dict.fromkeys(t for part in parts if part.scale == scale for t in part.terms if t in things(part)))
    values = session.values(scale, members)
    levels = [
        " level with ".join(member.text for member, own in zip(members, values, strict=True) if own == value)
        for value in sorted(set(values))
    ]
    if scale.startswith(TIME):
        heading = "from first to last"
    elif scale in (ACROSS, UPWARD) or " to " in scale:
        heading = f"from {scale}"
    else:
        heading = f'from least to most "{scale.removeprefix("be ")}"'
    return f"{heading}, the order is {', '.join(levels)}" if len(members) > 1 else ""
