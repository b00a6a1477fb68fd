"""Reads a passage, in which one sentence may withdraw or only suppose another."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..formulas import TRUE
from ..grammar.frames import is_plain_heading
from ..grammar.layout import find_layout
from ..result import Span
from ..text.vocabulary import HEDGES
from ..text.words import Words, function_word, has, lows, match, text_of
from .scope import Discourse
from .statements import Statement, read

_PEOPLE = re.compile(
    r"\b(?:is|are)(?: not)? (?:a person|people)(?: \.| and| or| ,)|\b"
    r"(?:all people|(?:every|each|no) person|no people) (?:is|are)\b"
)
_WITHDRAWAL = re.compile(
    r"(?:\S+ ){0,3}(?:this|that|which|it|these|those|they)(?: \w+){0,2} (?:is|was|are|were)(?: \w+ly| just)? "
    r"(?:false|untrue|wrong|mistaken|incorrect|nonsense|a (?:myth|lie|mistake|misconception)|not "
    r"(?:true|so|correct|the case))"
    r"(?! that)\b.*"
)
_SOME_ARE_FALSE = re.compile(
    r"\b(?:one|two|three|half|some|none|not all) (?:of|\w+ (?:is|was|are|were|tells?|told))\b[^:]*"
    r"\b(?:true|false|truth|correct|wrong|lying|lies?|lied)\b[^:]*$"
)
_RULE = re.compile(r"(?:[^,]* (?:that|,) )?(?P<condition>if [^,]+?) (?:,|then) .+")
_CONSEQUENCE = re.compile(
    r"(?:(?P<case>in (?:that|this|which) case)|as a result(?: of [^,]+(?= ,))?|then|consequently)(?: ,)? (?P<rest>.+)"
)
_SPEAKER = re.compile(r"(?:\S+ ){1,3}: .*")
_PREAMBLE = re.compile(
    r"(?:the following (?:conditions|rules|constraints|facts|statements)(?: must)? (?:apply|hold|are (?:true|known))"
    r"|(?:we know|consider|assume|suppose|given)(?: that| the following(?: \w+)?)?|"
    r"(?:premise|fact|rule|clue|statement|option)s?)"
)


@dataclass(frozen=True)
class Sentence:
    """A sentence of the passage, with its span, or of the question, with none. `closing` is its last character."""

    words: Words
    span: Span | None = None
    closing: str = ""


def new_discourse(passage: Sequence[Sentence], asked: Sequence[Words]) -> Discourse:
    told = [sentence.words for sentence in passage]
    whole = " . ".join(lows(words) for words in [*told, *asked]) + " ."
    return Discourse(find_layout(told, asked), people_are_a_kind=bool(_PEOPLE.search(whole)))


def doubts_itself(passage: Sequence[Sentence]) -> bool:
    """Say whether the passage says that only some of its statements are true, as riddles about liars do."""
    for sentence in passage:
        unsure = has(sentence.words, HEDGES | {"could", "whether", "uncertain", "unclear", "unknown", "both", "which"})
        stated = has(sentence.words, {"or"}) or ("at least one" in lows(sentence.words) and sentence.closing != ":")
        if _SOME_ARE_FALSE.search(lows(sentence.words)) and not unsure and not stated:
            return True
    return False


def read_passage(passage: Sequence[Sentence], discourse: Discourse) -> list[Statement | None]:
    """Read each sentence. One that asserts nothing, such as a question or a withdrawn claim, gives None."""
    statements: list[Statement | None] = []
    speakers = [bool(_SPEAKER.fullmatch(lows(s.words))) and s.words[0].name for s in passage]
    quoting = False
    for number, sentence in enumerate(passage):
        words = sentence.words
        # What several speakers say may conflict, and a lone speaker's words are the passage.
        quoting = quoting or (speakers[number] and sum(speakers) > 1 and not _is_label(words))
        if speakers[number] and sum(speakers) == 1 and not number:
            words = words[[word.low for word in words].index(":") + 1 :]
        if _WITHDRAWAL.fullmatch(lows(words)) and statements:
            statements[-1] = None
        if _PREAMBLE.fullmatch(lows(words)):
            statements.append(Statement(formula=TRUE))
        else:
            before = passage[number - 1].words if number else ()
            statements.append(None if quoting or sentence.closing == "?" else _after(before, words, discourse, number))
        heading = sentence.closing == ":" or lows(words[-2:]) == "the following"
        quoting = quoting or (heading and not is_plain_heading(words))
    return statements


def _after(before: Words, words: Words, discourse: Discourse, number: int) -> Statement:
    """Read a sentence, which may go on under the last one's condition: "If it rains, we stay. Then we will read"."""
    rule, result = match(_RULE, before), match(_CONSEQUENCE, words)
    if not rule or not result or not (result["case"] or has(words, {"will", "would"})) or has(words, {"if"}):
        return read(words, discourse, number)
    statement = read((*rule["condition"], function_word(","), *result["rest"]), discourse, number)
    note = f'"{text_of(result["rest"])}" is taken to hold {text_of(rule["condition"])}.'
    return replace(statement, assumptions=(*statement.assumptions, note))


def _is_label(words: Words) -> bool:
    return words[0].stem in ("premise", "fact", "rule", "clue", "statement", "condition", "given", "conclusion")
