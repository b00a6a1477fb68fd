"""Whether a column that no part of a question took is its passage or its question, under a name that we do not know."""

import re
from collections.abc import Mapping
from typing import Any, Literal

from .question import Question

Part = Literal["context", "question"]

# The words of a column's name. These columns tell the answer, or talk about the question, and the model must not read
# them whatever their length.
_ABOUT_THE_ANSWER = re.compile(
    r"exp|expla\w+|rational\w*|reason\w*|why|justif\w+|analysis|solution\w*|proofs?|cot|feedback|hints?|tips?|support"
    r"|lecture|answers?|options?|choices?|distractors?|(in)?correct|wrong|gold|labels?|targets?|predict\w+|responses?"
    r"|outputs?|notes?|comments?|remarks?|canary|fol|programs?|formula|validat\w+|revis\w+|difficulty|template"
    r"|thoughts?|agreement|expert\w*|websites?"
)
# These hold a heading or a citation while they are brief.
_HEADINGS = re.compile(
    r"titles?|names?|topics?|subjects?|categor\w+|chapter|section|unit|lesson|tags?|types?|skills?|objectives?|outcomes?"
    r"|standards?|sources?|references?|citation|authors?|licen[cs]e|url|link|\w*domain|course|exam"
)
_TEXT = {"text", "passage", "context", "paragraph"}
_WORD = re.compile(r"(?<!\S)[^\W\d_]+[.,;:!?]?(?!\S)")
_SENTENCE_END = re.compile(r"""[.!?]["'\u201d\u2019)]?$""")
_FEWEST_WORDS, _WORDS_WITHOUT_A_STOP, _LONGEST_HEADING = 2, 5, 30


def unread_texts(columns: Mapping[str, Any], question: Question, part: Part) -> dict[str, bool]:
    """Find the columns with a text that the model does not get, and say of each if it could be the missing part."""
    found = {}
    for name, value in columns.items():
        if isinstance(value, list) and all(isinstance(item, str) for item in value):
            value = " ".join(value)
        if not isinstance(value, str) or not (text := value.strip()):
            continue
        words = re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
        is_about_another = ("question" if part == "context" else "context") in words and not _TEXT & set(words[1:])
        if is_about_another or any(map(_ABOUT_THE_ANSWER.fullmatch, words)) or _is_read(text, question):
            continue
        is_heading = any(map(_HEADINGS.fullmatch, words)) and not _TEXT.intersection(words)
        found[name] = _is_prose(text) and not (is_heading and len(text.split()) < _LONGEST_HEADING)
    return found


def _is_read(text: str, question: Question) -> bool:
    """Say whether a text only repeats the question's parts, or a piece of them."""
    parts = [question.context, question.question, *question.options]
    if any(text in part for part in parts):
        return True
    if not (stem := question.question or question.context) or stem not in text:
        return False
    for part in parts:
        text = text.replace(part, " ")
    return not _is_prose(text.strip())


def _is_prose(text: str) -> bool:
    words = len(_WORD.findall(text))
    is_sentence = words >= _FEWEST_WORDS and bool(_SENTENCE_END.search(text))
    return is_sentence or words >= _WORDS_WITHOUT_A_STOP or text.endswith(("?", "\u3002", "\uff1f"))
