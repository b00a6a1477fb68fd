"""The grammar as a whole."""

from functools import partial

from .clauses import clause
from .layout import Layout
from .noun_phrases import noun_phrase
from .parser import Parser, Rule
from .predicates import predicate
from .sentences import partly, sentence

_RULES: dict[str, Rule] = {
    "sentence": sentence,
    "partly": partly,
    "clause": clause,
    "noun phrase": noun_phrase,
    "subject": partial(predicate, after="subject"),
    "modal": partial(predicate, after="modal"),
    "be": partial(predicate, after="be"),
    "have": partial(predicate, after="have"),
}


def new_parser(layout: Layout) -> Parser:
    return Parser(layout, _RULES)
