"""Says a leaf again in English, of any subject, for counterexamples and for the matcher."""

import re

from ..formulas import Thing, Wording
from ..lexicon.closed import PRONOUNS, listed

# These would mean something else of another subject, or with "not" added or taken away.
_BOUND = PRONOUNS - listed("this that") | listed("any no some every all each anyone anything nobody nothing who which")


def can_be_said(wording: Wording) -> bool:
    is_simple = wording.time.tense in ("present", "past", "future") and wording.modal in ("", "can")
    return is_simple and _BOUND.isdisjoint(wording.rest.lower().split()) and bool(wording.rest or wording.verb != "be")


def say(wording: Wording, subject: Thing, *, is_negated: bool = False) -> str:
    """Write a sentence, without its capital and its full stop. A past verb gets "did", which needs no list of forms."""
    verb, tense, is_plural = wording.verb, wording.time.tense, subject.is_plural
    denial = ["not"] * is_negated
    if wording.modal or tense == "future":
        group = [wording.modal or "will", *denial, verb]
    elif verb == "be":
        present = "am" if subject.text == "I" else "are" if is_plural else "is"
        group = [present if tense == "present" else "were" if is_plural else "was", *denial]
    elif tense == "past":
        group = ["did", *denial, verb]
    elif is_negated:
        group = ["do" if is_plural or subject.text == "I" else "does", "not", verb]
    else:
        group = [verb if is_plural or subject.text == "I" else _third_person(verb)]
    return " ".join(filter(None, [subject.text, *group, wording.rest, wording.time.when])).replace(
        "can not ", "cannot "
    )


def _third_person(verb: str) -> str:
    if verb == "have":
        return "has"
    if re.search(r"[^aeiou]y$", verb):
        return verb[:-1] + "ies"
    return verb + ("es" if verb.endswith(("s", "x", "z", "ch", "sh", "o")) else "s")


def superlative(adjective: str) -> str:
    irregular = {"good": "best", "far": "furthest"}
    if adjective in irregular or len(re.findall(r"[aeiou]+(?!$)", adjective)) > 1:
        return irregular.get(adjective, f"most {adjective}")
    return (
        re.sub(r"(?<![aeiou])([aeiou])([bdgmnpt])$", r"\1\2\2", re.sub("y$", "i", adjective)).removesuffix("e") + "est"
    )


def as_sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}."
