"""Questions whose options judge one statement: "True" or "False", "Yes" or "No"."""

import re
from collections.abc import Sequence

from ..grammar.frames import enumerated, without_lead_in
from ..grammar.inversion import uninverted
from ..grammar.parser import Parser
from ..meaning.passage import Sentence
from ..text.vocabulary import AUXILIARIES
from ..text.words import Words, function_word, has, lows, trimmed
from .stems import ANY, CANNOT, ENTAILMENT, INSTRUCTION, MAY, MUST, Role
from .tasks import Task, split_supposition

_ONE_OF = re.compile(r".*\bat least one of (?:the following|these)\b.*")
_CUES = ENTAILMENT | {"true", "correct", "case", "possible", "statement", "conclusion", "claim", "hypothesis", "false"}


def _split_statement(p: Parser, words: Words) -> tuple[tuple[Words, ...], Words]:
    """Part "Ann sings, does Bob dance?" into what it states and what it asks."""
    for i in range(2, len(words) - 2):
        idle = all(word.low in INSTRUCTION for word in words[:i])
        if words[i].low == "," and words[i + 1].low in AUXILIARIES and not idle and p.sentence(words[:i]):
            return (words[:i],), words[i + 1 :]
    return (), words


def judging(p: Parser, question: Sequence[Sentence], roles: Sequence[Role | None], passage: str) -> Task | None:
    """Read a question whose options are "True" and "False", or "Yes" and "No"."""
    told: list[Words] = []
    cues: set[str] = set()
    alternatives: tuple[Words, ...] = ()
    for sentence in question:
        supposed, words = split_supposition(sentence.words) if sentence.closing == "?" else ((), sentence.words)
        if sentence.closing == "?" and not supposed and words[0].low not in AUXILIARIES:
            supposed, words = _split_statement(p, words)
        told += supposed
        items = next((found for i in range(len(words)) if (found := enumerated(words[i:]))), [])
        if _ONE_OF.fullmatch(lows(words)) and (items or not has(words, {"or"})):
            cues |= {"must", "one of"}
            alternatives = tuple(items)
        elif items and "one of" in cues:
            alternatives = tuple(items)
        elif all(word.low in INSTRUCTION for word in words) and has(words, _CUES | {"yes"}):
            cues |= {word.low for word in words}
        else:
            cue, claim = _claim(p, words, passage)
            cues |= cue
            told += alternatives
            alternatives = (claim,)
    if not alternatives or not all(alternatives) or ("false" in cues and "true" not in cues):
        return None
    if told and told[-1][0].low in ("a", "an") and has(alternatives[0], {"it", "its", "they", "their"}):
        told[-1] = (function_word("the"), *told[-1][1:])  # "If a box is red, is it big?" asks about that box.
    yes = MUST | MAY if "possible" in cues else MUST
    no = ANY - yes if (cues & ENTAILMENT or "possible" in cues) and len(roles) == 2 else CANNOT
    picks = tuple((0, yes if role == "true" else no if role == "false" else MAY) for role in roles)
    return Task(premises=tuple(told), claims=(alternatives,), picks=picks, judgement=True)


def _claim(p: Parser, words: Words, passage: str) -> tuple[set[str], Words]:
    """Find the statement in "Does it follow that Ann sings?" or "Does Ann sing?", and the words that ask about it."""
    length = next((i for i, word in enumerate(words) if word.low not in INSTRUCTION), len(words))
    asks = words[0].low in AUXILIARIES | {"based", "according", "from", "given"} or has(words[:length], {":"})
    for end in range(length if asks else 0, 0, -1):
        closes = words[end - 1].low in ("that", ":", "whether", "say", "conclude", "infer", "mean", "imply", "entail")
        if closes and has(words[:end], _CUES):
            return {word.low for word in words[:end]}, trimmed(words[end:])
    commas = [i for i in range(length) if words[i].low == ","]
    words = without_lead_in(words[commas[-1] + 1 :] if asks and commas else words)
    if words[0].low not in AUXILIARIES or len(words) < 3:
        return set(), words
    cues = {"must"} if words[0].low == "must" or has(words, {"necessarily"}) else set()
    if words[0].low in ("can", "could", "might") and (has(words, {"be"}) or p.layout.neutral):
        cues, words = {"possible"}, (function_word("will"), *words[1:])
    return cues, uninverted(p, words, passage) or ()
