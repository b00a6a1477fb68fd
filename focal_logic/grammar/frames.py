"""Words around a sentence that affirm it, deny it, or only lead into it."""

import re

from ..text.vocabulary import AMOUNTS, CONDITIONS, CONJUNCTIONS, HEDGES, INDEFINITES, NEGATIONS, QUANTIFIERS, REPORTS
from ..text.words import Words, has, match, split, text_of
from .coordination import Part
from .trees import Assuming, Joined, Negated, Opaque, Operator, Tree

_LEAD_IN = re.compile(
    r"(?:(?:however|also|moreover|furthermore|additionally|in addition|besides|meanwhile|similarly|likewise|conversely"
    r"|on the (?:other|one) hand|(?:in|by) contrast|nevertheless|nonetheless|in fact|indeed|of course|after all|then"
    r"|therefore|thus|hence|consequently|as a result|as it turn(?:s|ed) out|unfortunately|fortunately|sadly|luckily"
    r"|clearly|obviously|finally|lastly|specifically|yet|and that|and|but|plus|(?:suppose|assume|given)(?: that)?"
    r"|so(?! (?:is|are|was|were|do|does|did|will|can|has|long) )|(?:now|still|again|first|second|third|next) ,"
    r"|(?:premise|fact|rule|clue|statement|condition|given)s?(?: \w+)? :)(?: ,)? )(?P<rest>.+)"
)
_NOT_A_FRAME = NEGATIONS | HEDGES | CONDITIONS | AMOUNTS | QUANTIFIERS | {*INDEFINITES, "whether", "or", "either"}
_TRUTH = re.compile(
    r"(?:it (?:is|was|must be|will be) (?:also )?(?P<denial>not |never )?(?:also )?"
    r"(?:true|the case|correct|a fact|(?P<false>false|untrue|incorrect|a myth|a lie|impossible))"
    r"|it (?P<cannot>can not be) (?:true|the case)) that (?P<rest>.+)"
)
_TRUTH_LAST = re.compile(
    r"(?:the (?:statement|claim|idea|proposition|belief) )?that (?P<rest>.+) is (?P<denial>not )?"
    r"(?:true|correct|(?P<false>false|untrue|wrong|incorrect|a myth))(?P<cannot>)"
)
_CERTAINTY = re.compile(
    r"(?:it (?:is|was|has been|became) (?:\w+ly |also |now |well )?(?:certain|known|clear|evident|given|established)"
    r"|it (?:turn(?:s|ed) out|follows)|(?:we|i) (?:do |also |only |now )?know(?: for (?:sure|certain))?"
    r"|(?:the only|only one|one) thing [^,:]{0,30}(?:certain|sure|clear)(?: is| was)?"
    r"|(?:it|this|that) (?:means|meant|implies|indicates)|the (?:fact|rule|truth) is)(?: that| ,| :| —)? (?P<rest>.+)"
)
_ATTITUDE = re.compile(
    r"(?P<who>(?:\S+ ){1,6}?)(?:(?:also|has|have|had|do|does|did|now|just) )*"
    r"(?P<verb>knows?|knew|known|reali[sz]e[sd]?|learn(?:s|ed|t)?|underst(?:ands?|ood)|discover(?:s|ed)?|found out"
    r"|remember(?:s|ed)?|notice[sd]?|(?:is|was|are|were|am) aware"
    r"|(?P<sure>(?:is|was|are|were|am) (?:sure|certain|confident)|decide[sd]?))(?: that)? (?P<rest>.+)"
)
_IMPRESSION = re.compile(r"(?P<frame>it (?:seems|seemed|appears|appeared))(?: that)? (?P<rest>.+)")
_ONE_OF = re.compile(
    r"(?:(?P<exactly>exactly|only)|at least) one of (?:the following|these|the two)(?: \w+){0,2} "
    r"(?:is|was|must be|holds)(?: true)?(?: [:,—])? (?P<rest>.+)"
)
_HEADING = re.compile(r"(?P<heading>[^:]+) : (?P<rest>.+)")
_PLAIN_HEADING = re.compile(r".*\b(?:following|conditions|rules?|facts?|clues|constraints|information|know)\b.*")
_MARKS = re.compile(r"(?:\( )?(?:[a-eA1-9]|i+) \)")


def without_lead_in(words: Words) -> Words:
    while found := match(_LEAD_IN, words):
        words = found["rest"]
    return words


def is_plain_heading(words: Words) -> bool:
    """Say whether what follows these words and a colon is asserted, as it is after "The following rules apply"."""
    hedging = (_NOT_A_FRAME - AMOUNTS - QUANTIFIERS) | {"one", "some"}
    reported = any({word.low, word.verb} & (REPORTS - {"know", "true"}) for word in words)
    return not has(words, hedging) and not reported


def enumerated(words: Words) -> list[Words]:
    """Split "(a) ... and (b) ..." into its items."""
    marks = [i for i in range(len(words)) if words[i].low == "(" and match(_MARKS, words[i : i + 3])]
    if len(marks) < 2 or marks[0]:
        return []
    items = [words[start + 3 : end] for start, end in zip(marks, [*marks[1:], len(words)], strict=True)]
    for _ in range(2):
        items = [item[:-1] if item and item[-1].low in CONJUNCTIONS | {",", ";"} else item for item in items]
    return items


def one_of(words: Words, part: Part, operator: Operator) -> Tree | None:
    """Parse the alternatives that follow "at least one of the following is true"."""
    items = enumerated(words) or split(words, {";"})
    if len(items) > 1:
        parts = tuple(found for item in items if (found := part(item)))
        return Joined(operator, parts, 2) if len(parts) == len(items) else None
    whole = part(words)
    return Joined(operator, whole.parts, 2) if isinstance(whole, Joined) and whole.operator != "nor" else None


def framed(words: Words, part: Part) -> Tree | None:
    if found := match(_TRUTH, words) or match(_TRUTH_LAST, words):
        inner = part(found["rest"])
        denied = (bool(found["denial"]) + bool(found["false"]) + bool(found["cannot"])) % 2
        if found["denial"] and has(found["false"], {"impossible"}):
            return None
        return Negated(inner) if inner and denied else inner
    if found := match(_ONE_OF, words):
        return one_of(found["rest"], part, "xor" if found["exactly"] else "or")
    if found := match(_CERTAINTY, words):
        return part(found["rest"])
    if (found := match(_IMPRESSION, words)) and (inner := part(found["rest"])):
        return Assuming(inner, f'What follows "{text_of(found["frame"])}" is taken to be true.')
    if (found := match(_ATTITUDE, words)) and _is_plain_subject(found["who"]) and (inner := part(found["rest"])):
        if found["sure"]:
            inner = Assuming(inner, f'What follows "{text_of(found["who"] + found["verb"])}" is taken to be true.')
        return Joined("and", (inner, Opaque(words, loose=False)), 2)  # What is known is true, but not the reverse.
    return None


def headed(words: Words, part: Part) -> Tree | None:
    """Parse what follows a heading and its colon."""
    found = match(_HEADING, words)
    if not found or not is_plain_heading(found["heading"]) or not (inner := part(found["rest"])):
        return None
    if match(_PLAIN_HEADING, found["heading"]):
        return inner
    return Assuming(inner, f'What follows "{text_of(found["heading"])}:" is taken to be true.')


def _is_plain_subject(words: Words) -> bool:
    reported = any({word.low, word.verb} & REPORTS for word in words if not word.name)
    return not reported and not has(words, _NOT_A_FRAME | {"who", "that", "to", ",", "will", "can", "could", "would"})
