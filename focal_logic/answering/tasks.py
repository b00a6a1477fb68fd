"""What a question comes to: claims to test, and which verdicts on which claim pick each option."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

from ..grammar.english import parse
from ..grammar.questions import ANY, CANNOT, MAY, MUST, Choose, InOrder, Judge, Role, Stem, Wanted, Who
from ..grammar.trees import Compared, Described, Existence, Finite, Joined, Letter, Name, Positioned, Simple
from ..lexicon.closed import listed
from ..lexicon.nouns import GENDERED
from ..meaning.clauses import subtrees
from ..meaning.predicates import as_one_thing
from ..result import OpenError
from ..text.tagging import Words
from .passages import Sentence

Trees = Sequence[Any]
NOT_READ = "The question could not be read as one of deduction."
# An unread option with one of these may speak of the other options, and so be the better answer.
_OF_OPTIONS = listed("above these them two option statement conclusion answer choice follow true correct i ii iii iv")


@dataclass(frozen=True, kw_only=True)
class Task:
    """
    Attributes:
        supposed: What the question adds to the passage.
        claims: The statements to test. An unread one has no trees.
        picks: For each option, its claim and the verdicts that pick it, or else its role.
        kind: `statements`, `who`, or `judgement` where all options judge one claim.
        noun: That of "Which runner".
        needs_every_option: An unread option keeps the question open.
        uses_the_conclusion: The claim is the passage's last sentence.
        is_formal: The stem says that only the passage counts, and not what is known of the world.
    """

    supposed: list[Trees] = field(default_factory=list)
    claims: list[Trees]
    picks: list[tuple[int, Wanted] | Role]
    kind: str = "statements"
    noun: str = ""
    needs_every_option: bool = False
    uses_the_conclusion: bool = False
    is_formal: bool = False

    @property
    def asks_what_exists(self) -> bool:
        return any(any(subtrees(trees[0], Existence)) for trees in self.claims if trees)


def task_of(question: Sequence[Sentence], options: Sequence[Words], last: Sentence | None) -> Task:
    """Read a stem and its options. `last` is the passage's last sentence, which may be an argument's conclusion."""
    roles: list[Any] = [next(iter(parse("role", option)), None) for option in options]
    if {"yes", "valid"} & set(roles):
        return _judging(question, roles, last)
    if "no" in roles or "invalid" in roles:
        raise OpenError(NOT_READ)
    stems = parse("stem", question[-1].words) if question else [Stem(Choose(MUST))]
    task = _choosing(stems, options) if stems else _completing(question[-1].words, options)
    return replace(
        task,
        supposed=[*(_statement(sentence) for sentence in question[:-1]), *task.supposed],
        claims=[() if role else claim for claim, role in zip(task.claims, roles, strict=True)],
        picks=[role or pick for pick, role in zip(task.picks, roles, strict=True)],
    )


def _statement(sentence: Sentence) -> Trees:
    return () if sentence.closing == "?" else parse("quoted", sentence.words)


def _choosing(stems: Sequence[Stem], options: Sequence[Words]) -> Task:
    asked: Any = stems[0].asked
    if isinstance(asked, Judge) or len({(type(s.asked), getattr(s.asked, "wanted", 0)) for s in stems}) > 1:
        raise OpenError(NOT_READ)
    supposed: list[Trees] = [[stem.supposed for stem in stems]] if stems[0].supposed else []
    task = Task(supposed=supposed, claims=[], picks=[(i, asked.wanted) for i in range(len(options))])
    if isinstance(asked, Who):
        if asked.noun in GENDERED:
            raise OpenError(NOT_READ)
        claims = [[Simple(it, stem.asked.predicate) for it in _named(option) for stem in stems] for option in options]  # type: ignore[union-attr]
        return replace(task, claims=claims, kind="who", noun=asked.noun, needs_every_option=True)  # type: ignore[arg-type]
    if isinstance(asked, InOrder):
        lists = [parse("members", option) for option in options]
        if len({len(found[0]) for found in lists if found}) > 1:
            raise OpenError(NOT_READ)
        orders = [[_in_order(things, asked) for things in found] for found in lists]
        return replace(task, claims=orders, needs_every_option=True)  # type: ignore[arg-type]
    statements = [() if _names_options(trees := parse("quoted", option)) else trees for option in options]
    unread = [
        option for option, trees in zip(options, statements, strict=True) if not trees and not parse("role", option)
    ]
    return replace(task, claims=statements, needs_every_option=any(map(_may_be_of_options, unread)))  # type: ignore[arg-type]


def _may_be_of_options(option: Words) -> bool:
    has_a_label = any(word.text in tuple("ABCDE12345") and not word.is_first for word in option)
    return len(option) < 3 or has_a_label or any(word.forms & _OF_OPTIONS for word in option)


def _names_options(trees: Trees) -> bool:
    """ "Both A and B" is about the options, and not about two statements that are called A and B."""
    return any(
        isinstance(tree, Joined) and any(each.name in "abcde" for each in subtrees(tree, Letter)) for tree in trees
    )


def _named(option: Words) -> list[Any]:
    subjects = [as_one_thing(tree) for tree in parse("subject", option)]
    return subjects if all(isinstance(subject, Name | Described) for subject in subjects) else []


def _in_order(things: Sequence[Any], asked: InOrder) -> Joined:
    steps = (Simple(first, Finite(Positioned("be", Compared(asked.way, second)))) for first, second in pairwise(things))
    return Joined("both", tuple(steps))


def _completing(stem: Words, options: Sequence[Words]) -> Task:
    """Read "What does Ann like?" with the option "tea" as "Does Ann like tea?"."""
    opening = 2 if [word.low for word in stem[:2]] in (["what", "colour"], ["what", "color"]) else 1
    judges = [
        parse("inverted", stem[opening:] + option) if stem[0].low in ("what", "who", "whom", "where") and option else ()
        for option in options
    ]
    kinds = {judge.yes for found in judges for judge in found}
    if len(kinds) != 1:
        raise OpenError(NOT_READ)
    wanted = kinds.pop()
    claims: list[Trees] = [[judge.statement for judge in found] for found in judges]
    return Task(claims=claims, picks=[(i, wanted) for i in range(len(options))], kind="what", needs_every_option=True)


def _judging(question: Sequence[Sentence], roles: Sequence[Any], last: Sentence | None) -> Task:
    """Find the one statement that the options judge. Statements before it are supposed."""
    statements: list[Trees] = []
    judges: set[Judge] = set()
    is_asked = False
    for sentence in question:
        stems = [stem for stem in parse("stem", sentence.words) if isinstance(stem.asked, Judge)]
        own = [stem.asked.statement for stem in stems if stem.asked.statement]
        if is_asked and (own or not stems):
            raise OpenError(NOT_READ)
        statements += [[stem.supposed for stem in stems]] if stems and stems[0].supposed else []
        if own or not stems:
            statements.append(own or _statement(sentence))
        if stems and stems[0].supposed and not own and sentence is question[-1]:
            raise OpenError(NOT_READ)
        is_asked |= bool(own)
        judges |= {replace(stem.asked, statement=None) for stem in stems}
    judge, *others = judges - {Judge(None)} or {Judge(None)}
    uses_the_conclusion = not statements and last is not None and judge.no != CANNOT
    statements += [parse("conclusion", last.words)] if last and uses_the_conclusion else []
    if others or not statements or not statements[-1] or (judge.is_of_an_argument and len(statements) > 1):
        raise OpenError(NOT_READ)
    wanted = {"yes": judge.yes, "no": judge.no, "valid": MUST, "invalid": ANY - MUST, "unknown": MAY}
    if not set(roles) <= wanted.keys() or (judge.yes != MUST and not set(roles) <= {"yes", "no", "unknown"}):
        raise OpenError("An option could not be read.")
    return Task(
        supposed=statements[:-1],
        claims=statements[-1:],
        picks=[(0, wanted[role]) for role in roles],
        kind="judgement",
        uses_the_conclusion=uses_the_conclusion,
        is_formal=judge.is_formal,
    )
