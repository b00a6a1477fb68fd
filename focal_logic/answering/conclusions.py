"""Questions about numbered statements, which come down to one plain question for each conclusion."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from ..grammar.engine import rule
from ..grammar.english import parse
from ..result import Grounds, Result, left_open
from ..text.sentences import find_sentences
from ..text.tagging import Tagger, Words
from ..text.tokens import tokenise
from .examining import merged

Ask = Callable[[str, str, Sequence[str]], Result]
_NUMERALS = ("i", "ii", "iii", "iv")
_HEADING = re.compile(r"(?:^|(?<=[.\n]))\s*(?:(?:Conclusion|Inference)s?(?=\s*:|\s*\n|\s+\(?(?:I|1)\b):?|(?=I[.:)] ))")
_MARK = re.compile(r"(?:^|\s)(?:Conclusion )?\(?(?:IV|I{1,3}|i{1,3}|[1-4])[.):](?=\s)|^\s*(?:I|1)\s*[-–]")

_FOLLOW = "[definitely|logically|necessarily] (follow|follows|(is|are) [definitely] (true|valid|correct)"
_FOLLOW += "|can [validly|logically] be drawn|must be true)"
for _number, _numeral in enumerate(_NUMERALS):
    rule("numeral", f"[conclusion|conclusions] ({_numeral}|{_number + 1})", (_number,))
rule("numerals", "<numeral>")
rule("numerals", "<numeral> (,|[,] and) <numerals>", lambda first, rest: first + rest)
rule("which_follow", f"[only|both|all [of]] <numerals> [only|alone] [{_FOLLOW}]", frozenset)
rule("which_follow", f"(both|all [three|four]) [[of] [the] (conclusions|them|above)] [{_FOLLOW}]", "all")
rule("which_follow", f"(neither|none) [[of] [the] (conclusion|conclusions|them|these|above)] [{_FOLLOW}]", frozenset())
rule("which_follow", f"neither <numeral> nor <numeral> [{_FOLLOW}]", lambda *_: frozenset())
rule("which_follow", f"either <numeral> or <numeral> [{_FOLLOW}]", lambda first, second: first + second)
rule(
    "granting",
    "(taking|assuming|if) the [given|two|three] statements (to be|are|as) true [<despite>] ,",
    lambda _: True,
)
rule(
    "despite",
    "(even if they (are|seem [to be]) at variance with|[,] (disregarding|ignoring)) commonly known facts",
    True,
)
rule(
    "of_conclusions",
    "[<granting>] [decide|state] which [of the [given|following|above|numbered|two|three]] conclusion|conclusions "
    f"{_FOLLOW} [[logically] from the [given|two|three] statements] [<despite>]",
    lambda *_: True,
)
rule("of_conclusions", f"(what|which [of them|of these|of the following]) {_FOLLOW} [from the statements]", True)
rule("of_conclusions", "(choose|select|pick|mark) the correct|right answer|option|alternative", True)
rule(
    "of_the_last",
    "(if|given that|assuming [that]) (the first two [statements]|statements (1|i) and (2|ii)) are true [,] [then] "
    "(the (third|last|final) [statement|one] (is|must be)"
    "|is the third [statement|one] [true [, false] [,] or (false|uncertain)]"
    "|[what can be said (of|about)] statement (3|iii) [is])",
    True,
)


def about_numbered_statements(
    context: str, question: str, options: Sequence[str], tagger: Tagger, ask: Ask
) -> Result | None:
    """Answer such a question by asking plain ones. Give None for any other question."""

    def words(text: str) -> Words:
        return tagger.look_up(tokenise(re.sub(r"\(s\)|/are\b|[()]", "", text)))

    spans = find_sentences(context)
    if len(spans) == 3 and parse("of_the_last", words(question)):
        return ask(context[: spans[1][1]], context[slice(*spans[2])], options)
    if not (heading := _HEADING.search(context)) or (question and not parse("of_conclusions", words(question))):
        return None
    passage = context[: heading.start()]
    before, *conclusions = (text.strip() for text in _MARK.split(context[heading.end() :]))
    meant = [next(iter(parse("which_follow", words(option))), None) for option in options]
    if before or not 1 < len(conclusions) <= len(_NUMERALS) or None in meant:
        return left_open(options, "The conclusions or the options could not be read.")
    results = [
        ask(passage, f"{text.rstrip('.')}. Does it follow from the statements alone?", ["Yes", "No"])
        for text in conclusions
    ]
    right: object = frozenset(i for i, result in enumerate(results) if result.label == 0)
    pairs = [
        it for it in meant if isinstance(it, tuple) and max(it) < len(conclusions) and all(results[i].label for i in it)
    ]
    for first, second in pairs:  # "Either I or II" is right where neither follows, but one of them has to be true.
        either = ", or ".join(conclusions[i].rstrip(".") for i in (first, second))
        either = f"Does it follow from the statements alone that {either}?"
        results.append(
            ask(passage, re.sub(r"(?<=that |, or )(All|Some|No)\b", lambda it: it[0].lower(), either), ["Yes", "No"])
        )
        right = (first, second) if results[-1].label == 0 and not right else right if results[-1].label else None
    if failed := next((result for result in results if result.label is None), None):
        return replace(left_open(options, failed.reason or ""), unread=failed.unread)
    fitting = [i for i, it in enumerate(meant) if (frozenset(range(len(conclusions))) if it == "all" else it) == right]
    if len(fitting) != 1:
        return left_open(options, "No one option says which conclusions follow.")
    grounds = Grounds(
        proof=tuple(dict.fromkeys(span for result in results for span in result.proof)),
        assumptions=merged(result.assumptions for result in results),
        counterexample=next((result.counterexample for result in results if result.counterexample), ()),
    )
    return Result(
        label=fitting[0],
        answer=options[fitting[0]],
        basis="assumed" if grounds.assumptions else "proved",
        verdicts=tuple("must" if i in fitting else "cannot" for i in range(len(options))),
        fitting=tuple(fitting),
        grounds=(grounds,) * len(options),
        **vars(grounds),
    )
