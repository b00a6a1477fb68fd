"""Noun phrases. An object takes fewer modifiers than a subject, so that a preposition after it belongs to the verb."""

from dataclasses import replace
from typing import Any

from ..lexicon.nouns import LABELLED, TIMES
from .coordination import coordinate
from .engine import rule
from .trees import (
    Action,
    Described,
    Determiner,
    Finite,
    Joined,
    Name,
    Nominal,
    NounPhrase,
    Only,
    Pronoun,
    Quantified,
    agree,
)

PERSON, THING = Nominal(("person",), 0, False), Nominal(("thing",), 0, False)
_OWN_PREPOSITIONS = "{of|at|for}"  # "A student at Yale" is more than a student who is at Yale.
_POSSESSORS = {"his": "he", "her": "her", "its": "it", "their": "they", "my": "i", "your": "you", "our": "we"}


def _name(*words: Any) -> Name:
    text = " ".join(str(word) for word in words if word is not None)
    return Name(text.lower(), text)


def _labelled(noun: tuple[str, bool], label: Any, text: str) -> Name | None:
    return Name(f"{noun[0]} {label}", text) if noun[0] in LABELLED and not noun[1] else None


rule("name", "<capital> [<capital>] [<capital>]", _name)
rule("name", "<capital> <number>", _name)
rule("name", "<noun> (<letter>|<number>)", _labelled, cost=-0.5, quotes=True)


def _compound(modifier: tuple[str, bool], rest: Nominal) -> Nominal | None:
    return None if modifier[1] or len(rest.words) > 2 else Nominal((modifier[0], *rest.words), 0, rest.is_plural)


rule("compound", "<noun>", lambda noun: Nominal((noun[0],), 0, noun[1]))
rule("compound", "<noun> <compound>", _compound, cost=0.2)
rule("head", "<compound>")
rule(
    "head",
    "<adjective> [,] <head>",
    lambda first, rest: Nominal((first, *rest.words), rest.adjectives + 1, rest.is_plural),
)


def _restricted(nominal: Nominal, *restrictions: Any) -> Nominal | None:
    found = tuple(each for each in restrictions if each is not None)
    return replace(nominal, restrictions=found) if all(agree(Described(nominal, "", ""), r) for r in found) else None


rule("related", "<head>")
rule("related", f"<head> {_OWN_PREPOSITIONS} <object>", lambda head, *relation: replace(head, relation=relation))
rule("location", "{in|on|from|near|inside} <object>", lambda *parts, text: Action("be", parts, text), quotes=True)
rule("modifier", "<location>")
rule("modifier", "with <object>", lambda what, text: Action("have", (what,), text[5:]), quotes=True)
rule("modifier", "<compared>", cost=0.2)
rule("modifier", "<verb_past_phrase>", cost=0.4)
rule("relative", "who|that|which <predicates>")
rule("nominal", "<related> [<modifier>] [<relative>]", _restricted)
rule("short_nominal", "<head>")
rule("short_nominal", "<head> {of} <object>", lambda head, *relation: replace(head, relation=relation))
rule("object_nominal", "<short_nominal> [<relative>]", _restricted)


def _owned(owner: NounPhrase, nominal: Nominal, text: str) -> Described:
    return Described(replace(nominal, relation=("of", owner)), "'s", text)


def _described(determiner: str, nominal: Nominal, text: str) -> Described | None:
    is_time = nominal.words[-1] in TIMES and determiner != "the"
    return (
        None
        if is_time or (nominal.is_plural and determiner in ("this", "that"))
        else Described(nominal, determiner, text)
    )


rule("owner", "<name>")
rule("owner", "{the} <head>", _described, quotes=True)
rule("definite", "<name>")
rule("definite", "<owner> 's <head>", _owned, quotes=True)
rule(
    "definite",
    "{his|her|its|their|my|your|our} <head>",
    lambda owner, head, text: _owned(Pronoun(_POSSESSORS[owner]), head, text),
    quotes=True,
)

# The number that each determiner needs of its noun. None takes either.
_DETERMINERS: list[tuple[str, Determiner, bool | None, bool]] = [
    ("every", "every", False, False),
    ("each", "each", False, False),
    ("any", "any", None, False),
    ("all", "all", None, False),
    ("all [of] the", "all", True, True),
    ("some", "some", None, False),
    ("some of the", "some", True, True),
    ("at least one", "some", False, False),
    ("a|an", "a", False, False),
    ("no", "no", None, False),
    ("none of the", "no", True, True),
    ("not all", "not all", True, False),
    ("not every", "not all", False, False),
    ("not all [of] the", "not all", True, True),
    ("only", "only", True, False),
]
_INDEFINITES: dict[str, Determiner] = {"every": "every", "any": "any", "some": "some", "no": "no"}


