"""Comparatives and superlatives. Each has a scale of its own, which only its opposite shares."""

import re

from ..text.vocabulary import AUXILIARIES, FUNCTION_WORDS, LOGICAL, NUMBERS, ORDINALS, PREPOSITIONS
from ..text.words import Word, Words, has, lows, match
from .layout import number_of
from .parser import Parser
from .scales import SENSES, scale_of
from .trees import Joined, Named, Others, Placed, Pronoun, Quantified, Tree

_NUMBER = rf"(?:{'|'.join(NUMBERS)}|[\d.,]+)"
_COMPARATIVE = re.compile(
    rf"(?P<object>(?:\S+ ){{0,3}}?)(?P<no>no )?(?P<amount>"
    rf"(?:much|far|slightly|a (?:bit|little|lot)|(?:\$ )?{_NUMBER}(?: \S+)?) )?(?:even )?(?:an? )?"
    r"(?P<degree>more|less|fewer|better|worse|\w+er)(?P<what>(?: \S+){0,3}?) than (?P<other>.+)"
)
_EQUATIVE = re.compile(
    r"(?P<object>(?:\S+ ){0,3}?)(?:(?P<least>at least )|(?P<most>at most )|(?P<exactly>exactly |just ))?"
    r"(?:as|so) (?P<what>\S+(?: \S+)?) as (?P<other>.+)"
)
_SAME = re.compile(
    r"(?:of )?(?:exactly )?the same(?: (?P<measure>height|age|weight|price|size|length|speed))? as (?P<other>.+)"
)
_MEASURES = dict(
    zip(
        "height age weight price size length speed".split(),
        "tall old heavy expensive big long fast".split(),
        strict=True,
    )
)
_SUPERLATIVE = re.compile(
    rf"(?:the )?(?:(?P<ordinal>{'|'.join(ORDINALS)}|\d+(?:nd|rd|th)) )?(?P<degree>most|least|fewest|best|worst|\w+est)"
    rf"(?P<what>(?: (?!of |among |in )\S+){{0,2}})(?: (?:of|among|in) "
    rf"(?:all|them|them all|these|(?P<group>the group|the lot)"
    rf"|(?:all|the|these) {_NUMBER}(?: \S+)?|(?:all )?the (?P<noun>\S+)))?"
)
_EVERYONE_ELSE = re.compile(
    r"every(?:one|body|thing) else|(?:all|each)(?: of)?(?: the)? (?:others|rest)|the (?:others|rest)"
)
_DOWN = frozenset(("less", "fewer", "least", "fewest"))
_PLAIN = _DOWN | {"more", "most"}


def ordinal_of(word: Word) -> int | None:
    found = re.fullmatch(r"(\d{1,3})(?:st|nd|rd|th)", word.low)
    return int(found[1]) if found else ORDINALS.get(word.low)


def compared_with(p: Parser, words: Words, verb: str) -> Tree | None:
    """Parse the other side of a comparison, which may repeat the verb: "than Bob is"."""
    if len(words) > 1 and words[-1].verb == verb and words[-1].form != "base":
        words = words[:-1]
    if len(words) > 1 and words[-1].low in AUXILIARIES:
        words = words[:-1]
    if not words or number_of(words[0]) or words[0].low in ("$", "usual", "ever", "before", "average", "expected"):
        return None
    if lows(words) == "nothing":  # "Better than nothing" is better than having nothing.
        return None
    if match(_EVERYONE_ELSE, words):
        return Others()
    if has(words, {"other", "others", "else"}) or has(words, PREPOSITIONS - {"of"}):
        return None
    found = p.noun_phrase(words)
    if isinstance(found, Quantified):
        return found if found.quantifier in ("every", "some", "any", "no", "a") else Named(words)
    if isinstance(found, Joined) and any(_is_verb_phrase(part) for part in found.parts):
        return None
    return found if isinstance(found, Named | Joined | Pronoun) and not _is_verb_phrase(found) else None


