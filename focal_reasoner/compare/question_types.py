"""Which of ReClor's 17 types (Yu et al. 2020) a question has, by the wording of its stem."""

import re
from typing import NamedTuple

from focal_logic.text.sentences import find_sentences
from focal_logic.text.tokens import tokenise

QUESTION_TYPES = (  # In the order of the numbers in ReClor's test file.
    *("Necessary Assumptions", "Sufficient Assumptions", "Strengthen", "Weaken", "Evaluation", "Implication"),
    *("Conclusion/Main Point", "Most Strongly Supported", "Explain or Resolve", "Principle", "Dispute", "Technique"),
    *("Role", "Identify a Flaw", "Match Flaws", "Match Structures", "Others"),
)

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
_ASKS_WHAT_FOLLOWS = re.compile(
    r"(?:could|can|may|might)(?: also)? be (?:true|correct|the case|false|untrue|wrong)|need not|must hold"
    r"|not (?:necessarily|have to|always|certain|happen|(?:\w+ly )?follow|(?:\w+ly )?(?:be )?(?:\w+ly )?valid)"
    r"|not an? (?:valid|logical)|not (?:\w+ )?(?:be )?(?:true|correct|possible|the case)"
    r"|(?:must(?: also)? be|is|are|definitely|necessarily) (?:false|untrue|wrong|incorrect)"
    r"|impossible|contradict|inconsistent|(?:is|are) possible|possibly true|consistent with"
    r"|must (?:\S+ ){0,8}?be (?:true|correct|the case)|(?:is|are) (?:\w+ )?(?:true|correct|right|certain|valid)\b"
    r"|\bfollows?\b(?! [a-z]+$)|infer|conclu|deduc|deriv|drawn|support|establish|prove[dn]"
    r"|\b(?:we|you|one) (?:can )?(?:know|say)|can be (?:known|said|seen)|^(?:therefore|so|then|thus|hence|options)$"
    r"|(?:true|correct) statement"
)
_FAULT = (
    rf"{FAULTING}|questionable|error|erroneous|fallac|faulty|mistake|unsound|not sound|weak(?:ness)?\b|misleading"
    r"|inadequate|wrong with"
)
_ATTACK = (
    rf"(?:{WEAKENING})(?!part|ed with)|weaker|into question|damag|invalidat|less (?:likely|convincing)"
    r"|(?:evidence|argues?|counts?) (?:\S+ ){0,2}against"
)
_SUPPORT = (
    r"support|strengthen|stronger|bolster|more (?:likely|convincing)"
    r"|(?:strong|best|most)\w* (?:\w+ )?(?:evidence|grounds|reason)\b"
)
_ALIKE = (
    rf"(?:{MATCHING})(?!it|y|ie)|resembl|mirror|most (?:closely )?(?:like|match\w*)\b"
    r"|same (?:\w+ )?(?:structure|pattern|form|way|flaw|mistake|error)"
)
_ARGUMENT = r"argu|reasoning|logical|respon[ds]|repl[yi]"
_EXPLAINS = r"explain|resol[vu]|reconcil|accounts? for"
_NEW_FACT = r"if (?:true|valid|established)|(?:is|were) true"  # The options are then premises, and describe nothing.


class _Rule(NamedTuple):
    """A type, the patterns that its stem must all have at the start of a word, and one that it must not have."""

    name: str
    needs: list[str]
    unless: str = "(?!)"

    def fits(self, stem: str) -> bool:
        *needed, barred = (re.search(rf"\b(?:{pattern})", stem) for pattern in (*self.needs, self.unless))
        return all(needed) and not barred


