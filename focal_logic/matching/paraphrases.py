"""Links between two wordings that the matcher finds to entail each other."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, islice

from ..formulas import And, Atom, Formula, Leaf, Premise, Thing, Time, Variable, all_of, equivalent, parts_of
from ..lexicon import adjectives
from ..lexicon.closed import FUNCTION_WORDS
from ..meaning.saying import as_sentence, say
from .conventions import for_all, of_anything
from .doubts import is_known
from .matcher import Matcher

THRESHOLD, MOST_PAIRS = 0.9, 12
_SOMEONE = Thing("someone", text="someone")


def _may_be_the_same(first: Atom, second: Atom) -> bool:
    """A paraphrase changes one content word, and keeps the terms, the modal verb and every closed-class word."""
    one, two = first.predicate, second.predicate
    if (one.kind, one.modal, len(one.words)) != (two.kind, two.modal, len(two.words)) or (
        is_known(one) and is_known(two)
    ):
        return False
    changes = [pair for pair in zip(one.words, two.words, strict=True) if pair[0] != pair[1]]
    if len(changes) != 1 or None in changes[0] or not FUNCTION_WORDS.isdisjoint(changes[0]):
        return False
    subjects = first.terms[0], second.terms[0]
    has_one_subject = subjects[0] == subjects[1] or any(isinstance(subject, Variable) for subject in subjects)
    return (
        has_one_subject and first.terms[1:] == second.terms[1:] and not adjectives.are_opposite(*map(str, changes[0]))
    )


def paraphrases(formulas: Sequence[Formula], times: Sequence[Time], matcher: Matcher) -> list[Premise]:
    """Give an assumption for each pair of leaves that is entailed in both directions."""
    leaves = {leaf.body: leaf for leaf in parts_of(Leaf, *formulas) if isinstance(leaf.body, Atom)}
    candidates = ((a, b) for a, b in combinations(leaves, 2) if _may_be_the_same(a, b))
    pairs = list(islice({frozenset((a.predicate, b.predicate)): (a, b) for a, b in candidates}.values(), MOST_PAIRS))
    texts = []
    for pair in pairs:
        subject = next((atom.terms[0] for atom in pair if isinstance(atom.terms[0], Thing)), _SOMEONE)
        texts.append([say(replace(leaves[atom].wording, time=Time()), subject) for atom in pair])
    sentences = [(as_sentence(first), as_sentence(second)) for first, second in texts]
    scores = matcher.entailment([*sentences, *(pair[::-1] for pair in sentences)]) if pairs else []
    links = []
    for i, (pair, (first, second)) in enumerate(zip(pairs, texts, strict=True)):
        if min(scores[i], scores[len(pairs) + i]) >= THRESHOLD:
            atoms = ([replace(of_anything(atom), time=time) for atom in pair] for time in times)
            link = all_of(for_all(one, And(()), equivalent(one, two)) for one, two in atoms)
            links.append(Premise(link, assumptions=(f'"{first}" is taken to mean "{second}".',)))
    return links


def is_a_paraphrase(premise: Premise) -> bool:
    return any('" is taken to mean "' in assumption for assumption in premise.assumptions)