def _determined(determiner: Determiner, plural: bool | None, is_definite: bool) -> Any:
    def build(nominal: Nominal) -> Quantified | None:
        fits = plural in (None, nominal.is_plural) and (nominal.words[-1] not in TIMES or determiner == "a")
        return Quantified(determiner, nominal, is_definite) if fits else None

    return build


for _pattern, *_meaning in _DETERMINERS:
    rule("quantified", f"{_pattern} <nominal>", _determined(*_meaning))  # type: ignore[arg-type]
    if _meaning[0] not in ("only", "not all"):
        _nominal = "nominal" if _meaning[0] in ("every", "each", "all") else "object_nominal"
        rule("quantified_object", f"{_pattern} <{_nominal}>", _determined(*_meaning))  # type: ignore[arg-type]
rule(
    "quantified",
    "(each|every one) of the <nominal>",
    lambda nominal: Quantified("each", replace(nominal, is_plural=False), True) if nominal.is_plural else None,
)


def _indefinite(determiner: Determiner, nominal: Nominal) -> Any:
    def build(*restrictions: Any) -> Quantified | None:
        restricted = _restricted(nominal, *restrictions)
        return Quantified(determiner, restricted) if restricted else None

    return build


for _start, _determiner in _INDEFINITES.items():
    for _words, _kind in ((f"{_start}one|{_start}body", PERSON), (f"{_start}thing", THING)):
        rule("quantified", f"{_words} [<modifier>] [<relative>]", _indefinite(_determiner, _kind))
        rule("quantified_object", f"{_words} [<relative>]", _indefinite(_determiner, _kind))
rule("quantified", "not everyone|everybody [<modifier>] [<relative>]", _indefinite("not all", PERSON))
rule("quantified", "whoever <predicates>", _indefinite("each", PERSON))
rule("quantified", "whatever <predicates>", _indefinite("each", THING))
rule("quantified", "those <relative>", _indefinite("bare", replace(PERSON, is_plural=True)))
rule("quantified", "only those <relative>", _indefinite("only", replace(PERSON, is_plural=True)))
rule("quantified", "<nominal>", lambda nominal: Quantified("bare", nominal), cost=0.05)
rule("quantified_object", "<short_nominal>", lambda nominal: Quantified("bare", nominal), cost=0.05)

rule("others", "everyone|everybody|anyone|anybody else", Quantified("every", PERSON, is_other=True))
rule("others", "(all [of] the|the) others|rest", Quantified("every", replace(THING, is_plural=True), is_other=True))
rule("others", "(any|all [the]) other <nominal>", lambda nominal: Quantified("every", nominal, is_other=True))


def _excepting(whole: Quantified, exception: NounPhrase) -> Quantified | None:
    """After a relative clause, the exception could belong to that."""
    is_clear = not any(isinstance(each, Finite | Joined) for each in whole.nominal.restrictions)
    return (
        replace(whole, exception=exception) if is_clear and whole.determiner in ("every", "each", "all", "no") else None
    )


rule("subject", "<definite>")
rule("subject", "{the|this|that} <nominal>", _described, quotes=True)
rule("subject", "{he|she|it|they|i|we|you}", Pronoun)
rule("subject", "<quantified>")
rule("subject", "<others>")
coordinate("subjects", "subject")
rule("subjects", "<quantified> [,] (except [for]|but|other than|apart from) <objects> [,]", _excepting)
rule("subjects", "only <named>", Only)
for _pattern, _conjunction in (("at least one", "any"), ("exactly one", "one"), ("at most one", "at most one")):
    rule(
        "subjects",
        f"{_pattern} of <named>",
        lambda named, kind=_conjunction: Joined(kind, named.parts) if isinstance(named, Joined) else None,
    )

rule("member", "<name>")
rule("member", "[{the}] <head>", lambda word, head, text: Described(head, word or "", text), quotes=True)
rule("members", "<member> (,|[,] and) <member>", lambda *members: members)
rule("members", "<member> , <members>", lambda first, rest: (first, *rest))

rule("one_named", "<definite>")
rule("one_named", "{the|this|that} <short_nominal>", _described, quotes=True)
rule("named", "<one_named>")
rule("named", "<one_named> <named_and>", lambda first, rest: Joined("and", (first, *rest)))
coordinate("all_named", "one_named")
rule("named_and", "<all_named_and>")

rule("object", "<one_named>")
rule("object", "{him|her|it|them|me|us|you}", Pronoun)
rule("object", "<quantified_object>")
coordinate("objects", "object")