# The first rule that fits wins. A stem may quote the passage, or hold the words of several types, as "casts doubt on
# the explanation" does. So the most telling words come first.
_RULES = [
    _Rule("Role", [r"(?:role|function)s? (?:played|of the)|(?:play|serve)s? (?:which|what)\b.*\brole|bold ?face"]),
    _Rule("Role", [r"(?:what|which) (?:role|function)|purpose of the (?:\w+ )?(?:sentence|statement|claim)"]),
    _Rule("Role", [r"(?:figures|functions|serves|is used|is offered) (?:\w+ly )?in\b.*\b(?:argument|reasoning)"]),
    _Rule("Dispute", [r"(?:dis)?agree|at issue|(?:in|of) dispute|point of contention"], unless=_EXPLAINS),
    _Rule("Strengthen", [r"principles?\b.*\bmost (?:\w+ )?(?:supports|strengthens) (?!which)"]),
    _Rule("Principle", ["principle"], unless=f"{_FAULT}|weaken|undermin|{_ALIKE}"),
    _Rule("Match Flaws", [_ALIKE, _FAULT]),
    _Rule("Match Structures", [_ALIKE, f"{_ARGUMENT}|parallel"], unless=_NEW_FACT),
    _Rule("Technique", [f"{METHOD}|strategies", f"{_ARGUMENT}|uses|employ|adopts"], unless=f"{_NEW_FACT}|would"),
    _Rule("Technique", ["proceeds"]),
    _Rule(
        "Technique",
        [
            f"{_ARGUMENT}|counter|challeng|refut|critici|object|conclu",
            r"by(?: _+)?$|by doing|does which|in which (?:\w+ ){0,4}ways",
        ],
        unless="infer",
    ),
    _Rule("Identify a Flaw", [_FAULT], unless=r"weaken|undermin|strengthen|justif|(?:helps? to|most \w*) ?support"),
    _Rule("Evaluation", [r"evaluat|assess(?:ing)?\b|(?:useful|important|helpful|relevant|need) to (?:know|determine)"]),
    _Rule("Explain or Resolve", [rf"(?:helps?|best|most) (?:\w+ ){{0,2}}(?:{_EXPLAINS})"]),
    _Rule("Weaken", [_ATTACK], unless="against which"),
    _Rule(
        "Sufficient Assumptions",
        [f"{ASSUMING}|additional premise", r"follows|(?:proper|correct|logical)ly|valid|enabl|allow|permit|suffic"],
        unless="must|depends|relies|require|necessary",
    ),
    _Rule("Principle", [f"{PRINCIPLE}|exemplif"]),
    # The options are supported here, and in the next type they give the support.
    _Rule("Most Strongly Supported", [rf"supported (?:by|on the basis)|(?:{_SUPPORT})s? (?:for )?(?:which|what)\b"]),
    _Rule("Most Strongly Supported", [r"supports? (?:for )?the \w+ that"], unless="which|what|following"),
    _Rule("Strengthen", [_SUPPORT]),
    _Rule("Explain or Resolve", [f"{EXPLAINING}|{_EXPLAINS}"]),
    _Rule("Necessary Assumptions", [rf"{ASSUMING}|assume\b|assuming(?: which| that$|$)|takes? for granted"]),
    _Rule("Others", [r"complet(?:es?|ion)\b"]),
    _Rule("Conclusion/Main Point", [rf"{MAIN_POINT}|conclu(?:sion|de)|point of the argument"]),
    _Rule("Implication", [r"implie[ds]|would have to be true"]),
]


def question_type(question: str, context: str = "") -> str:
    """Give the name of a question's type. Without a stem, the context's last sentence counts as one if it asks."""
    text = context if not question.strip() and context.rstrip().endswith("?") else question
    sentences = [text[start:end] for start, end in find_sentences(text)]
    asking = [sentence for sentence in sentences if sentence.endswith("?")] or sentences
    if not asking:
        return "Others"
    stem = " ".join(token for token in tokenise(asking[-1]) if token != '"').lower()
    otherwise = "Implication" if _ASKS_WHAT_FOLLOWS.search(stem) and not _NOT_DEDUCTION.search(stem) else "Others"
    return next((rule.name for rule in _RULES if rule.fits(stem)), otherwise)
