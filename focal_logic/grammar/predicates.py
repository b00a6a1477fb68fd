"""What is said of a subject: verbs with their complements, what follows "be", and the auxiliaries before them."""

from dataclasses import replace
from typing import Any

from ..lexicon import verbs
from ..lexicon.closed import PARTICLES
from ..lexicon.guarded import GUARDED
from ..lexicon.nouns import TIMES
from .coordination import coordinate
from .engine import rule
from .trees import Action, Always, Described, Finite, Is, IsA, Joined, Negated, Nominal, Quantified, agree

_EMPHASIS = "[also|definitely|certainly|really]"
BE = {
    "is": ("singular", "present"),
    "am": ("any", "present"),
    "are": ("plural", "present"),
    "was": ("singular", "past"),
    "were": ("plural", "past"),
}
DO = {"does": ("singular", "present"), "do": ("plural", "present"), "did": ("any", "past")}
HAVE = {"has": ("singular", "past"), "have": ("plural", "past")}  # The perfect is read as the past.


def _joined(*pieces: Any) -> tuple[Any, ...]:
    return tuple(part for piece in pieces if piece for part in (piece if isinstance(piece, tuple) else [piece]))


def _followed(what: Any, rest: tuple[Any, ...] | None) -> tuple[Any, ...] | None:
    """In "likes every dog in the park", the park belongs to the dogs, so nothing may follow such an object."""
    is_open = isinstance(what, Quantified) and (
        what.determiner in ("every", "each", "all") or what.nominal.restrictions
    )
    return None if rest and (is_open or rest[0] == "of") else _joined(what, rest)


rule(
    "adjunct",
    "<preposition> <objects> [<adjuncts>]",
    lambda word, what, rest: (p := _followed(what, rest)) and (word, *p),
)
rule("adjunct", "<adverb> [<adjuncts>]", _joined)
rule("adjunct", "{" + "|".join(sorted(PARTICLES)) + "} [<adjuncts>]", _joined, cost=0.1)
rule(
    "adjunct",
    "every <noun> [<adjuncts>]",
    lambda noun, rest: _joined("every", noun[0], rest) if noun[0] in TIMES else None,
)
rule("adjunct", "to <action_base>", lambda it: ("to", it.verb, *it.parts) if not it.is_passive else None, cost=0.1)
rule("adjuncts", "<adjunct>")
rule("complements", "<objects> [<adjuncts>]", _followed)
rule("complements", "<adjuncts>")
rule(
    "complements",
    "{up|down|out|off|away} <objects> [<adjuncts>]",
    lambda word, *rest: (p := _followed(*rest)) and (word, *p),
)


def _action(verb: str, parts: tuple[Any, ...] | None, text: str) -> Action | None:
    is_auxiliary = verb in ("do", "have") and not parts
    return None if verb in GUARDED or is_auxiliary else Action(verb, parts or (), text.partition(" ")[2])


def _only(allowed: frozenset[str]) -> Any:
    return lambda verb, *parts, text: _action(verb, _joined(*parts), text) if verb in allowed else None


for _form in ("base", "s", "past", "ing"):
    _verb, _symbol = f"<verb_{_form}>", f"action_{_form}"
    rule(_symbol, f"{_verb} [<complements>]", _action, quotes=True)
    rule(_symbol, f"{_verb} <adjective>", _only(verbs.LINKING), quotes=True)
    rule(_symbol, f"{_verb} <receiver> <object> [<adjuncts>]", _only(verbs.TWO_OBJECTS), quotes=True)
    rule(f"act_{_form}", f"(<action_{_form}>|<positioned_{_form}>)")
    coordinate(f"acts_{_form}", f"act_{_form}")
rule("receiver", "<one_named>")
rule("act_base", "be <states>")


def _described_as(word: str, rest: tuple[Any, ...] | None, text: str) -> Action | None:
    return None if rest and "by" in rest and word.endswith(("ed", "en")) else Action("be", _joined(word, rest), text)


def _passive(verb: str, agent: Any, text: str) -> Action | None:
    return None if verb in GUARDED else Action(verb, (agent,), text, is_passive=True)


def _the(nominal: Nominal, text: str) -> Is | None:
    return None if nominal.is_plural else Is(Described(nominal, "the", text))


