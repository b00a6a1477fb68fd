"""What a question's stem and options ask for, as far as their wording alone says."""

import re
from collections.abc import Sequence
from typing import Literal

from ..result import Verdict
from ..text.vocabulary import listed

Wanted = frozenset[Verdict]
MUST: Wanted = frozenset({"must"})
CANNOT: Wanted = frozenset({"cannot"})
MAY: Wanted = frozenset({"may"})
ANY = MUST | CANNOT | MAY
Role = Literal["true", "false", "unknown", "none", "all", "other options"]

_ROLES: dict[Role, str] = {
    "true": r"(?:definitely |necessarily |it is )?(?:true|yes|correct|valid|entail(?:ment|ed|s)|(?:it )?follows)",
    "false": (
        r"(?:definitely |necessarily |it is )?(?:false|no|incorrect|invalid|contradiction|not.entail(?:ment|ed)|"
        r"(?:it )?does not follow)"
    ),
    "unknown": (
        r"unknown|uncertain|undetermined|indeterminate|neutral|maybe|unclear|not (?:known|given|sure|certain)"
        r"|(?:(?:it|this|that|the answer|we|one) )?(?:can not|is impossible to|impossible to) (?:be )?"
        r"(?:determined?|tell|say|said|known?|decided?)(?: from .*)?"
        r"|(?:there is )?(?:not enough|insufficient) (?:information|data)(?: .*)?|data (?:is )?"
        r"(?:inadequate|insufficient)"
    ),
    "none": (
        r"(?:none|neither)(?: of (?:the above|these|them|the others)(?: \w+)?)?(?: (?:follows|(?:is|must be) true))?"
    ),
    "all": r"all of (?:the above|these|them)(?: \w+)?|both(?: of (?:the above|these|them))?",
    "other options": (
        r"(?:(?:both|only|neither|either|and|or|nor|,|[()]|conclusions?|statements?|follows?|[a-e]|i+|iv)(?: |$)){3,}"
        r"|only i+"
    ),
}
# Words for what else a stem may ask. They also tell the types in `question_types`.
ASSUMING = r"assumption|assumed|assumes|presuppos"
WEAKENING = r"weaken|undermin|doubt|challeng|refut|rebut|counter|objection"
FAULTING = r"flaw|vulnerable|critici"
EXPLAINING = r"explain|explanation|resolv|reconcil|paradox|discrepanc"
MATCHING = r"parallel|similar|analog"
PRINCIPLE = r"principle|justif|illustrat|conform"
METHOD = r"method|technique|strategy"
MAIN_POINT = r"main (?:point|conclusion|idea)|overall conclusion"
_NOT_DEDUCTION = re.compile(
    rf"\b(?:{ASSUMING}|{WEAKENING}|{FAULTING}|{EXPLAINING}|{MATCHING}|{PRINCIPLE}|{METHOD}|{MAIN_POINT}|strengthen|role"
    r"|disagree|evaluat|reasoning|argument's|respon[ds]|boldface|the author|expresses|completes|purpose|title|attitude"
    r"|least|substitut|replac|suspend)"
    r"(?<!at least)(?<!the least)|(?:following|these|which) ?,? if (?:true|valid)|supports? (?:for )?the\b"
    r"|in order for\b"
)
_INFERRED = r"(?:infer|conclu|deduc|deriv|drawn|support|establish|prove[dn])"
_STEMS: list[tuple[str, Wanted]] = [
    (
        r"(?:could|can|may|might) be (?:false|untrue|wrong)|not (?:necessarily|have to|always|certain)|need not|not "
        r"(?:\w+ly )?follow"
        rf"|not (?:\w+ly )?(?:be )?(?:\w+ly )?(?:{_INFERRED}|valid)|not an? (?:valid|logical)",
        CANNOT | MAY,
    ),
    (
        r"(?:must(?: also)? be|is|are|definitely|necessarily) (?:false|untrue|wrong|incorrect)|not (?:\w+ )?(?:be )?"
        r"(?:true|correct|possible|the case)"
        r"|impossible|contradict|inconsistent|not happen",
        CANNOT,
    ),
    (
        r"(?:could|can|may|might)(?: also)? be (?:true|correct|the case)|(?:is|are) possible|possibly true"
        r"|consistent with",
        MUST | MAY,
    ),
    (
        r"must (?:\S+ ){0,8}?be (?:true|correct|the case)|(?:is|are) (?:\w+ )?(?:true|correct|right|certain|valid)\b"
        r"|\bfollows?\b(?! [a-z]+$)|must hold"
        rf"|{_INFERRED}|\b(?:we|you|one) (?:can )?(?:know|say)|can be (?:known|said|seen)|^"
        r"(?:therefore|so|then|thus|hence|options)$|(?:true|correct) statement",
        MUST,
    ),
]
# All that a sentence may hold and still be only an instruction, such as "Is the following statement true?".
INSTRUCTION = listed(
    "based on the above information context passage text premise premises fact facts given is are does do it this that "
    "these following statement statements conclusion claim hypothesis sentence argument inference true false unknown "
    "uncertain or and , : yes no can could we you one i say said conclude concluded infer inferred deduce deduced be "
    "logically necessarily definitely always follow follows from according to valid correct mean imply entail must "
    "case then so therefore all if of in safe question answer determine whether decide tell possible also hold using "
    "only assuming deductively"
)
ENTAILMENT = listed(
    "follow follows entail imply mean conclude concluded infer inferred deduce deduced valid must necessarily say "
    "said definitely"
)


def role_of(option: str) -> Role | None:
    """Say what an option such as "True" or "None of the above" stands for. It is given as lower-case tokens."""
    option = re.sub(r"^(?:\( )?[a-e] \) (?=\w)", "", option)
    return next((role for role, pattern in _ROLES.items() if re.fullmatch(pattern, option)), None)


def is_judgement(roles: Sequence[Role | None]) -> bool:
    """Say whether the options judge one statement, as "True", "False" and "Unknown" do."""
    return "true" in roles and all(role in ("true", "false", "unknown", "none") for role in roles)


def is_deduction(stem: str) -> bool:
    return not _NOT_DEDUCTION.search(stem)


def wanted_by(stem: str) -> Wanted | None:
    """Give the verdicts that fit a stem about statements, such as "Which must be true?"."""
    wanted = next((verdicts for pattern, verdicts in _STEMS if re.search(pattern, stem)), None if stem else MUST)
    return ANY - wanted if wanted and re.search(r"\bexcept\b", stem) else wanted
