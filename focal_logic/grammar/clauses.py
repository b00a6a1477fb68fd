"""Clauses, and the sentences that they make."""

from typing import Any

from ..lexicon import verbs
from ..lexicon.nouns import ACTS
from .coordination import coordinate
from .engine import rule
from .predicates import BE
from .trees import (
    Action,
    Conditional,
    Dated,
    Existence,
    Finite,
    Joined,
    Letter,
    Negated,
    Placed,
    Positioned,
    Quantified,
    Requirement,
    Simple,
    agree,
)

_WHEN = "{today|yesterday|tomorrow|tonight}"
_BE = "{is|are|was|were}"


def simple(subject: Any, predicate: Any) -> Simple | None:
    return Simple(subject, predicate) if agree(subject, predicate) else None


def _both(first: Any, second: Any, predicate: Any) -> Simple | None:
    return simple(Joined("both", (first, second)), predicate)


def _be(word: str, body: Any) -> Finite:
    return Finite(body, "any", BE[word][1])  # type: ignore[arg-type]


def existence(be: str, what: Quantified) -> Existence | None:
    fits = what.determiner in ("a", "some", "any", "no", "bare") and not what.is_definite
    return Existence(what, BE[be][1]) if fits else None  # type: ignore[arg-type]


rule("plain", "<subjects> <predicates>", simple)
rule("plain", "<subject> and <subject> both <predicate>", _both)
rule("plain", f"<subject> and <subject> {_BE} both <state>", lambda a, b, be, body: _both(a, b, _be(be, body)))
rule(
    "plain",
    f"<subject> and <subject> {_BE} not both <state>",
    lambda a, b, be, body: Negated(_both(a, b, _be(be, body))),
)
rule(
    "plain", "<subject> and <subject> can|do not both <act_base>", lambda a, b, body: Negated(_both(a, b, Finite(body)))
)
rule("plain", f"there {_BE} <quantified>", existence)
rule("plain", "<letter>", Letter, cost=0.5)
rule("plain", "not <letter>", lambda name: Negated(Letter(name)))
rule(
    "plain",
    f"(<position>|<place>) {_BE} <subject>",
    lambda place, be, who: (
        Simple(who, _be(be, place if isinstance(place, Positioned) else Positioned("be", place)))
        if isinstance(getattr(place, "relation", place), Placed)
        else None
    ),
    cost=0.1,
)
rule(
    "plain",
    "counting from the <end> , <subject> is <ordinal>",
    lambda end, who, number: Simple(who, Finite(Positioned("be", Placed(end, number)))),
)
rule(
    "plain",
    "there is no <head> <relation>",
    lambda kind, relation: Simple(Quantified("no", kind), Finite(Positioned("be", relation))),
    cost=-0.2,
)

rule("clause", "<plain>")
rule("clause", f"{_WHEN} [,] <plain>", Dated)
rule("clause", f"<plain> {_WHEN}", lambda clause, when: Dated(when, clause))


def _deniable(clause: Any) -> Negated | None:
    """In "It is false that A and B", B may be asserted."""
    return None if isinstance(clause, Joined) and clause.conjunction in ("and", "or") else Negated(clause)


rule("denial", "it is (false|untrue|not true|not the case) that <clauses>", _deniable)
coordinate("clauses", "clause")
rule("clauses", "<clause> [,] but <clause>", lambda *parts: Joined("both", parts))
rule(
    "condition",
    "<clauses> , {and|or} <clauses>",
    lambda first, word, second: (
        Joined(word, (first, second))
        if {getattr(part, "conjunction", word) == word for part in (first, second)} != {True}
        else None
    ),
    cost=0.05,
)
rule("condition", "(<clauses>|<denial>)")

for _pattern, _link in {
    "(if|provided [that]|as long as)": "if",
    "when|whenever": "when",
    "unless": "unless",
}.items():
    rule("opening_link", _pattern, _link)