rule("state", "<adjective> [<adjuncts>]", _described_as, quotes=True)
rule("state", "{very|too|quite} <adjective>", lambda *words, text: Action("be", words, text), quotes=True)
rule("state", "<adjuncts>", lambda parts, text: Action("be", parts, text), cost=0.1, quotes=True)
rule("state", "<verb_past> by <objects>", _passive, cost=-0.05, quotes=True)
rule("state", "a|an [(kind|type|sort) of] <nominal>", lambda nominal: None if nominal.is_plural else IsA(nominal))
rule("state", "<nominal>", lambda nominal: IsA(nominal) if nominal.is_plural else None)
rule("state", "one of the <nominal>", lambda them: IsA(replace(them, is_plural=False)) if them.is_plural else None)
rule("state", "no <head>", lambda nominal: Negated(IsA(nominal)))
rule("state", "the <head>", _the, quotes=True)
rule("state", "<position>")
rule("verb_past_phrase", "<verb_past> by <object>", _passive, quotes=True)
rule(
    "verb_past_phrase",
    "<adjective> <adjuncts>",
    lambda word, rest, text: _described_as(word, rest, text) if word.endswith(("ed", "made", "born")) else None,
    quotes=True,
)


def _is_clear(parts: tuple[Any, ...]) -> bool:
    """In "is not tall and rich", nobody can say how far "not" reaches."""
    return not isinstance(parts[0], Negated) or all(isinstance(part, Negated) for part in parts)


rule("signed_state", "<state>")
rule("signed_state", "not <state>", Negated)
coordinate("states", "signed_state", _is_clear)
rule("states", "<state> [,] but <signed_state>", lambda *parts: Joined("both", parts))


def _denied(body: Any) -> Negated | None:
    parts = body.parts if isinstance(body, Joined) else [body]
    is_clear = not any(isinstance(part, Negated) for part in parts)
    return Negated(body) if is_clear and getattr(body, "conjunction", "or") in ("or", "either", "both") else None


rule("states", "not <states>", lambda body: _denied(body) if isinstance(body, Joined) else None)
rule("states", "always <state>", Always)
rule("states", "never <state>", lambda body: Always(Negated(body)))
for _form in ("base", "past", "ing"):
    rule(f"signed_{_form}", f"<acts_{_form}>")
    rule(f"signed_{_form}", f"not <acts_{_form}>", _denied)
    rule(f"signed_{_form}", f"never <act_{_form}>", lambda body: Always(Negated(body)))
    rule(f"signed_{_form}", f"always <act_{_form}>", Always)


def _fits(body: Any, number: str) -> bool:
    """A noun after "be" has the number of the subject, so that "Tigers are a species" is unread."""
    if isinstance(body, Joined):
        return all(_fits(part, number) for part in body.parts)
    if isinstance(body, Negated | Always):
        return _fits(body.body, number)
    return not isinstance(body, IsA) or number != "singular" or not body.nominal.is_plural


def _finite(table: dict[str, Any], **changes: Any) -> Any:
    def build(auxiliary: str, body: Any) -> Finite | None:
        return replace(Finite(body, *table[auxiliary]), **changes) if _fits(body, table[auxiliary][0]) else None

    return build


def _progressive(auxiliary: str, body: Any) -> Finite:
    number, tense = BE[auxiliary]
    return Finite(body, number, "progressive" if tense == "present" else "past progressive")  # type: ignore[arg-type]


def _modal(modal: str, body: Any) -> Finite:
    return Finite(body, tense="future") if modal == "will" else Finite(body, modal=modal)


def _got(auxiliary: str, denial: str | None, what: Any, text: str) -> Finite:
    body = Action("have", (what,), text.partition("got ")[2])
    return Finite(Negated(body) if denial else body, HAVE[auxiliary][0])  # type: ignore[arg-type]


# Each auxiliary with what follows it. A question puts the subject between the two.
AUXILIARY_RULES = [
    ("{is|am|are|was|were}", "<states>", _finite(BE)),
    ("{is|am|are|was|were}", "<signed_ing>", _progressive),
    ("{do|does|did}", "<signed_base>", _finite(DO)),
    ("{has|have}", "<signed_past>", _finite(HAVE)),
    ("{has|have}", "been <states>", _finite(HAVE)),
    ("{will|must|can|could|may|might|should}", "<signed_base>", _modal),
]
for _auxiliary, _rest, _build in AUXILIARY_RULES:
    rule("predicate", f"{_EMPHASIS} {_auxiliary} {_EMPHASIS} {_rest}", _build)
rule("predicate", "{has|have} [{not}] got <objects>", _got, cost=-0.1, quotes=True)
for _form, _number, _tense in (("s", "singular", "present"), ("base", "plural", "present"), ("past", "any", "past")):
    for _before, _wrap in ((_EMPHASIS, lambda it: it), ("always", Always), ("never", lambda it: Always(Negated(it)))):
        rule(
            "predicate",
            f"{_before} <act_{_form}>",
            lambda body, wrap=_wrap, number=_number, tense=_tense: Finite(wrap(body), number, tense),
        )
coordinate("predicates", "predicate", lambda parts: agree(*parts))
rule("predicates", "<predicate> [,] but <predicate>", lambda *parts: Joined("both", parts) if agree(*parts) else None)
