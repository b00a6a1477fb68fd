"""A noun with all that restricts it: adjectives, phrases and relative clauses."""

import re

from ..text.vocabulary import (
    ANYBODY,
    ANYTHING,
    CONJUNCTIONS,
    DETERMINERS,
    FUNCTION_WORDS,
    HEDGES,
    INDEFINITES,
    PREPOSITIONS,
    PRONOUNS,
    RELATIVES,
    SUBJECT_PRONOUNS,
)
from ..text.words import Word, Words, function_word, has, match, split
from .complements import simple_act
from .parser import Parser
from .places import placement
from .trees import Kind, Negated, Tree

GAP = function_word("_")  # The place that "which" was moved from, in "the book which Ann read".
_HAVE = Word(text="have", low="have", stem="have", verb="have", form="base")
_TYPE_OF = re.compile(r"(?:type|kind|sort|form|species)s? of (?P<rest>.+)")


def kind(p: Parser, words: Words) -> Kind | None:
    """Parse a noun with its adjectives, and the phrases and clauses that follow it."""
    if found := match(_TYPE_OF, words):
        words = found["rest"]
    end = next((i for i in range(1, len(words)) if _ends_noun(words, i)), len(words))
    noun, rest = words[:end], words[end:]
    if not _is_a_noun(noun):
        return None
    clauses: list[Tree | None] = []
    if noun[-1].stem in ANYTHING | ANYBODY and len(noun) > 1:  # "Rough, quiet things" are rough and quiet.
        clauses += [p.predicate(side, "be") for side in _adjectives(noun[:-1])]
        noun = noun[-1:]
    phrase, relative = _phrase_and_relative(rest)
    relation = None
    if phrase and phrase[0].low not in PREPOSITIONS:
        contact = phrase[0].low in SUBJECT_PRONOUNS | {"you"} or phrase[0].name
        clauses.append(_with_gap(p, phrase) if contact else p.predicate(phrase, "be"))
    elif phrase and not _is_a_phrase(phrase):
        return None
    elif phrase and phrase[0].low in ("with", "without") and phrase[1].low not in PRONOUNS and not phrase[1].name:
        having = p.predicate((_HAVE, *phrase[1:]))
        clauses.append(Negated(having) if having and phrase[0].low == "without" else having)
    elif phrase and (noun[-1].stem in ANYTHING | ANYBODY or placement(p, "be", phrase)):
        clauses.append(p.predicate(phrase, "be"))
    elif phrase and not (relation := simple_act(p, "be", phrase)):
        return None
    if relative:
        clauses.append(_relative(p, relative))
    parsed = tuple(clause for clause in clauses if clause)
    return Kind(noun, relation, parsed) if len(parsed) == len(clauses) else None


def _is_a_noun(noun: Words) -> bool:
    """Say whether some words can be adjectives and then a noun."""
    plain = tuple(word for word in noun if word.low not in (",", "and"))
    if not plain or has(plain, FUNCTION_WORDS - {"'s", "(", ")"}) or noun[0].low == "(" or noun[-1] is not plain[-1]:
        return False
    if _is_adverbial(noun):
        return False
    if len(plain) == len(noun) or noun[-1].stem in ANYTHING | ANYBODY:
        return True
    named = any(word.low == "," and following.name for word, following in zip(noun, noun[1:], strict=False))
    return not (noun[0].adverb or named or any(word.plural for word in noun[:-1]))


def _phrase_and_relative(rest: Words) -> tuple[Words, Words]:
    """Part what follows a noun into a phrase, and a relative clause that is about the noun itself."""
    start = next((i for i, word in enumerate(rest) if word.low in RELATIVES), len(rest))
    start -= 0 < start < len(rest) and rest[start - 1].low in PREPOSITIONS
    phrase, relative = rest[:start], rest[start:]
    if phrase and relative and not (phrase[0].low in PREPOSITIONS and _modifies_head(relative, phrase)):
        return rest, ()
    return phrase, relative


def _is_a_phrase(words: Words) -> bool:
    """Say whether a preposition has an object, and no new subject after a comma."""
    last = split(words, {","})[-1]
    runs_on = has(words, {","}) and not has(words, CONJUNCTIONS) and (last[-1].name or last[0].low in DETERMINERS)
    return len(words) > 1 and not runs_on and (words[-1].low not in PREPOSITIONS or words[0].low == "to")


def _is_adverbial(noun: Words) -> bool:
    """Say whether an adverb stands at either end of what would be a noun, as in "perhaps Ann" and "Ann often"."""
    first, last = noun[0], noun[-1]
    if not first.adverb:
        return last.adverb and last.tag == "RB"
    if len(noun) < 3 and not last.tag.startswith(("NN", "JJ")):
        return True
    return len(noun) > 1 and ((noun[1].name and first.tag != "JJ") or first.low in HEDGES)


def _ends_noun(words: Words, i: int) -> bool:
    """Say whether the word at `i` starts something that restricts the noun before it."""
    word, before = words[i], words[i - 1]
    if word.low in PREPOSITIONS | RELATIVES | SUBJECT_PRONOUNS | {"you"}:
        return True
    if i + 1 == len(words):
        return False
    following, surely_head = words[i + 1], before.plural or before.low in ANYTHING
    after_noun = surely_head or before.tag.startswith("NN")
    if word.name and not before.name and before.tag.startswith("NN") and following.tag.startswith("VB"):
        return True  # The book Ann wrote.
    if word.tag == "JJ" and following.low in PREPOSITIONS and (after_noun or before.stem in ANYBODY):
        return True  # A student good at chess.
    if word.grade and following.low == "than" and after_noun:
        return True  # A number greater than two.
    participle = word.form in ("past", "ing") and not word.name
    return participle and after_noun and (following.low in FUNCTION_WORDS or surely_head or word.tag == "VBG")


def _adjectives(words: Words) -> list[Words]:
    sides = split(words, {",", "and"})
    plain = [side for side in sides if len(side) > 1 and all(word.tag == "JJ" for word in side)]
    return [part for side in sides for part in ([(word,) for word in side] if side in plain else [side])]


def _modifies_head(relative: Words, phrase: Words) -> bool:
    """Say whether the clause of "students in Rome who sing" is about the students, and not about the nearer noun."""
    nearer = phrase[-1]
    if relative[0].low == "who":
        return nearer.name or (has(phrase, {"the"}) and not nearer.plural)
    return nearer.name or (len(relative) > 1 and relative[1].low in ("are", "have", "do") and not nearer.plural)


def _relative(p: Parser, words: Words) -> Tree | None:
    if words[0].low in PREPOSITIONS:
        return p.clause((*words[2:], words[0], GAP))
    if words[0].low == "whose":
        return p.clause((GAP, function_word("'s"), *words[1:]))
    rest = tuple(w for i, w in enumerate(words) if i and not (w.low in RELATIVES and words[i - 1].low in CONJUNCTIONS))
    if rest and (rest[0].name or rest[0].low in DETERMINERS | PRONOUNS or rest[0].low in INDEFINITES):
        return _with_gap(p, rest)
    return p.predicate(rest)


def _with_gap(p: Parser, words: Words) -> Tree | None:
    """Parse the "Ann wrote" of "the book Ann wrote". What is missing must come last, after a verb or a preposition."""
    last = words[-1]
    return (
        p.clause((*words, GAP)) if last.low in PREPOSITIONS or (last.verb and not last.tag.startswith("NN")) else None
    )