def _is_verb_phrase(tree: Tree) -> bool:
    """Say whether what looks like a noun phrase is a clause or a place: "before Bob arrives", "or last"."""
    words = tree.words if isinstance(tree, Named) else ()
    return has(words[:1], {"last", *ORDINALS}) or any(word.tag in ("VBZ", "VBD") for word in words[1:] if words[0].name)


def _scale(p: Parser, verb: str, degree: Word | None, what: Words, objects: Words = ()) -> tuple[str, int] | None:
    """Name the scale of "runs faster", "is more careful" or "has more books"."""
    if has(objects + what, LOGICAL - {"much", "many"} | AUXILIARIES) or any(word.name for word in objects):
        return None
    sign = -1 if degree and degree.low in _DOWN else 1
    rest = [word.stem for word in what if word.low not in ("much", "many")]
    if degree and degree.low not in _PLAIN:
        if not degree.grade:
            return None
        rest.insert(0, degree.grade)
    if not rest and verb in ("weigh", "cost", "be"):
        verb, rest = "be", ["great" if verb == "be" else verb]
    if rest and (rest[0] in SENSES or len(rest) == 1):
        rest[0], direction = scale_of(rest[0], p.layout.adjectives)
        sign *= direction
    if verb in ("have", "get") and rest == ["high", "score"]:
        verb, rest = "score", ["high"]
    if verb in ("score", "earn", "rate", "price") and rest in (["high"], ["point"], ["money"]):
        rest = []
    named = [verb, *(word.stem for word in objects if word.low not in FUNCTION_WORDS), *rest]
    return " ".join(named), sign


def comparison(p: Parser, verb: str, words: Words) -> Tree | None:
    if (found := match(_COMPARATIVE, words)) and not (verb == "be" and found["object"]):
        scale = _scale(p, verb, found["degree"][0], found["what"], found["object"])
        if scale and (other := compared_with(p, found["other"], verb)):
            measured = any(number_of(word) or word.low[0].isdigit() for word in found["amount"])
            if found["no"]:
                return Placed(scale=scale[0], sign=-scale[1], relation=">=", others=(other,))
            return Placed(
                scale=scale[0], sign=scale[1], relation=">", others=(other,), measured=bool(found["amount"]) or measured
            )
    if (found := match(_EQUATIVE, words)) and not found["object"] and lows(found["what"]) not in ("well", "soon"):
        scale, other = _scale(p, verb, None, found["what"]), compared_with(p, found["other"], verb)
        if scale and other:
            sign = -scale[1] if found["most"] else scale[1]
            if found["least"] or found["most"]:
                return Placed(scale=scale[0], sign=sign, relation=">=", others=(other,))
            return Placed(scale=scale[0], sign=sign, relation="=" if found["exactly"] else "as", others=(other,))
    if (found := match(_SAME, words)) and (other := compared_with(p, found["other"], verb)):
        adjective = (
            _MEASURES.get(lows(found["measure"]))
            if verb in ("be", "have")
            else {"weigh": "heavy", "cost": "expensive"}.get(verb)
        )
        return Placed(scale=f"be {adjective}", relation="=", others=(other,)) if adjective else None
    return _superlative(p, verb, words)


def _superlative(p: Parser, verb: str, words: Words) -> Tree | None:
    found = match(_SUPERLATIVE, words)
    if not found or (found["noun"] and found["noun"][0].stem != p.layout.noun):
        return None
    if found["group"] and not p.layout.count:  # Not everyone who is mentioned need be in it.
        return None
    degree, what = found["degree"][0], found["what"]
    if what and what[-1].stem in ("one", "person", "item", p.layout.noun):
        what = what[:-1]
    # "The tallest boy" is compared with the boys alone, and who those are is not known.
    if (verb == "be" and len(what) != (degree.low in _PLAIN)) or has(what, FUNCTION_WORDS):
        return None
    if verb != "be" and len(what) > (degree.low in _PLAIN or verb in ("have", "get")):
        return None
    scale = _scale(p, verb, degree, what)
    number = ordinal_of(found["ordinal"][0]) if found["ordinal"] else 1
    return scale and Placed(scale=scale[0], sign=-scale[1], relation="place", numbers=(number or 1,))
