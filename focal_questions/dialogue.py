"""Telling a dialogue by its speakers' labels. A cut keeps its last turns, and the parser sees no labels."""

import re

# MuTual writes "m : " and "f : " anywhere. Other dialogues have a short label at the start of a sentence.
_SPEAKER = re.compile(
    r"(?<!\S)(?P<short>[mfMF]) ?: "
    r"|(?:^|(?<=\n)|(?<=[.?!\"] ))(?:<b>)?"
    r"(?P<name>(?:(?:Mr|Mrs|Ms|Dr)\. )?[A-Z][\w'-]{0,30}(?: [\w'-]{1,30}){0,3}):(?:</b>)?\s"
)
_NOT_IN_A_LABEL = frozenset(
    "a an the this that these those it he she they we i you there is are was were be has have had do does did "
    "will can may must as if for in so said says say asked wrote follow follows consider know knows".split()
)


def find_speakers(text: str) -> list[re.Match[str]]:
    """Find the labels that open the turns of a dialogue."""
    return [
        match
        for match in _SPEAKER.finditer(text)
        if match["short"] or len(match["name"]) == 1 or _NOT_IN_A_LABEL.isdisjoint(match["name"].lower().split())
    ]


def is_dialogue(text: str) -> bool:
    """Say whether the text opens with a speaker's label and has a second turn."""
    speakers = find_speakers(text)
    return len(speakers) > 1 and not text[: speakers[0].start()].strip()
