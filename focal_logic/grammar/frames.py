"""Words around a sentence that affirm it, deny it, or only lead into it."""

import re

from ..text.vocabulary import (
    AMOUNTS,
    CONDITIONS,
    CONJUNCTIONS,
    HEDGES,
    INDEFINITES,
    NEGATIONS,
    QUANTIFIERS,
    REPORTS,
    listed,
)
from ..text.words import Words, function_word, has, lows, match, split, text_of
from .coordination import Part
from .parser import Parser
from .trees import Assuming, Clause, Conditional, Joined, Known, Negated, Opaque, Operator, Tree

_LEAD_IN = re.compile(
    r"(?:(?:however|also|moreover|furthermore|additionally|in addition|besides|meanwhile|similarly|likewise|conversely"
    r"|on the (?:other|one) hand|(?:in|by) contrast|nevertheless|nonetheless|in fact|indeed|of course|after all|then"
    r"|therefore|thus|hence|consequently|as a result|as it turn(?:s|ed) out|unfortunately|fortunately|sadly|luckily"
    r"|regardless(?= ,)|either way|clearly|obviously|finally|lastly|specifically|yet|and that|and|but|plus|"
    r"(?:suppose|assume)(?: that)?|(?:given|note) that"
    r"|so(?! (?:is|are|was|were|do|does|did|will|can|has|long) )|contrary to \w+ ,|"
    r"(?:now|still|again|first|second|third|next|for one|on top of that|as it happen(?:s|ed)|no matter what) ,"
    r"|(?:despite|regardless of|in spite of) [^,]+ ,|to \w+(?: 's)? (?:surprise|dismay|relief|delight) ,"
    r"|(?:according to|as per|under) (?:the|this|our) (?:\w+ )?(?:rules?|law|policy|regulations?) ,"
    r"|(?:premise|fact|rule|clue|statement|condition|given)s?(?: \w+)? :)(?: ,)? )(?P<rest>.+)"
)
_NOT_A_FRAME = NEGATIONS | HEDGES | CONDITIONS | AMOUNTS | QUANTIFIERS | {*INDEFINITES, "whether", "or", "either"}
_AFFIRMING = listed("know understand realize realise learn certain sure true mean remember aware")
_BELIEVING = listed("believe think say tell hear mention feel expect predict")
_DOUBTING = listed(
    "could would should myth lie wrong untrue mistake mistaken error nonsense rumor rumour idea belief theory "
    "hypothesis "
    "view opinion chance possibility plausible conceivable risk danger fallacy misconception reject dispute refute"
)
_TRUTH = re.compile(
    r"(?:it (?:is|was|must be|will be) (?:also )?(?P<denial>not |never )?(?:also )?"
    r"(?:true|the case|correct|a fact|(?P<false>false|untrue|incorrect|a myth|a lie|impossible))"
    r"|it (?P<cannot>can not be) (?:true|the case)) that (?P<rest>.+)"
)
_TRUTH_LAST = re.compile(
    r"(?:the (?:statement|claim|idea|proposition|belief|rumou?r) )?that (?P<rest>.+) is (?P<denial>not )?"
    r"(?:true|correct|(?P<false>false|untrue|wrong|incorrect|a myth))(?P<cannot>)"
)
_CERTAINTY = re.compile(
    r"(?:it (?:is|was|has been|became) (?:\w+ly |also |now |well )?"
    r"(?:certain|known|clear|evident|given|established|confirmed|inevitable)"
    r"|it (?:turn(?:s|ed) out|follows)|(?:we|i) (?:do |also |only |now )?know(?: for (?:sure|certain))?"
    r"|(?:the only|only one|one) thing [^,:]{0,30}(?:certain|sure|clear)(?: is| was)?"
    r"|(?:it|this|that) (?:means|meant|implies|indicates)|the (?:fact|rule|truth) is)(?: that| ,| :| —)? (?P<rest>.+)"
)
_ATTITUDE = re.compile(
    r"(?P<who>(?:\S+ ){1,6}?)(?:(?:also|has|have|had|do|does|did|now|just) )*"
    r"(?P<verb>knows?|knew|known|reali[sz]e[sd]?|learn(?:s|ed|t)?|underst(?:ands?|ood)|discover(?:s|ed)?|found out"
    r"|remember(?:s|ed)?|notice[sd]?|(?:is|was|are|were|am) aware"
    r"|(?P<sure>(?:is|was|are|were|am) (?:sure|certain|confident|convinced)|decide[sd]?))(?: that)? (?P<rest>.+)"
)
_POSSIBILITY = re.compile(
    r"it (?:(?:could|may|might|can) (?:also |even )?be(?: \S+){0,2} that|(?:is|was|remain(?:s|ed)) (?:\S+ ){0,2}"
    r"(?:possible|uncertain|unclear|unknown|doubtful|not (?:clear|known|certain)))\b.*"
)
_ALTERNATIVES = re.compile(
    r"(?:it (?:is|was|remain(?:s|ed)) (?:uncertain|unclear|unknown|not (?:clear|known|certain))"
    r"|(?:i|we) (?:(?:am|are) (?:not sure|unsure)|do not know))(?: as to)? (?:whether|if) "
    r"(?P<first>.+?)(?: ,)? or (?:whether |if )(?P<second>[^,]+)"
)
_IMPRESSION = re.compile(r"(?P<frame>it (?:seems|seemed|appears|appeared|look(?:s|ed) like))(?: that)? (?P<rest>.+)")
_ONE_OF = re.compile(
    r"(?:(?P<exactly>exactly |only )|at least )?one of (?:the following|these|(?:the )?two)(?: \w+){0,2} "
    r"(?:is|was|must be|holds)(?: true| accurate| correct)?(?: about \S+)?(?: [:,—])? (?P<rest>.+)"
)
_HEADING = re.compile(r"(?P<heading>[^:—]+) (?::|—(?= either| if)) (?P<rest>.+)")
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
    marks = [i for i in range(len(words)) if words[i].low == "(" and _MARKS.fullmatch(lows(words[i : i + 3]))]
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