rule("link", "<opening_link>")
rule("link", "only if|when", "only if")
rule("link", "if [,] and only if [,]", "if and only if")


def _trailing(main: Any, link: Any, subordinate: Any) -> Conditional | None:
    """In "A and B if C", the condition may or may not reach A."""
    return (
        None
        if isinstance(main, Joined) and main.conjunction in ("and", "or")
        else Conditional(link, main, subordinate, True)
    )


def _leading(link: Any, subordinate: Any, main: Any) -> Conditional:
    return Conditional(link, main, subordinate, False)


rule("statement", "<condition>")
rule("statement", "<opening_link> <condition> (, [then]|then) (<clauses>|<denial>)", _leading)
rule("statement", "<opening_link> <clause> <clause>", _leading, cost=0.5)
rule("statement", "<clauses> [,] <link> <clauses>", _trailing)
rule("statement", "<clauses> implies <clauses>", lambda first, second: _leading("if", first, second))
rule(
    "statement",
    "if <plain> , so (does|do|is|are|did|will) <subjects>",
    lambda first, who: _leading("if", first, Simple(who, first.predicate)) if isinstance(first, Simple) else None,
)


def _having(what: Any) -> Action | None:
    is_kind = isinstance(what, Quantified) and what.determiner in ("a", "bare")
    return Action("have", (what,)) if is_kind else None


def _necessary(need: Any, goal: Any) -> Any:
    """Whoever does it, and whoever can, has what is necessary. Where one thing is, the thing that it needs is too."""
    rule = Requirement(Joined("any", (Finite(goal), Finite(goal, modal="can"))), Finite(need))
    if all(isinstance(each, Action) and each.verb == "have" and not each.text for each in (need, goal)):
        return Joined("both", (rule, _leading("if", *(Existence(each.parts[0], "present") for each in (goal, need)))))
    return rule


def _sufficient(means: Any, goal: Any) -> Requirement:
    """What suffices for entering lets one enter, and does not make one."""
    happens = not isinstance(goal, Action) or goal.verb in verbs.ACHIEVEMENTS | {"be"}
    return Requirement(Finite(means), Finite(goal, modal="" if happens else "can"))


_NEEDED = "is|are necessary|required|needed|essential"
_ENOUGH = "is|are sufficient|enough"
rule("doing", "<action_ing>")
rule("doing", "being <state>")
rule("means", "<doing>")
rule("means", "<quantified_object>", _having, cost=0.3)
rule("goal", "for <means>")
rule("goal", "for <noun>", lambda noun: Action(ACTS[noun[0]], ()) if noun[0] in ACTS else None)
rule("goal", "[in order] to (<action_base>|be <state>)")
rule("statement", f"<means> {_NEEDED} <goal>", _necessary, cost=-1)
rule("statement", f"<means> {_ENOUGH} <goal>", _sufficient, cost=-1)
rule("statement", "<means> is a necessary condition <goal>", _necessary, cost=-1)
rule("statement", "<means> is a sufficient condition <goal>", _sufficient, cost=-1)

rule("heading", "(fact|facts|premise|premises|statement|statements|rule|clue) [<number>] :", True)
rule("heading", "(suppose|assume|we know|it is known|it is true) that", True)
rule("heading", "also ,", True)
rule("sentence", "[<heading>] <statement>", lambda _, statement: statement)
rule("sentence", "[~heading] <statement> ; <sentence>", lambda *parts: Joined("both", parts))
rule("conclusion", "(therefore [,]|so [,]|thus [,]|hence [,]|conclusion :|it follows that) <statement>")
rule(
    "title",
    "(assume|take) [that] the [given] statements (are|to be|as) true "
    "[even if they seem [to be] at variance (with|from) commonly known facts]",
    True,
)
rule("title", "(facts|premises|statements|rules|clues)", True)
rule(
    "title",
    "(consider|read) (the [following]|these) [<number>] facts|premises|statements|claims|rules|clues [to be true]",
    True,
)
rule("heading", "(consider|read) the [following] statements :", True)
