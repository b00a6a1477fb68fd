"""A simple clause: where its subject ends, and how its predicate applies to that subject."""

import re
from dataclasses import replace

from ..phrases import Tense
from ..text.vocabulary import (
    AMOUNTS,
    AUXILIARIES,
    BE,
    BEFORE_A_VERB,
    COLLECTIVE,
    DETERMINERS,
    DO,
    FINITE_BE,
    FUNCTION_WORDS,
    HAVE,
    MODALS,
    POSSESSIVES,
    PREPOSITIONS,
    PRONOUNS,
    RELATIVES,
)
from ..text.words import Word, Words, function_word, has, lows, match, text_of, trimmed
from .coordination import without_ending
from .existence import existence, two_in_a_row
from .parser import Parser
from .places import placement
from .trees import Act, Assuming, Clause, Elided, Joined, Kind, Named, Negated, Opaque, Pronoun, Quantified, Tree

_LIKEWISE = re.compile(r"(?P<word>so|neither|nor) (?:is|are|was|were|do|does|did|will|can|has|have|must) (?P<who>.+)")
_OPEN = DETERMINERS | FINITE_BE
_PAST = frozenset(("was", "were", "did", "had"))
_SINGULAR = frozenset(("is", "was", "has", "does"))
_PLURAL = frozenset(("are", "were", "have", "do"))


def clause(p: Parser, words: Words) -> Tree | None:
    if len(words) == 1:
        return Opaque(words, loose=False) if len(words[0].text) == 1 and words[0].text.isalpha() else None
    if len(words[0].text) == 1 and lows(words[1:]) in ("is true", "is false", "is not true", "holds"):
        symbol = Opaque(words[:1], loose=False)
        return Negated(symbol) if has(words, {"false", "not"}) else symbol
    if (found := match(_LIKEWISE, words)) and (who := p.noun_phrase(found["who"])):
        return Clause(who, Elided() if found["word"][0].low == "so" else Negated(Elided()), words)
    if lows(words[:2]) == "not both":
        return (both := clause(p, words[1:])) and Negated(both)
    if special := two_in_a_row(p, words) or existence(p, words):
        return special
    candidates = sorted((rank, i) for i in range(1, len(words)) if (rank := _verb_rank(words, i)) is not None)
    for _, i in candidates:
        while i > 1 and (words[i - 1].adverb or words[i - 1].low in BEFORE_A_VERB) and words[i - 2].low not in _OPEN:
            if not p.noun_phrase(words[: i - 1]) or (has(words[:i], RELATIVES) and words[i - 1].adverb):
                break
            i -= 1
        if parsed := _subject_and_predicate(p, words, i):
            return parsed
    return None


def _verb_rank(words: Words, i: int) -> int | None:
    """Say how likely a word is to be the main verb: 0 is the likeliest, and None rules it out."""
    word, before = words[i], words[i - 1]
    if before.low in (DETERMINERS - {"all", "each", "this", "these", "those"}) | RELATIVES - {"that"} | {"'s", "to"}:
        return None
    if word.low in AUXILIARIES:
        return 0
    if word.name or word.low in FUNCTION_WORDS or word.form == "ing" or before.low in PREPOSITIONS:
        return None
    if not word.verb or before.low in BE:
        return None
    singular = not any(w.plural or w.low in ("i", "you", "we", "they", "and", "those", "nor", "or") for w in words[:i])
    if word.form == "base" and singular:
        return 3 if before.low in PRONOUNS or (word.tag in ("VBP", "VBD", "VB") and i == 1) else None
    if word.tag in ("VBZ", "VBP", "VBD"):
        return 0
    following = words[i + 1] if i + 1 < len(words) else None
    if word.form == "past" and following and following.low == "by":
        return None
    if following and (following.low in DETERMINERS | PRONOUNS or following.name):
        return 1
    return 2 if before.tag != "JJ" or before.name or (words[0].low not in POSSESSIVES and before.known) else None


def _subject_and_predicate(p: Parser, words: Words, i: int) -> Tree | None:
    before, after = trimmed(words[:i]), words[i:]
    verb = next((word for word in after if word.verb or word.low in AUXILIARIES), after[0])
    if after[0].low in FINITE_BE and (turned := _turned_round(p, before, after)):
        return turned
    subject = p.noun_phrase(before)
    body, ending = without_ending(after)
    if ending and isinstance(subject, Joined) and subject.operator != "and" and not has(body, {"or"}):
        subject, after = replace(subject, operator=ending), body
    if not subject:
        return None
    plural_subject = isinstance(subject, Joined | Quantified | Pronoun) or before[-1].plural
    floating = [j for j, word in enumerate(after[:4]) if word.low in ("both", "all", "each") and plural_subject]
    wide = False
    if floating and _floats(after, floating[0]):
        wide = has(after[: floating[0]], {"not", "never"})
        dropped = {"not", "never"} if wide else set()
        after = tuple(w for j, w in enumerate(after) if j != floating[0] and (j > floating[0] or w.low not in dropped))
        if wide and after[0].low in ("can", "could"):
            is_copula = lows(after[1:2]) == "be"
            after = (function_word("are"), *after[2:]) if is_copula else (function_word("do"), *after[1:])
    elif isinstance(subject, Joined) and subject.operator == "and" and _is_collective(after):
        subject = Named(before)
    predicate = p.predicate(after)
    if not predicate:
        return None
    if after[0].low == "include" and (examples := _examples(p, subject, after[1:])):
        return replace(examples, words=words)
    if lows(before[:2]) == "the only" and isinstance(predicate, Joined) and predicate.operator == "and":
        predicate = replace(predicate, operator="or")  # "The only pets here are cats and dogs."
    found = Clause(_agreeing(subject, verb, after, _is_past(verb)), predicate, words, _tense(verb, after))
    if wide:
        return Negated(found) if after[0].low not in ("may", "might", "should") else None
    if before[0].low == "all" and isinstance(predicate, Negated) and len(before) <= 3:
        return Assuming(found, f'"{text_of(words)}" is taken to mean that none is so, and not only that some are not.')
    if not floating and before[0].low != "both" and _may_be_joint(subject, predicate):
        return Assuming(found, f'"{text_of(words)}" is taken to hold of each, and not only of all together.')
    return found


