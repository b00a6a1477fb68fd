"""Stems and special options. These are closed grammars too: a question in any other words is left open."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from ..result import Verdict
from .clauses import existence, simple
from .engine import rule
from .predicates import AUXILIARY_RULES
from .trees import Action, Dated, Finite, IsA, Negated, Positioned, Way

Wanted = frozenset[Verdict]
MUST: Wanted = frozenset({"must"})
CANNOT: Wanted = frozenset({"cannot"})
MAY: Wanted = frozenset({"may"})
ANY = MUST | CANNOT | MAY
Role = Literal["yes", "no", "valid", "invalid", "unknown", "none", "nothing follows", "all"]


@dataclass(frozen=True)
class Choose:
    """The options are statements, and the right one has a wanted verdict."""

    wanted: Wanted


@dataclass(frozen=True)
class Judge:
    """The options judge one statement, which may stand in its own sentence. Some verdicts mean yes, and some no."""

    statement: Any
    yes: Wanted = MUST
    no: Wanted = CANNOT
    is_of_an_argument: bool = False
    is_formal: bool = False  # What is known of the world does not count.


@dataclass(frozen=True)
class Who:
    """The options are subjects for a predicate. The noun is that of "Which runner"."""

    predicate: Any
    wanted: Wanted
    noun: str


@dataclass(frozen=True)
class InOrder:
    """The options list things in a direction."""

    way: Way
    wanted: Wanted


@dataclass(frozen=True)
class Stem:
    asked: Choose | Judge | Who | InOrder
    supposed: Any = None


_TEXT = "(information|passage|text|context|statements|statement|facts|premises|clues|rules)"
rule(
    "source",
    f"(the [above|given] {_TEXT} [above|given]|these {_TEXT}|this [information|passage]|the above|context)",
    True,
)
rule("preamble", "(based [only] on|according to|from|given|using [only]|on the basis of) <source> [,]", True)
rule("preamble", "if|assuming [all [of]] <source> is|are [all] true|correct [,] [then]", True)
rule("from", "(from|based on|according to|on the basis of|given) <source>", True)

_STATEMENT = "(statement|statements|conclusion|conclusions|claim|claims|sentence|sentences|option|options)"
_SURELY = "[definitely|necessarily|certainly|logically|properly|validly|correctly|safely|also]"
_INFERRED = "(inferred|concluded|deduced|drawn)"
_INFER = "(infer|conclude|deduce)"
rule("these", f"(the following [{_STATEMENT}]|these [{_STATEMENT}]|the {_STATEMENT} [below])", True)
rule("which", "(which [one] [of <these>]|what)", True)
rule("which", f"which|what {_STATEMENT}", True)
for _pattern, _wanted in {
    f"must {_SURELY} be true|correct": MUST,
    "(has|have) to be true": MUST,
    f"is|are {_SURELY} true|correct": MUST,
    "is (certain|valid|a valid conclusion)": MUST,
    f"({_SURELY} follows|must follow) [logically]": MUST,
    f"can {_SURELY} be {_SURELY} {_INFERRED}": MUST,
    f"can we|you|one {_SURELY} {_INFER}": MUST,
    "(do we know|can we say) for sure|certain": MUST,
    f"must {_SURELY} be false|untrue": CANNOT,
    f"is|are {_SURELY} (false|untrue|incorrect|impossible|not true|not possible)": CANNOT,
    "(can|could) not [possibly] be true": CANNOT,
    "could|can|might|may [also] be true": MUST | MAY,
    "is possible": MUST | MAY,
    "could|can|might|may be false": CANNOT | MAY,
    "(is not necessarily|need not be|does not have to be) true": CANNOT | MAY,
    f"does not {_SURELY} follow": CANNOT | MAY,
    f"can not be {_SURELY} {_INFERRED}": CANNOT | MAY,
    "is (invalid|not valid)": CANNOT | MAY,
}.items():
    rule("holds", _pattern, _wanted)
rule("asked", "<which> <holds> [<from>]", lambda _, wanted, __: Choose(wanted))
rule("asked", "(each|all) of <these> <holds> [,] except", lambda _, wanted: Choose(ANY - wanted))
rule("asked", "choose|select|pick the {true|false} statement", lambda it: Choose(MUST if it == "true" else CANNOT))
rule("asked", f"(we know|(we|you) can {_INFER}|it (follows|can be {_INFERRED})) [that]", Choose(MUST))

_FOLLOWS, _POSSIBLE = Judge(None, MUST, CANNOT | MAY), Judge(None, MUST | MAY, CANNOT)
_THIS = "(it|this|that|(the|this|the following) (statement|claim|sentence|conclusion|hypothesis)|the following)"
_UNKNOWN = "(unknown|uncertain|undetermined|can not (tell|say|be determined))"
_TRUE_OR_FALSE = f"(true or false|true [,] false [,] or {_UNKNOWN})"
for _pattern, _judge in {
    f"is {_THIS} (true|correct|the case|{_TRUE_OR_FALSE})": Judge(None),
    f"({_TRUE_OR_FALSE}|yes or no)": Judge(None),
    f"does {_THIS} {_SURELY} follow [logically]": _FOLLOWS,
    f"(must {_THIS} be|is {_THIS} necessarily) true": _FOLLOWS,
    f"can we|you|one {_SURELY} ({_INFER}|be (sure|certain))": _FOLLOWS,
    f"can it be {_SURELY} {_INFERRED}": _FOLLOWS,
    f"does {_THIS} follow from the statements alone": replace(_FOLLOWS, is_formal=True),
    "does this|that|it mean|imply|entail": _FOLLOWS,
    f"(is {_THIS} possible|(could|can|might) {_THIS} be true)": _POSSIBLE,
    "is the|this (argument|reasoning|conclusion) valid [or invalid]": replace(_FOLLOWS, is_of_an_argument=True),
}.items():
    rule("judging", f"{_pattern} [<from>]", lambda _, judge=_judge: judge)
rule("quoted", '(<statement>|" <statement> ")')
rule("asked", "<judging>")
rule("asked", "<judging> that|: <quoted>", lambda judge, statement: replace(judge, statement=statement))
rule("asked", "<inverted>")
rule(
    "asked",
    "<inverted> {today|yesterday|tomorrow|tonight}",
    lambda it, when: replace(it, statement=Dated(when, it.statement)),
)


def _is_factual(body: Any) -> bool:
    """Say whether "could" or "must" before this asks about the logic, and not about an ability or a duty."""
    if isinstance(body, Negated):
        return _is_factual(body.body)
    is_adjective = isinstance(body, Action) and body.verb == "be" and not str(body.parts[0]).endswith(("ed", "en"))
    return is_adjective or isinstance(body, IsA | Positioned)


def _without_modal(predicate: Any) -> tuple[Any, Judge]:
    if not (isinstance(predicate, Finite) and predicate.modal and _is_factual(predicate.body)):
        return predicate, Judge(None)
    if predicate.modal == "must" and isinstance(getattr(predicate.body, "body", predicate.body), Positioned):
        return replace(predicate, modal=""), _FOLLOWS
    is_logical = predicate.modal in ("could", "might") or (
        predicate.modal == "can" and not isinstance(predicate.body, Action)
    )
    return (replace(predicate, modal=""), _POSSIBLE) if is_logical else (predicate, Judge(None))


def _inverted(build: Any) -> Any:
    def ask(auxiliary: str, subject: Any, surely: str | None, body: Any) -> Judge | None:
        """ "Yes" to a negative question means one thing to some people, and the opposite to others."""
        predicate, judge = _without_modal(build(auxiliary, body))
        clause = None if predicate is None or isinstance(body, Negated) else simple(subject, predicate)
        return replace(_FOLLOWS if surely else judge, statement=clause) if clause else None

    return ask


for _auxiliary, _rest, _build in AUXILIARY_RULES:
    rule("inverted", f"{_auxiliary} <subjects> [{{necessarily}}] {_rest}", _inverted(_build))
rule("inverted", "{is|are|was|were} there <quantified>", lambda *found: (it := existence(*found)) and Judge(it))


def _who(noun: str | None, predicate: Any) -> Who | None:
    plain, judge = _without_modal(predicate)
    # "What colour is it?" and "What does Ann like?" do not ask for a subject.
    if noun in ("colour", "color") or getattr(getattr(plain, "body", None), "verb", "") == "do":
        return None
    if judge == _POSSIBLE and isinstance(plain.body, Negated):
        return Who(replace(plain, body=plain.body.body), CANNOT, noun or "") if predicate.modal != "might" else None
    return Who(plain, judge.yes, noun or "")


rule("asker", "(who|what|which [one] [of (them|these|the following)])", "")
rule("asker", "which|what <singular>", lambda noun: "" if noun == "one" else noun)
rule("asked", "<asker> <predicates>", _who, cost=0.5)

for _pattern, _way in {
    "left to right": Way("across"),
    "right to left": Way("across", -1),
    "front to back": Way("depth"),
    "back to front": Way("depth", -1),
    "top to bottom": Way("height"),
    "bottom to top": Way("height", -1),
    "first to last": Way("count"),
}.items():
    rule("direction", _pattern, _way)
rule("direction", "<most> to <most>", lambda first, last: first if first != last else None)
rule("asked", "which|what is the [correct|right] order [,] from <direction>", lambda way: InOrder(way, MUST))
rule(
    "asked", "which|what (is a possible|could be the) order [,] from <direction>", lambda way: InOrder(way, MUST | MAY)
)

rule("stem", "[<preamble>] <asked>", lambda _, asked: Stem(asked))
rule(
    "stem",
    "(if|suppose [that]|given that) <clauses> (, [then]|then) <asked>",
    lambda supposed, asked: Stem(asked, supposed),
    cost=0.5,
)

for _pattern, _role in {
    "[definitely|it is] (true|yes|correct)": "yes",
    "[definitely|it is] (false|no|incorrect|contradiction)": "no",
    "[it is] (valid|entailment|[it] follows)": "valid",
    "[it is] (invalid|not valid|not entailment|not_entailment|[it] does not follow)": "invalid",
    "(unknown|uncertain|undetermined|indeterminate|neutral|maybe|not (known|given|sure|certain))": "unknown",
    "[it|this|the answer] can not be (determined|known|decided|said) [<from>]": "unknown",
    "[we|you|one] can not (tell|say|know|determine|be sure)": "unknown",
    "[it is] impossible to (tell|say|know|determine)": "unknown",
    "[there is] (not enough|insufficient) information|data [to (tell|say|know|decide)]": "unknown",
    "data [is] inadequate|insufficient": "unknown",
    "(none|neither) [of (the above|these|them)]": "none",
    f"(nothing|no conclusion|none of (the above|these)) (follows|must be true|can be {_INFERRED})": "nothing follows",
    "all of (the above|these|them)": "all",
}.items():
    rule("role", _pattern, lambda *_, role=_role: role)
