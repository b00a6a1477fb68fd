"""From premises and a claim to the steps that could lead to it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from transformers.utils import logging

from ..walks import FACT, FACT_REVERSE, GIVEN, ROOT, RULE, RULE_REVERSE, SUBJECT, Claim, Span, Step, Walks
from .literals import BE, QUANTIFIERS, ROLE
from .paths import onward_moves
from .premises import ANY, Atom, Implication, Key, Premise, definitions
from .terms import Term

logger = logging.get_logger(f"transformers.{__name__}")

MAX_COPIES = 64  # The things that a rule is tried on, where its result does not say which one it is about.
MAX_STEPS = 2048  # For one option, from its subject and from the root each. Those nearest to the claim are kept.

_SUPPOSED: Term = ("!",)  # The thing that a general claim is tried on.
_GOAL = "all of the claim"
_Item = TypeVar("_Item")


def walks_for(stated: Premise | None, premises: Sequence[Premise], *, is_verdict: bool = False) -> Walks:
    """Find the steps from the premises to what a sentence states. A sentence that is no one claim gets none."""
    if stated is None or (stated.implications and stated.atoms) or len(stated.implications) > 1:
        return Walks()
    atoms, supposed = stated.atoms, Premise(None)
    for rule in stated.implications:  # A rule is reached by supposing its conditions.
        if len(atoms := rule.between_kinds()) != 1:
            supposed.atoms = [replace(atom, key=atom.about(_SUPPOSED)) for atom in rule.conditions]
            atoms = [replace(atom, key=atom.about(_SUPPOSED)) for atom in rule.results]
    if not atoms or (len(atoms) > 1 and any(atom.quantifier for atom in atoms)):
        return Walks()
    known = [*premises, supposed, definitions([*premises, stated])]
    first, nodes = atoms[0], tuple(node for atom in atoms for node in atom.nodes)
    if len(atoms) > 1:
        every = Step(RULE, tuple((a.key, a.negated) for a in atoms), _GOAL, False, QUANTIFIERS.index("all"))
        steps = [every, *_deductions([atom.key for atom in atoms], known)]
        return Walks(Claim(None, _GOAL, is_verdict=is_verdict, nodes=nodes), steps).pruned()
    subject, _, target = first.key
    ends = (None if target == subject else target, None if first.quantifier else first.key)
    claim = Claim(*ends, first.negated, first.quantifier, first.form, is_verdict, first.word, first.subject_word, nodes)
    steps = [*(_moves(first, premises) if ends[0] else []), *(_deductions([first.key], known) if ends[1] else [])]
    return Walks(claim, steps).pruned()


def _moves(claim: Atom, premises: Sequence[Premise]) -> list[Step]:
    """List the steps along facts, with them or against them, that lead from the claim's subject towards its object.

    Steps that could only double back are left out. They would let a walk pass any fact twice, and so reach any state.
    """
    (start, relation, end), between = claim.key, defaultdict[Any, dict[Any, list[Any]]](lambda: defaultdict(list))
    for premise in premises:
        for atom in (*premise.atoms, *(each for rule in premise.implications for each in rule.between_kinds())):
            if (target := atom.key[2]) is not None:
                between[atom.key[0]][target].append((FACT, atom, premise.sentence))
                between[target][atom.key[0]].append((FACT_REVERSE, atom, premise.sentence))
    is_onward, things, seen, steps = onward_moves(between, start, end), [start], {start}, list[Step]()
    for thing in things:
        for target, facts in between[thing].items():
            for kind, atom, sentence in facts if is_onward(thing, target) else []:
                likeness = (atom.form == claim.form) + (atom.key[1] == relation and atom.form != ROLE)
                features = (atom.negated, atom.quantifier, atom.form, likeness, atom.word, sentence, atom.nodes)
                steps.append(Step(kind, ((SUBJECT if thing == start else thing, False),), target, *features))
                things += [target] * (target not in seen)
                seen.add(target)
    return _limited(steps, MAX_STEPS, "steps along facts")


def _deductions(goals: list[Key], premises: Sequence[Premise]) -> list[Step]:
    """List the given and rule steps that lead to some goal, working backwards so that only useful copies are made."""
    index, steps, seen = _Index(premises), list[Step](), set(goals)
    for goal in goals:
        for step in index.steps_to(goal):
            steps.append(step)
            for source, _ in step.sources:
                if isinstance(source, tuple) and source not in seen:
                    seen.add(source)
                    goals.append(source)
        if len(steps) > MAX_STEPS:
            break
    return _limited(steps, MAX_STEPS, "steps through rules")


class _Index:
    """The premises, by what they can establish."""

    def __init__(self, premises: Sequence[Premise]) -> None:
        self.ways: dict[Key, list[tuple[int, tuple[Atom, ...], Atom, int, Span | None]]] = defaultdict(list)
        things: dict[Term, None] = {}
        for premise in premises:
            for atom in premise.atoms:
                if not atom.quantifier:
                    self.ways[atom.key].append((GIVEN, (), atom, 0, premise.sentence))
            for rule in premise.implications:
                self._add(rule, premise.sentence)
            rules = (atom for rule in premise.implications for atom in (*rule.conditions, *rule.results))
            for atom in (*premise.atoms, *rules):
                subject, relation, target = atom.key
                named = [] if atom.quantifier else [subject] if relation == BE else [subject, target]
                things |= dict.fromkeys(thing for thing in named if thing and thing != ANY)
        self.things = list(things)

    def _add(self, rule: Implication, sentence: Span | None) -> None:
        for result in rule.results:
            self.ways[result.key].append((RULE, rule.conditions, result, rule.quantifier, sentence))
            if len(rule.conditions) == 1:
                self.ways[rule.conditions[0].key].append(
                    (RULE_REVERSE, (result,), rule.conditions[0], rule.quantifier, sentence)
                )

    def steps_to(self, goal: Key) -> Iterator[Step]:
        """Yield each step that ends at a claim, with a copy of a general rule for each thing that it may be about."""
        subject, relation, target = goal
        patterns: dict[Key, Term | None] = {goal: None, (ANY, relation, target): subject}
        if target is not None:
            patterns |= {(subject, relation, ANY): target} | (
                {(ANY, relation, ANY): target} if subject == target else {}
            )
        for pattern, thing in patterns.items():
            for kind, sources, end, quantifier, sentence in self.ways.get(pattern, []):
                is_open = thing is None and any(ANY in atom.key[::2] for atom in sources)
                nodes = tuple(node for atom in (*sources, end) for node in atom.nodes)
                for each in _limited(self.things, MAX_COPIES, "things for a rule") if is_open else [thing or ANY]:
                    starts = tuple((atom.about(each), atom.negated) for atom in sources) or ((ROOT, False),)
                    own_kind = kind if sources else GIVEN  # "Everyone is mortal" has no condition.
                    yield Step(
                        own_kind, starts, goal, end.negated, quantifier * bool(sources), sentence=sentence, nodes=nodes
                    )


def _limited(items: list[_Item], limit: int, what: str) -> list[_Item]:
    if len(items) > limit:
        logger.warning_once(
            f"A passage has more than {limit:,} {what}. Chains leave out the rest, and may miss a walk."
        )
    return items[:limit]