def _tense(verb: Word, predicate: Words) -> Tense:
    """Name the time that a predicate speaks of. "Must" counts as one, since what must be done may not be done."""
    group = [word for word in predicate[:4] if word.low != "not" and not word.adverb]
    following = group[1] if len(group) > 1 and group[0] is verb else verb
    if verb.low in ("will", "shall", "must"):
        return "must" if verb.low == "must" else "future"
    if verb.low in FINITE_BE and following.form == "ing" and following.tag == "VBG":
        return "was doing" if verb.low in _PAST else "is doing"
    perfect = verb.low in HAVE and (following.low == "been" or following.tag == "VBN")
    return "past" if perfect or _is_past(verb) else "present"


def _is_past(verb: Word) -> bool:
    return verb.low in _PAST or (verb.form == "past" and verb.low not in AUXILIARIES)


def _may_be_joint(subject: Tree, predicate: Tree) -> bool:
    """Say whether an amount may be shared, as in "Ann and Bob weigh 150 kilos" and "Ann and Bob own a boat"."""
    if not (isinstance(subject, Joined) and subject.operator == "and" and isinstance(predicate, Act)):
        return False
    amount = predicate.words[0].low if predicate.words else ""
    return amount in AMOUNTS or amount in ("a", "an", "$") or amount[:1].isdigit()


def _examples(p: Parser, subject: Tree, words: Words) -> Clause | None:
    """Read "Famous poets include Ann and Bob" as "Ann and Bob are famous poets"."""
    names = all(word.name or word.low in (",", "and") for word in words)
    if names and isinstance(subject, Quantified) and subject.quantifier == "bare" and (who := p.noun_phrase(words)):
        return Clause(_agreeing(who, function_word("is"), words, False), subject.kind, words)
    return None


def _turned_round(p: Parser, before: Words, after: Words) -> Tree | None:
    """Read "The tallest is Tom" as "Tom is the tallest", and "The thief is Ann or Bob" likewise."""
    denied = lows(after[1:2]) == "not"
    rest = after[1 + denied :]
    if not rest or not (before[0].low == "the" or has(before, {"'s"})) or placement(p, "be", rest):
        return None
    names = all(
        (word.name and word.tag != "JJ") or word.low in ("either", "neither", "or", "nor", ",") for word in rest
    )
    other = p.noun_phrase(rest) if names or placement(p, "be", before) else None
    predicate = p.predicate((after[0], *before)) if isinstance(other, Named | Joined) else None
    found = other and predicate and Clause(other, predicate, before + after, _tense(after[0], after))
    return Negated(found) if found and denied else found


def _floats(after: Words, i: int) -> bool:
    """Say whether "both" or "all" belongs to the subject, as in "Ann and Bob cannot both come"."""
    among_verbs = all(word.low in AUXILIARIES or word.low in ("not", "never", "be") for word in after[:i])
    has_object = i and after[i - 1].low in HAVE | DO and not (i + 1 < len(after) and after[i + 1].tag.startswith("VB"))
    return (
        among_verbs and not has_object and i + 1 < len(after) and not (after[i].low == "both" and has(after, {"and"}))
    )


def _is_collective(predicate: Words) -> bool:
    ending = [word for word in predicate if word.low not in AUXILIARIES and word.low != "not"]
    reciprocal = has(predicate, {"together", "same", "different", "other", "another", "respectively", "consecutive"})
    return reciprocal or any({word.stem, word.verb} & COLLECTIVE for word in ending[:3])


def _agreeing(subject: Tree, verb: Word, predicate: Words, past: bool) -> Tree:
    """Tell a plural that states a rule ("Dogs bark") from a name ("James sings") and from a report ("Dogs barked")."""
    if isinstance(subject, Joined):
        parts = [
            Named(part.words) if isinstance(part, Quantified) and _is_name(part) else part for part in subject.parts
        ]
        return replace(subject, parts=tuple(_agreeing(part, function_word("are"), predicate, past) for part in parts))
    if not (isinstance(subject, Quantified) and subject.quantifier == "bare" and isinstance(subject.kind, Kind)):
        return subject
    singular = verb.low in _SINGULAR or (verb.form == "s" and verb.low not in AUXILIARIES)
    clearly_plural = verb.low in _PLURAL or (verb.form == "base" and verb.low not in MODALS)
    if (singular and not subject.kind.clauses) or (_is_name(subject) and not clearly_plural):
        return Named(subject.words)
    ongoing = len(predicate) > 1 and (verb.low, predicate[1].tag) in (("are", "VBG"), ("have", "VBN"))
    return Named(subject.words, subject.kind) if (past or ongoing) and not subject.kind.clauses else subject


def _is_name(subject: Quantified) -> bool:
    return subject.quantifier == "bare" and all(word.name and word.tag == "NNP" for word in subject.words)
