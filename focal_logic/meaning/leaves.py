"""The meaning of a simple predicate. Its key keeps every modifier, so "a former pilot" is not "a pilot"."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from ..formulas import TRUE, And, Atom, Formula, Gap, Leaf, Or, Place, Same, Term, all_of
from ..grammar.trees import Act, Identical, Kind, Named, Opaque, Placed, Quantified, Tree
from ..phrases import Phrase
from ..text.vocabulary import ANYBODY, ANYTHING, AUXILIARIES, FUNCTION_WORDS, HEDGES, LOGICAL, NEGATIONS, listed
from ..text.words import Word, Words, has, lows, text_of
from .binding import conjoin
from .quantifiers import over
from .scope import Scope, UnreadableError
from .things import mention_first_name, wording

_POSSIBLE = listed("can may might")
_POSSESSING = listed("have own contain")


def _stem(word: Word) -> str:
    return word.verb if word.verb and word.form in ("past", "ing") and not word.name else word.stem


def _leaf(body: Formula, scope: Scope, verb: str, words: Words, *, loose: bool = False, text: str = "") -> Leaf:
    stems = {
        verb,
        *(modifier.removesuffix(" to") for modifier in scope.modifiers),
        *(_stem(word) for word in words if word.low not in FUNCTION_WORDS),
    } - {"be", ""}
    phrase = Phrase(
        verb=verb,
        rest=text or text_of(words),
        modifiers=scope.modifiers,
        stems=frozenset(part for stem in stems for part in (stem.split("-") if stem.startswith("well-") else [stem])),
        tense=scope.tense,
        loose=loose or any(word in NEGATIONS | HEDGES for modifier in scope.modifiers for word in modifier.split()),
    )
    return Leaf(body, scope.subject if verb else None, phrase)


def _modified(plain: Formula, key: str, terms: tuple[Term, ...], modifiers: Sequence[str]) -> Formula:
    """Apply modal verbs and adverbs. What is so can be so, and what is always so is so. Nothing else follows."""
    if not modifiers:
        return plain
    marked = Atom(f"{key} | {' '.join(sorted(modifiers))}", terms)
    outer, *inner = modifiers
    if outer in _POSSIBLE and "not" not in inner:
        return Or((_modified(plain, key, terms, inner), marked))
    return And((_modified(plain, key, terms, inner), marked)) if outer == "always" else marked


def _subject(scope: Scope) -> Term:
    if scope.subject is None:
        raise UnreadableError
    return scope.subject


def _each(phrases: Sequence[Tree], scope: Scope, said: Callable[[tuple[Term, ...]], Formula]) -> Formula:
    """Say something of several noun phrases, with the scopes in the order of their mention."""
    if not phrases:
        return said(())
    return over(
        phrases[0],
        scope,
        lambda term: _each(phrases[1:], replace(scope, oblique=True), lambda rest: said((term, *rest))),
    )


def opaque(tree: Opaque, scope: Scope) -> Formula:
    scope = replace(scope, subject=None, modifiers=())
    if tree.loose:
        mention_first_name(tree.words, scope)
    atom = Atom(f'"{lows(tree.words)}"')
    return _leaf(atom, scope, "", tree.words, loose=tree.loose) if tree.loose or len(tree.words) == 1 else atom


def _is_loose(act: Act) -> bool:
    for piece in act.pieces:
        words = piece.words if isinstance(piece, Named | Opaque) else ()
        if (isinstance(piece, Opaque) and piece.loose) or has(words, LOGICAL | AUXILIARIES) or piece in LOGICAL:
            return True
    return bool(HEDGES.intersection(act.adverbs))


def _relate(act: Act, scope: Scope, noun: str = "") -> Formula:
    pieces, agent = list(act.pieces), None
    if act.participle and "by" in pieces[:-1] and not isinstance(pieces[pieces.index("by") + 1], str | Opaque):
        _, agent = pieces.pop(i := pieces.index("by")), pieces.pop(i)
    if act.verb in _POSSESSING and pieces and isinstance(pieces[0], Named) and _is_bare(pieces[0].words):
        pieces[0] = Quantified("some", Kind(pieces[0].words), pieces[0].words)  # Who has cats has a cat.
    phrases = [piece for piece in [agent, *pieces] if piece is not None and not isinstance(piece, str | Opaque)]

    def said(objects: tuple[Term, ...]) -> Formula:
        remaining = list(objects)
        terms = [remaining.pop(0), _subject(scope)] if agent else [_subject(scope)]
        keys = []
        for piece in pieces:
            key, found = wording(piece.words, scope) if isinstance(piece, Opaque) else (piece, ())
            keys.append(key if isinstance(key, str) else "_")
            terms += found if isinstance(key, str) else [remaining.pop(0)]
        predicate = " ".join([act.verb, *["_"] * bool(act.participle), *keys])
        if act.participle and not agent:
            active, predicate = predicate, " ".join(["be", act.participle.low, *keys])
            scope.discourse.glossary.passives[predicate] = active
        if noun:
            phrase, predicate = predicate, " ".join([noun, *keys])
            scope.discourse.glossary.relations[predicate] = noun, phrase
        atom = Atom(predicate, tuple(terms))
        return _modified(atom, predicate, atom.terms, [*scope.modifiers, *act.adverbs])

    direct = bool(agent) or (bool(pieces) and not isinstance(pieces[0], str))
    return _each(phrases, replace(scope, oblique=not direct), said)


def _is_bare(words: Words) -> bool:
    return not has(words, FUNCTION_WORDS | LOGICAL) and not any(word.name for word in words)


def action(act: Act, scope: Scope) -> Formula:
    verb, words = ("be", (act.participle, *act.words)) if act.participle else (act.verb, act.words)
    return _leaf(_relate(act, scope), scope, verb, words, loose=_is_loose(act))


def membership(kind: Kind, scope: Scope) -> Formula:
    head = kind.noun[-1]
    anybody = head.stem in ANYBODY and not scope.discourse.people_are_a_kind
    formula: Formula = TRUE
    anything = head.stem in ANYTHING and (bool(kind.clauses) or scope.gap == scope.subject)
    if kind.relation or len(kind.noun) > 1 or not (anything or anybody):
        before = lows(kind.noun[:-1]).replace(" ,", "")
        noun = " ".join(["be", *before.split(), head.stem])
        if not kind.adjective:
            scope.discourse.glossary.nouns.add(noun)
        terms = (_subject(scope),)
        body = (
            _relate(kind.relation, scope, noun)
            if kind.relation
            else _modified(Atom(noun, terms), noun, terms, scope.modifiers)
        )
        rest = kind.relation.words if kind.relation else ()
        text = " ".join([text_of(kind.noun[:-1]), head.stem if head.plural else head.text, text_of(rest)]).strip()
        article = "" if kind.adjective else "an " if text[0].lower() in "aeiou" else "a "
        loose = has(kind.noun, LOGICAL) or bool(kind.relation and _is_loose(kind.relation))
        formula = _leaf(body, scope, "be", kind.noun + rest, loose=loose, text=article + text)
    for clause in kind.clauses:
        formula = conjoin(formula, replace(scope, gap=scope.subject, outermost=False).mean(clause))
    return formula


def identity(tree: Identical, scope: Scope) -> Formula:
    """Read "is the winner". A friend of Ann is not the only one, even when called "the" or "Ann's" friend."""
    other = tree.other
    if isinstance(other, Named) and other.kind and (other.owner or other.kind.relation or other.kind.clauses):
        return membership(other.kind, scope)

    def said(term: Term) -> Formula:
        terms = (_subject(scope), term)
        return _modified(Same(terms), "be _", terms, scope.modifiers)

    return _leaf(over(other, scope, said), scope, "be", tree.words, loose=has(tree.words, LOGICAL))


def position(tree: Placed, scope: Scope) -> Formula:
    def said(others: tuple[Term, ...]) -> Formula:
        terms = (_subject(scope), *others)
        key = f"{tree.verb} {lows(tree.words)}"
        plain = _ordering(tree, *terms)
        return _modified(And((plain, Atom(key, terms))) if tree.measured else plain, key, terms, scope.modifiers)

    loose = tree.measured or bool(scope.modifiers)
    return _leaf(_each(tree.others, scope, said), scope, tree.verb, tree.words, loose=loose)


def _ordering(tree: Placed, subject: Term, *others: Term) -> Formula:
    scale = tree.scale
    if tree.relation == "place":
        places = tuple(Place(scale, (subject,), tree.sign * number) for number in tree.numbers)
        return places[0] if len(places) == 1 else Or(places)
    if tree.relation in ("between", "amid"):
        relation, size = ("=", 1) if tree.relation == "amid" else (">", 0)
        sides = [((low, subject), (subject, high)) for low, high in (others, others[::-1])]
        return Or(tuple(all_of(Gap(scale, pair, relation, size) for pair in side) for side in sides))  # type: ignore[arg-type]
    pair = (subject, others[0]) if tree.sign > 0 else (others[0], subject)
    match tree.relation:
        case "apart":
            return Or((Gap(scale, pair, "=", tree.numbers[0]), Gap(scale, pair, "=", -tree.numbers[0])))
        case "step":
            return Gap(scale, pair, "=", tree.numbers[0])
        case ">" | ">=" as relation:
            return Gap(scale, pair, relation)
    return Gap(scale, pair, "=")
