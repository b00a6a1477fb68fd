"""Reads a whole question into premises, what may be assumed besides, and claims."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..formulas import Atom, Formula, Gap, Place, Premise, Thing, Time, all_of, parts_of, things_of
from ..matching.conventions import conventions, meanings
from ..matching.orders import Orders, find_orders
from ..matching.times import RUN_ITS_COURSE, at_other_times
from ..meaning.clauses import Reading, read
from ..meaning.scope import Discourse
from ..result import OpenError
from ..solving.theory import Claim
from ..text.tagging import Words
from .passages import Sentence, read_passage, spans_of
from .tasks import Task, task_of


@dataclass(frozen=True, kw_only=True)
class Problem:
    """
    Attributes:
        stated: What the passage and the question say, sentence by sentence.
        premises: The same at every time that the question speaks of, with what its words bring with them.
        offers: What may be assumed.
        claims: What is to be tested, or None where that is unread.
        unread: The passage's sentences that could not be read.
    """

    task: Task
    stated: list[Premise]
    premises: list[Premise]
    offers: list[Premise]
    claims: list[Claim | None]
    unread: list[Sentence]
    times: list[Time]

    @property
    def formulas(self) -> list[Formula]:
        return [*(premise.formula for premise in self.stated), *(claim.formula for claim in self.claims if claim)]


def pose(sentences: Sequence[Sentence], question: Sequence[Sentence], options: Sequence[Words]) -> Problem:
    task = task_of(question, options, sentences[-1] if sentences else None)
    passage = read_passage(sentences[:-1] if task.uses_the_conclusion else sentences, discourse := Discourse())
    unread = [sentence for sentence, reading in passage if reading is None]
    told = [((sentence.span,), reading) for sentence, reading in passage if reading and sentence.span]
    for trees in task.supposed:
        if (reading := read(trees, discourse)) is None:
            raise OpenError("What the question supposes could not be read.", spans_of(unread))
        told.append(((), reading))  # type: ignore[arg-type]
    asked = [read(trees, discourse, is_asked=True) for trees in task.claims]

    readings = [*(reading for _, reading in told), *filter(None, asked)]
    formulas = [reading.formula for reading in readings]
    try:
        orders = find_orders(formulas, asks_who=task.kind == "who")
        _check_ranked(task, asked, orders, formulas, discourse)
    except OpenError as error:
        raise OpenError(error.reason, spans_of(unread)) from None

    times = list(dict.fromkeys([Time(), *(atom.time for atom in parts_of(Atom, *formulas))]))
    stated = [Premise(orders.spelled_out(reading.formula), own, reading.assumptions) for own, reading in told]
    premises, offers = list(orders.premises), list(orders.offers)
    for premise, (_, reading) in zip(stated, told, strict=True):
        moved = list(at_other_times(premise.formula, times))
        sure = [formula for formula, is_sure in moved if is_sure]
        premises.append(replace(premise, formula=all_of([premise.formula, reading.presupposed, *sure])))
        notes = (*premise.assumptions, RUN_ITS_COURSE)
        offers += [Premise(formula, premise.spans, notes) for formula, is_sure in moved if not is_sure]
    whole = [
        *(premise.formula for premise in premises),
        *(part for r in asked if r for part in (r.formula, r.presupposed)),
    ]
    for meaning in meanings(whole):
        (offers if meaning.assumptions else premises).append(meaning)
    offers += conventions(stated, whole, with_members=not task.asks_what_exists)
    claims = [Claim(orders.spelled_out(r.formula), r.presupposed, r.assumptions) if r else None for r in asked]
    return Problem(
        task=task,
        stated=stated,
        premises=premises,
        offers=offers,
        claims=claims,
        unread=unread,
        times=times,
    )


def _check_ranked(
    task: Task,
    asked: Sequence[Reading | None],
    orders: Orders,
    formulas: Sequence[Formula],
    discourse: Discourse,
) -> None:
    """Refuse "the tallest dog" and "Who is the tallest?" where some of the ranked things may be of another kind."""
    nouns = discourse.ranked_nouns | {task.noun}
    classed = [
        atom for atom in parts_of(Atom, *formulas) if atom.predicate.kind == "noun" and isinstance(atom.terms[0], Thing)
    ]
    is_mixed = any(atom.predicate.words[-1] in nouns for atom in classed) and bool(orders.members or task.noun)
    places = parts_of(Place, *formulas)
    is_mixed |= bool(discourse.ranked_counts - {len(things_of(*parts_of(Gap | Place, *formulas)))})
    if places:
        ranked = {thing for scale in orders.members.values() for thing in scale}
        offered = things_of(*parts_of(Gap | Place, *(reading.formula for reading in asked if reading)))
        others = ranked - set(offered) if task.kind == "who" else set()
        is_mixed |= (
            any(task.noun or thing.noun for thing in others)
            and len({thing.noun for thing in ranked}) + bool(task.noun and not next(iter(ranked)).noun) > 1
        )
        is_mixed |= any(thing.noun != noun for noun in nouns - {task.noun, ""} for thing in ranked)
    if is_mixed:
        raise OpenError("The question may be about only some of the things.")
