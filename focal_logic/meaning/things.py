"""The terms for names, descriptions and pronouns."""

from dataclasses import replace
from itertools import groupby

from ..formulas import Term, Thing, Variable
from ..grammar.layout import Layout
from ..grammar.trees import Named
from ..rewriting import free_variables, is_ground
from ..text.vocabulary import ANYBODY, ARTICLES, POSSESSIVES, REFLEXIVES
from ..text.words import Word, Words, lows, text_of
from .pronouns import NOMINATIVE, Referent
from .scope import Scope, UnreadableError


def pronoun_term(word: Word, scope: Scope, *, subject: bool = False) -> Term:
    if word.low == "_" and scope.gap:
        return scope.gap
    if word.low not in NOMINATIVE:
        raise UnreadableError
    pronoun, mentions = NOMINATIVE[word.low], scope.discourse.mentions
    own = next((r for r in reversed(mentions.referents) if r.term == scope.subject), None)
    unlikely = False
    if scope.subject and not subject and pronoun not in ("i", "we", "you"):
        bound = word.low in POSSESSIVES - {"her"} | {"hers"} and own and mentions.fits(pronoun, own)
        unlikely = bool(bound and own and pronoun in ("he", "she") and mentions.has_likelier_owner(pronoun, own))
        if word.low in REFLEXIVES or (bound and own and not unlikely and (pronoun != "they" or not own.name)):
            return scope.subject
    is_object = word.low in ("him", "her", "it", "them") and not subject
    term, certain = mentions.resolve(pronoun, scope.notes.number, scope.subject if is_object or unlikely else None)
    if unlikely and scope.subject and not any(r.term == term for r in mentions.referents):
        return scope.subject
    certain = certain and not unlikely
    if subject:
        mentions.mention_again(term, scope.notes.number)
    if not certain:
        meant = next(" ".join(r.noun) for r in reversed(mentions.referents) if r.term == term)
        shown = term.text if isinstance(term, Thing) else f"the {meant}"
        scope.notes.assumptions.append(f'"{word.text}" is taken to be {shown}.')
    return term


def owner_term(word: Word, scope: Scope) -> Term:
    """Resolve a possessive. "Her" is one here, and so may stand for the subject, as "his" does."""
    return pronoun_term(replace(word, low="hers") if word.low == "her" else word, scope)


def wording(words: Words, scope: Scope) -> tuple[str, tuple[Term, ...]]:
    """Give words that are not taken apart as a key, with `_` for each pronoun, and the terms for those."""
    keys: list[str] = []
    found: list[Term] = []
    for word in words:
        if word.low in NOMINATIVE or word.low == "_":
            found.append(owner_term(word, scope) if word.low != "it" else pronoun_term(word, scope, subject=True))
        keys.append("_" if word.low in NOMINATIVE else word.low)
    return " ".join(keys), tuple(found)


def mention_first_name(words: Words, scope: Scope) -> None:
    """Let pronouns stand for the first one who is named in words that are not taken apart."""
    runs = [tuple(run) for is_name, run in groupby(words, lambda word: word.name) if is_name]
    starts = {run: words.index(run[0]) for run in runs}
    name = next((run for run, i in starts.items() if not i or words[i - 1].low in (",", "that", "and", "but")), None)
    if name:
        named_term(Named(name), None, scope, subject=True)


def roster_things(layout: Layout) -> list[Thing]:
    return [_thing(item, lows(_without_article(item)), ()) for item in layout.roster]


def _without_article(words: Words) -> Words:
    return words[1:] if words[0].low in ARTICLES and len(words) > 1 else words


def _thing(words: Words, name: str, parts: tuple[Term, ...]) -> Thing:
    proper = all(word.name for word in _without_article(words)) or (len(words) == 1 and not words[0].known)
    text = "the " + text_of(words[1:]) if words[0].low in ARTICLES else text_of(words)
    return Thing(name, parts, text, plural=words[-1].plural and not proper, proper=proper)


def _listed_as(name: str, layout: Layout) -> Thing | None:
    """Find the member of the roster that "the honey jar", "talk B" or "the red one" names."""

    def short(text: str) -> list[str]:
        return [word for word in text.split() if word not in (layout.noun, "one")]

    return next((thing for thing in roster_things(layout) if short(thing.name) == short(name)), None)


def named_term(named: Named, owner: Term | None, scope: Scope, *, subject: bool) -> Term:
    """Give the term for a name or a description, and remember it for later pronouns."""
    words, layout = named.words, scope.discourse.layout
    referents = scope.discourse.mentions.referents
    if words[0].low in ("the", "this", "that", "these", "those"):
        noun = tuple(word.stem for word in words[1:])
        for referent in reversed(referents):
            here = referent.sentence == scope.notes.number and isinstance(referent.term, Variable)
            if here and referent.noun[-len(noun) :] == noun:
                return referent.term
    name, parts = wording(_without_article(words), scope)
    thing = _thing(words, name, parts)
    if owner:
        if words[-1].stem in (layout.noun, *layout.events) and owner in roster_things(layout):
            return owner
        whose = owner.text if isinstance(owner, Thing) else "someone"
        whose = {"I": "my", "we": "our", "you": "your", "he": "his", "she": "her", "they": "their"}.get(
            whose, f"{whose}'s"
        )
        thing = Thing(f"_ 's {name}", (owner, *parts), f"{whose} {text_of(words)}", words[-1].plural)
    thing = _listed_as(thing.name, layout) or thing
    bare = len(words) == 1 and not owner and not thing.plural
    referents.append(
        Referent(
            term=thing,
            noun=tuple(word.stem for word in words),
            sentence=scope.notes.number,
            subject=subject,
            plural=thing.plural,
            person=True if words[-1].stem in ANYBODY else None,
            oblique=scope.oblique and not subject,
            name=(thing.proper and words[0].low != "the") or (bare and subject and words[0].tag == "NNP"),
        )
    )
    if named.kind and is_ground(thing):  # "The cat" is a cat, whatever is said or denied of it.
        mentioned = len(referents)
        fact = replace(scope, subject=thing, gap=thing, modifiers=(), supposed=False).mean(named.kind)
        del referents[mentioned:]
        if not free_variables(fact):
            scope.notes.presupposed.append(fact)
    return thing