def states_truth(words: Words) -> bool:
    return match(_TRUTH, words) is not None


def only_considers(words: Words) -> bool:
    """Say whether a sentence only raises a possibility or a doubt."""
    return match(_POSSIBILITY, words) is not None


def framed(p: Parser, words: Words, part: Part) -> Tree | None:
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
        return Known(p.noun_phrase(found["who"]), inner, words)
    if (found := match(_ALTERNATIVES, words)) and (first := part(found["first"])) and (second := part(found["second"])):
        note = f'"{text_of(words)}" is taken to mean that at least one of the two is so.'
        return Assuming(Joined("or", (first, second), 2), note)
    return None


def headed(words: Words, part: Part) -> Tree | None:
    """Parse what follows a heading and its colon."""
    found = match(_HEADING, words)
    if not found or not is_plain_heading(found["heading"]):
        return None
    rest = found["rest"]
    if rest[0].low == "either" and rest[1:] and rest[1].tag == "VB" and not found["heading"][0].plural:
        rest = (found["heading"][0], function_word("will"), *rest)  # "Ann has a choice: either walk or ride."
    if not (inner := part(rest)):
        return None
    if _PLAIN_HEADING.fullmatch(lows(found["heading"])):
        return inner
    return Assuming(inner, f'What follows "{text_of(found["heading"])}:" is taken to be true.')


def _is_plain_subject(words: Words) -> bool:
    reported = any({word.low, word.verb} & REPORTS for word in words if not word.name)
    return not reported and not has(words, _NOT_A_FRAME | {"who", "that", "to", ",", "will", "can", "could", "would"})


def unknown_frame(words: Words, part: Part) -> Tree | None:
    """Take a rule or a choice out of words such as "The catch is that ...", if nothing in them denies or doubts it."""
    for i, word in enumerate(words[:-3]):
        doubting = {word.low, word.verb} & (_DOUBTING | REPORTS - _AFFIRMING - _BELIEVING)
        if doubting or word.low in _NOT_A_FRAME - AMOUNTS - QUANTIFIERS:
            return None
        reported = any(other.verb in _BELIEVING for other in words[: i + 1])
        opens = word.low in ("that", ":", "—") or word.verb in _BELIEVING or (reported and word.low == ",")
        inner = part(words[i + 1 :]) if i and opens else None
        if isinstance(inner, Clause) and isinstance(inner.predicate, Joined) and has(words[i:], {"either"}):
            inner = Joined("or", (inner,))
        inner = None if has(words[:i], {"but"}) else inner
        if isinstance(inner, Conditional | Known) or (isinstance(inner, Joined) and inner.operator != "and"):
            note = f'What follows "{text_of(words[: i + 1])}" is taken to be true.'
            return Joined("and", (Opaque(words), Assuming(inner, note, reported)), 2)
    return None
